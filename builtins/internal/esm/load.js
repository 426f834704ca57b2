// Gets the source and the format behind a URL.

const { createCodedError, throwNotSupported } = require('internal/errors');
const { readSource, declaredFormat } = require('internal/cjs');
const { toPath } = require('internal/esm/resolve');

/** @typedef {{ format: string, source?: any }} Loaded */

const FORMATS = ['module', 'commonjs', 'builtin', 'json'];

const formatOfFile = (path) => (path.endsWith('.json') ? 'json' : declaredFormat(path));

/** @type {(url: string) => string | null} The format, as far as it is known before the file is read. */
function formatOf(url) {
  if (url.startsWith('file:')) return formatOfFile(toPath(url)) ?? null;
  return url.startsWith('node:') ? 'builtin' : null;
}

function fromFile(path, format) {
  const extension = /(?<=[^/])\.[^./]*$/.exec(path)?.[0] ?? '';
  if (format == null && extension === '.wasm') throwNotSupported(`The WebAssembly module ${path}`);
  if (format == null && !['.js', '.mjs', '.cjs', '.json', ''].includes(extension)) {
    throw createCodedError('ERR_UNKNOWN_FILE_EXTENSION', extension, path);
  }
  format ??= formatOfFile(path);
  // The CommonJS loader reads its own files.
  if (format === 'commonjs') return { format, source: null };
  const source = readSource(path);
  format ??= require('internal/esm/format').detectFormat(source, path);
  return { format, source: format === 'commonjs' ? null : source };
}

function fromData(url, format) {
  const [, type, parameters, body] = /^data:([^;,]*)([^,]*),([^#]*)/s.exec(url) ?? [];
  if (type === undefined) throw createCodedError('ERR_INVALID_URL', url);
  if (/^\s*(?:text|application)\/javascript\s*$/i.test(type)) format ??= 'module';
  if (type === 'application/json') format ??= 'json';
  if (type === 'application/wasm') format ??= 'wasm';
  if (format == null) throw createCodedError('ERR_UNKNOWN_MODULE_FORMAT', type, url);
  const text = require('node/querystring').unescape(body);
  return { format, source: parameters.endsWith(';base64') ? require('node/buffer').Buffer.from(text, 'base64') : text };
}

function readUrl(url, format) {
  if (url.startsWith('file:')) return fromFile(toPath(url), format);
  if (require('bootstrap/modules').hasPrefix(url)) return { format: 'builtin', source: null };
  if (url.startsWith('data:')) return fromData(url, format);
  throw createCodedError('ERR_UNSUPPORTED_ESM_URL_SCHEME', url.slice(0, url.indexOf(':') + 1));
}

/** @param {Record<string, string>} attributes */
function checkAttributeNames(attributes) {
  const unknown = Object.keys(attributes).find((name) => name !== 'type');
  if (unknown !== undefined) throw createCodedError('ERR_IMPORT_ATTRIBUTE_UNSUPPORTED', unknown, attributes[unknown]);
}

/**
 * @param {string} url
 * @param {string | null} [format] what a resolve hook said
 * @param {Record<string, string>} [attributes] the import attributes, which must match the format
 * @returns {Loaded}
 */
function loadUrl(url, format, attributes) {
  const loaded = readUrl(url, format);
  if (attributes == null) return loaded;
  checkAttributeNames(attributes);
  const { type } = attributes;
  // The `type` of a custom format is for the load hook that handles it.
  if (!FORMATS.includes(loaded.format) || type === (loaded.format === 'json' ? 'json' : undefined)) return loaded;
  if (type === undefined) throw createCodedError('ERR_IMPORT_ATTRIBUTE_MISSING', url, 'json');
  if (type === 'json') throw createCodedError('ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE', url, type);
  throw createCodedError('ERR_IMPORT_ATTRIBUTE_UNSUPPORTED', 'type', type);
}

/**
 * @param {any} source a string or bytes
 * @returns {string}
 */
const asText = (source) =>
  typeof source === 'string' ? source : new (require('web/encoding').TextDecoder)().decode(source);

module.exports = { loadUrl, checkAttributeNames, formatOf, asText };
