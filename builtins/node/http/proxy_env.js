// Decides whether the variables of `proxyEnv` assign a proxy to a request. Proxies are not implemented, so an agent
// rejects such a request instead of connecting directly.

const { isIPv4 } = require('node/net');

const toAddressNumber = (address) => address.split('.').reduce((sum, octet) => sum * 256 + +octet, 0);

/** Whether `entry` of NO_PROXY covers `host` and `port`. Both strings are in lower case. */
function matchesEntry(entry, host, port) {
  if (entry === '*' || entry === host) return true;
  const range = entry.split('-');
  if (range.length === 2 && [host, ...range].every(isIPv4)) {
    return toAddressNumber(range[0]) <= toAddressNumber(host) && toAddressNumber(host) <= toAddressNumber(range[1]);
  }
  const { 1: domain, 2: entryPort } = /^(?:\*?\.)?\[?(.*?)\]?(?::(\d+))?$/.exec(entry);
  return (entryPort === undefined || +entryPort === +port) && `.${host}`.endsWith(`.${domain}`);
}

/**
 * @param {Record<string, string | undefined>} proxyEnv
 * @param {string} protocol 'http:' or 'https:'
 * @param {{ host?: string, port?: number | string, socketPath?: string }} destination
 * @returns {Error | undefined} ERR_NOT_SUPPORTED if a proxy applies to `destination`
 */
function findProxyError(proxyEnv, protocol, { host = 'localhost', port, socketPath }) {
  const lowerName = `${protocol.slice(0, -1)}_proxy`;
  const name = proxyEnv[lowerName] ? lowerName : lowerName.toUpperCase();
  if (!proxyEnv[name] || socketPath) return;
  const entries = `${proxyEnv.no_proxy || proxyEnv.NO_PROXY || ''}`.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (entries.some((entry) => matchesEntry(entry, host.toLowerCase(), port))) return;
  const feature = `A request to ${host} through the proxy in ${name} (NODE_USE_ENV_PROXY or proxyEnv)`;
  return require('internal/errors').createCodedError('ERR_NOT_SUPPORTED', feature);
}

module.exports = { findProxyError };
