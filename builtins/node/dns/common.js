// What the callback and promise forms of dns share.

const { validateOneOf } = require('internal/validators');
const { defineLazyProperty } = require('internal/lazy');

const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
const settings = { order: require('internal/options').dnsResultOrder ?? 'verbatim' };

const CODES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT
FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`;

/** The record types, by the word that ends their method's name. */
const RECORD_TYPES = {
  4: 1,
  6: 28,
  Any: 255,
  Caa: 257,
  Cname: 5,
  Mx: 15,
  Naptr: 35,
  Ns: 2,
  Ptr: 12,
  Soa: 6,
  Srv: 33,
  Tlsa: 52,
  Txt: 16,
};

/** @type {(code: string, syscall: string, hostname: string, errno?: number) => Error} */
function dnsError(code, syscall, hostname, errno) {
  const error = Object.assign(new Error(`${syscall} ${code}${hostname ? ` ${hostname}` : ''}`), {
    errno,
    code,
    syscall,
  });
  return hostname ? Object.assign(error, { hostname }) : error;
}

/** @type {(name: string) => string} */
const toAscii = (name) => (/[^\0-\x7f]/.test(name) ? require('node/url').domainToASCII(name) || name : name);

/**
 * Adds the constants, the settings, and the resolver, which loads when it is first used.
 * @param {any} target
 * @param {'callbacks' | 'promises'} form
 */
function addCommon(target, form) {
  const resolvers = () => require('node/dns/resolver')[form];
  defineLazyProperty(target, 'Resolver', () => resolvers().Resolver);
  target.getDefaultResultOrder = () => settings.order;
  target.setDefaultResultOrder = (order) => {
    validateOneOf(order, 'dnsOrder', ORDERS);
    settings.order = order;
  };
  const methods = ['getServers', 'setServers', 'reverse', 'resolve'];
  for (const method of methods.concat(Object.keys(RECORD_TYPES).map((word) => `resolve${word}`))) {
    target[method] = (...args) => resolvers().shared[method](...args);
  }
  for (const code of CODES.split(/\s/)) target[code] = `E${code}`;
  target.EOF = 'EOF';
}

module.exports = { ORDERS, RECORD_TYPES, settings, dnsError, toAscii, addCommon };
