// dns.Resolver, in its callback and promise forms.

const { ipVersion, parseIp } = internalBinding('socket');
const { Query } = require('node/dns/query');
const { readNameServers, findHostAliases } = require('node/dns/system_files');
const { RECORD_TYPES, dnsError, toAscii } = require('node/dns/common');
const { observers } = require('node/net/observers');
const { createCodedError, createSystemError } = require('internal/errors');
const {
  validateArray,
  validateFunction,
  validateInt32,
  validateString,
  validateUint32,
} = require('internal/validators');

const DNS_PORT = 53;
const REVERSE_SYSCALL = 'getHostByAddr';
const kChannel = Symbol('channel');

/** Returns undefined unless `text` is an address with an optional port. */
function parseServer(text) {
  const [, address = text, port] = /^\[([^\]]+)\](?::(\d+))?$/.exec(text) ?? /^([^:]+):(\d+)$/.exec(text) ?? [];
  if (!ipVersion(address) || Number(port) > 0xffff) return;
  return { address: address.includes('%') ? address : parseIp(address)[0], port: Number(port) || DNS_PORT };
}

/** Those of `setServers`, else the system's. These are read each time, because DHCP may write them after start-up. */
function getChannelServers(channel) {
  if (channel.servers) return channel.servers;
  const listed = readNameServers().map(parseServer).filter(Boolean);
  const unique = new Map(listed.map((server) => [`${server.address} ${server.port}`, server]));
  return unique.size > 0 ? [...unique.values()] : [{ address: '127.0.0.1', port: DNS_PORT }];
}

/** The name under which DNS keeps the names of an address. */
function reverseName(address) {
  if (ipVersion(address) === 4) return `${address.split('.').reverse().join('.')}.in-addr.arpa`;
  return `${[...parseIp(address)[1]].reverse().join('.')}.ip6.arpa`;
}

const typeName = (word) => ({ 4: 'A', 6: 'Aaaa' })[word] ?? word;

/** Gives records the form that the method for `type` returns. */
function present(records, type, withTtl) {
  const shown = records.map((record) =>
    record.type === 'CAA' ? { critical: record.critical, type: 'CAA', [record.tag]: record.value } : record,
  );
  if (type === 'ANY') return shown;
  const matching = shown.filter((record) => record.type === type);
  return matching.map((record) => {
    const { type: _type, ...fields } = record;
    if (type === 'A' || type === 'AAAA') return withTtl ? fields : record.address;
    if (type === 'MX' || type === 'SRV' || type === 'CAA') return record;
    return record.entries ?? record.value ?? fields;
  });
}

function ask(channel, { word, name, withTtl, syscall = `query${typeName(word)}`, subject = name }, callback) {
  const report = observers.time?.('dns', syscall);
  const type = typeName(word).toUpperCase();
  const isReverse = syscall === REVERSE_SYSCALL;
  const aliases = isReverse ? findHostAliases(subject) : undefined;
  if (aliases) return process.nextTick(callback, null, aliases);
  const settings = { ...channel, servers: getChannelServers(channel) };
  const query = new Query(settings, toAscii(name), RECORD_TYPES[word], (failure, records) => {
    channel.pending.delete(query);
    const result = failure ? [] : present(records, type, withTtl);
    // An alias whose target has no record of the type gives an empty list, except for these types.
    const isEmptyAlias = !/^(?:NS|PTR|SOA)$/.test(type) && records?.some((record) => record.type === 'CNAME');
    if (failure || (result.length === 0 && !isEmptyAlias)) {
      const isNotFound = isReverse && failure !== 'ECANCELLED';
      return callback(dnsError(isNotFound ? 'ENOTFOUND' : (failure ?? 'ENODATA'), syscall, subject));
    }
    report?.({ host: subject, ttl: withTtl, result });
    callback(null, type === 'SOA' ? result[0] : result);
  });
  channel.pending.add(query);
}

