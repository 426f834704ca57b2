// The option `httpValidation`, and the public predicates for header fields.

const { fieldKey, isFieldValue } = internalBinding('http');
const { createCodedError } = require('internal/errors');
const { validateObject, validateOneOf } = require('internal/validators');

const OPTION_NAME = 'options.httpValidation';

/** @type {(options: { httpValidation?: string, insecureHTTPParser?: boolean }) => string} Returns the mode. */
function validateMode({ httpValidation, insecureHTTPParser }) {
  validateOneOf(httpValidation, OPTION_NAME, ['strict', 'relaxed', 'insecure']);
  if (insecureHTTPParser === undefined) return httpValidation;
  const reason = 'cannot be used together with options.insecureHTTPParser';
  throw createCodedError('ERR_INVALID_ARG_VALUE', OPTION_NAME, httpValidation, reason);
}

/**
 * Whether header values of the OutgoingMessage `message` may contain control characters other than NUL, CR and LF.
 * It is called only after the strict check has failed, so valid headers do not pay for the option.
 * @type {(message: any) => boolean}
 */
function isRelaxed(message) {
  const settings = message._carrier?.server ?? message;
  if (settings.httpValidation !== undefined) return settings.httpValidation !== 'strict';
  return settings.insecureHTTPParser ?? require('node/http/reader').isLenientByDefault();
}

/** @type {(name: unknown) => boolean} */
const isValidHeaderName = (name) => fieldKey(name) !== undefined;

/** @type {(value: unknown, options?: { httpValidation?: string }) => boolean} */
function isValidHeaderValue(value, options) {
  if (options !== undefined) validateObject(options, 'options');
  const mode = options?.httpValidation;
  if (mode !== undefined) validateOneOf(mode, OPTION_NAME, ['strict', 'relaxed']);
  return value !== undefined && typeof value !== 'symbol' && isFieldValue(value, mode === 'relaxed');
}

module.exports = { validateMode, isRelaxed, isValidHeaderName, isValidHeaderValue };
