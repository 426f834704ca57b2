// net.Socket. A server may hold very many, so an instance has only the fields that differ from the prototype's.

const Duplex = require('node/stream/duplex');
const { Buffer } = require('node/buffer');
const { createCodedError, createSystemError, createNativeError } = require('internal/errors');
const {
  kReceiver,
  kWriteDone,
  kQueued,
  kOutcome,
  kTimer,
  kBytesRead,
  kBytesWritten,
  adopt,
  send,
  finishWrite,
  deferUntilConnected,
} = require('node/net/flow');
const { ifLoaded } = require('bootstrap/loader');
const { defineMethods } = require('internal/util');

const kNoDelay = Symbol('noDelay');
/** The delay and the interval in seconds and the probe count, or undefined for off. */
const kKeepAlive = Symbol('keepAlive');
const kTypeOfService = Symbol('typeOfService');
const kUnreferenced = Symbol('unreferenced');
const kReset = Symbol('reset');

const { pause, resume, end, write } = Duplex.prototype;
const NO_OPTIONS = {};
const FIXED_OPTIONS = { emitClose: false, decodeStrings: false, autoDestroy: true };

/**
 * @this {any}
 * @param {any} [options]
 */
function Socket(options) {
  if (!(this instanceof Socket)) return new /** @type {any} */ (Socket)(options);
  const self = /** @type {any} */ (this);
  options = typeof options === 'number' ? { fd: options } : (options ?? NO_OPTIONS);
  if (options.objectMode || options.readableObjectMode || options.writableObjectMode)
    require('node/net/socket_arguments').refuseObjectMode(options);
  setUp(self, { ...options, ...FIXED_OPTIONS }, Boolean(options.allowHalfOpen));

  if (options.keepAliveInitialDelay !== undefined) {
    require('internal/validators').validateNumber(options.keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  }
  if (options.blockList)
    self.blockList = require('node/net/arguments').toBlockList(options.blockList, 'options.blockList');
  if (options.onread) require('node/net/onread').readInto(self, options.onread);
  const boundHandle = options.handle && ifLoaded('node/net/bound_socket')?.adoptAsClient(self, options.handle);
  const handle =
    boundHandle ??
    options.handle ??
    (options.fd === undefined ? null : require('node/net/socket_arguments').openDescriptor(options.fd));
  if (handle) adopt(self, (self._handle = handle));
  if (options.noDelay) self.setNoDelay(true);
  if (options.keepAlive) self.setKeepAlive(true, options.keepAliveInitialDelay);
  if (options.typeOfService !== undefined) self.setTypeOfService(options.typeOfService);
  if (handle && !boundHandle && options.readable !== false && !options.manualStart)
    startReading(self, options.pauseOnCreate);
}
Object.setPrototypeOf(Socket.prototype, Duplex.prototype);
Object.setPrototypeOf(Socket, Duplex);

function setUp(socket, streamOptions, allowHalfOpen) {
  Duplex.call(socket, streamOptions);
  socket.allowHalfOpen = allowHalfOpen;
  socket._handle = null;
  socket.on('end', onEnd);
}

function startReading(socket, paused) {
  if (paused) socket._readableState.flowing = false;
  else socket.read(0);
}

/** @type {(server: any, handle: SocketHandle) => any} The short way to make a socket for an accepted connection. */
function accepted(server, handle) {
  const socket = Object.create(Socket.prototype);
  setUp(socket, undefined, Boolean(server.allowHalfOpen));
  const { _readableState: input, _writableState: output } = socket;
  input.emitClose = output.emitClose = output.decodeStrings = false;
  input.highWaterMark = output.highWaterMark = server.highWaterMark;
  adopt(socket, (socket._handle = handle));
  socket.server = socket._server = server;
  if (server.noDelay) socket.setNoDelay(true);
  if (server.keepAlive) socket.setKeepAlive(true, server.keepAliveInitialDelay * 1000);
  startReading(socket, server.pauseOnConnect);
  return socket;
}

/** @type {(socket: any) => void} Passes on what was set before the handle had its present descriptor. */
function applySettings(socket) {
  const handle = socket._handle;
  if (socket[kNoDelay]) handle.setNoDelay(true);
  if (socket[kKeepAlive] !== undefined) handle.setKeepAlive(true, ...socket[kKeepAlive]);
  if (socket[kTypeOfService] !== undefined) handle.typeOfService(socket[kTypeOfService]);
  if (socket[kUnreferenced]) handle.unref();
}

/** @type {(socket: any) => void} Readies a socket that may have been used before for `connect`. */
function reopen(socket) {
  if (socket.write === writeAfterEnd) socket.write = Socket.prototype.write;
  if (socket._handle && !socket.destroyed) return;
  socket._undestroy();
  socket[kReset] = false;
  socket._peername = socket._sockname = null;
  socket[kBytesRead] = socket[kBytesWritten] = 0;
}

/** @this {any} */
function onEnd() {
  if (!this.allowHalfOpen) this.write = writeAfterEnd;
}

/** @this {any} */
function writeAfterEnd(chunk, encoding, callback) {
  if (!this.writableEnded) return write.call(this, chunk, encoding, callback);
  const error = createNativeError('EPIPE', 'This socket has been ended by the other party');
  if (typeof encoding === 'function') callback = encoding;
  if (typeof callback === 'function') process.nextTick(callback, error);
  this.destroy(error);
  return false;
}

/** @this {any} */
function destroyWithReset() {
  this[kReset] = true;
  return this.destroy();
}

function stopTimer(socket) {
  if (socket[kTimer] === null) return;
  require('node/timers').clearTimeout(socket[kTimer]);
  socket[kTimer] = null;
}

/** Fails a write with `status` or else ECANCELED, and calls `emitClose` after the ticks and jobs that this schedules. */
function cancelThenClose(cancelWrite, status, emitClose) {
  require('bootstrap/tasks').queueMicrotask(() => process.nextTick(emitClose));
  cancelWrite(createSystemError(status || internalBinding('constants').os.errno.ECANCELED, 'write', { brief: true }));
}

const onTimeout = (socket) => socket._onTimeout();

function sizeOfWrites(writes) {
  let size = 0;
  for (const { chunk, encoding } of writes) size += Buffer.byteLength(chunk, encoding);
  return size;
}

Object.assign(Socket.prototype, {
  connecting: false,
  server: null,
  _server: null,
  _parent: null,
  _host: null,
  _hadError: false,
  _peername: null,
  _sockname: null,
  _pendingData: null,
  _pendingEncoding: '',
  [kReceiver]: null,
  [kWriteDone]: null,
  [kOutcome]: 0,
  [kTimer]: null,
  [kBytesRead]: 0,
  [kBytesWritten]: 0,
  [kNoDelay]: false,
});

defineMethods(Socket.prototype, {
  connect(...args) {
    return require('node/net/connect').connect(this, args);
  },

  _read() {
    if (this.connecting || !this._handle) this.once('connect', this._read);
    else if (this[kReceiver] === null || !this._readableState.paused) this._handle.readStart();
  },

  pause() {
    if (this[kReceiver] !== null && !this.connecting) this._handle?.readStop();
    return pause.call(this);
  },

  resume() {
    if (this[kReceiver] !== null && !this.connecting && !this._readableState.ended) this._handle?.readStart();
    return resume.call(this);
  },

  _write(data, encoding, done) {
    send(this, data, encoding, done);
  },

  _writev(writes, done) {
    send(this, writes, null, done);
  },

  end(data, encoding, callback) {
    return end.call(this, data, encoding, callback);
  },

  _final(done) {
    const handle = this._handle;
    if (this.connecting) {
      // A 'close' event may also be that of the previous connection.
      const retry = () => (this._handle === handle ? this._final(done) : done());
      return deferUntilConnected(this, retry, retry);
    }
    if (!handle) return done();
    // A failure to shut down shows as a failed read, or does not matter.
    this[kWriteDone] = () => done();
    handle.shutdown(() => finishWrite(this, 0));
  },

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  },

  resetAndDestroy() {
    const handle = this._handle;
    if (!handle) return this.destroy(createCodedError('ERR_SOCKET_CLOSED'));
    if (!handle.reset || handle.kind === 'unix' || handle.kind === 'pipe')
      throw createCodedError('ERR_INVALID_HANDLE_TYPE');
    // The deferred reset is unconditional: an earlier 'connect' listener may have called `connect` again.
    return this.connecting ? this.once('connect', destroyWithReset) : destroyWithReset.call(this);
  },

  _destroy(error, done) {
    const { _handle: handle, _server: server } = this;
    if (this.connecting) this.connecting = false;
    stopTimer(this);
    if (handle) {
      // The socket may have connected again by the time that this handle has closed.
      const cancelWrite = this[kWriteDone];
      if (cancelWrite !== null) this[kWriteDone] = null;
      const emitClose = () => this.emit('close', Boolean(error));
      const status = cancelWrite && handle.getWriteStatus?.();
      const announce = cancelWrite === null ? emitClose : () => cancelThenClose(cancelWrite, status, emitClose);
      this[kBytesWritten] += handle.bytesWritten;
      if (!this[kReset] || handle.reset(announce) !== 0) handle.close(announce);
      this._handle = null;
      if (this._sockname) this._sockname = null;
    }
    done(error);
    if (!handle) process.nextTick(() => this.emit('close'));
    if (server) {
      server._connections--;
      server._emitCloseIfDrained?.();
    }
  },

  setTimeout(milliseconds, callback) {
    if (this.destroyed) return this;
    this.timeout = milliseconds;
    if (typeof milliseconds !== 'number' || !(milliseconds >= 0 && milliseconds < 2 ** 31)) {
      milliseconds = require('node/net/socket_arguments').clampTimeout(milliseconds);
    }
    if (callback !== undefined) require('internal/validators').validateFunction(callback, 'callback');
    stopTimer(this);
    if (milliseconds > 0) this[kTimer] = require('node/timers').setTimeout(onTimeout, milliseconds, this).unref();
    if (callback === undefined) return this;
    return milliseconds > 0 ? this.once('timeout', callback) : this.removeListener('timeout', callback);
  },

  _unrefTimer() {
    this[kTimer]?.refresh();
  },

  _onTimeout() {
    // A long write that is getting on is not idleness.
    const queued = this._handle?.writeQueueSize;
    if (queued > 0 && queued !== this[kQueued]) {
      this[kQueued] = queued;
      this._unrefTimer();
    } else {
      this.emit('timeout');
    }
  },

  setNoDelay(enable = true) {
    const on = Boolean(enable);
    if (on === this[kNoDelay]) return this;
    this[kNoDelay] = on;
    this._handle?.setNoDelay?.(on);
    return this;
  },

  setKeepAlive(enable, initialDelay, interval, count) {
    if (typeof enable === 'object' && enable !== null) ({ enable, initialDelay, interval, count } = enable);
    const delay = Math.max(0, (initialDelay / 1000) | 0);
    if (interval !== undefined) interval = (interval / 1000) | 0;
    if (count !== undefined) count |= 0;
    const previous = this[kKeepAlive];
    if (enable ? previous?.[0] === delay && previous[1] === interval && previous[2] === count : !previous) return this;
    this[kKeepAlive] = enable ? [delay, interval, count] : undefined;
    this._handle?.setKeepAlive?.(Boolean(enable), delay, interval, count);
    return this;
  },

  setTypeOfService(tos) {
    if (Number.isNaN(tos)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'tos', 'number', tos);
    require('internal/validators').validateInt32(tos, 'tos', 0, 255);
    this[kTypeOfService] = tos;
    const status = this._handle?.fd >= 0 ? this._handle.typeOfService?.(tos) : 0;
    if (status < 0) throw createSystemError(status, 'setTypeOfService', { brief: true });
    return this;
  },

  getTypeOfService() {
    const tos = this._handle?.typeOfService?.();
    return tos >= 0 ? tos : (this[kTypeOfService] ?? 0);
  },

  ref() {
    if (this[kUnreferenced]) this[kUnreferenced] = false;
    this._handle?.ref?.();
    return this;
  },

  unref() {
    this[kUnreferenced] = true;
    this._handle?.unref?.();
    return this;
  },

  address() {
    return this._getsockname();
  },

  _getsockname() {
    return (this._sockname ??= this._handle?.localName?.()) ?? {};
  },

  _getpeername() {
    return (this._peername ??= this.connecting ? null : this._handle?.peerName?.()) ?? {};
  },

  get localAddress() {
    return this._getsockname().address;
  },
  get localPort() {
    return this._getsockname().port;
  },
  get localFamily() {
    return this._getsockname().family;
  },
  get remoteAddress() {
    return this._getpeername().address;
  },
  get remotePort() {
    return this._getpeername().port;
  },
  get remoteFamily() {
    return this._getpeername().family;
  },

  get _connecting() {
    return this.connecting;
  },
  get pending() {
    return !this._handle || this.connecting;
  },
  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  },
  get bufferSize() {
    return this._handle ? this.writableLength : undefined;
  },
  get bytesRead() {
    return this[kBytesRead];
  },
  get _bytesDispatched() {
    return this[kBytesWritten] + (this._handle?.bytesWritten ?? 0);
  },
  get bytesWritten() {
    if (!this._writableState) return undefined;
    const { _pendingData: chunk, _pendingEncoding: encoding } = this;
    const pending = chunk === null ? 0 : sizeOfWrites(encoding === null ? chunk : [{ chunk, encoding }]);
    return this._bytesDispatched + pending + sizeOfWrites(this.writableBuffer);
  },
});

module.exports = { Socket: /** @type {any} */ (Socket), accepted, applySettings, reopen };
