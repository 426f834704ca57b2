// The `http` module. A program is mostly a server or a client, so each part loads when it is first read.

const { throwNotSupported } = require('internal/errors');
const { defineLazyProperties, defineLazyProperty } = require('internal/lazy');

/** @type {any} */
const http = {};
module.exports = http;

defineLazyProperty(http, '_connectionListener', () => require('node/http/server').connectionListener);
defineLazyProperty(http, 'METHODS', () => [...internalBinding('http').methods]);
defineLazyProperty(http, 'STATUS_CODES', () => require('node/http/status_codes'));
defineLazyProperties(http, 'node/http/agent', ['Agent', 'globalAgent']);
defineLazyProperties(http, 'node/http/request', ['ClientRequest']);
defineLazyProperties(http, 'node/http/incoming', ['IncomingMessage']);
defineLazyProperties(http, 'node/http/outgoing', ['OutgoingMessage']);
defineLazyProperties(http, 'node/http/server', ['Server']);
defineLazyProperties(http, 'node/http/response', ['ServerResponse']);
defineLazyProperties(http, 'node/http/fields', ['validateHeaderName', 'validateHeaderValue']);
defineLazyProperties(http, 'node/http/validation', ['isValidHeaderName', 'isValidHeaderValue']);
defineLazyProperties(http, 'node/http/websocket_mask', ['websocketMask', 'websocketUnmask']);
defineLazyProperties(http, 'web/websocket', ['WebSocket', 'CloseEvent']);
defineLazyProperties(http, 'web/message_event', ['MessageEvent']);
defineLazyProperty(http, 'maxHeaderSize', () => require('node/http/reader').maxHeaderSize());

/** @type {(options?: any, listener?: Function) => any} */
http.createServer = function createServer(options, listener) {
  /** @type {any} */
  const { Server } = require('node/http/server');
  return new Server(options, listener);
};

/** @type {(url: any, options?: any, callback?: Function) => any} */
function request(url, options, callback) {
  return new (require('node/http/request').ClientRequest)(url, options, callback);
}
http.request = request;

/** @type {(url: any, options?: any, callback?: Function) => any} */
http.get = function get(url, options, callback) {
  return request(url, options, callback).end();
};

/** @type {(max: number) => void} Parsers are cheap here and never kept idle, so any limit holds. */
http.setMaxIdleHTTPParsers = function setMaxIdleHTTPParsers(max) {
  require('internal/validators').validateInteger(max, 'max', 1);
};

http.setGlobalProxyFromEnv = function setGlobalProxyFromEnv() {
  throwNotSupported('http.setGlobalProxyFromEnv()');
};
