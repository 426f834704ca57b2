// http.Server, and what https.Server shares with it.

const net = require('node/net');
const { createCodedError } = require('internal/errors');
const { validateBoolean, validateFunction, validateInteger, validateObject } = require('internal/validators');
const { IncomingMessage } = require('node/http/incoming');
const { ServerResponse } = require('node/http/response');
const { Connection } = require('node/http/connection');
const { Watch } = require('node/http/watch');
const { toKeySet } = require('node/http/fields');

const kSetup = Symbol('kSetup');

const DURATIONS = {
  requestTimeout: 300000,
  keepAliveTimeout: 5000,
  keepAliveTimeoutBuffer: 1000,
  connectionsCheckingInterval: 30000,
};
const SWITCHES = {
  requireHostHeader: true,
  rejectNonStandardBodyWrites: false,
  insecureHTTPParser: undefined,
  joinDuplicateHeaders: undefined,
};

/** @this {any} */
function hasUpgradeListener() {
  return this.listenerCount('upgrade') > 0;
}

const checkAmount = (value, name) => validateInteger(value, name, 0);

/**
 * Checks a server's HTTP options and keeps them on it.
 * @param {any} server
 * @param {any} options
 */
function configure(server, options) {
  const read = (name, fallback, checkValue, label = name) => {
    if (options[name] === undefined) return fallback;
    checkValue(options[name], label);
    return options[name];
  };
  const readSwitch = (name, fallback) => read(name, fallback, validateBoolean, `options.${name}`);
  for (const name in DURATIONS) server[name] = read(name, DURATIONS[name], checkAmount);
  for (const name in SWITCHES) server[name] = readSwitch(name, SWITCHES[name]);
  server.httpValidation =
    options.httpValidation === undefined ? undefined : require('node/http/validation').validateMode(options);
  server.maxHeaderSize = read('maxHeaderSize', undefined, checkAmount);
  server.headersTimeout = read('headersTimeout', Math.min(60000, server.requestTimeout), checkAmount);
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw createCodedError('ERR_OUT_OF_RANGE', 'headersTimeout', '<= requestTimeout', server.headersTimeout);
  }
  server.shouldUpgradeCallback = read(
    'shouldUpgradeCallback',
    hasUpgradeListener,
    validateFunction,
    'options.shouldUpgradeCallback',
  );
  Object.assign(server, { httpAllowHalfOpen: false, timeout: 0, maxHeadersCount: null, maxRequestsPerSocket: 0 });

  const { highWaterMark } = options;
  const { rejectNonStandardBodyWrites } = server;
  const isUsual = highWaterMark === undefined && !rejectNonStandardBodyWrites;
  server[kSetup] = {
    ...plainSetup(server),
    Request: options.IncomingMessage || IncomingMessage,
    Response: options.ServerResponse || ServerResponse,
    responseOptions: isUsual ? undefined : { highWaterMark, rejectNonStandardBodyWrites },
    uniqueKeys: toKeySet(options.uniqueHeaders),
    skipsEmptyBodies: readSwitch('optimizeEmptyRequests', false),
  };
}

const plainSetup = (server) => ({
  watch: new Watch(server),
  Request: IncomingMessage,
  Response: ServerResponse,
  uniqueKeys: null,
});

/**
 * Serves HTTP on a stream. Packages also put it on servers of their own.
 * @this {any}
 * @param {any} socket
 */
function connectionListener(socket) {
  this.shouldUpgradeCallback ??= hasUpgradeListener;
  new Connection(this, socket, (this[kSetup] ??= plainSetup(this)));
}

/**
 * Makes a class of net or tls servers into one of HTTP servers.
 * @param {Function} Class
 * @param {Function} Base
 */
function extendServer(Class, Base) {
  Object.setPrototypeOf(Class, Base);
  Object.setPrototypeOf(Class.prototype, Base.prototype);
  const onRejection = Symbol.for('nodejs.rejection');
  /** @type {ThisType<any> & object} */
  const methods = {
    close(...args) {
      this.closeIdleConnections();
      Base.prototype.close.apply(this, args);
      return this;
    },

    closeAllConnections() {
      for (const { socket } of [...(this[kSetup]?.watch.connections ?? [])]) socket.destroy();
    },

    closeIdleConnections() {
      for (const connection of [...(this[kSetup]?.watch.connections ?? [])]) {
        if (connection.isIdle()) connection.socket.destroy();
      }
    },

    setTimeout(milliseconds, callback) {
      this.timeout = milliseconds;
      return callback ? this.on('timeout', callback) : this;
    },

    [Symbol.asyncDispose]() {
      return new Promise((resolve, reject) => this.close((error) => (error ? reject(error) : resolve(undefined))));
    },

    [onRejection](error, event, ...args) {
      if (event !== 'request') return Base.prototype[onRejection].call(this, error, event, ...args);
      const response = args[1];
      if (response.headersSent || response.writableEnded) return response.destroy();
      // They were meant for another response.
      for (const name of response.getHeaderNames()) response.removeHeader(name);
      response.statusCode = 500;
      response.end('Internal Server Error');
    },
  };
  Object.assign(Class.prototype, methods);
}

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
  const { noDelay = true, keepAlive, keepAliveInitialDelay, highWaterMark, blockList } = options;
  net.Server.call(self, { allowHalfOpen: true, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark, blockList });
  if (listener) self.on('request', listener);
  self.on('connection', connectionListener);
}
extendServer(Server, net.Server);

module.exports = { Server, configure, extendServer, connectionListener };
