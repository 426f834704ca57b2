// TLSSocket: a net.Socket whose handle encrypts.

const { Socket } = require('node/net/socket');
const { adopt } = require('node/net/flow');
const { createCodedError, throwNotSupported } = require('internal/errors');
const {
  validateArrayBufferView,
  validateFunction,
  validateInt32,
  validateObject,
  validateString,
  validateUint32,
} = require('internal/validators');
const { parse } = require('node/crypto/certificate');
const { protocolNames } = require('node/tls/alpn');
const { contextOf, createSecureContext } = require('node/tls/context');
const { TlsHandle } = require('node/tls/handle');
const { SUITES, GROUPS } = require('node/tls/suites');
const { defineMethods } = require('internal/util');

const binding = internalBinding('tls');

/** The socket's TLS state; see `newState`. */
const kTls = Symbol('tls');

const describe = () => require('node/crypto/certificate_text');

function newState(options) {
  const given = options.secureContext ?? options.credentials;
  const context = given ? contextOf(given) : createSecureContext(options).context;
  if (!context) throw createCodedError('ERR_TLS_INVALID_CONTEXT', 'context');
  for (const name of ['SNICallback', 'ALPNCallback', 'pskCallback']) {
    if (options[name]) validateFunction(options[name], `options.${name}`);
  }
  if (options.pskCallback) throwNotSupported('TLS with a pre-shared key');
  if (options.ALPNCallback && options.ALPNProtocols) throw createCodedError('ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS');
  return {
    options,
    context,
    /** Where the key and the certificate come from; SNI and `setKeyCert` change it. */
    credentials: context,
    protocols: protocolNames(options.ALPNProtocols),
    /** Set by `tls.connect` and `tls.Server`: says whether the peer may stay. */
    admit: undefined,
    /** Called once it may. */
    announce: undefined,
    cutShort: undefined,
    sentName: '',
    hostName: undefined,
    session: undefined,
    ticketsSeen: 0,
    agreed: undefined,
    chain: undefined,
  };
}

const tlsKeylog = require('internal/options').tlsKeylog;
const logsKeys = (socket) =>
  tlsKeylog !== undefined || socket.listenerCount('keylog') > 0 || socket.server?.listenerCount?.('keylog') > 0;

function startClient(socket) {
  const state = socket[kTls];
  const { context, credentials, protocols } = state;
  state.session ??= require('node/tls/sessions').sessionFor();
  state.ticketsSeen = state.session.ticketCount;
  const { suites, groups } = context;
  const settings = { suites, groups, protocols, identities: credentials.identities, session: state.session.native };
  let native;
  try {
    native = binding.connect({ ...settings, logsKeys: logsKeys(socket) }, state.sentName);
  } catch (error) {
    return void socket.destroy(error);
  }
  socket._handle.start(native);
}

function start(socket) {
  if (!socket._handle || socket._handle.native) return;
  if (socket[kTls].options.isServer) socket._handle.start(binding.listen());
  else startClient(socket);
}

let hasWarnedOfKeyLog = false;

function logToFile(line) {
  if (!hasWarnedOfKeyLog)
    process.emitWarning(
      `Using --tls-keylog makes TLS connections insecure by writing secret key material to file ${tlsKeylog}`,
    );
  hasWarnedOfKeyLog = true;
  try {
    require('node/fs').appendFileSync(tlsKeylog, line, { mode: 0o600 });
  } catch (error) {
    process.emitWarning(`Failed to write TLS keylog: ${error}`);
  }
}

function emitKeyLog(socket) {
  for (const line of binding.takeKeyLog(socket._handle.native)) {
    if (tlsKeylog !== undefined) logToFile(line);
    socket.emit('keylog', line);
    if (socket[kTls].options.isServer) socket.server?.emit('keylog', line, socket);
  }
}

