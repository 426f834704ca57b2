// https.Server.

const tls = require('node/tls');
const { validateObject } = require('internal/validators');
const { configure, extendServer, connectionListener } = require('node/http/server');

/**
 * @this {any}
 * @param {any} [options]
 * @param {Function} [listener]
 */
function Server(options, listener) {
  if (!(this instanceof Server)) return new /** @type {any} */ (Server)(options, listener);
  if (typeof options === 'function') [options, listener] = [{}, options];
  else if (options == null) options = {};
  else validateObject(options, 'options');

  const self = /** @type {any} */ (this);
  configure(self, options);
  const protocols = options.ALPNProtocols || options.ALPNCallback ? undefined : { ALPNProtocols: ['http/1.1'] };
  tls.Server.call(self, { noDelay: true, ...options, ...protocols }, connectionListener);
  if (listener) self.on('request', listener);
  self.on('tlsClientError', (error, socket) => self.emit('clientError', error, socket) || socket.destroy(error));
}
extendServer(Server, tls.Server);

module.exports = { Server };
