// ServerResponse.

const { createCodedError } = require('internal/errors');
const { OutgoingMessage } = require('node/http/outgoing');
const { storeHead } = require('node/http/outgoing_head');
const { toFieldList } = require('node/http/fields');
const { SEND_DATE, KEEP_ALIVE, MAY_CHUNK, HAS_BODY } = require('node/http/flags');
const { activeChannels } = require('internal/active_channels');
const STATUS_CODES = require('node/http/status_codes');
const { defineMethods } = require('internal/util');

const USUAL_FLAGS = SEND_DATE | KEEP_ALIVE | MAY_CHUNK | HAS_BODY;

/**
 * @this {any}
 * @param {any} request
 * @param {any} [options]
 */
function ServerResponse(request, options) {
  if (options !== undefined) OutgoingMessage.call(this, options);
  let flags = request.method === 'HEAD' ? USUAL_FLAGS & ~HAS_BODY : USUAL_FLAGS;
  if (request.httpVersionMinor < 1 || request.httpVersionMajor < 1) {
    flags &= /\bchunked\b/i.test(request.headers?.te) ? ~KEEP_ALIVE : ~(KEEP_ALIVE | MAY_CHUNK);
  }
  this.req = request;
  this._headFlags = flags;
  this._headFields = null;
  this._header = null;
  activeChannels['http.server.response.created']?.publish({ request, response: this });
}
Object.setPrototypeOf(ServerResponse.prototype, OutgoingMessage.prototype);
Object.setPrototypeOf(ServerResponse, OutgoingMessage);

/** Lays the headers given to `writeHead` over those set before. */
function override(response, headers) {
  const fields = toFieldList(headers);
  const isList = Array.isArray(headers);
  for (let i = 0; isList && i < fields.length; i += 2) response.removeHeader(fields[i]);
  for (let i = 0; i < fields.length; i += 2) {
    if (fields[i]) response[isList ? 'appendHeader' : 'setHeader'](fields[i], fields[i + 1]);
  }
}

/** @this {any} */
function onSocketClose() {
  this._httpMessage?._close();
}

defineMethods(ServerResponse.prototype, {
  statusCode: 200,
  statusMessage: undefined,
  _sent100: false,
  _expect_continue: false,

  writeHead(statusCode, reason, headers) {
    if (this._header) throw createCodedError('ERR_HTTP_HEADERS_SENT', 'write');
    const status = statusCode | 0;
    if (status < 100 || status > 999) throw createCodedError('ERR_HTTP_INVALID_STATUS_CODE', statusCode);
    if (typeof reason !== 'string') {
      headers ??= reason;
      reason = this.statusMessage || STATUS_CODES[status] || 'unknown';
    }
    this.statusCode = status;
    this.statusMessage = reason;

    let fields = this._headFields;
    if (headers) {
      if (fields === null) fields = toFieldList(headers);
      else override(this, headers);
    }
    if (status !== 200 && (status < 200 || status === 204 || status === 304)) this._headFlags &= ~HAS_BODY;
    // The client may or may not send the body that it was never asked for.
    if (this._expect_continue && !this._sent100) this._headFlags &= ~KEEP_ALIVE;
    storeHead(this, status, reason, fields);
    return this;
  },

  _implicitHeader() {
    this.writeHead(this.statusCode);
  },

  writeInformation(statusCode, headers, callback) {
    return require('node/http/informational').writeInformation(this, statusCode, headers, callback);
  },

  writeContinue(callback) {
    this.writeInformation(100, null, callback);
    this._sent100 = true;
  },

  writeProcessing(callback) {
    this.writeInformation(102, null, callback);
  },

  writeEarlyHints(hints, callback) {
    require('node/http/informational').writeEarlyHints(this, hints, callback);
  },

  assignSocket(socket) {
    if (socket._httpMessage) throw createCodedError('ERR_HTTP_SOCKET_ASSIGNED');
    this._takeSocket(socket);
    socket.on('close', onSocketClose);
    this.emit('socket', socket);
    this._flush();
  },

  detachSocket(socket) {
    socket.removeListener('close', onSocketClose);
    socket._httpMessage = this.socket = null;
  },
});

module.exports = { ServerResponse };