/** @type {import('./handle').Listener} */
const listener = {
  connected: start,
  greeted: (socket) => require('node/tls/answer').answer(socket, socket[kTls], logsKeys(socket)),

  established(socket) {
    const state = socket[kTls];
    const handle = socket._handle;
    emitKeyLog(socket);
    state.agreed = binding.agreed(handle.native);
    if (state.session && !state.agreed.isResumed) state.session.origin = state.ticketsSeen;
    socket.alpnProtocol = state.agreed.protocol?.toString() ?? false;
    socket.servername ??= state.sentName || false;
    socket._secureEstablished = true;
    socket._unrefTimer();
    if (socket.destroyed || state.admit?.(socket) === false) return;
    // A program may check the peer by hand in these events, so a client's writes wait for them.
    if (state.options.isServer && socket.writableLength === 0) handle.release();
    socket.secureConnecting = false;
    try {
      state.announce?.(socket);
      socket.emit('secure');
    } finally {
      handle.release();
    }
  },

  progressed(socket) {
    const state = socket[kTls];
    if (!state.agreed) return emitKeyLog(socket);
    // The tickets of a resumed session join it, so the Buffer that the program has stays good.
    if (!state.session || state.agreed.isResumed || socket.listenerCount('session') === 0) return;
    const count = state.session.ticketCount;
    for (; state.ticketsSeen < count; state.ticketsSeen++)
      socket.emit('session', state.session.toBuffer(state.ticketsSeen));
  },

  cutShort(socket) {
    socket.destroy(socket[kTls].cutShort?.());
  },
};

function ownHandle() {
  return new TlsHandle(new (require('node/net/handle').Handle)(), listener);
}

function follow(socket, stream) {
  socket._parent = stream instanceof Socket ? stream : null;
  if (!socket._parent || !(stream.connecting || !stream._handle)) {
    // A client waits for `_start` or for its first write.
    if (socket[kTls].options.isServer) start(socket);
    return;
  }
  socket.connecting = true;
  stream.once('connect', () => {
    socket.connecting = false;
    socket.emit('connect');
    start(socket);
  });
}

/** @this {any} Before the socket is a program's, its errors are not the program's to handle. */
function onEarlyError(error) {
  this.emit('_tlsError', error);
}

/**
 * @this {any}
 * @param {any} [stream] a socket or a Duplex to run over
 * @param {any} [options]
 * @returns {void}
 */
function TLSSocket(stream, options) {
  if (!(this instanceof TLSSocket)) return new /** @type {any} */ (TLSSocket)(stream, options);
  const self = /** @type {any} */ (this);
  options = { ...options };
  if (stream && (typeof stream.on !== 'function' || typeof stream.pause !== 'function'))
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'socket', ['net.Socket', 'stream.Duplex'], stream);
  const state = newState(options);
  const { highWaterMark, onread, signal, noDelay, keepAlive, keepAliveInitialDelay, blockList } = options;
  const allowHalfOpen = (stream ?? options).allowHalfOpen;
  Socket.call(self, {
    allowHalfOpen,
    highWaterMark,
    onread: stream ? undefined : onread,
    signal,
    noDelay,
    keepAlive,
    keepAliveInitialDelay,
    blockList,
  });

  self[kTls] = state;
  self._tlsOptions = options;
  self._secureEstablished = false;
  self.secureConnecting = true;
  self.encrypted = true;
  self.authorized = false;
  self.authorizationError = null;
  self.alpnProtocol = null;
  self.servername = null;
  if (options.server) self.server = options.server;
  if (options.session) self.setSession(options.session);
  self.on('error', onEarlyError);

  const handle = stream
    ? new TlsHandle(new (require('node/tls/stream_wire').StreamWire)(stream, self), listener)
    : ownHandle();
  adopt(self, (self._handle = handle));
  if (!stream) return;
  follow(self, stream);
  if (options.pauseOnConnect) self._readableState.flowing = false;
  else self.read(0);
}
Object.setPrototypeOf(TLSSocket.prototype, Socket.prototype);
Object.setPrototypeOf(TLSSocket, Socket);

function peerChain(socket) {
  const state = socket[kTls];
  if (!state.agreed) return [];
  state.chain ??= binding.peerChain(socket._handle.native).map(parse);
  return state.chain;
}

/** A server that SNI gave other credentials also takes their trust. */
const trustOf = (socket) => socket[kTls].credentials;
const suiteOf = (socket) => SUITES.find(({ id }) => id === socket[kTls].agreed?.suite);
const ownCertificate = (socket) => socket[kTls].credentials.pairs[0]?.chain[0];

