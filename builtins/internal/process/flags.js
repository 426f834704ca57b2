// process.allowedNodeEnvironmentFlags: a set that cannot be changed, and that knows an option by any spelling.

const flags = internalBinding('process').environmentFlags();

class EnvironmentFlags extends Set {
  /** @param {unknown} flag */
  has(flag) {
    if (typeof flag !== 'string') return false;
    const name = flag.replaceAll('_', '-').replace(/=.*/s, '');
    return flags.some((known) => name === known || name === known.replace(/^--?/, ''));
  }

  add() {
    return this;
  }

  delete() {
    return false;
  }

  clear() {}
}

const allowedNodeEnvironmentFlags = new EnvironmentFlags();
for (const flag of flags) Set.prototype.add.call(allowedNodeEnvironmentFlags, flag);

module.exports = { allowedNodeEnvironmentFlags: Object.freeze(allowedNodeEnvironmentFlags) };
