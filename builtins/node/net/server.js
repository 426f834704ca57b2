// net.Server.

const EventEmitter = require('node/events');
const { defineMethods } = require('internal/util');
const { ipVersion } = internalBinding('socket');
const { Handle } = require('node/net/handle');
const { bindPlace, listenError, DEFAULT_BACKLOG } = require('node/net/listen');
const { normalizeArgs, isPath, toPort, toBlockList, toSeconds } = require('node/net/arguments');
const { activeChannels } = require('internal/active_channels');
const { defaultMarks } = require('node/stream/lifecycle');
const { ifLoaded } = require('bootstrap/loader');
const role = require('node/cluster/role');
const { createCodedError } = require('internal/errors');
const { validateAbortSignal, validateNumber } = require('internal/validators');

/** Counts calls of `listen` and `close`, so that a late answer to an earlier one is dropped. */
const kAttempt = Symbol('attempt');

let acceptedSocket;

/**
 * @this {any}
 * @param {any} [options]
 * @param {Function} [listener]
 */
function Server(options, listener) {
  if (!(this instanceof Server)) return new /** @type {any} */ (Server)(options, listener);
  const self = /** @type {any} */ (this);
  if (typeof options === 'function') [options, listener] = [undefined, options];
  options ??= {};
  if (typeof options !== 'object') throw createCodedError('ERR_INVALID_ARG_TYPE', 'options', 'Object', options);
  const { keepAliveInitialDelay = 0, highWaterMark = -1 } = options;
  validateNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  validateNumber(highWaterMark, 'options.highWaterMark');

  EventEmitter.call(self);
  if (typeof listener === 'function') self.on('connection', listener);
  self._connections = 0;
  self._handle = null;
  self._unref = false;
  self[kAttempt] = 0;
  self.allowHalfOpen = options.allowHalfOpen || false;
  self.pauseOnConnect = Boolean(options.pauseOnConnect);
  self.noDelay = Boolean(options.noDelay);
  self.keepAlive = Boolean(options.keepAlive);
  self.keepAliveInitialDelay = toSeconds(keepAliveInitialDelay);
  self.highWaterMark = highWaterMark >= 0 ? highWaterMark : defaultMarks.bytes;
  if (options.blockList) self.blockList = toBlockList(options.blockList, 'options.blockList');
}
Object.setPrototypeOf(Server.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Server, EventEmitter);

function drop(server, client) {
  const local = client.localName();
  const peer = client.peerName() ?? {};
  client.close();
  if (!local) return server.emit('drop');
  server.emit('drop', {
    __proto__: null,
    localAddress: local.address,
    localPort: local.port,
    localFamily: local.family,
    remoteAddress: peer.address,
    remotePort: peer.port,
    remoteFamily: peer.family,
  });
}

/** @this {any} the listening handle */
function onconnection(_status, client) {
  const server = this.owner;
  if (server.maxConnections != null && server._connections >= server.maxConnections) return drop(server, client);
  if (server.blockList && client.kind === 'tcp') {
    const peer = client.peerName();
    if (!peer || server.blockList.check(peer.address, peer.family)) return client.close();
  }
  const socket = (acceptedSocket ??= require('node/net/socket').accepted)(server, client);
  server._connections++;
  server.emit('connection', socket);
  activeChannels['net.server.socket']?.publish({ socket });
}

/** Starts listening on a bound handle, or reports why there is none. */
function listenOn(server, handle, place) {
  const status = typeof handle === 'number' ? handle : handle.listen(place.backlog, onconnection);
  if (status < 0) {
    if (typeof handle !== 'number') handle.close();
    const error = listenError(status, place);
    activeChannels['tracing:net.server.listen:error']?.publish({ server, error });
    return process.nextTick(() => server.emit('error', error));
  }
  handle.owner = server;
  server._handle = handle;
  server._connectionKey = `${place.addressType}:${place.address}:${place.port}`;
  if (server._unref) handle.unref();
  activeChannels['tracing:net.server.listen:asyncEnd']?.publish({ server });
  process.nextTick(() => server._handle && server.emit('listening'));
}

function listenAt(server, place, exclusive) {
  if (role.worker === null || exclusive) return listenOn(server, bindPlace(place), place);
  const attempt = server[kAttempt];
  role.worker._getServer(server, place, (status, handle) => {
    if (attempt !== server[kAttempt]) handle?.close();
    else if (status === 0) listenOn(server, handle, place);
    else server.emit('error', require('internal/errors').createSystemError(status, 'bind', place));
  });
}

