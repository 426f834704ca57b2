// util.debuglog: loggers that NODE_DEBUG turns on.

const wanted = (process.env.NODE_DEBUG ?? '').toUpperCase();

function isWanted(section) {
  if (wanted === '') return false;
  const patterns = wanted.split(',').map((name) => name.split('*').map(RegExp.escape).join('.*'));
  return new RegExp(`^(?:${patterns.join('|')})$`).test(section);
}

function write(section, values) {
  const { inspect, formatValues } = require('internal/inspect');
  const colors = require('internal/inspect/colors').wantsColors(process.stderr);
  process.stderr.write(`${section} ${inspect(process.pid, { colors })}: ${formatValues({ colors }, values)}\n`);
}

/**
 * @param {string} name
 * @param {(log: Function) => void} [onFirstUse] gets a logger that needs no further set-up
 * @returns {(...values: unknown[]) => void}
 */
function debuglog(name, onFirstUse) {
  const section = String(name).toUpperCase();
  const isEnabled = isWanted(section);
  const withFlag = (logger) => Object.defineProperty(logger, 'enabled', { get: () => isEnabled, enumerable: true });
  const direct = isEnabled ? (...values) => write(section, values) : () => {};
  if (typeof onFirstUse !== 'function') return withFlag(direct);

  let isUsed = false;
  return withFlag((...values) => {
    if (!isUsed) {
      isUsed = true;
      onFirstUse(withFlag(direct));
    }
    direct(...values);
  });
}

module.exports = { debuglog, debug: debuglog };
