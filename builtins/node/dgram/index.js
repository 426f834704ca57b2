// `node:dgram`.

const binding = internalBinding('udp');
const { ipVersion } = internalBinding('socket');
const EventEmitter = require('node/events');
const { Buffer } = require('node/buffer');
const { UdpHandle } = require('node/dgram/handle');
const { toPort, toBlockList } = require('node/net/arguments');
const { activeChannels } = require('internal/active_channels');
const role = require('node/cluster/role');
const { createCodedError, createSystemError } = require('internal/errors');
const {
  validateAbortSignal,
  validateFunction,
  validateNumber,
  validateObject,
  validateString,
  validateUint32,
} = require('internal/validators');

const kState = Symbol('state');
const BRIEF = { brief: true };

/**
 * @this {any}
 * @param {any} type 'udp4', 'udp6', or options with a `type`
 * @param {Function} [listener]
 */
function Socket(type, listener) {
  EventEmitter.call(this);
  const options = typeof type === 'object' && type !== null ? { ...type } : { type };
  for (const name of ['recvBufferSize', 'sendBufferSize']) {
    if (options[name]) validateUint32(options[name], `options.${name}`);
  }
  for (const name of ['receiveBlockList', 'sendBlockList']) toBlockList(options[name], `options.${name}`);
  if (options.lookup !== undefined) validateFunction(options.lookup, 'lookup');
  if (options.type !== 'udp4' && options.type !== 'udp6') throw createCodedError('ERR_SOCKET_BAD_TYPE');
  validateAbortSignal(options.signal, 'options.signal');

  this.type = options.type;
  this._handle = new UdpHandle(options.type);
  this[kState] = {
    options,
    family: options.type === 'udp4' ? 4 : 6,
    binding: 'none',
    connection: 'none',
    /** What waits for the socket to be bound. */
    backlog: [],
    isReferenced: true,
    /** The handle that a cluster's primary gave. */
    share: null,
  };
  if (typeof listener === 'function') this.on('message', listener);

  const { signal } = options;
  const abort = () => this._handle && this.close();
  if (signal?.aborted) abort();
  else if (signal) this.once('close', require('internal/on_abort').onAbort(signal, abort));
  activeChannels['udp.socket']?.publish({ socket: this });
}
Object.setPrototypeOf(Socket.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Socket, EventEmitter);

/** The native socket, unless it is closed. */
function running(socket) {
  if (!socket._handle) throw createCodedError('ERR_SOCKET_DGRAM_NOT_RUNNING');
  return socket._handle.native;
}

function insist(result, syscall) {
  if (result < 0) throw createSystemError(result, syscall, BRIEF);
  return result;
}

const loopback = ({ family }) => (family === 4 ? '127.0.0.1' : '::1');
const getWildcardAddress = ({ family }) => (family === 4 ? '0.0.0.0' : '::');

/** Calls `done(error, address)`, unless the socket has closed by then. */
function resolve(socket, host, done) {
  const { options, family } = socket[kState];
  const onResult = (error, address) => socket._handle && done(error, address);
  if (!options.lookup && typeof host === 'string' && ipVersion(host) === family) process.nextTick(onResult, null, host);
  else (options.lookup ?? require('node/dns').lookup)(host, family, onResult);
}

function startReceiving(socket, isSync = false) {
  const state = socket[kState];
  const { native } = socket._handle;
  const { recvBufferSize, sendBufferSize, receiveBlockList } = state.options;
  require('internal/active_handles').observer?.attach(socket._handle);
  binding.receive(native, (message, address, family, port) => {
    if (typeof message === 'number') socket.emit('error', createSystemError(message, 'recvmsg', BRIEF));
    else if (!receiveBlockList?.check(address, family)) {
      socket.emit('message', message, { address, family, port, size: message.length });
    }
  });
  socket._handle.owner = socket;
  socket._handle.setReferenced(state.isReferenced);
  state.binding = 'done';
  if (recvBufferSize) socket.setRecvBufferSize(recvBufferSize);
  if (sendBufferSize) socket.setSendBufferSize(sendBufferSize);
  if (isSync) return emitOnNextTick(socket, 'listening');
  socket.emit('listening');
  for (const job of state.backlog.splice(0)) if (socket._handle) job();
}

function emitOnNextTick(socket, event) {
  process.nextTick(() => socket._handle && socket.emit(event));
}

function validateIpAddress(address, name, method) {
  validateString(address, name);
  if (ipVersion(address) !== 0) return;
  const reason = `must be a numeric IP address; ${method} does not perform DNS resolution`;
  throw createCodedError('ERR_INVALID_ARG_VALUE', name, address, reason);
}

