// `node:dns/promises`.

const system = require('node/dns/lookup');
const { createCodedError } = require('internal/errors');

/** @type {(hostname: string, options?: any) => Promise<any>} */
function lookup(hostname, options) {
  const request = system.checkLookup(hostname, options);
  return new Promise((resolve, reject) => {
    system.lookup(hostname, request, (error, address, family) =>
      error ? reject(error) : resolve(request.all ? address : { address, family }),
    );
  });
}

/** @type {(address: string, port: number) => Promise<{ hostname: string, service: string }>} */
function lookupService(address, port) {
  if (arguments.length !== 2) throw createCodedError('ERR_MISSING_ARGS', 'address', 'port');
  const number = system.checkService(address, port);
  return new Promise((resolve, reject) => {
    system.lookupService(address, number, (error, hostname, service) =>
      error ? reject(error) : resolve({ hostname, service }),
    );
  });
}

module.exports = { lookup, lookupService };
require('node/dns/common').addCommon(module.exports, 'promises');
