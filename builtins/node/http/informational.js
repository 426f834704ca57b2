// Writes 1xx responses.

const { createCodedError } = require('internal/errors');
const { validateInteger, validateObject } = require('internal/validators');
const { validateField, toFieldList } = require('node/http/fields');
const STATUS_CODES = require('node/http/status_codes');

const LINK = /^<[^>\r\n]*>(?:\s*;\s*[^;"\s=]+(?:=(?:"[^;"\s]*"|[^;"\s]*))?)*$/;
const LINK_RULE = 'must be an array or string of format "</styles.css>; rel=preload; as=style"';

/** @type {(response: any, statusCode: number, headers?: object, callback?: Function) => boolean} */
function writeInformation(response, statusCode, headers, callback) {
  if (response._header) throw createCodedError('ERR_HTTP_HEADERS_SENT', 'write');
  validateInteger(statusCode, 'statusCode', 100, 199);
  if (statusCode === 101) throw createCodedError('ERR_HTTP_INVALID_STATUS_CODE', statusCode);
  if (headers != null && !Array.isArray(headers)) validateObject(headers, 'headers');
  const fields = toFieldList(headers ?? []);
  let head = `HTTP/1.1 ${statusCode} ${STATUS_CODES[statusCode] ?? 'unknown'}\r\n`;
  for (let index = 0; index < fields.length; index += 2) {
    const value = fields[index + 1];
    // Converted once, so that the validated text is the text that is sent.
    const text = value === undefined ? value : `${value}`;
    validateField(response, fields[index], text);
    head += `${fields[index]}: ${text}\r\n`;
  }
  return response._writeRaw(`${head}\r\n`, 'latin1', callback);
}

/** @type {(response: any, hints: Record<string, unknown>, callback?: Function) => void} */
function writeEarlyHints(response, hints, callback) {
  validateObject(hints, 'hints');
  const { link, ...others } = hints;
  const links = [link ?? []].flat();
  if (links.length === 0) return;
  for (const item of links) {
    if (typeof item !== 'string' || !LINK.test(item))
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'hints', item, LINK_RULE);
  }
  response.writeInformation(103, [['Link', links.join(', ')], ...Object.entries(others)], callback);
}

module.exports = { writeInformation, writeEarlyHints };