function failBinding(socket, error) {
  const state = socket[kState];
  state.binding = 'none';
  if (state.connection === 'pending') state.connection = 'none';
  const closing = state.backlog.splice(0).filter((job) => job.isClose);
  socket.emit('error', error);
  for (const job of closing) if (socket._handle) job();
}

function bindThroughPrimary(socket, place, syscall) {
  role.worker._getServer(socket, { ...place, addressType: socket.type }, (status, share) => {
    if (!socket._handle) return share?.close();
    status ||= binding.adopt(socket._handle.native, share.fd);
    if (status < 0) {
      share?.close();
      return failBinding(socket, createSystemError(status, syscall, { ...place, brief: true }));
    }
    share.owner = socket;
    socket[kState].share = share;
    startReceiving(socket);
  });
}

/** Takes a bound socket over from a Handle of node/net/handle. */
function bindToHandle(socket, handle) {
  const status = binding.adopt(socket._handle.native, handle.fd);
  handle.close();
  if (status < 0) failBinding(socket, createSystemError(status, 'open', BRIEF));
  else startReceiving(socket);
}

function bindToDescriptor(socket, fd) {
  const { Handle } = require('node/net/handle');
  let kind = 'file';
  try {
    const probe = Handle.open(fd, true);
    kind = probe.kind;
    probe.close();
  } catch (error) {
    if (error.code === 'EBADF') kind = 'unknown';
  }
  if (kind === 'udp') return bindToHandle(socket, Handle.open(fd));
  socket[kState].binding = 'none';
  throw createCodedError('ERR_INVALID_FD_TYPE', kind === 'unix' ? 'PIPE' : kind.toUpperCase());
}

/** Runs `job` once the socket is bound, binding it to any port if need be. */
function whenBound(socket, job) {
  const state = socket[kState];
  if (state.binding === 'done') return job();
  state.backlog.push(job);
  if (state.binding === 'none') socket.bind({ port: 0, exclusive: true });
}

const isBlocked = (state, address) => state.options.sendBlockList?.check(address, `ipv${ipVersion(address)}`);

/** Returns an error, or null on success. `host` is the name to report. */
function connectHandle(socket, address, port, host = address) {
  if (isBlocked(socket[kState], address)) return createCodedError('ERR_IP_BLOCKED', address);
  const status = binding.connect(socket._handle.native, address, port);
  return status < 0 ? createSystemError(status, 'connect', { address: host, port }) : null;
}

function transmit(socket, bytes, address, port, callback) {
  if (address !== undefined && isBlocked(socket[kState], address)) {
    return callback && process.nextTick(callback, createCodedError('ERR_IP_BLOCKED', address));
  }
  const done = (result) =>
    result < 0 ? callback(createSystemError(result, 'send', { address, port, brief: true })) : callback(null, result);
  socket._handle.send(bytes, address, port, callback && done);
}

function sendTo(socket, bytes, host, port, callback) {
  const { options, family } = socket[kState];
  if (!options.lookup && ipVersion(host) === family) {
    // As after a look-up, a socket that is closed at once hears no more of it.
    const report = (...outcome) => socket._handle && process.nextTick(callback, ...outcome);
    return transmit(socket, bytes, host, port, callback && report);
  }
  resolve(socket, host, (error, address) => {
    if (!error) transmit(socket, bytes, address, port, callback);
    else if (callback) process.nextTick(callback, error);
    else process.nextTick(() => socket.emit('error', error));
  });
}

function toBytes(part, name = 'buffer', whole = part) {
  if (typeof part === 'string') return Buffer.from(part);
  if (part instanceof Uint8Array) return part;
  if (ArrayBuffer.isView(part)) return new Uint8Array(part.buffer, part.byteOffset, part.byteLength);
  throw createCodedError('ERR_INVALID_ARG_TYPE', name, ['string', 'Buffer', 'TypedArray', 'DataView'], whole);
}

const joinParts = (list) => Buffer.concat(Array.from(list, (part) => toBytes(part, 'buffer list arguments', list)));

function partOf(message, offset, length) {
  const bytes = toBytes(message);
  const start = offset >>> 0;
  const end = start + (length >>> 0);
  if (end > bytes.length)
    throw createCodedError('ERR_BUFFER_OUT_OF_BOUNDS', start > bytes.length ? 'offset' : 'length');
  return bytes.subarray(start, end);
}

