// Checks of header fields.

const { fieldKey, isFieldValue } = internalBinding('http');
const { createCodedError } = require('internal/errors');

/** @type {(name: unknown, label?: string) => void} */
function validateHeaderName(name, label) {
  if (fieldKey(name) === undefined) throw createCodedError('ERR_INVALID_HTTP_TOKEN', label || 'Header name', name);
}

/** @type {(name: string, value: unknown) => void} */
function validateHeaderValue(name, value) {
  if (value === undefined) throw createCodedError('ERR_HTTP_INVALID_HEADER_VALUE', value, name);
  if (!isFieldValue(value)) throw createCodedError('ERR_INVALID_CHAR', 'header content', name);
}

/** @type {(message: any, name: string, value: unknown, label?: string) => void} Applies the message's `httpValidation`. */
function validateField(message, name, value, label = 'header content') {
  validateHeaderName(name);
  if (value === undefined) throw createCodedError('ERR_HTTP_INVALID_HEADER_VALUE', value, name);
  if (isFieldValue(value) || (require('node/http/validation').isRelaxed(message) && isFieldValue(value, true))) return;
  throw createCodedError('ERR_INVALID_CHAR', label, name);
}

/**
 * Throws the error for a field that the binding has refused.
 * @param {any} name
 * @param {unknown} value
 * @returns {never}
 */
function refuseField(name, value) {
  validateHeaderName(name);
  for (const item of Array.isArray(value) ? value : [value]) validateHeaderValue(name, item);
  throw createCodedError('ERR_INVALID_CHAR', 'header content', name);
}

/**
 * Lays out headers, given as an object, as pairs or as names and values in turn, the way a message keeps them: names
 * and values in turn.
 * @param {any} headers
 * @returns {any[]}
 */
function toFieldList(headers) {
  const fields = [];
  if (!Array.isArray(headers)) {
    const names = Object.keys(headers);
    for (let i = 0; i < names.length; i++) fields.push(names[i], headers[names[i]]);
  } else if (Array.isArray(headers[0])) {
    for (const pair of headers) fields.push(pair[0], pair[1]);
  } else {
    if (headers.length % 2 !== 0) throw createCodedError('ERR_INVALID_ARG_VALUE', 'headers', headers);
    for (let i = 0; i < headers.length; i += 2) fields.push(headers[i], headers[i + 1]);
  }
  return fields;
}

/** @type {(names: unknown) => Set<string> | null} Reads the option `uniqueHeaders`. */
const toKeySet = (names) => (Array.isArray(names) ? new Set(names.map((name) => name.toLowerCase())) : null);

module.exports = { validateHeaderName, validateHeaderValue, validateField, refuseField, toFieldList, toKeySet };
