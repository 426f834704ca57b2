// The structured clone algorithm, with transfers, for structuredClone and postMessage.

const { throwNotSupported } = require('internal/errors');
const { ifLoaded } = require('bootstrap/loader');
const { HOSTS, hostIndexOf } = require('internal/clone/hosts');
const { Reader } = require('internal/clone/reader');
const { Writer } = require('internal/clone/writer');
const { classOf } = internalBinding('types');

const PORT = 255;
const PROXY = 254;

const untransferable = new WeakSet();
/** @type {WeakSet<object> | undefined} until one is marked, plain objects need not be looked at */
let uncloneable;

const refusal = (message) => new (require('web/dom_exception').DOMException)(message, 'DataCloneError');
const isPort = (value) => ifLoaded('web/messaging/port')?.isPort(value) ?? false;

/** Returns 'net.Socket' or 'net.Server' for an instance of that class. */
function getSocketKind(value) {
  const isInstance = (Class) => Class !== undefined && value instanceof Class;
  if (isInstance(ifLoaded('node/net/socket')?.Socket)) return 'net.Socket';
  if (isInstance(ifLoaded('node/net/server')?.Server)) return 'net.Server';
}

class MessageWriter extends Writer {
  shared = [];
  ports = [];
  proxies = new Map();

  isHostObject(object) {
    if (this.proxies.has(object)) return true;
    return uncloneable?.has(object) || isPort(object) || (!ArrayBuffer.isView(object) && hostIndexOf(object) !== -1);
  }

  writeHostObject(object) {
    if (isPort(object)) {
      if (!this.ports.includes(object)) {
        throw refusal('Object that needs transfer was found in message but not listed in transferList');
      }
      this.varint(PORT);
      return this.varint(this.ports.indexOf(object));
    }
    const proxy = this.proxies.get(object);
    if (proxy !== undefined) {
      this.varint(PROXY);
      return this.value([proxy.kind, proxy.ports, proxy.options]);
    }
    const index = hostIndexOf(object);
    if (uncloneable?.has(object) || !HOSTS[index].save) throw refusal('Cannot clone object of unsupported type.');
    this.varint(index);
    this.value(HOSTS[index].save(object, require(HOSTS[index].id)));
  }

  idOfShared(buffer) {
    return this.shared.push(buffer) - 1;
  }

  refusal(message) {
    return refusal(message);
  }
}

class MessageReader extends Reader {
  ports = [];

  readHostObject() {
    const index = this.varint();
    if (index === PROXY) {
      const [kind, ports, options] = this.value();
      if (kind.startsWith('net.')) return require('internal/clone/sockets').restore(kind, ports, options);
      return require('internal/clone/proxies').standIn(kind, ports);
    }
    return index === PORT ? this.ports[this.varint()] : HOSTS[index].restore(this.value(), require(HOSTS[index].id));
  }
}

/** Sorts a transfer list into buffers, ports, and what stays behind a proxy. */
function sortTransfers(transfer) {
  const buffers = [];
  const ports = [];
  const proxies = new Map();
  for (const item of transfer) {
    if (Object(item) !== item) throw refusal('Found invalid object in transferList');
    if (isMarkedAsUntransferable(item)) throw refusal('Cannot transfer object of unsupported type.');
    const isBuffer = classOf(item) === 'ArrayBuffer';
    if (!isBuffer && !isPort(item)) {
      const socketKind = getSocketKind(item);
      const kind =
        socketKind ?? (ifLoaded('web/abort')?.isTransferable(item) ? 'AbortSignal' : HOSTS[hostIndexOf(item)]?.name);
      if (kind === 'FileHandle' || kind === 'BoundSocket') throwNotSupported(`Transferring a ${kind}`);
      if (!/^net\.|Stream$|Signal$/.test(kind) || proxies.has(item))
        throw refusal('Found invalid object in transferList');
      const proxy = require(socketKind ? 'internal/clone/sockets' : 'internal/clone/proxies').prepare(kind, item);
      // Transferring a TransformStream locks both of its sides.
      const hasSideInList =
        kind === 'TransformStream' && transfer.some((it) => it === item.readable || it === item.writable);
      if (proxy === undefined || hasSideInList) throw refusal(`Cannot transfer a locked ${kind}`);
      proxies.set(item, proxy);
      ports.push(...proxy.ports);
      continue;
    }
    const list = isBuffer ? buffers : ports;
    if (list.includes(item))
      throw refusal(`Transfer list contains duplicate ${isBuffer ? 'ArrayBuffer' : 'MessagePort'}`);
    if (isBuffer && item.detached) throw refusal('Cannot transfer object of unsupported type.');
    list.push(item);
  }
  return { buffers, ports, proxies };
}

/**
 * Serialises a message, and detaches the buffers in `transfer`.
 * @param {unknown} value
 * @param {unknown[]} transfer
 * @returns {{ bytes: Uint8Array, shared: SharedArrayBuffer[], ports: any[] }}
 */
function pack(value, transfer) {
  const { buffers, ports, proxies } = sortTransfers(transfer);
  const writer = new MessageWriter(uncloneable !== undefined);
  writer.ports = ports;
  writer.proxies = proxies;
  writer.value(value);
  if (ports.some((port) => ifLoaded('web/messaging/port').isClosed(port))) {
    throw refusal('MessagePort in transfer list is already detached');
  }
  for (const buffer of buffers) ArrayBuffer.prototype.transfer.call(buffer, 0);
  for (const proxy of proxies.values()) proxy.connect();
  return { bytes: writer.take(), shared: writer.shared, ports };
}

/**
 * @param {Uint8Array} bytes
 * @param {SharedArrayBuffer[]} shared
 * @param {any[]} ports
 */
function unpack(bytes, shared, ports) {
  return Object.assign(new MessageReader(bytes), { version: 15, shared, ports }).value();
}

/** @param {unknown} object */
function markAsUntransferable(object) {
  if (Object(object) === object) untransferable.add(/** @type {object} */ (object));
}

/** @param {any} object */
function isMarkedAsUntransferable(object) {
  return untransferable.has(object) || object?.[Symbol.for('mote.untransferable')] === true;
}

/** @param {unknown} object */
function markAsUncloneable(object) {
  if (Object(object) === object && classOf(object) !== 'ArrayBuffer')
    (uncloneable ??= new WeakSet()).add(/** @type {object} */ (object));
}

module.exports = { pack, unpack, refusal, markAsUntransferable, isMarkedAsUntransferable, markAsUncloneable };
