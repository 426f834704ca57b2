// A server's answer to a client's hello: the certificate by SNI, then the application protocol.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { contextOf } = require('node/tls/context');

const binding = internalBinding('tls');

// No client offers this, so rustls refuses the handshake with the right alert.
const NO_PROTOCOL = [Buffer.from([0])];

function chooseProtocols(socket, { options, protocols }, offered) {
  if (!options.ALPNCallback || offered.length === 0) return protocols;
  const names = offered.map((name) => name.toString('latin1'));
  const chosen = options.ALPNCallback.call(socket, { servername: socket.servername, protocols: names });
  if (chosen === undefined) return NO_PROTOCOL;
  if (!names.includes(chosen)) throw createCodedError('ERR_TLS_ALPN_CALLBACK_INVALID_RESULT', chosen, names);
  return [offered[names.indexOf(chosen)]];
}

function settingsOf({ options, context, credentials }, protocols, logsKeys) {
  return {
    suites: context.suites,
    groups: context.groups,
    prefersOwnOrder: context.prefersOwnOrder,
    ticketKeys: context.givesTickets ? context.getTicketKeys() : undefined,
    ticketLifetime: context.ticketLifetime,
    identities: credentials.identities,
    issuers: options.requestCert ? credentials.issuers.map(({ subject }) => subject.raw) : [],
    requestsCertificate: Boolean(options.requestCert),
    needsCertificate: Boolean(options.rejectUnauthorized),
    protocols,
    logsKeys,
  };
}

/** @type {(socket: any, state: any, logsKeys: boolean) => void} */
function answer(socket, state, logsKeys) {
  const handle = socket._handle;
  const [name, offered] = binding.hello(handle.native);
  socket.servername = name ?? false;

  let isAnswered = false;
  function proceed(error, chosen) {
    if (isAnswered) return void socket.destroy(createCodedError('ERR_MULTIPLE_CALLBACK'));
    isAnswered = true;
    if (socket.destroyed) return;
    try {
      if (error) throw error;
      if (chosen && !contextOf(chosen)) throw new Error('Invalid SNI context');
      if (chosen) state.credentials = contextOf(chosen);
      const protocols = chooseProtocols(socket, state, offered);
      binding.accept(handle.native, settingsOf(state, protocols, logsKeys));
    } catch (failed) {
      return void socket.destroy(failed);
    }
    if (!socket.destroyed) handle.advance();
  }

  if (name && state.options.SNICallback) state.options.SNICallback.call(socket, name, proceed);
  else proceed();
}

module.exports = { answer };
