// tls.Server.

const { Server: NetServer } = require('node/net/server');
const { setTimeout, clearTimeout } = require('node/timers');
const { createCodedError, createNativeError, throwNotSupported } = require('internal/errors');
const { validateArrayBufferView, validateFunction, validateNumber, validateObject } = require('internal/validators');
const tls = require('node/tls');
const { convertALPNProtocols } = require('node/tls/alpn');
const { contextOf } = require('node/tls/context');
const { resetError } = require('node/tls/errors');
const { TLSSocket, kTls } = require('node/tls/socket');
const { defineMethods } = require('internal/util');

const kHandshakeTimeout = Symbol('handshakeTimeout');
const kSniCallback = Symbol('SNICallback');

const DEFAULT_HANDSHAKE_TIMEOUT = 120_000;

function admit(socket) {
  const { requestCert, rejectUnauthorized } = socket[kTls].options;
  if (!requestCert) return true;
  const error = socket._verifyPeer();
  socket.authorized = !error;
  if (error) socket.authorizationError = error.code;
  if (error && rejectUnauthorized) socket.destroy();
  return !socket.destroyed;
}

/** @this {any} */
function onConnection(stream) {
  const contexts = this._contexts;
  const byName = (name, done) => done(null, contexts.findLast(([pattern]) => pattern.test(name))?.[1]);
  /** @type {any} */
  const socket = new TLSSocket(stream, {
    isServer: true,
    server: this,
    secureContext: this._sharedCreds,
    requestCert: this.requestCert,
    rejectUnauthorized: this.rejectUnauthorized,
    ALPNProtocols: this.ALPNProtocols,
    ALPNCallback: this.ALPNCallback,
    SNICallback: this[kSniCallback] ?? byName,
    pauseOnConnect: this.pauseOnConnect,
    highWaterMark: this.highWaterMark,
  });

  // From the start of the connection, so that a client cannot stay by sending a byte now and then.
  const timer = setTimeout(
    () => socket.destroy(createCodedError('ERR_TLS_HANDSHAKE_TIMEOUT')),
    this[kHandshakeTimeout],
  ).unref();
  const stopWatching = () => {
    clearTimeout(timer);
    socket.off('_tlsError', report).off('close', onClose);
  };
  const report = (error) => {
    stopWatching();
    this.emit('tlsClientError', error, socket);
  };
  const onClose = () => report(resetError('socket hang up'));
  socket.on('_tlsError', report).on('close', onClose);

  socket[kTls].admit = admit;
  socket[kTls].announce = () => {
    stopWatching();
    socket._releaseControl();
    this.emit('secureConnection', socket);
  };
}

/**
 * @this {any}
 * @param {any} [options]
 * @param {Function} [listener]
 * @returns {void}
 */
function Server(options, listener) {
  if (!(this instanceof Server)) return new /** @type {any} */ (Server)(options, listener);
  const self = /** @type {any} */ (this);
  if (typeof options === 'function') [options, listener] = [undefined, options];
  options ??= {};
  if (typeof options !== 'object') throw createCodedError('ERR_INVALID_ARG_TYPE', 'options', 'Object', options);

  self._contexts = [];
  self.requestCert = options.requestCert === true;
  self.rejectUnauthorized = options.rejectUnauthorized !== false;
  self.ALPNCallback = options.ALPNCallback;
  if (options.ALPNCallback && options.ALPNProtocols) throw createCodedError('ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS');
  if (options.ALPNProtocols) convertALPNProtocols(options.ALPNProtocols, self);
  self.setSecureContext(options);

  self[kHandshakeTimeout] = options.handshakeTimeout || DEFAULT_HANDSHAKE_TIMEOUT;
  validateNumber(self[kHandshakeTimeout], 'options.handshakeTimeout');
  for (const name of ['SNICallback', 'ALPNCallback', 'pskCallback']) {
    if (options[name]) validateFunction(options[name], `options.${name}`);
  }
  if (options.pskCallback) throwNotSupported('TLS with a pre-shared key');
  self[kSniCallback] = options.SNICallback || undefined;

  NetServer.call(self, options, onConnection);
  if (listener) self.on('secureConnection', listener);
}
Object.setPrototypeOf(Server.prototype, NetServer.prototype);
Object.setPrototypeOf(Server, NetServer);

const REJECTION = Symbol.for('nodejs.rejection');

defineMethods(Server.prototype, {
  setSecureContext(options) {
    validateObject(options, 'options');
    const { ciphers, passphrase, sessionTimeout, ticketKeys, honorCipherOrder = true } = options;
    // A server reads a false value as an absent one.
    const optional = Object.entries({ ciphers, passphrase, sessionTimeout, ticketKeys });
    const given = Object.fromEntries(optional.map(([name, value]) => [name, value || undefined]));
    this._sharedCreds = tls.createSecureContext({ ...options, ...given, honorCipherOrder });
  },

  addContext(hostname, context) {
    if (!hostname) throw createCodedError('ERR_TLS_REQUIRED_SERVER_NAME');
    const pattern = hostname.replace(/[.^$+?\-\\[\]{}()|]/g, '\\$&').replaceAll('*', '[^.]*');
    this._contexts.push([
      new RegExp(`^${pattern}$`, 'i'),
      contextOf(context) ?? tls.createSecureContext(context).context,
    ]);
  },

  getTicketKeys() {
    return this._sharedCreds.context.getTicketKeys();
  },

  setTicketKeys(keys) {
    validateArrayBufferView(keys, 'buffer');
    if (keys.byteLength !== 48) {
      throw createNativeError('ERR_INVALID_ARG_VALUE', 'Session ticket keys must be a 48-byte buffer');
    }
    this._sharedCreds.context.setTicketKeys(keys);
  },

  /** Through these two, the workers of a cluster share their ticket keys. */
  _getServerData() {
    return { ticketKeys: this.getTicketKeys().toString('hex') };
  },

  _setServerData(data) {
    if (data?.ticketKeys) this.setTicketKeys(require('node/buffer').Buffer.from(data.ticketKeys, 'hex'));
  },

  [REJECTION](error, event, socket) {
    if (event === 'secureConnection') socket.destroy(error);
    else NetServer.prototype[REJECTION].call(this, error, event, socket);
  },
});

module.exports = { Server, createServer: (options, listener) => new Server(options, listener) };
