// OutgoingMessage: the body and the life of a request or a response that is being sent.
//
// An instance holds only what differs from the defaults on the prototype. Output goes to the socket while the message
// is that socket's `_httpMessage`, and waits in `_outputQueue` until then.

const Stream = require('node/stream/legacy');
const { defaultMarks } = require('node/stream/lifecycle');
const { Buffer } = require('node/buffer');
const { writeNow } = require('node/net/direct');
const { createCodedError } = require('internal/errors');
const headFlags = require('node/http/flags');
const { JOIN_LIMIT, isUtf8, appendToChunk, sendChunk, getPendingLength } = require('node/http/outgoing_chunk');
const { defineMethods } = require('internal/util');

const { KEEP_ALIVE, MAY_CHUNK, HAS_BODY, OMIT_LENGTH, CHUNKED, ASCII_HEAD, FLUSHED } = headFlags;
const { byteLength } = Buffer;
const { utf8Length } = internalBinding('buffer');

/**
 * @this {any}
 * @param {{ highWaterMark?: number, rejectNonStandardBodyWrites?: boolean }} [options]
 */
function OutgoingMessage(options) {
  if (options?.highWaterMark != null) this._highWaterMark = options.highWaterMark;
  if (options?.rejectNonStandardBodyWrites) this._refusesNeedlessBody = true;
}
Object.setPrototypeOf(OutgoingMessage.prototype, Stream.prototype);
Object.setPrototypeOf(OutgoingMessage, Stream);

function checkChunk(chunk) {
  if (chunk instanceof Uint8Array || (ArrayBuffer.isView(chunk) && chunk[Symbol.toStringTag] === 'Uint8Array')) return;
  if (chunk === null) throw createCodedError('ERR_STREAM_NULL_VALUES');
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
}

/** Reports a write that came too late. */
function refuseWrite(message, callback) {
  const error = message.finished
    ? createCodedError('ERR_STREAM_WRITE_AFTER_END')
    : createCodedError('ERR_STREAM_DESTROYED', 'write');
  const isQuiet = message.destroyed;
  message._carrier?.cancelEarlyFinish?.();
  process.nextTick(() => {
    if (typeof callback === 'function') callback(error);
    if (!isQuiet && !message.destroyed) message.emit('error', error);
  });
}

function countStrictly(message, length, isLast) {
  if ((message._headFlags & (HAS_BODY | OMIT_LENGTH | CHUNKED)) !== HAS_BODY) return;
  const declared = /^content-length: *(\d+)/im.exec(message._header)?.[1];
  if (declared === undefined) return;
  const total = message._bodyLength + length;
  if (isLast ? total !== +declared : total > +declared) {
    throw createCodedError('ERR_HTTP_CONTENT_LENGTH_MISMATCH', total, declared);
  }
  message._bodyLength = total;
}

function dropBody(message) {
  if (message._refusesNeedlessBody) throw createCodedError('ERR_HTTP_BODY_NOT_ALLOWED');
}

/**
 * Node encodes a head like the string that follows it. This encodes `head` as UTF-8, except for Content-Disposition,
 * whose bytes proxies pass on.
 */
function encodeHead(head) {
  const encodeLine = (line) => (/^content-disposition:/i.test(line) ? line : Buffer.from(line).latin1Slice());
  return head.split('\n').map(encodeLine).join('\n');
}

function enqueueOutput(message, data, encoding, callback) {
  message.outputData.push({ data, encoding, callback });
  message.outputSize += data.length;
  message._carrier?.onQueued(data.length);
}

/** Writes a whole message in one call, past the socket's Writable. Returns false if this one cannot go that way. */
function sendWhole(message, socket, body, encoding) {
  if (socket._httpMessage !== message || (encoding && typeof body === 'string' && !isUtf8(encoding))) return false;
  const isWritten =
    typeof body === 'string' && body.length <= JOIN_LIMIT
      ? writeNow(socket, message._header + body)
      : writeNow(socket, [message._header, true, body, false]);
  if (isWritten === undefined) return false;
  message._headerSent = true;
  message.finished = true;
  const carrier = message._carrier;
  if (isWritten && carrier?.sentEarly === false && message._events === undefined) {
    carrier.sentEarly = message;
    return true;
  }
  if (isWritten) process.nextTick(finish, message);
  else finishOnceWritten(message, socket);
  message._finish();
  return true;
}

