// The `https` module: HTTP over the sockets of `tls`.

const { defineLazyProperties } = require('internal/lazy');

/** @type {any} */
const https = {};
module.exports = https;

defineLazyProperties(https, 'node/https/agent', ['Agent', 'globalAgent']);
defineLazyProperties(https, 'node/https/server', ['Server']);

/** @type {(options?: any, listener?: Function) => any} */
https.createServer = function createServer(options, listener) {
  /** @type {any} */
  const { Server } = require('node/https/server');
  return new Server(options, listener);
};

/** @type {(url: any, options?: any, callback?: Function) => any} */
function request(url, options, callback) {
  const { ClientRequest, readArguments } = require('node/http/request');
  const { 0: merged, 1: listener } = readArguments(url, options, callback);
  merged._defaultAgent = https.globalAgent;
  return new ClientRequest(merged, listener);
}
https.request = request;

/** @type {(url: any, options?: any, callback?: Function) => any} */
https.get = function get(url, options, callback) {
  return request(url, options, callback).end();
};
