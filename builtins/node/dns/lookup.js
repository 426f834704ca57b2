// `lookup` and `lookupService`, which ask the system.

const binding = internalBinding('dns');
const { ipVersion } = internalBinding('socket');
const { ORDERS, settings, dnsError, toAscii } = require('node/dns/common');
const { observers } = require('node/net/observers');
const { createCodedError } = require('internal/errors');
const { validateBoolean, validateNumber, validateOneOf, validateString } = require('internal/validators');

const ALL_HINTS = binding.ADDRCONFIG | binding.ALL | binding.V4MAPPED;
const FAMILIES = { __proto__: null, IPv4: 4, IPv6: 6 };
/** By the error numbers of src/bindings/dns, less 3001. */
const FAILURES = [
  'EAI_AGAIN',
  'EAI_BADFLAGS',
  'EAI_CANCELED',
  'EAI_FAIL',
  'EAI_FAMILY',
  'EAI_MEMORY',
  'ENOTFOUND',
  'ENOTFOUND',
];

const failure = (errno, syscall, hostname) =>
  dnsError(FAILURES[-errno - 3001] ?? internalBinding('errno').describe(errno)?.[0], syscall, hostname, errno);

/** @type {(hostname: any, options: any) => { family: number, hints: number, all: boolean, order: string }} */
function checkLookup(hostname, options) {
  if (hostname) validateString(hostname, 'hostname');
  if (hostname && hostname.includes('\0')) {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'hostname', hostname, 'must be a string without null bytes');
  }
  if (typeof options === 'number') {
    validateOneOf(options, 'family', [0, 4, 6]);
    options = { family: options };
  } else if (options !== undefined && typeof options !== 'object') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'options', ['integer', 'object'], options);
  }
  const hints = options?.hints ?? 0;
  validateNumber(hints, 'options.hints');
  if (hints & ~ALL_HINTS) throw createCodedError('ERR_INVALID_ARG_VALUE', 'hints', hints >>> 0);
  const family = (typeof options?.family === 'string' && FAMILIES[options.family]) || (options?.family ?? 0);
  validateOneOf(family, 'options.family', [0, 4, 6]);
  const all = options?.all ?? false;
  validateBoolean(all, 'options.all');
  let { order } = settings;
  if (options?.verbatim != null) {
    validateBoolean(options.verbatim, 'options.verbatim');
    order = options.verbatim ? 'verbatim' : 'ipv4first';
  }
  order = options?.order ?? order;
  validateOneOf(order, 'options.order', ORDERS);
  return { family: family | 0, hints: hints | 0, all, order };
}

/** @type {(hostname: string, request: ReturnType<typeof checkLookup>, callback: Function) => void} */
function lookup(hostname, { family, hints, all, order }, callback) {
  const answer = (addresses) => {
    const found = addresses.map((address) => ({ address, family: ipVersion(address) }));
    if (order !== 'verbatim') found.sort((a, b) => (order === 'ipv4first' ? a.family - b.family : b.family - a.family));
    if (all) callback(null, found);
    else callback(null, found[0].address, found[0].family);
  };
  if (!hostname) throw createCodedError('ERR_INVALID_ARG_VALUE', 'hostname', hostname, 'must be a non-empty string');
  if (ipVersion(hostname) !== 0) return process.nextTick(answer, [hostname]);
  const report = observers.time?.('dns', 'lookup');
  binding.lookup(toAscii(hostname), family, hints, (_, { 0: errno, 1: addresses }) => {
    if (addresses.length === 0) return callback(failure(errno || -3007, 'getaddrinfo', hostname));
    report?.({ hostname, family, hints, verbatim: order === 'verbatim', order, addresses });
    answer(addresses);
  });
}

/** @type {(address: any, port: any) => number} Returns the port. */
function checkService(address, port) {
  if (typeof address !== 'string' || !ipVersion(address))
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'address', address);
  return require('node/net/arguments').toPort(port);
}

/** @type {(host: string, port: number, callback: Function) => void} */
function lookupService(host, port, callback) {
  const report = observers.time?.('dns', 'lookupService');
  binding.lookupService(host, port, (_, { 0: errno, 1: names }) => {
    if (errno !== 0) return callback(failure(errno, 'getnameinfo', host));
    report?.({ host, port, hostname: names[0], service: names[1] });
    callback(null, ...names);
  });
}

module.exports = { checkLookup, lookup, checkService, lookupService };
