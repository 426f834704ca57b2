// IncomingMessage. Most are read for a URL and a header or two, so the header objects and the whole state of the
// Readable are made only when they are first touched.

const { listFields, foldFields, foldField } = internalBinding('http');
const Readable = require('node/stream/readable');

/**
 * @this {any}
 * @param {any} socket
 */
function IncomingMessage(socket) {
  this.socket = socket;
  this.complete = false;
  this._streamState = null;
  this._foldedHeaders = null;
}
Object.setPrototypeOf(IncomingMessage.prototype, Readable.prototype);
Object.setPrototypeOf(IncomingMessage, Readable);

/** Makes the state that the stream would have by now, had it been there from the start. */
function startStream(message) {
  message.socket?.parser?.cancelEarlyFinish?.();
  const options = { highWaterMark: message.socket?.readableHighWaterMark };
  // Readable expects the listener table to exist.
  if (message._events === undefined) message._events = { __proto__: null };
  const state = (message._streamState = new Readable.ReadableState(options, message, false));
  // Nothing is read ahead for a program that has not asked, so that an unread body can be dumped.
  state.readingMore = true;
  // Adapters make messages that are `complete` from the start, and push a body into them later.
  state.ended = (message.complete && Object.hasOwn(message, '_fieldLines')) || message._isSpent;
  if (message._isSpent) state.endEmitted = state.destroyed = state.closed = state.closeEmitted = true;
  else if (state.ended) state.endUnannounced = true;
  return state;
}

function groupByName(list) {
  const groups = { __proto__: null };
  for (let i = 0; i < list.length; i += 2) (groups[list[i].toLowerCase()] ??= []).push(list[i + 1]);
  return groups;
}

function fold(message, list) {
  const headers = {};
  for (let i = 0; i < list.length; i += 2) message._addHeaderLine(list[i], list[i + 1], headers);
  return headers;
}

/** @type {any} */
const proto = IncomingMessage.prototype;

/** Defines a property that is computed when first read; `isReady` says whether it can be kept yet. */
function cached(name, compute, isReady = (_message) => true) {
  const slot = Symbol(name);
  Object.defineProperty(proto, name, {
    configurable: true,
    get() {
      return this[slot] ?? (isReady(this) ? (this[slot] = compute(this)) : compute(this));
    },
    set(value) {
      this[slot] = value;
    },
  });
}

// Packages inspect and copy prototypes, and a value kept on one would be shared by every message.
const isMessage = (message) => Object.hasOwn(message, 'complete');
const isComplete = (message) => message.complete;
cached('rawHeaders', (message) => listFields(message._fieldLines), isMessage);
cached('rawTrailers', () => [], isMessage);
cached('headersDistinct', (message) => groupByName(message.rawHeaders), isMessage);
cached('trailers', (message) => fold(message, message.rawTrailers), isComplete);
cached('trailersDistinct', (message) => groupByName(message.rawTrailers), isComplete);
cached('client', (message) => message.socket, isMessage);
cached('signal', createSignal, isMessage);

function createSignal(message) {
  const controller = new (require('web/abort').AbortController)();
  if (message._isSignalAborted) controller.abort();
  else if (isMessage(message)) message._signalController = controller;
  return controller.signal;
}

require('internal/util').defineMethods(proto, {
  httpVersionMajor: null,
  httpVersionMinor: null,
  httpVersion: null,
  url: '',
  method: null,
  statusCode: null,
  statusMessage: null,
  aborted: false,
  upgrade: null,
  joinDuplicateHeaders: false,
  _fieldLines: '',
  _consuming: false,
  _dumped: false,
  /** Whether the message ran to its end while nobody touched the stream. */
  _isSpent: false,

  get _readableState() {
    return this._streamState === null ? startStream(this) : this._streamState;
  },
  set _readableState(state) {
    this._streamState = state;
  },

  get connection() {
    return this.socket;
  },
  set connection(socket) {
    this.socket = socket;
  },

  get headers() {
    const headers = this._foldedHeaders;
    if (headers) return headers;
    if (headers === undefined && !Object.hasOwn(this, 'socket')) return {};
    return (this._foldedHeaders = foldFields(this._fieldLines, !!this.joinDuplicateHeaders));
  },
  set headers(headers) {
    this._foldedHeaders = headers;
  },

  setTimeout(milliseconds, callback) {
    if (callback) this.on('timeout', callback);
    this.socket?.setTimeout(milliseconds);
    return this;
  },

  _read() {
    if (!this._consuming) this._readableState.readingMore = false;
    this._consuming = true;
    this._resumeSocket(this.socket);
  },

  _resumeSocket(socket) {
    // A server sets `_paused` while its responses pile up.
    if (socket?.readable && !socket._paused) socket.resume();
  },

  _destroy(error, callback) {
    if (!this.complete || !this.readableEnded) {
      this.aborted = true;
      this.emit('aborted');
      this._abortSignal();
    }
    // A peer that goes away is no reason to end a program that does not listen for errors.
    const done = (cause) => process.nextTick(() => callback(this.listenerCount('error') > 0 ? cause : null));
    const { socket } = this;
    if (!this.aborted || !socket || socket.destroyed) return error || this.aborted ? done(error) : callback();
    socket.destroy(error);
    const stop = require('node/stream/finished').finished(socket, (failure) => {
      stop();
      done(failure && failure.code !== 'ERR_STREAM_PREMATURE_CLOSE' ? failure : error);
    });
  },

  _abortSignal() {
    this._isSignalAborted = true;
    this._signalController?.abort();
  },

  /** Throws away what is left of the body. */
  _dump() {
    if (this._dumped) return;
    this._dumped = true;
    this.removeAllListeners('data');
    const { ended, length } = this._readableState;
    if (ended && length === 0 && !this.destroyed) this.read(0);
    else this.resume();
  },

  // Packages that mock HTTP fill a message in with these two.
  _addHeaderLine(name, value, headers) {
    foldField(headers, name, value, !!this.joinDuplicateHeaders);
  },

  _addHeaderLines(list, count = list?.length) {
    if (!list?.length) return;
    const headers = this.complete ? this.trailers : this.headers;
    this[this.complete ? 'rawTrailers' : 'rawHeaders'] = list;
    for (let i = 0; i < count; i += 2) this._addHeaderLine(list[i], list[i + 1], headers);
  },
});

module.exports = { IncomingMessage };