class ResolverBase {
  /** @param {{ timeout?: number, tries?: number, maxTimeout?: number }} [options] */
  constructor(options) {
    const { timeout = -1, tries = 4, maxTimeout = 0 } = options ?? {};
    validateInt32(timeout, 'options.timeout', -1);
    validateInt32(tries, 'options.tries', 1);
    validateUint32(maxTimeout, 'options.maxTimeout');
    const patience = { timeout: timeout < 0 ? 2000 : timeout, maxTimeout: Math.min(maxTimeout, 2 ** 31 - 1), tries };
    this[kChannel] = { ...patience, servers: null, local: {}, pending: new Set() };
  }

  cancel() {
    const { pending } = this[kChannel];
    for (const query of pending) query.finish('ECANCELLED');
    pending.clear();
  }

  getServers() {
    return getChannelServers(this[kChannel]).map(({ address, port }) => {
      if (port === DNS_PORT) return address;
      return ipVersion(address) === 6 ? `[${address}]:${port}` : `${address}:${port}`;
    });
  }

  setServers(servers) {
    validateArray(servers, 'servers');
    const parsed = servers.flatMap((text, index) => {
      validateString(text, `servers[${index}]`);
      const server = parseServer(text);
      if (!server) throw createCodedError('ERR_INVALID_IP_ADDRESS', text);
      return server;
    });
    const channel = this[kChannel];
    if (channel.pending.size > 0 && channel !== sharedChannel) {
      throw createCodedError('ERR_DNS_SET_SERVERS_FAILED', 'There are pending queries.', servers);
    }
    channel.servers = parsed;
  }

  setLocalAddress(ipv4, ipv6) {
    validateString(ipv4, 'ipv4');
    if (ipv6 !== undefined) validateString(ipv6, 'ipv6');
    const local = {};
    for (const address of ipv6 === undefined ? [ipv4] : [ipv4, ipv6]) {
      const family = ipVersion(address);
      if (family === 0 || family in local) throw createCodedError('ERR_INVALID_ARG_VALUE', 'address', address);
      local[family] = address;
    }
    this[kChannel].local = local;
  }
}

/** That of the module's own functions. */
const sharedChannel = new ResolverBase()[kChannel];

/**
 * @param {(channel: any, question: any, callback: any) => any} run
 * @param {boolean} takesCallback
 */
function defineForm(run, takesCallback) {
  class Resolver extends ResolverBase {}
  /** @type {any} */
  const methods = Resolver.prototype;
  const byType = new Map();
  for (const word of Object.keys(RECORD_TYPES)) {
    methods[`resolve${word}`] = function (name, ...rest) {
      validateString(name, 'name');
      if (name.includes('\0')) {
        throw createCodedError('ERR_INVALID_ARG_VALUE', 'name', name, 'must be a string without null bytes');
      }
      const options = takesCallback && rest.length < 2 ? undefined : rest[0];
      return run(this[kChannel], { word, name, withTtl: Boolean(options?.ttl) }, rest[Math.min(rest.length - 1, 1)]);
    };
    byType.set(typeName(word).toUpperCase(), methods[`resolve${word}`]);
  }
  methods.resolve = function (name, rrtype, callback) {
    if (takesCallback ? typeof rrtype === 'function' : rrtype === undefined) [rrtype, callback] = ['A', rrtype];
    validateString(rrtype, 'rrtype');
    if (!byType.has(rrtype)) throw createCodedError('ERR_INVALID_ARG_VALUE', 'rrtype', rrtype);
    return byType.get(rrtype).call(this, name, callback);
  };
  methods.reverse = function (address, callback) {
    validateString(address, 'name');
    const syscall = REVERSE_SYSCALL;
    if (ipVersion(address)) {
      return run(this[kChannel], { word: 'Ptr', name: reverseName(address), syscall, subject: address }, callback);
    }
    const error = createSystemError(internalBinding('constants').os.errno.EINVAL, syscall, { address });
    error.hostname = address;
    if (takesCallback) throw error;
    return Promise.reject(error);
  };
  const shared = new Resolver();
  shared[kChannel] = sharedChannel;
  return { Resolver, shared };
}

exports.callbacks = defineForm((channel, question, callback) => {
  validateFunction(callback, 'callback');
  ask(channel, question, callback);
}, true);

exports.promises = defineForm(
  (channel, question) =>
    new Promise((resolve, reject) =>
      ask(channel, question, (error, result) => (error ? reject(error) : resolve(result))),
    ),
  false,
);
