// ClientRequest.

const { fieldKey } = internalBinding('http');
const { createCodedError, createAbortError } = require('internal/errors');
const {
  validateAbortSignal,
  validateBoolean,
  validateInteger,
  validateNumber,
  validateString,
} = require('internal/validators');
const active = require('internal/active_handles');
const context = require('internal/async_context');
const { activeChannels } = require('internal/active_channels');
const { observers } = require('node/net/observers');
const { OutgoingMessage } = require('node/http/outgoing');
const { storeHead } = require('node/http/outgoing_head');
const { toFieldList, toKeySet } = require('node/http/fields');
const { KEEP_ALIVE, MAY_CHUNK, HAS_BODY, POOLED, LAST } = require('node/http/flags');
const { connectionReset } = require('node/http/reader');
const { Exchange, onSocketError, reportError } = require('node/http/exchange');
const { defineMethods } = require('internal/util');

const USUALLY_BODILESS = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);
const LONGEST_DELAY = 2 ** 31 - 1;

/**
 * Reads the arguments `([url], [options], [callback])`.
 * @param {any} input
 * @param {any} [options]
 * @param {any} [callback]
 * @returns {[any, Function | undefined]}
 */
function readArguments(input, options, callback) {
  if (typeof input === 'function') return [{}, input];
  let fromUrl;
  if (typeof input === 'string' || (input?.href && require('web/url').isURL(input))) {
    const url = typeof input === 'string' ? new (require('web/url').URL)(input) : input;
    fromUrl = require('node/url/http_options').urlToHttpOptions(url);
  } else {
    [options, callback] = [input, options];
  }
  if (typeof options === 'function') [options, callback] = [undefined, options];
  return [{ __proto__: null, ...fromUrl, ...options }, callback];
}