defineMethods(TLSSocket.prototype, {
  get ssl() {
    return this._handle;
  },

  connect(...args) {
    if (!this._handle) {
      Object.assign(this[kTls], { agreed: undefined, chain: undefined });
      Object.assign(this, { secureConnecting: true, authorized: false });
      adopt(this, (this._handle = ownHandle()));
    }
    return Socket.prototype.connect.apply(this, args);
  },

  /** Packages that speak STARTTLS call these two. */
  _start() {
    if (!this.connecting && this._handle?.wire.attach) start(this);
  },

  _releaseControl() {
    this.removeListener('error', onEarlyError);
    return true;
  },

  _verifyPeer() {
    const { options, hostName } = this[kTls];
    return require('node/tls/verify').verify(
      () => peerChain(this),
      trustOf(this),
      Boolean(options.isServer),
      Boolean(hostName),
    );
  },

  setServername(name) {
    validateString(name, 'name');
    if (this[kTls].options.isServer) throw createCodedError('ERR_TLS_SNI_FROM_SERVER');
    this[kTls].sentName = name;
  },

  setSession(session) {
    this[kTls].session = require('node/tls/sessions').sessionFor(session);
  },

  getSession() {
    const { session, agreed } = this[kTls];
    if (!this._handle) return null;
    return agreed && session?.toBuffer(session.ticketCount > session.origin ? session.origin : -1);
  },

  isSessionReused() {
    return this._handle ? Boolean(this[kTls].agreed?.isResumed) : null;
  },

  setKeyCert(context) {
    if (this[kTls].options.isServer)
      this[kTls].credentials = contextOf(context) ?? createSecureContext(context).context;
  },

  setMaxSendFragment(size) {
    validateInt32(size, 'size');
    if (size < 512 || size > 16384 || !this._handle) return false;
    this._handle.recordSize = size;
    return true;
  },

  getPeerCertificate(detailed) {
    if (!this._handle) return null;
    const chain = peerChain(this);
    if (chain.length === 0) return {};
    if (!detailed) return describe().legacyObject(chain[0]);
    const path = require('node/tls/verify').pathOf(chain, trustOf(this).store);
    const objects = path.map(describe().legacyObject);
    for (const [i, object] of objects.entries()) {
      if (objects[i + 1] || path[i].isSelfIssued) object.issuerCertificate = objects[i + 1] ?? object;
    }
    return objects[0];
  },

  getCertificate() {
    if (!this._handle) return null;
    return ownCertificate(this) ? describe().legacyObject(ownCertificate(this)) : {};
  },

  getPeerX509Certificate() {
    return this._handle ? require('node/crypto/x509').fromChain(peerChain(this)) : undefined;
  },

  getX509Certificate() {
    return ownCertificate(this) && require('node/crypto/x509').fromChain([ownCertificate(this)]);
  },

  getCipher() {
    const suite = suiteOf(this);
    return this._handle
      ? suite && { name: suite.name, standardName: suite.standardName, version: suite.version }
      : null;
  },

  getProtocol() {
    return this._handle ? (suiteOf(this)?.version ?? 'TLSv1.3') : null;
  },

  getEphemeralKeyInfo() {
    const { options, agreed } = this[kTls];
    if (!this._handle || options.isServer) return null;
    const group = GROUPS.find(({ id }) => id === agreed?.group);
    return group ? { type: 'ECDH', name: group.names[0], size: group.size } : {};
  },

  exportKeyingMaterial(length, label, context) {
    validateUint32(length, 'length', 1);
    validateString(label, 'label');
    if (context !== undefined) validateArrayBufferView(context, 'context');
    if (!this._handle?.isEstablished) throw createCodedError('ERR_TLS_INVALID_STATE');
    const material = length <= 0xffff && binding.exportKey(this._handle.native, length, label, context);
    if (!material) throw createCodedError('ERR_CRYPTO_OPERATION_FAILED', 'Could not export keying material');
    return material;
  },

  renegotiate(options, callback) {
    validateObject(options, 'options');
    if (callback !== undefined) validateFunction(callback, 'callback');
    if (callback) process.nextTick(callback, createCodedError('ERR_NOT_SUPPORTED', 'TLS renegotiation'));
    return false;
  },

  /** rustls never renegotiates. */
  disableRenegotiation() {},

  getFinished: () => throwNotSupported('tlsSocket.getFinished()'),
  getPeerFinished: () => throwNotSupported('tlsSocket.getPeerFinished()'),
  getSharedSigalgs: () => throwNotSupported('tlsSocket.getSharedSigalgs()'),
  getTLSTicket: () => throwNotSupported('tlsSocket.getTLSTicket()'),
  enableTrace: () => throwNotSupported('tlsSocket.enableTrace()'),
});

module.exports = { TLSSocket, kTls, peerChain };
