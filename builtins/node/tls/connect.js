// tls.connect(): a TLSSocket that verifies its server.

const { createCodedError } = require('internal/errors');
const { validateFunction, validateNumber } = require('internal/validators');
const { normalizeArgs } = require('node/net/arguments');
const tls = require('node/tls');
const { resetError } = require('node/tls/errors');
const { checkServerIdentity } = require('node/tls/identity');
const { TLSSocket, kTls, peerChain } = require('node/tls/socket');

const { ipVersion } = internalBinding('socket');

let hasWarned = false;

function rejectsByDefault() {
  if (internalBinding('process').secureGetenv('NODE_TLS_REJECT_UNAUTHORIZED') !== '0') return true;
  if (hasWarned) return false;
  hasWarned = true;
  process.emitWarning(
    "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS requests " +
      'insecure by disabling certificate verification.',
  );
  return false;
}

function checkName(socket, host, checkIdentity) {
  // Describing the whole chain takes far longer than the usual check needs.
  if (checkIdentity === checkServerIdentity) {
    const names = require('node/crypto/certificate_text').namesOf(peerChain(socket)[0]);
    if (!checkIdentity(host, names)) return undefined;
  }
  return checkIdentity(host, socket.getPeerCertificate(true));
}

function admit(socket, options) {
  const host = options.servername || options.host || options.socket?._host || 'localhost';
  socket[kTls].hostName = ipVersion(`${host}`) ? undefined : host;
  let error = socket._verifyPeer();
  try {
    error ??= checkName(socket, host, options.checkServerIdentity);
  } catch (thrown) {
    socket.destroy(thrown);
    return false;
  }
  socket.authorized = !error;
  if (error) socket.authorizationError = error.code || error.message;
  if (error && options.rejectUnauthorized !== false) socket.destroy(error);
  return !socket.destroyed;
}

function cutShort({ path, host, port, localAddress }) {
  const error = resetError('Client network socket disconnected before secure TLS connection was established');
  return Object.assign(error, { path, host, port, localAddress });
}

/** @param {...any} args `(options)`, `(port, host, options)` or `(path, options)`, and a callback */
function connect(...args) {
  const [address, callback] = normalizeArgs(args);
  const options = {
    rejectUnauthorized: rejectsByDefault(),
    ciphers: tls.DEFAULT_CIPHERS,
    checkServerIdentity: tls.checkServerIdentity,
    minDHSize: 1024,
    ...address,
    ...args.slice(1, 3).find((arg) => typeof arg === 'object' && arg !== null),
  };
  validateFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  validateNumber(options.minDHSize, 'options.minDHSize', 1);
  if (options.servername && ipVersion(`${options.servername}`)) {
    const reason = 'Setting the TLS ServerName to an IP address is not permitted.';
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.servername', options.servername, reason);
  }
  const secureContext = options.secureContext || tls.createSecureContext(options);

  /** @type {any} */
  const socket = new TLSSocket(options.socket, { ...options, secureContext, isServer: false, server: undefined });
  socket._releaseControl();
  Object.assign(socket[kTls], {
    admit: () => admit(socket, options),
    announce: () => socket.emit('secureConnect'),
    cutShort: () => cutShort(options),
  });
  if (callback) socket.once('secureConnect', callback);
  if (options.servername) socket.setServername(options.servername);
  if (options.socket) {
    // After the caller has added its listeners.
    process.nextTick(() => socket._start());
    return socket;
  }
  if (socket.destroyed) return socket;
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options);
}

module.exports = { connect };
