// Small functions of util that few programs call.

const { createCodedError } = require('internal/errors');
const { validateAbortSignal, validateObject, validateString } = require('internal/validators');
const { deprecate } = require('internal/deprecate');

/** @type {(value: unknown) => string} */
exports.toUSVString = (value) => `${value}`.toWellFormed();

function checkSignal(signal) {
  if (signal === undefined) throw createCodedError('ERR_INVALID_ARG_TYPE', 'signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
}

/** Ends the wait of `aborted` when its resource is collected. */
const abandoned = new FinalizationRegistry((/** @type {() => void} */ stopListening) => stopListening());

function waitForAbort(signal, resolve) {
  const listener = () => resolve();
  signal.addEventListener('abort', listener, { once: true });
  return () => signal.removeEventListener('abort', listener);
}

/** @type {(signal: any, resource: object) => Promise<void>} Stays pending if `resource` is collected first. */
exports.aborted = async (signal, resource) => {
  checkSignal(signal);
  if (Object(resource) !== resource) validateObject(resource, 'resource');
  if (signal.aborted) return;
  const { promise, resolve } = Promise.withResolvers();
  abandoned.register(resource, waitForAbort(signal, resolve));
  return promise;
};

exports.transferableAbortSignal = (signal) => require('web/abort').makeTransferable(signal);
exports.transferableAbortController = () => require('web/abort').createTransferableController();

function checkSequence(value, name) {
  if (Array.isArray(value)) value.forEach((line, i) => validateString(line, `${name}[${i}]`));
  else validateString(value, name);
}

/** @type {(actual: string | string[], expected: string | string[]) => [number, string][]} */
exports.diff = (actual, expected) => {
  if (actual === expected) return [];
  checkSequence(actual, 'actual');
  checkSequence(expected, 'expected');
  return require('internal/diff').diff(actual, expected);
};

exports.isArray = deprecate(
  (value) => Array.isArray(value),
  'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.',
  'DEP0044',
);

exports._extend = deprecate(
  (target, source) => {
    if (typeof source === 'object' && source !== null) for (const key of Object.keys(source)) target[key] = source[key];
    return target;
  },
  'The `util._extend` API is deprecated. Please use Object.assign() instead.',
  'DEP0060',
);
