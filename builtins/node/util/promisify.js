// Between callbacks and promises.

const { createCodedError } = require('internal/errors');
const { validateFunction } = require('internal/validators');

const CUSTOM = Symbol.for('nodejs.util.promisify.custom');

const ignoreOutcome = () => {};

function markAsFinal(promised) {
  return Object.defineProperty(promised, CUSTOM, { value: promised, configurable: true });
}

/**
 * @param {Function} original takes an `(error, value)` callback last
 * @returns {Function}
 */
function promisify(original) {
  validateFunction(original, 'original');
  if (original[CUSTOM]) {
    validateFunction(original[CUSTOM], 'util.promisify.custom');
    return markAsFinal(original[CUSTOM]);
  }

  function promised(...args) {
    return new Promise((resolve, reject) => {
      args.push((error, value) => (error ? reject(error) : resolve(value)));
      if (internalBinding('types').classOf(Reflect.apply(original, this, args)) === 'Promise') {
        const message = 'Calling promisify on a function that returns a Promise is likely a mistake.';
        process.emitWarning(message, 'DeprecationWarning', 'DEP0174');
      }
    });
  }
  Object.setPrototypeOf(promised, Object.getPrototypeOf(original));
  return Object.defineProperties(markAsFinal(promised), Object.getOwnPropertyDescriptors(original));
}
promisify.custom = CUSTOM;

function failWith(reason, callback) {
  if (reason) return callback(reason);
  const error = createCodedError('ERR_FALSY_VALUE_REJECTION', reason);
  Error.captureStackTrace(error, failWith);
  callback(error);
}

/**
 * @param {(...args: any[]) => Promise<unknown>} original
 * @returns {Function}
 */
function callbackify(original) {
  validateFunction(original, 'original');

  function withCallback(...args) {
    validateFunction(args.at(-1), 'last argument');
    const callback = args.pop().bind(this);
    // On a tick, what the callback throws is an uncaught exception, not a rejection.
    Reflect.apply(original, this, args).then(
      (value) => process.nextTick(callback, null, value),
      (reason) => process.nextTick(failWith, reason, callback),
    );
  }
  const properties = Object.getOwnPropertyDescriptors(original);
  const { name, length } = /** @type {any} */ (properties);
  if (typeof length?.value === 'number') length.value += 1;
  if (typeof name?.value === 'string') name.value += 'Callbackified';
  return Object.defineProperties(withCallback, properties);
}

/** @type {(promise: Promise<unknown>) => void} Keeps a rejection of `promise` from being reported as unhandled. */
function markPromiseAsHandled(promise) {
  if (internalBinding('types').classOf(promise) !== 'Promise')
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'promise', 'Promise', promise);
  Promise.prototype.then.call(promise, ignoreOutcome, ignoreOutcome);
}

module.exports = { promisify, callbackify, markPromiseAsHandled };
