// v8.setFlagsFromString.

const { throwNotSupported } = require('internal/errors');
const { validateString } = require('internal/validators');
const options = require('internal/options');

/** @type {Record<string, (isOn: boolean, value?: string) => unknown>} As in V8, contexts that exist do not change. */
const SETTERS = {
  __proto__: null,
  'expose-gc': (isOn) => (options.exposeGc = isOn),
  'stack-trace-limit': (_, value) => /^\d+$/.test(value) && (options.stackTraceLimit = Number(value)),
  'abort-on-uncaught-exception': (isOn) => (options.abortOnUncaughtException = isOn),
};
/** Sizes that V8 too reads only at start, and flags that tune its compilers or its collector and change no result. */
const WITHOUT_EFFECT =
  /size$|(^|-)(gc|lazy|flush|opt|optimize|jitless|sparkplug|maglev|turbo\w*|liftoff|tier|inlining|ic|concurrent|parallel|incremental|compact|memory|cache|threaded)(-|$)/;
/** Flags that enable syntax or a global. Using one that the engine lacks throws. */
const FEATURES = /^(harmony|js-|experimental-wasm|allow-natives-syntax)/;
/** Flags that print or expose something, whatever else their names hold. */
const WITH_OUTPUT = /^(trace|print|log|prof|expose)/;

/** @param {string} flags */
function setFlagsFromString(flags) {
  validateString(flags, 'flags');
  for (const [flag, negation, spelling, value] of flags.matchAll(
    /(?<!\S)--?(no[-_]?)?([\w-]+)(?:(?:=|\s+(?!-))(\S*))?/g,
  )) {
    const name = spelling.replaceAll('_', '-');
    if (name in SETTERS) SETTERS[name](negation === undefined, value);
    // The engine has none of the others, so each is already off.
    else if (negation === undefined && (WITH_OUTPUT.test(name) || !(WITHOUT_EFFECT.test(name) || FEATURES.test(name))))
      throwNotSupported(`The V8 flag ${flag}`);
  }
}

module.exports = { setFlagsFromString };