function listenAtHost(server, host, place, exclusive) {
  const attempt = server[kAttempt];
  const proceed = (error, found) => {
    if (attempt !== server[kAttempt]) return;
    if (error) return server.emit('error', error);
    // A link-local address cannot be bound without its zone.
    const { address, family } = found.find((entry) => !/^fe[89ab].:/i.test(entry.address)) ?? found[0];
    listenAt(server, { ...place, address, addressType: family }, exclusive);
  };
  const family = typeof host === 'string' ? ipVersion(host) : 0;
  if (family === 0) require('node/dns').lookup(host, { all: true }, proceed);
  else process.nextTick(proceed, null, [{ address: host, family }]);
}

function closeOnAbort(server, signal) {
  validateAbortSignal(signal, 'options.signal');
  const close = () => server.close();
  if (signal.aborted) process.nextTick(close);
  else server.once('close', require('internal/on_abort').onAbort(signal, close));
}

defineMethods(Server.prototype, {
  listen(...args) {
    const { 0: given, 1: callback } = normalizeArgs(args);
    if (this._handle) throw createCodedError('ERR_SERVER_ALREADY_LISTEN');
    activeChannels['tracing:net.server.listen:asyncStart']?.publish({ server: this, options: given });
    if (callback !== null) this.once('listening', callback);
    this[kAttempt]++;

    const boundHandle = ifLoaded('node/net/bound_socket')?.takeHandle(given.handle ?? given);
    const options = boundHandle ?? given._handle ?? given.handle ?? given;
    const asked = [options.backlog ?? given.backlog, args[1], args[2]].find(
      (value) => typeof value !== 'function' && value >= 1,
    );
    const backlog = Math.min(asked ?? DEFAULT_BACKLOG, 2 ** 31 - 1) | 0;
    if (boundHandle) {
      this._pipeName = boundHandle.boundPath;
      if (given.signal !== undefined) closeOnAbort(this, given.signal);
    }
    if (options instanceof Handle) {
      listenOn(this, options, { address: null, port: -1, addressType: -1, backlog });
      return this;
    }
    if (options.signal !== undefined) closeOnAbort(this, options.signal);

    const { fd, host, path, ipv6Only, reusePort, readableAll, writableAll } = options;
    const exclusive = options.exclusive || reusePort === true;
    const isAnyPort = args.length === 0 || typeof args[0] === 'function' || ('port' in options && options.port == null);
    const port = isAnyPort ? 0 : options.port;
    if (typeof fd === 'number' && fd >= 0) {
      listenAt(this, { address: null, port: null, addressType: null, fd, backlog }, exclusive);
    } else if (typeof port === 'number' || typeof port === 'string') {
      const place = { address: null, port: toPort(port, 'options.port'), addressType: 4, backlog, ipv6Only, reusePort };
      if (host) listenAtHost(this, host, place, exclusive);
      else listenAt(this, place, exclusive);
    } else if (path && isPath(path)) {
      if (path[0] === '\0' && (readableAll || writableAll)) {
        const reason = 'can not set readableAll or writableAllt to true when path is abstract unix socket';
        throw createCodedError('ERR_INVALID_ARG_VALUE', 'options', options, reason);
      }
      this._pipeName = path;
      listenAt(this, { address: path, port: -1, addressType: -1, backlog, readableAll, writableAll }, exclusive);
    } else {
      const reason = 'port' in options || 'path' in options ? undefined : 'must have the property "port" or "path"';
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'options', options, reason);
    }
    return this;
  },

  get listening() {
    return Boolean(this._handle);
  },

  address() {
    return this._handle?.localName() ?? this._pipeName ?? null;
  },

  getConnections(callback) {
    process.nextTick(callback, null, this._connections);
    return this;
  },

  close(callback) {
    this[kAttempt]++;
    if (typeof callback === 'function') {
      this.once('close', this._handle ? callback : () => callback(createCodedError('ERR_SERVER_NOT_RUNNING')));
    }
    // With a callback, closing takes a turn of the loop, and so 'beforeExit' comes again.
    this._handle?.close(() => {});
    this._handle = null;
    this._emitCloseIfDrained();
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (!this._handle) return;
    await new Promise((resolve, reject) => this.close((error) => (error ? reject(error) : resolve(undefined))));
  },

  _emitCloseIfDrained() {
    if (!this._handle && this._connections === 0) process.nextTick(() => this.emit('close'));
  },

  [EventEmitter.captureRejectionSymbol](error, event, socket) {
    if (event === 'connection') socket.destroy(error);
    else this.emit('error', error);
  },

  ref() {
    this._unref = false;
    this._handle?.ref();
    return this;
  },

  unref() {
    this._unref = true;
    this._handle?.unref();
    return this;
  },
});

module.exports = { Server: /** @type {any} */ (Server) };
