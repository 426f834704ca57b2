// The util module. What nearly every package takes from it is here; the rest loads when it is read.

const { createCodedError } = require('internal/errors');
const { validateFunction, validateString } = require('internal/validators');
const { defineLazyProperties, defineLazyProperty } = require('internal/lazy');
const { inspect, format, formatWithOptions } = require('internal/inspect');

/**
 * @param {any} Child
 * @param {any} Parent
 */
function inherits(Child, Parent) {
  if (Child === undefined || Child === null) validateFunction(Child, 'ctor');
  if (Parent === undefined || Parent === null) validateFunction(Parent, 'superCtor');
  if (Parent.prototype === undefined)
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'superCtor.prototype', 'Object', undefined);
  Object.defineProperty(Child, 'super_', { value: Parent, writable: true, configurable: true });
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
}

/** @type {(actual: unknown, expected: unknown, skipPrototype?: boolean) => boolean} */
function isDeepStrictEqual(actual, expected, skipPrototype) {
  return require('internal/deep_equal').isStrictlyEqual(actual, expected, skipPrototype);
}

/** @type {(actual: unknown, expected: unknown) => boolean} */
function isPartialDeepStrictEqual(actual, expected) {
  return require('internal/deep_equal').isPartlyEqual(actual, expected);
}

/** @type {(text: string) => string} */
function stripVTControlCharacters(text) {
  validateString(text, 'str');
  return require('internal/terminal_text').stripEscapes(text);
}

const util = {
  format,
  formatWithOptions,
  inherits,
  inspect,
  isDeepStrictEqual,
  isPartialDeepStrictEqual,
  stripVTControlCharacters,
};
module.exports = util;

defineLazyProperties(util, 'internal/deprecate', ['deprecate']);
defineLazyProperties(util, 'internal/call_sites', ['getCallSites']);
defineLazyProperties(util, 'node/util/promisify', ['promisify', 'callbackify', 'markPromiseAsHandled']);
defineLazyProperties(util, 'node/util/rate_limit', ['debounce', 'throttle']);
defineLazyProperties(util, 'node/util/debuglog', ['debuglog', 'debug']);
defineLazyProperties(util, 'node/util/style_text', ['styleText']);
defineLazyProperties(util, 'node/util/parse_args', ['parseArgs']);
defineLazyProperties(util, 'node/util/mime', ['MIMEType', 'MIMEParams']);
defineLazyProperties(util, 'web/encoding', ['TextDecoder', 'TextEncoder']);
defineLazyProperties(util, 'node/util/system', [
  '_errnoException',
  '_exceptionWithHostPort',
  'convertProcessSignalToExitCode',
  'getSystemErrorMap',
  'getSystemErrorMessage',
  'getSystemErrorName',
  'parseEnv',
  'setTraceSigInt',
]);
defineLazyProperties(util, 'node/util/extras', [
  '_extend',
  'aborted',
  'diff',
  'isArray',
  'toUSVString',
  'transferableAbortController',
  'transferableAbortSignal',
]);
defineLazyProperty(util, 'types', () => require('node/util/types'));
