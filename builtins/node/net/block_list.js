// net.BlockList. The rules are in src/bindings/socket/block_list.rs, where clones on any thread share them.

const binding = internalBinding('socket');
const { SocketAddress } = require('node/net/socket_address');
const { createCodedError } = require('internal/errors');
const { validateArray, validateInt32, validateString } = require('internal/validators');

const { ipVersion, updateRule, matchRules } = binding;

const ADDRESS = 0;
const SUBNET = 1;
const RANGE = 2;

const VERSIONS = { __proto__: null, ipv4: 4, ipv6: 6 };

/** Validates a string or a SocketAddress, and returns the IP address as a string. */
function toAddress(address, name, family) {
  if (typeof address !== 'string' && SocketAddress.isSocketAddress(address)) return address.address;
  validateString(address, name);
  validateString(family, 'family');
  return ipVersion(address) === VERSIONS[family] ? address : new SocketAddress({ address, family }).address;
}

function toSubnet(network, prefix, family) {
  const address = toAddress(network, 'network', family);
  validateInt32(prefix, 'prefix', 0, address.includes(':') ? 128 : 32);
  return { address, prefix };
}

function parseCidr(cidr, name) {
  validateString(cidr, name);
  const slashIndex = cidr.lastIndexOf('/');
  const prefix = cidr.slice(slashIndex + 1);
  if (slashIndex < 0 || !/^-?\d+$/.test(prefix)) {
    const reason =
      slashIndex < 0 ? 'must contain a prefix length (e.g. "10.0.0.0/8")' : 'prefix length must be a valid integer';
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'cidr', cidr, reason);
  }
  return toSubnet(cidr.slice(0, slashIndex), Number(prefix), cidr.includes(':') ? 'ipv6' : 'ipv4');
}

const updateAddress = (rules, isAdded, address) => updateRule(rules, isAdded, ADDRESS, address, address, 0);
const updateSubnet = (rules, isAdded, { address, prefix }) =>
  updateRule(rules, isAdded, SUBNET, address, address, prefix);
const updateRange = (rules, isAdded, start, end, family) =>
  updateRule(rules, isAdded, RANGE, toAddress(start, 'start', family), toAddress(end, 'end', family), 0);

/** @type {(list: BlockList) => SharedArrayBuffer} Serializes `list` for structured clone. */
let saveList;
/** @type {(carrier: SharedArrayBuffer) => BlockList} */
let restoreList;

class BlockList {
  static PRIVATE_RANGES = Object.freeze(
    '10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 127.0.0.0/8 ::1/128 169.254.0.0/16 fe80::/10 fc00::/7'.split(' '),
  );

  #rules = binding.createRules();

  static {
    saveList = (list) => {
      const carrier = new SharedArrayBuffer(1);
      binding.exportRules(list.#rules, carrier);
      return carrier;
    };
    restoreList = (carrier) => {
      const list = new BlockList();
      list.#rules = binding.importRules(carrier);
      return list;
    };
  }

  static isBlockList(value) {
    return typeof value === 'object' && value !== null && #rules in value;
  }

  addAddress(address, family = 'ipv4') {
    updateAddress(this.#rules, true, toAddress(address, 'address', family));
  }

  addAddresses(addresses, family = 'ipv4') {
    validateArray(addresses, 'addresses');
    validateString(family, 'family');
    const validated = Array.from(addresses, (address, index) => toAddress(address, `addresses[${index}]`, family));
    for (const address of validated) updateAddress(this.#rules, true, address);
  }

  addRange(start, end, family = 'ipv4') {
    if (updateRange(this.#rules, true, start, end, family)) return;
    const address = typeof start === 'string' ? new SocketAddress({ address: start, family }) : start;
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'start', address, 'must come before end');
  }

  addSubnet(network, prefix, family = 'ipv4') {
    updateSubnet(this.#rules, true, toSubnet(network, prefix, family));
  }

  addCIDR(cidr) {
    updateSubnet(this.#rules, true, parseCidr(cidr, 'cidr'));
  }

  addCIDRs(cidrs) {
    validateArray(cidrs, 'cidrs');
    const subnets = Array.from(cidrs, (cidr, index) => parseCidr(cidr, `cidrs[${index}]`));
    for (const subnet of subnets) updateSubnet(this.#rules, true, subnet);
  }

  removeAddress(address, family = 'ipv4') {
    updateAddress(this.#rules, false, toAddress(address, 'address', family));
  }

  removeRange(start, end, family = 'ipv4') {
    updateRange(this.#rules, false, start, end, family);
  }

  removeSubnet(network, prefix, family = 'ipv4') {
    updateSubnet(this.#rules, false, toSubnet(network, prefix, family));
  }

  removeCIDR(cidr) {
    updateSubnet(this.#rules, false, parseCidr(cidr, 'cidr'));
  }

  clear() {
    binding.clearRules(this.#rules);
  }

  check(address, family = 'ipv4') {
    if (typeof address !== 'string') {
      if (!SocketAddress.isSocketAddress(address)) validateString(address, 'address');
      ({ address, family } = address);
    }
    if (typeof family !== 'string') validateString(family, 'family');
    return matchRules(this.#rules, address, VERSIONS[family] ?? VERSIONS[family.toLowerCase()] ?? 0);
  }

  get rules() {
    const entries = binding.listRules(this.#rules);
    return entries.sort((left, right) => left[1] - right[1]).map((entry) => entry[0]);
  }

  get size() {
    return binding.countRules(this.#rules);
  }

  toJSON() {
    return this.rules;
  }

  fromJSON(data) {
    const rules = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(rules) || rules.some((rule) => typeof rule !== 'string')) {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'data', ['string', 'string[]'], data);
    }
    for (const rule of rules) {
      const [, kind, family, first, second] = /^(\w+): (IPv[46]) ([^-/]+)(?:[-/](.+))?$/.exec(rule) ?? [];
      if (kind === 'Address') this.addAddress(first, family);
      else if (kind === 'Range') this.addRange(first, second, family);
      else if (kind === 'Subnet') this.addSubnet(first, Number(second), family);
    }
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? '[BlockList]' : `BlockList ${inspect({ rules: this.rules }, options)}`;
  }
}

module.exports = { BlockList, saveList, restoreList };
