// net.BoundSocket: a socket that is bound synchronously, for a net.Server or a net.Socket to adopt later.

const { ipVersion } = internalBinding('socket');
const { bindPlace } = require('node/net/listen');
const { toPort } = require('node/net/arguments');
const { createCodedError, createSystemError } = require('internal/errors');
const { validateBoolean, validateObject, validateString } = require('internal/validators');

function parseOptions(options) {
  validateObject(options, 'options');
  const { path, ipv6Only = false, reusePort = false } = options;
  if (path !== undefined) {
    if (['host', 'port', 'ipv6Only', 'reusePort'].some((name) => options[name] !== undefined)) {
      const reason = 'path is mutually exclusive with host, port, ipv6Only, and reusePort';
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'options', options, reason);
    }
    validateString(path, 'options.path');
    return { address: path, port: -1, addressType: -1 };
  }
  const port = toPort(options.port ?? 0, 'options.port');
  validateBoolean(ipv6Only, 'options.ipv6Only');
  validateBoolean(reusePort, 'options.reusePort');
  const address = options.host ?? (ipv6Only ? '::' : '0.0.0.0');
  validateString(address, 'options.host');
  const addressType = ipVersion(address);
  if (addressType !== 0) return { address, port, addressType, ipv6Only, reusePort };
  const reason = 'must be a numeric IP address; net.BoundSocket does not perform DNS resolution';
  throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.host', address, reason);
}

/** @type {(value: unknown) => any} Takes the handle out of a BoundSocket. Returns undefined for any other value. */
let takeHandle;

class BoundSocket {
  #handle;
  #isPipe;

  /** @param {{ host?: string, port?: number, ipv6Only?: boolean, reusePort?: boolean, path?: string }} [options] */
  constructor(options = {}) {
    const endpoint = parseOptions(options);
    const handle = bindPlace(endpoint);
    this.#isPipe = endpoint.addressType === -1;
    if (typeof handle === 'number') throw createSystemError(handle, 'bind', this.#isPipe ? { brief: true } : endpoint);
    this.#handle = Object.assign(handle, { boundPath: this.#isPipe ? endpoint.address : undefined });
  }

  static {
    takeHandle = (value) => {
      if (typeof value !== 'object' || value === null || !(#handle in value)) return undefined;
      const handle = value.#getHandle();
      value.#handle = null;
      return handle;
    };
  }

  #getHandle() {
    if (this.#handle === null) throw createCodedError('ERR_SOCKET_HANDLE_ADOPTED');
    return this.#handle;
  }

  address() {
    return this.#getHandle().boundPath ?? this.#handle.localName();
  }

  fd() {
    return this.#getHandle().fd;
  }

  close() {
    takeHandle(this).close();
  }

  get isPipe() {
    return this.#isPipe;
  }

  [Symbol.dispose]() {
    if (this.#handle !== null) this.close();
  }
}

/**
 * If `value` is a BoundSocket, prepares the net.Socket `socket` to connect from it, and returns its handle.
 * @type {(socket: any, value: unknown) => any}
 */
function adoptAsClient(socket, value) {
  const handle = takeHandle(value);
  if (handle === undefined) return undefined;
  handle.isPrebound = true;
  if (handle.boundPath !== undefined) handle.localName = () => ({ address: handle.boundPath });
  // Reading an unconnected descriptor fails with ENOTCONN. `connect` removes this override.
  const { _read } = socket;
  socket._read = () => socket.once('connect', _read);
  return handle;
}

module.exports = { BoundSocket, takeHandle, adoptAsClient };