function bufferSize(socket, direction, size) {
  const result = binding.bufferSize(running(socket), direction === 'recv', size);
  if (result >= 0) return result;
  const [code, message] = internalBinding('errno').describe(result);
  throw createCodedError('ERR_SOCKET_BUFFER_SIZE', {
    errno: result,
    code,
    message,
    syscall: `uv_${direction}_buffer_size`,
  });
}

function setBufferSize(socket, direction, size) {
  if (size >>> 0 !== size) throw createCodedError('ERR_SOCKET_BAD_BUFFER_SIZE');
  bufferSize(socket, direction, size);
}

function setOption(socket, method, value) {
  insist(binding.set(running(socket), method, value | 0), method);
}

function setMembership(socket, method, group, interfaceAddress, source) {
  const via = interfaceAddress == null ? undefined : `${interfaceAddress}`;
  insist(binding.membership(running(socket), method.startsWith('add'), `${group}`, via, source), method);
}

Object.assign(
  Socket.prototype,
  /** @type {ThisType<any>} */ ({
    bind(...args) {
      const state = this[kState];
      running(this);
      if (state.binding !== 'none') throw createCodedError('ERR_SOCKET_ALREADY_BOUND');
      const callback = typeof args.at(-1) === 'function' ? args.pop() : null;
      const given = typeof args[0] === 'object' && args[0] !== null ? args[0] : { port: args[0], address: args[1] };
      const { reuseAddr, reusePort, ipv6Only } = state.options;
      const isShared = role.worker !== null && !given.exclusive && !reusePort;
      state.binding = 'pending';
      if (callback) {
        const succeed = () => callback.call(this.off(EventEmitter.errorMonitor, forget));
        const forget = () => this.off('listening', succeed);
        this.once('listening', succeed).once(EventEmitter.errorMonitor, forget);
      }

      if (given.native) bindToHandle(this, given);
      else if (given.fd > 0 && isShared) bindThroughPrimary(this, { address: null, port: null, fd: given.fd }, 'open');
      else if (given.fd > 0) bindToDescriptor(this, given.fd);
      else {
        resolve(this, given.address || getWildcardAddress(state), (error, address) => {
          if (error) return failBinding(this, error);
          const place = { address, port: given.port & 0xffff, reuseAddr, reusePort, ipv6Only };
          if (isShared) return bindThroughPrimary(this, place, 'bind');
          const status = this._handle.bind(address, place.port, place);
          if (status < 0) failBinding(this, createSystemError(status, 'bind', place));
          else startReceiving(this);
        });
      }
      return this;
    },

    bindSync(options = /** @type {{ port?: number, address?: string }} */ ({})) {
      const state = this[kState];
      running(this);
      validateObject(options, 'options');
      if (state.binding !== 'none') throw createCodedError('ERR_SOCKET_ALREADY_BOUND');
      const port = toPort(options.port ?? 0, 'options.port');
      const address = options.address || getWildcardAddress(state);
      validateIpAddress(address, 'options.address', 'bindSync');
      const status = this._handle.bind(address, port, state.options);
      if (status < 0) throw createSystemError(status, 'bind', { address, port });
      startReceiving(this, true);
      return this.address();
    },

    connectSync(port, address) {
      const state = this[kState];
      running(this);
      port = toPort(port, 'Port', false);
      if (state.connection !== 'none') throw createCodedError('ERR_SOCKET_DGRAM_IS_CONNECTED');
      address ||= loopback(state);
      validateIpAddress(address, 'address', 'connectSync');
      if (state.binding !== 'done') this.bindSync();
      const error = connectHandle(this, address, port);
      if (error) throw error;
      state.connection = 'done';
      emitOnNextTick(this, 'connect');
    },

    connect(port, host, callback) {
      const state = this[kState];
      port = toPort(port, 'Port', false);
      if (typeof host === 'function') [host, callback] = [undefined, host];
      if (host !== undefined) validateString(host, 'address');
      if (state.connection !== 'none') throw createCodedError('ERR_SOCKET_DGRAM_IS_CONNECTED');
      running(this);
      state.connection = 'pending';
      if (callback) this.once('connect', callback);

      const conclude = (error) => {
        if (!error) return this.emit('connect');
        if (!callback) return this.emit('error', error);
        this.off('connect', callback);
        callback(error);
      };
      whenBound(this, () =>
        resolve(this, host || loopback(state), (error, address) => {
          error ||= connectHandle(this, address, port, host);
          state.connection = error ? 'none' : 'done';
          process.nextTick(conclude, error);
        }),
      );
    },

    disconnect() {
      const state = this[kState];
      if (state.connection !== 'done') throw createCodedError('ERR_SOCKET_DGRAM_NOT_CONNECTED');
      insist(binding.disconnect(running(this)), 'connect');
      state.connection = 'none';
    },

    send(message, offset, length, port, host, callback) {
      const state = this[kState];
      const isConnected = state.connection === 'done';
      const hasRange = isConnected ? typeof length === 'number' : host || (port && typeof port !== 'function');
      if (hasRange) message = partOf(message, offset, length);
      const bytes = Array.isArray(message) ? joinParts(message) : toBytes(message);
      if (isConnected) {
        if (!hasRange) callback = offset;
        else if (typeof port === 'function') [port, callback] = [undefined, port];
        if (port || host) throw createCodedError('ERR_SOCKET_DGRAM_IS_CONNECTED');
        running(this);
        return transmit(this, bytes, undefined, undefined, typeof callback === 'function' ? callback : undefined);
      }
      if (!hasRange) [port, host, callback] = [offset, length, port];
      port = toPort(port, 'Port', false);
      if (typeof host === 'function') [host, callback] = [undefined, host];
      if (host != null) validateString(host, 'address');
      if (typeof callback !== 'function') callback = undefined;
      running(this);
      whenBound(this, () => sendTo(this, bytes, host || loopback(state), port, callback));
    },

    sendto(message, offset, length, port, address, callback) {
      for (const [name, value] of Object.entries({ offset, length, port })) validateNumber(value, name);
      validateString(address, 'address');
      this.send(message, offset, length, port, address, callback);
    },

    close(callback) {
      const state = this[kState];
      if (typeof callback === 'function') this.on('close', callback);
      if (state.backlog.length > 0) {
        state.backlog.push(Object.assign(() => this.close(), { isClose: true }));
        return this;
      }
      running(this);
      this._handle.close();
      this._handle = null;
      state.share?.close();
      process.nextTick(() => this.emit('close'));
      return this;
    },

    async [Symbol.asyncDispose]() {
      if (this._handle) await new Promise((done) => this.close(done));
    },

    address() {
      return insist(binding.name(running(this), false), 'getsockname');
    },

    remoteAddress() {
      const native = running(this);
      if (this[kState].connection !== 'done') throw createCodedError('ERR_SOCKET_DGRAM_NOT_CONNECTED');
      return insist(binding.name(native, true), 'getpeername');
    },

    setBroadcast(flag) {
      setOption(this, 'setBroadcast', Boolean(flag));
    },

    setMulticastLoopback(flag) {
      setOption(this, 'setMulticastLoopback', Boolean(flag));
      return flag;
    },

    setMulticastInterface(interfaceAddress) {
      const native = running(this);
      validateString(interfaceAddress, 'interfaceAddress');
      insist(binding.setMulticastInterface(native, interfaceAddress), 'setMulticastInterface');
    },

    getRecvBufferSize() {
      return bufferSize(this, 'recv');
    },

    getSendBufferSize() {
      return bufferSize(this, 'send');
    },

    setRecvBufferSize(size) {
      setBufferSize(this, 'recv', size);
    },

    setSendBufferSize(size) {
      setBufferSize(this, 'send', size);
    },

    getSendQueueCount() {
      return this._handle?.waiting.length ?? 0;
    },

    getSendQueueSize() {
      return this._handle?.waiting.reduce((sum, { bytes }) => sum + bytes.length, 0) ?? 0;
    },

    ref() {
      return setReferenced(this, true);
    },

    unref() {
      return setReferenced(this, false);
    },
  }),
);

function setReferenced(socket, on) {
  socket[kState].isReferenced = on;
  if (socket._handle && socket[kState].binding === 'done') socket._handle.setReferenced(on);
  return socket;
}

for (const method of ['setTTL', 'setMulticastTTL']) {
  Socket.prototype[method] = function (ttl) {
    validateNumber(ttl, 'ttl');
    setOption(this, method, ttl);
    return ttl;
  };
}

for (const verb of ['add', 'drop']) {
  Socket.prototype[`${verb}Membership`] = function (multicastAddress, interfaceAddress) {
    running(this);
    if (!multicastAddress) throw createCodedError('ERR_MISSING_ARGS', 'multicastAddress');
    setMembership(this, `${verb}Membership`, multicastAddress, interfaceAddress);
  };
  Socket.prototype[`${verb}SourceSpecificMembership`] = function (sourceAddress, groupAddress, interfaceAddress) {
    running(this);
    validateString(sourceAddress, 'sourceAddress');
    validateString(groupAddress, 'groupAddress');
    setMembership(this, `${verb}SourceSpecificMembership`, groupAddress, interfaceAddress, sourceAddress);
  };
}

module.exports = { Socket, createSocket: (type, listener) => new Socket(type, listener) };
