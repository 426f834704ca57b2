// net.SocketAddress.

const { ipVersion, parseIp } = internalBinding('socket');
const { toPort } = require('node/net/arguments');
const { createCodedError } = require('internal/errors');
const { validateObject, validateString, validateUint32 } = require('internal/validators');

class SocketAddress {
  #fields;

  constructor(options = {}) {
    validateObject(options, 'options');
    const { family: given = 'ipv4', port = 0, flowlabel = 0 } = /** @type {any} */ (options);
    const family = typeof given === 'string' ? given.toLowerCase() : given;
    if (family !== 'ipv4' && family !== 'ipv6')
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.family', given);
    const { address = family === 'ipv4' ? '127.0.0.1' : '::' } = /** @type {any} */ (options);
    validateString(address, 'options.address');
    const number = toPort(port, 'options.port');
    validateUint32(flowlabel, 'options.flowlabel');
    if (`ipv${ipVersion(address)}` !== family) throw createCodedError('ERR_INVALID_ADDRESS');
    const label = family === 'ipv6' ? flowlabel & 0xfffff : 0;
    this.#fields = { address: parseIp(address)[0], port: number, family, flowlabel: label };
  }

  static isSocketAddress(value) {
    return typeof value === 'object' && value !== null && #fields in value;
  }

  static parse(input) {
    validateString(input, 'input');
    const { URL } = require('web/url');
    const hostname = URL.parse(`http://${input}`)?.hostname ?? '';
    const address = hostname.replace(/^\[|\]$/g, '');
    const version = ipVersion(address);
    if (version === 0) return undefined;
    // http would drop port 80.
    return new SocketAddress({
      address,
      port: Number(URL.parse(`tcp://${input}`)?.port ?? 0),
      family: `ipv${version}`,
    });
  }

  get address() {
    return this.#fields.address;
  }

  get port() {
    return this.#fields.port;
  }

  get family() {
    return this.#fields.family;
  }

  get flowlabel() {
    return this.#fields.flowlabel;
  }

  toJSON() {
    return { ...this.#fields };
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? '[SocketAddress]' : `SocketAddress ${inspect(this.toJSON(), options)}`;
  }
}

module.exports = { SocketAddress };
