// `node:dns`.

const { ADDRCONFIG, ALL, V4MAPPED } = internalBinding('dns');
const system = require('node/dns/lookup');
const { createCodedError } = require('internal/errors');
const { validateFunction, validateString } = require('internal/validators');
const { defineLazyProperty } = require('internal/lazy');

const PROMISIFY = Symbol.for('nodejs.util.promisify.custom');
const promises = () => require('node/dns/promises');

/** @type {(hostname: string, options: any, callback?: Function) => void} */
function lookup(hostname, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  if (hostname) validateString(hostname, 'hostname');
  validateFunction(callback, 'callback');
  system.lookup(hostname, system.checkLookup(hostname, options), callback);
}

/** @type {(address: string, port: number, callback: Function) => void} */
function lookupService(address, port, callback) {
  if (arguments.length !== 3) throw createCodedError('ERR_MISSING_ARGS', 'address', 'port', 'callback');
  const number = system.checkService(address, port);
  validateFunction(callback, 'callback');
  system.lookupService(address, number, callback);
}

defineLazyProperty(lookup, PROMISIFY, () => async (hostname, options) => promises().lookup(hostname, options), false);
defineLazyProperty(
  lookupService,
  PROMISIFY,
  () => async (address, port) => promises().lookupService(address, port),
  false,
);

module.exports = { lookup, lookupService, ADDRCONFIG, ALL, V4MAPPED };
require('node/dns/common').addCommon(module.exports, 'callbacks');
defineLazyProperty(module.exports, 'promises', promises);