function finishOnceWritten(message, socket) {
  socket.write('', (error) => finish(message, error));
}

/** Answers a call of `end` that is not the first. */
function endAgain(message, chunk, callback) {
  if (chunk) {
    if (!message.destroyed) refuseWrite(message, callback);
  } else if (typeof callback === 'function') {
    if (message.writableFinished) callback(createCodedError('ERR_STREAM_ALREADY_FINISHED', 'end'));
    else if (message._finishError) process.nextTick(callback, message._finishError);
    else addEndCallback(message, callback);
  }
}

function addEndCallback(message, callback) {
  message._carrier?.cancelEarlyFinish?.();
  (message._endCallbacks ??= []).push(callback);
}

/** @type {(message: any, error?: Error) => void} Runs once the last byte has gone to the system, or has failed to. */
function finish(message, error) {
  error ??= message.socket?.errored ?? message.errored;
  if (!error && message.socket?._hadError) error = createCodedError('ERR_STREAM_DESTROYED', 'end');
  if (error) message._finishError = error;
  else message._headFlags |= FLUSHED;
  const callbacks = message._endCallbacks;
  if (callbacks !== null) for (const callback of callbacks.splice(0)) callback.call(message, error ?? null);
  if (error) return;
  message._carrier?.onSent(message);
  message.emit('finish');
}

function releaseAutoCork(message) {
  if (!message._isAutoCorked) return;
  message._isAutoCorked = false;
  message.uncork();
}

/** @type {any} */
const proto = OutgoingMessage.prototype;

