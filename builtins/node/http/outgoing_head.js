// The methods of OutgoingMessage that concern its head and its trailers.
//
// `_headFields` holds names and values in turn.

const { findField, placeField, writeHead } = internalBinding('http');
const { createCodedError } = require('internal/errors');
const { validateString } = require('internal/validators');
const { validateHeaderName, validateField, refuseField, toFieldList } = require('node/http/fields');
const { SEND_DATE, OMIT_CONNECTION, OMIT_LENGTH, OMIT_CODING, CHUNKED, EXPECTS, DECLARES_TRAILERS, RELAXED_VALUES } =
  require('node/http/flags');

const OMISSIONS = new Map([
  ['connection', OMIT_CONNECTION],
  ['content-length', OMIT_LENGTH],
  ['transfer-encoding', OMIT_CODING],
]);

function indexOfName(fields, name) {
  if (typeof name !== 'string') validateString(name, 'name');
  return findField(fields, name);
}

const namesOf = (fields) => fields?.filter((_, at) => at % 2 === 0) ?? [];

function joinIfUnique(message, name, value) {
  return Array.isArray(value) && message._uniqueKeys?.has(`${name}`.toLowerCase()) ? value.join('; ') : value;
}

const joinUniqueFields = (message, fields) =>
  fields.map((item, at) => (at % 2 === 1 ? joinIfUnique(message, fields[at - 1], item) : item));

/** Returns the index for a field that failed the strict check, or throws unless `httpValidation` permits it. */
function findRelaxedIndex(message, name, value) {
  if (!require('node/http/validation').isRelaxed(message)) refuseField(name, value);
  validateField(message, name, value);
  return placeField(message._headFields, name, '');
}

/** Throws if `writeHead` has refused the head. */
function checkHead(outcome, status, fields) {
  if (outcome === -1) throw createCodedError('ERR_INVALID_CHAR', status ? 'statusMessage' : 'request line');
  if (outcome < 0) refuseField(fields[-2 - outcome], fields[-1 - outcome]);
  if ((outcome & CHUNKED) === 0) throw createCodedError('ERR_HTTP_TRAILER_INVALID');
}

/**
 * Fixes a message's head.
 * @param {any} message
 * @param {number} status 0 for a request
 * @param {unknown} firstLine the request line, or the reason phrase
 * @param {any[] | null} fields
 */
function storeHead(message, status, firstLine, fields) {
  if (fields !== null && message._uniqueKeys !== null) fields = joinUniqueFields(message, fields);
  const flags = writeHead(
    message,
    status,
    firstLine,
    fields,
    message._headFlags,
    message._contentLength,
    message._keepAliveTimeout,
    message._maxRequestsPerSocket,
  );
  if (flags < 0 || flags & DECLARES_TRAILERS) {
    if (flags < -1 && !(message._headFlags & RELAXED_VALUES) && require('node/http/validation').isRelaxed(message)) {
      message._headFlags |= RELAXED_VALUES;
      try {
        return storeHead(message, status, firstLine, fields);
      } finally {
        // The first line must pass the strict check in each call.
        message._headFlags &= ~RELAXED_VALUES;
      }
    }
    if (flags >= 0) message._headFlags = flags;
    checkHead(flags, status, fields);
  }
  message._headFlags = flags;
  // Proxy agents discard the head of a request and store another.
  if (status === 0) message._headerSent = false;
  // The peer's answer to this head decides whether a body follows.
  if (flags & EXPECTS) message._send('');
}

/** @type {ThisType<any> & Record<string, any>} */
const methods = {
  setHeader(name, value) {
    if (this._header) throw createCodedError('ERR_HTTP_HEADERS_SENT', 'set');
    const fields = this._headFields;
    let at = placeField(fields, name, value);
    if (at < 0) at = findRelaxedIndex(this, name, value);
    if (fields === null) {
      this._headFields = [name, value];
    } else {
      fields[at] = name;
      fields[at + 1] = value;
    }
    return this;
  },

  setHeaders(headers) {
    if (this._header) throw createCodedError('ERR_HTTP_HEADERS_SENT', 'set');
    if (typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'headers', ['Headers', 'Map'], headers);
    }
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    return cookies.length > 0 ? this.setHeader('set-cookie', cookies.flat()) : this;
  },

  appendHeader(name, value) {
    if (this._header) throw createCodedError('ERR_HTTP_HEADERS_SENT', 'append');
    if (placeField(null, name, value) < 0) findRelaxedIndex(this, name, value);
    const at = findField(this._headFields, name);
    if (at < 0) return this.setHeader(name, value);
    this._headFields[at + 1] = [].concat(this._headFields[at + 1], value);
    return this;
  },

  getHeader(name) {
    const at = indexOfName(this._headFields, name);
    return at < 0 ? undefined : this._headFields[at + 1];
  },

  hasHeader(name) {
    return indexOfName(this._headFields, name) >= 0;
  },

  getHeaderNames() {
    return namesOf(this._headFields).map((name) => name.toLowerCase());
  },

  getRawHeaderNames() {
    return namesOf(this._headFields);
  },

  getHeaders() {
    const headers = { __proto__: null };
    const fields = this._headFields ?? [];
    for (let i = 0; i < fields.length; i += 2) headers[fields[i].toLowerCase()] = fields[i + 1];
    return headers;
  },

  removeHeader(name) {
    const at = indexOfName(this._headFields, name);
    if (this._header) throw createCodedError('ERR_HTTP_HEADERS_SENT', 'remove');
    const key = name.toLowerCase();
    this._headFlags = key === 'date' ? this._headFlags & ~SEND_DATE : this._headFlags | (OMISSIONS.get(key) ?? 0);
    // `splice` could leave an array that the binding cannot read in place.
    if (at >= 0) this._headFields.copyWithin(at, at + 2).length -= 2;
  },

  addTrailers(headers) {
    const fields = toFieldList(headers);
    let lines = '';
    for (let i = 0; i < fields.length; i += 2) {
      const name = fields[i];
      validateHeaderName(name, 'Trailer name');
      for (const item of [joinIfUnique(this, name, fields[i + 1])].flat()) {
        const value = `${item}`;
        validateField(this, name, value, 'trailer content');
        lines += `${name}: ${value}\r\n`;
      }
    }
    this._trailer = lines;
  },

  get headersSent() {
    return !!this._header;
  },

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    this._send('');
  },

  _implicitHeader() {
    throw createCodedError('ERR_METHOD_NOT_IMPLEMENTED', '_implicitHeader()');
  },

  _storeHeader(firstLine, headers) {
    storeHead(this, 0, firstLine.replace(/\r\n$/, ''), headers ? toFieldList(headers) : null);
  },
};

module.exports = { methods, storeHead };
