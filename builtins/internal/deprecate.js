// util.deprecate.

/** A code warns once, however many functions carry it. */
const warnedCodes = new Set();

/**
 * Wraps a function or a class so that its first use emits a DeprecationWarning.
 * @template {Function} F
 * @param {F} original
 * @param {string} message
 * @param {string} [code]
 * @param {{ modifyPrototype?: boolean }} [options]
 * @returns {F}
 */
function deprecate(original, message, code, { modifyPrototype = true } = {}) {
  if (code !== undefined) require('internal/validators').validateString(code, 'code');
  let isPending = true;

  function deprecated(...args) {
    if (isPending && !process.noDeprecation) {
      isPending = false;
      if (!warnedCodes.has(code)) process.emitWarning(message, 'DeprecationWarning', code, deprecated);
      if (code !== undefined) warnedCodes.add(code);
    }
    return new.target ? Reflect.construct(original, args, new.target) : Reflect.apply(original, this, args);
  }

  if (modifyPrototype) {
    Object.setPrototypeOf(deprecated, original);
    if (original.prototype) deprecated.prototype = original.prototype;
    Object.defineProperty(deprecated, 'length', { value: original.length });
  }
  return /** @type {any} */ (deprecated);
}

/** Whether the nearest caller that is not a built-in is in `node_modules`. */
function isCalledByPackage() {
  const paths = internalBinding('stack')
    .callSites(16)
    .map((site) => site.getFileName());
  return paths.find((path) => path && !path.startsWith('node:'))?.includes('/node_modules/') ?? false;
}

module.exports = { deprecate, isCalledByPackage };
