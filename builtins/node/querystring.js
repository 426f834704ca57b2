// The `querystring` module. `parse` and `stringify` honour replacements of `unescape` and `escape`.

const { createCodedError } = require('internal/errors');

const DEFAULT_MAX_KEYS = 1000;

/** Node pairs any surrogate with the unit after it, whatever that is. */
function forcePair(units) {
  if (units.length < 2) throw createCodedError('ERR_INVALID_URI');
  return String.fromCodePoint(0x10000 + ((units.charCodeAt(0) & 0x3ff) << 10) + (units.charCodeAt(1) & 0x3ff));
}

/** @type {(value: any) => string} */
function escapeText(value) {
  const text = typeof value === 'object' ? String(value) : `${value}`;
  return encodeURIComponent(text.isWellFormed() ? text : text.replace(/[\ud800-\udfff].?/gs, forcePair));
}

/** @type {(text: string, decodeSpaces?: boolean) => any} */
function unescapeBuffer(text, decodeSpaces) {
  return internalBinding('url').percentDecode(decodeSpaces ? text.replaceAll('+', ' ') : text);
}

/** @type {(text: string, decodeSpaces?: boolean) => string} */
function unescapeText(text, decodeSpaces) {
  try {
    return decodeURIComponent(text);
  } catch {
    return api.unescapeBuffer(text, decodeSpaces).toString();
  }
}

function showValue(value) {
  if (typeof value === 'string') return value;
  return Number.isFinite(value) || typeof value === 'bigint' || typeof value === 'boolean' ? `${value}` : '';
}

/** @type {(object: any, sep?: string, eq?: string, options?: { encodeURIComponent?: Function }) => string} */
function stringify(object, sep, eq, options) {
  if (typeof object !== 'object' || object === null) return '';
  const encode = typeof options?.encodeURIComponent === 'function' ? options.encodeURIComponent : api.escape;
  const fields = [];
  for (const key of Object.keys(object)) {
    const prefix = encode(key) + (eq || '=');
    const value = object[key];
    if (!Array.isArray(value)) fields.push(prefix + encode(showValue(value)));
    else for (const item of value) fields.push(prefix + encode(showValue(item)));
  }
  return fields.join(sep || '&');
}

/** Splits with separators or a decoder of the caller's own. */
function splitFields(text, sep, eq, limit, decode) {
  const decodePart = (part) => {
    if (part === '') return part;
    try {
      return decode(part.replaceAll('+', decode === unescapeText ? ' ' : '%20'));
    } catch {
      return unescapeText(part.replaceAll('+', ' '));
    }
  };
  const list = [];
  for (const field of text.split(sep, limit)) {
    if (field === '') continue;
    const at = field.indexOf(eq);
    if (at < 0) list.push(decodePart(field), '');
    else list.push(decodePart(field.slice(0, at)), decodePart(field.slice(at + eq.length)));
  }
  return list;
}

/** @type {(text: any, sep?: any, eq?: any, options?: { maxKeys?: number, decodeURIComponent?: Function }) => any} */
function parse(text, sep, eq, options) {
  const result = Object.create(null);
  if (typeof text !== 'string' || text === '') return result;
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : DEFAULT_MAX_KEYS;
  const limit = maxKeys > 0 && maxKeys < text.length ? maxKeys : undefined;
  const decode = typeof options?.decodeURIComponent === 'function' ? options.decodeURIComponent : api.unescape;
  sep = `${sep || '&'}` || undefined;
  eq = `${eq || '='}`;
  const isStandard = sep === '&' && eq === '=' && decode === unescapeText;
  const list = isStandard ? internalBinding('url').parseQuery(text, limit) : splitFields(text, sep, eq, limit, decode);
  for (let i = 0; i < list.length; i += 2) {
    const earlier = result[list[i]];
    if (earlier === undefined) result[list[i]] = list[i + 1];
    else if (Array.isArray(earlier)) earlier.push(list[i + 1]);
    else result[list[i]] = [earlier, list[i + 1]];
  }
  return result;
}

const api = {
  unescapeBuffer,
  unescape: unescapeText,
  escape: escapeText,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};
module.exports = api;