function chooseAgent({ agent, createConnection }, standard) {
  if (agent === false) return new standard.constructor();
  if (agent == null) return typeof createConnection === 'function' ? undefined : standard;
  if (typeof agent.addRequest === 'function') return agent;
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

function readHost(options, name) {
  const host = options[name];
  if (host == null || typeof host === 'string') return host;
  throw createCodedError('ERR_INVALID_ARG_TYPE', `options.${name}`, ['string', 'undefined', 'null'], host);
}

function readMethod({ method }) {
  if (method != null) validateString(method, 'options.method');
  if (!method) return 'GET';
  if (fieldKey(method) === undefined) throw createCodedError('ERR_INVALID_HTTP_TOKEN', 'Method', method);
  return method.toUpperCase();
}

function readTimeout(milliseconds, name) {
  validateNumber(milliseconds, name);
  if (milliseconds < 0 || !Number.isFinite(milliseconds)) {
    throw createCodedError('ERR_OUT_OF_RANGE', name, 'a non-negative finite number', milliseconds);
  }
  if (milliseconds <= LONGEST_DELAY) return milliseconds;
  const warning = `${milliseconds} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${LONGEST_DELAY}.`;
  process.emitWarning(warning, 'TimeoutOverflowWarning');
  return LONGEST_DELAY;
}

function readParserOptions(request, options) {
  const { maxHeaderSize, insecureHTTPParser, joinDuplicateHeaders, httpValidation } = options;
  if (maxHeaderSize !== undefined) validateInteger(maxHeaderSize, 'maxHeaderSize', 0);
  if (insecureHTTPParser !== undefined) validateBoolean(insecureHTTPParser, 'options.insecureHTTPParser');
  if (joinDuplicateHeaders !== undefined) validateBoolean(joinDuplicateHeaders, 'options.joinDuplicateHeaders');
  if (httpValidation !== undefined) request.httpValidation = require('node/http/validation').validateMode(options);
  request.maxHeaderSize = maxHeaderSize;
  request.insecureHTTPParser = insecureHTTPParser;
  request.joinDuplicateHeaders = joinDuplicateHeaders;
}

function setHeaders(request, options, defaultPort) {
  const { headers, host, port, auth, setDefaultHeaders = true, setHost = setDefaultHeaders } = options;
  if (!setDefaultHeaders) {
    for (const name of ['connection', 'content-length', 'transfer-encoding']) request.removeHeader(name);
  }
  if (Array.isArray(headers)) return storeHead(request, 0, requestLine(request), toFieldList(headers));

  if (headers) for (const name of Object.keys(headers)) request.setHeader(name, headers[name]);
  if (setHost && !request.getHeader('host')) {
    const isBareAddress = host[0] !== '[' && host.indexOf(':') !== host.lastIndexOf(':');
    const authority = (isBareAddress ? `[${host}]` : host) + (+port === defaultPort ? '' : `:${port}`);
    request.setHeader('Host', request.method === 'CONNECT' && options.path ? request.path : authority);
  }
  if (auth && !request.getHeader('authorization')) {
    request.setHeader('Authorization', `Basic ${require('node/buffer').Buffer.from(auth).toString('base64')}`);
  }
  if (request.getHeader('expect')) request._implicitHeader();
}

const requestLine = (request) => `${request.method} ${request.path} HTTP/1.1`;

function followSignal(request, signal) {
  validateAbortSignal(signal, 'signal');
  const abort = () => request.destroy(createAbortError(signal));
  if (signal.aborted) abort();
  else request.once('close', require('internal/on_abort').onAbort(signal, abort));
}

function connectWithoutAgent(request, options) {
  let isAnswered = false;
  const answer = (error, socket) => {
    if (isAnswered) return;
    isAnswered = true;
    request.onSocket(socket, error);
  };
  try {
    const socket = options.createConnection({ ...options, path: options.socketPath }, answer);
    if (socket) answer(null, socket);
  } catch (error) {
    answer(error);
  }
}

/**
 * @this {any}
 * @param {...any} args
 */
function ClientRequest(...args) {
  const { 0: options, 1: callback } = readArguments(args[0], args[1], args[2]);
  OutgoingMessage.call(this, options);
  const standardAgent = options._defaultAgent || require('node/http').globalAgent;
  const agent = (this.agent = chooseAgent(options, standardAgent));
  this.path = options.path || '/';
  this.protocol = options.protocol || standardAgent.protocol;
  const expected = agent?.protocol || standardAgent.protocol;
  if (this.protocol !== expected) throw createCodedError('ERR_INVALID_PROTOCOL', this.protocol, expected);

  const defaultPort = options.defaultPort || agent?.defaultPort;
  options.port ||= defaultPort || 80;
  this.host = options.host = readHost(options, 'hostname') || readHost(options, 'host') || 'localhost';
  this.socketPath = options.socketPath;
  if (options.timeout !== undefined) this.timeout = readTimeout(options.timeout, 'timeout');
  this.method = readMethod(options);
  readParserOptions(this, options);
  this._asyncContext = context.current();
  if (active.observer !== undefined) this._asyncHandle = new active.ActiveHandle('HttpClientRequest');
  if (options.uniqueHeaders) this._uniqueKeys = toKeySet(options.uniqueHeaders);

  // An agent with a limit passes connections on to waiting requests, even if it keeps none idle.
  const reuses = agent && (agent.keepAlive || Number.isFinite(agent.maxSockets));
  this._headFlags =
    HAS_BODY | (USUALLY_BODILESS.has(this.method) ? 0 : MAY_CHUNK) | (reuses ? KEEP_ALIVE | POOLED : LAST);
  if (callback) this.once('response', callback);
  setHeaders(this, options, defaultPort);
  if (options.signal) followSignal(this, options.signal);
  options.signal = undefined;

  if (agent) agent.addRequest(this, options);
  else connectWithoutAgent(this, options);
  activeChannels['http.client.request.created']?.publish({ request: this });
}
Object.setPrototypeOf(ClientRequest.prototype, OutgoingMessage.prototype);
Object.setPrototypeOf(ClientRequest, OutgoingMessage);

function ignoreError() {}

/** Ends a request that failed, or was destroyed, before it had a socket. */
function abandon(request, socket, error) {
  request.destroyed = true;
  const conclude = (cause) => {
    if (!cause && !request.aborted) cause = connectionReset('socket hang up');
    if (cause && !socket?._hadError) reportError(request, cause);
    request._close();
  };
  const cause = error || request._abortCause;
  if (!socket) return conclude(cause);
  socket._httpMessage = request;
  socket.removeListener('error', onSocketError);
  if (!error && request.agent && !socket.destroyed) {
    // A connection that is still being made may yet fail, with no request left to hear of it.
    if (socket.connecting) socket.off('error', ignoreError).once('error', ignoreError);
    socket.emit('free');
    return conclude(cause);
  }
  socket.destroy(cause);
  require('node/stream/finished').finished(socket, (failure) => {
    conclude(failure && failure.code !== 'ERR_STREAM_PREMATURE_CLOSE' ? failure : error);
  });
}

function start(request, socket, error) {
  if (error || request.destroyed) return abandon(request, socket, error);
  if (request.timeout !== undefined || request.agent?.options?.timeout) forwardTimeout(request);
  new Exchange(request, socket);
  if (request.timeoutCb) socket.once('timeout', request.timeoutCb);
  request.emit('socket', socket);
  request._flush();
}

function forwardTimeout(request) {
  if (request.timeoutCb) return;
  request.timeoutCb = () => request.emit('timeout');
  request.socket?.once('timeout', request.timeoutCb);
}

function whenConnected(request, act) {
  const withSocket = (socket) => (socket.connecting ? socket.once('connect', () => act(socket)) : act(socket));
  if (request.socket) withSocket(request.socket);
  else request.once('socket', withSocket);
}

defineMethods(ClientRequest.prototype, {
  res: null,
  parser: null,
  aborted: false,
  timeoutCb: null,
  upgradeOrConnect: false,
  maxHeadersCount: null,
  reusedSocket: false,

  get path() {
    return this._requestPath;
  },
  set path(path) {
    if (/[^\x21-\xff]/.test(path)) throw createCodedError('ERR_UNESCAPED_CHARACTERS', 'Request path');
    this._requestPath = path;
  },

  _implicitHeader() {
    if (this._header) throw createCodedError('ERR_HTTP_HEADERS_SENT', 'render');
    storeHead(this, 0, requestLine(this), this._headFields);
  },

  _finish() {
    this.emit('prefinish');
    activeChannels['http.client.request.start']?.publish({ request: this });
    if (observers.time !== undefined) this._endTiming = require('node/http/timing').timeRequest(this);
  },

  onSocket(socket, error) {
    if (socket && !error) {
      socket._httpMessage = this;
      socket.on('error', onSocketError);
    }
    const outer = context.enter(this._asyncContext);
    process.nextTick(start, this, socket, error);
    context.enter(outer);
  },

  abort() {
    if (!this.aborted) process.nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  },

  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this._abortCause = error;
    this.res?._dump();
    // A complete exchange leaves nothing to abort, and its socket can be reused.
    if (!(this.writableFinished && this.res?.complete)) this.socket?.destroy(error);
    return this;
  },

  setTimeout(milliseconds, callback) {
    if (this.res?.readableEnded) return this;
    const delay = readTimeout(milliseconds, 'msecs');
    forwardTimeout(this);
    if (callback) this.once('timeout', callback);
    whenConnected(this, (socket) => socket.setTimeout(delay));
    return this;
  },

  clearTimeout(callback) {
    this.setTimeout(0, callback);
  },

  setNoDelay(isOn) {
    whenConnected(this, (socket) => socket.setNoDelay?.(isOn));
  },

  setSocketKeepAlive(isOn, initialDelay) {
    whenConnected(this, (socket) => socket.setKeepAlive?.(isOn, initialDelay));
  },
});

module.exports = { ClientRequest, readArguments };