defineMethods(proto, require('node/http/outgoing_head').methods);
defineMethods(proto, {
  socket: null,
  writable: true,
  destroyed: false,
  finished: false,
  strictContentLength: false,
  outputSize: 0,
  _headFlags: KEEP_ALIVE | MAY_CHUNK | HAS_BODY,
  _headFields: null,
  _uniqueKeys: null,
  _header: null,
  _headerSent: false,
  _trailer: '',
  _contentLength: null,
  _bodyLength: 0,
  _keepAliveTimeout: 0,
  _maxRequestsPerSocket: 0,
  _refusesNeedlessBody: false,
  _outputQueue: null,
  _corks: 0,
  _needsDrain: false,
  _isAutoCorked: false,
  _pendingChunk: null,
  _endCallbacks: null,
  _finishError: null,
  _destroyError: null,
  /** The server's connection or the client's exchange that carries the message. */
  _carrier: null,

  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') {
      callback = encoding;
      encoding = null;
    }
    if (typeof chunk !== 'string') checkChunk(chunk);
    if (this.finished || this.destroyed) {
      refuseWrite(this, callback);
      return false;
    }
    if (!this._header) this._implicitHeader();
    if (this.strictContentLength) countStrictly(this, byteLength(chunk, encoding), false);
    if ((this._headFlags & HAS_BODY) === 0) {
      dropBody(this);
      this._carrier?.cancelEarlyFinish?.();
      if (typeof callback === 'function') process.nextTick(callback);
      return true;
    }
    const { socket } = this;
    if (socket && !socket.writableCorked) {
      // What is written in one tick leaves in one system call.
      this.cork();
      this._isAutoCorked = true;
      process.nextTick(releaseAutoCork, this);
    }
    let hasRoom;
    if ((this._headFlags & CHUNKED) === 0 || (chunk.length === 0 && this._pendingChunk === null)) {
      hasRoom = this._send(chunk, encoding, callback);
    } else {
      appendToChunk(this, chunk, encoding, callback);
      hasRoom = this._corks > 0 ? this.writableLength < this.writableHighWaterMark : sendChunk(this);
    }
    if (!hasRoom) this._needsDrain = true;
    return hasRoom;
  },

  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') {
      callback = chunk;
      chunk = encoding = undefined;
    } else if (typeof encoding === 'function') {
      callback = encoding;
      encoding = undefined;
    }
    if (this.finished) {
      endAgain(this, chunk, callback);
      return this;
    }
    if (!chunk) chunk = '';
    else if (typeof chunk !== 'string') checkChunk(chunk);

    const hasChunk = chunk !== '';
    if (this.destroyed && hasChunk) {
      chunk = '';
    } else if (!this._header) {
      this._contentLength = typeof chunk === 'string' && !encoding ? utf8Length(chunk) : byteLength(chunk, encoding);
      this._implicitHeader();
    }
    if (this.strictContentLength) countStrictly(this, byteLength(chunk, encoding), true);
    const flags = this._headFlags;
    const socket = this.socket;
    if ((flags & HAS_BODY) === 0 && chunk !== '') {
      dropBody(this);
      chunk = '';
    }
    if (typeof callback === 'function') addEndCallback(this, callback);

    const lastChunk = flags & CHUNKED && flags & HAS_BODY ? `0\r\n${this._trailer}\r\n` : '';
    if (socket && flags & ASCII_HEAD && !this._headerSent && !this._corks) {
      if (!lastChunk) {
        if (sendWhole(this, socket, chunk, encoding)) return this;
      } else if (typeof chunk === 'string' && this._trailer === '' && isUtf8(encoding)) {
        const body = chunk === '' ? '' : `${utf8Length(chunk).toString(16)}\r\n${chunk}\r\n`;
        if (sendWhole(this, socket, body + lastChunk)) return this;
      }
    }
    this._sendLast(chunk, encoding, lastChunk, hasChunk);
    if (!this._outputQueue?.length && socket?._httpMessage === this) this._finish();
    return this;
  },

  /** If `end` had a chunk, 'finish' depends on a write even when `chunk` has been dropped. */
  _sendLast(chunk, encoding, lastChunk, hasChunk) {
    const { socket } = this;
    const onWritten = (error) => finish(this, error);
    socket?.cork();
    if (lastChunk) {
      if (chunk !== '') appendToChunk(this, chunk, encoding);
      if (this._pendingChunk !== null) sendChunk(this);
      this._send(lastChunk, 'latin1', onWritten);
    } else if (chunk !== '' && this._header) {
      this._send(chunk, encoding, onWritten);
    } else if (hasChunk || !this._headerSent || this.writableLength > 0) {
      if (chunk !== '') this._send(chunk, encoding);
      this._send('', 'latin1', onWritten);
    } else {
      process.nextTick(finish, this);
    }
    this.finished = true;
    this._corks = 0;
    for (let corks = socket?.writableCorked ?? 1; corks > 0; corks--) socket?.uncork();
  },

  _finish() {
    if (this._events !== undefined) this.emit('prefinish');
  },

  /** Sends data, after the head if that has not gone yet. */
  _send(data, encoding, callback) {
    if (!this._headerSent && this._header !== null) {
      this._headerSent = true;
      const isText = typeof data === 'string' && (!encoding || encoding === 'utf8');
      if (
        isText
          ? this._headFlags & ASCII_HEAD || !/^content-disposition:/im.test(this._header)
          : typeof data === 'string' && encoding === 'latin1'
      ) {
        data = this._header + data;
      } else {
        enqueueOutput(this, isText ? encodeHead(this._header) : this._header, 'latin1');
      }
    }
    return this._writeRaw(data, encoding, callback);
  },

  _writeRaw(data, encoding, callback) {
    if (typeof encoding === 'function') return this._writeRaw(data, null, encoding);
    const { socket } = this;
    if (socket?.destroyed) return false;
    if (typeof data === 'string' && encoding && encoding !== 'utf8' && encoding !== 'latin1')
      data = Buffer.from(data, encoding);
    if (socket?._httpMessage === this && socket.writable) {
      if (this._outputQueue !== null) this._flushOutput(socket);
      return socket.write(data, encoding, callback);
    }
    enqueueOutput(this, data, encoding, callback);
    return this.outputSize < (this._highWaterMark ?? defaultMarks.bytes);
  },

  _flushOutput(socket) {
    const queue = this._outputQueue ?? [];
    const size = this.outputSize;
    this._outputQueue = null;
    this.outputSize = 0;
    let hasRoom = true;
    socket.cork();
    for (const { data, encoding, callback } of queue) hasRoom = socket.write(data, encoding, callback);
    socket.uncork();
    this._carrier?.onQueued(-size);
    return hasRoom;
  },

  /** Sends what has waited for the socket. */
  _flush() {
    const { socket } = this;
    if (!socket?.writable) return;
    const hasRoom = this._outputQueue === null || this._flushOutput(socket);
    if (this.finished) this._finish();
    else if (hasRoom) this._drained();
  },

  _onSocketDrain() {
    if (this._pendingChunk !== null && this._isAutoCorked) {
      // The callbacks of the writes that have drained run first.
      if (this._needsDrain) process.nextTick(() => this.emit('drain'));
      this._needsDrain = false;
      releaseAutoCork(this);
    }
    if (this.writableLength === 0) this._drained();
  },

  _drained() {
    if (!this._needsDrain || this.finished) return;
    this._needsDrain = false;
    this.emit('drain');
  },

  /** Becomes the socket's current message. */
  _takeSocket(socket) {
    socket._httpMessage = this;
    this.socket = socket;
    for (let i = 0; i < this._corks; i++) socket.cork();
  },

  _close() {
    if (this._closed) return;
    this.destroyed = this._closed = true;
    this.emit('close');
  },

  cork() {
    this._carrier?.cancelEarlyFinish?.();
    this._corks++;
    this.socket?.cork();
  },

  uncork() {
    if (this._corks === 0) return;
    const hasChunk = --this._corks === 0 && this._pendingChunk !== null;
    if (hasChunk) sendChunk(this);
    this.socket?.uncork();
    if (hasChunk && this.writableLength === 0 && !this.destroyed && !this.socket?.destroyed) this._drained();
  },

  setTimeout(milliseconds, callback) {
    if (callback) this.on('timeout', callback);
    if (this.socket) this.socket.setTimeout(milliseconds);
    else this.once('socket', (socket) => socket.setTimeout(milliseconds));
    return this;
  },

  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this._destroyError = error;
    while (this._pendingChunk !== null && this._corks > 0) this.uncork();
    if (this.socket) this.socket.destroy(error);
    else {
      // An incomplete message would block the connection.
      if (!this.finished) this.once('socket', (socket) => socket.destroy(error));
      process.nextTick(() => this._close());
    }
    return this;
  },

  pipe() {
    this.emit('error', createCodedError('ERR_STREAM_CANNOT_PIPE'));
  },

  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },

  get outputData() {
    return Object.hasOwn(this, 'constructor') ? [] : (this._outputQueue ??= []);
  },
  set outputData(queue) {
    this._outputQueue = queue;
  },
  get connection() {
    return this.socket;
  },
  set connection(socket) {
    this.socket = socket;
  },
  get errored() {
    return this._destroyError;
  },
  get closed() {
    return this._closed;
  },
  get writableEnded() {
    return this.finished;
  },
  get writableFinished() {
    return (this._headFlags & FLUSHED) !== 0;
  },
  get writableLength() {
    const pendingLength = this._pendingChunk === null ? 0 : getPendingLength(this);
    return this.outputSize + pendingLength + (this.socket?.writableLength ?? 0);
  },
  get writableHighWaterMark() {
    return this.socket?.writableHighWaterMark ?? this._highWaterMark ?? defaultMarks.bytes;
  },
  get writableCorked() {
    return this._corks;
  },
  get writableNeedDrain() {
    return this._needsDrain && !this.destroyed && !this.finished;
  },
  get writableObjectMode() {
    return false;
  },
});

const FLAG_PROPERTIES = {
  sendDate: headFlags.SEND_DATE,
  shouldKeepAlive: KEEP_ALIVE,
  useChunkedEncodingByDefault: MAY_CHUNK,
  chunkedEncoding: CHUNKED,
  maxRequestsOnConnectionReached: headFlags.AT_REQUEST_LIMIT,
  _hasBody: HAS_BODY,
  _last: headFlags.LAST,
  _closed: headFlags.CLOSED,
};
for (const [name, flag] of Object.entries(FLAG_PROPERTIES)) {
  Object.defineProperty(proto, name, {
    configurable: true,
    get() {
      return (this._headFlags & flag) !== 0;
    },
    set(isOn) {
      this._headFlags = isOn ? this._headFlags | flag : this._headFlags & ~flag;
    },
  });
}

module.exports = { OutgoingMessage, finish };
