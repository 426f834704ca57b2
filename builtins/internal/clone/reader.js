// Reads the kinds of value that the binding does not.

const { VERSION, TAG, VIEW_FLAGS, VIEW_TAGS, ERROR_TAGS, REGEXP_FLAGS } = require('internal/clone/format');
const binding = internalBinding('clone');

const classesByTag = (tags) => new Map(Object.entries(tags).map(([name, tag]) => [tag, globalThis[name]]));
const VIEWS = classesByTag(VIEW_TAGS);
const ERRORS = classesByTag(ERROR_TAGS);

/** @returns {never} */
function malformed() {
  throw new Error('Unable to deserialize cloned data.');
}

const hide = (target, name, value) =>
  Object.defineProperty(target, name, { value, writable: true, configurable: true });

/** A subclass reads the objects of the host's. */
class Reader {
  /** @type {ArrayBufferLike[]} the buffers that came beside the bytes, by id */
  transferred = [];
  /** @type {ArrayBufferLike[]} */
  shared = this.transferred;
  version = 0;
  #handle;
  #input;
  #objects = [];
  #other = (tag, buffer) => this.#readOther(tag, buffer);

  /** @param {ArrayBufferView} input */
  constructor(input) {
    this.#input = input;
    this.#handle = binding.newReader(input);
  }

  /** @returns {unknown} */
  readHostObject() {
    return malformed();
  }

  header() {
    if (binding.readTagIf(this.#handle, TAG.version)) this.version = this.varint();
    if (this.version < 13 || this.version > VERSION) {
      throw new Error('Unable to deserialize cloned data due to invalid or unsupported version.');
    }
  }

  value() {
    return binding.readValue(this.#handle, this.#other, this.#objects);
  }

  varint64() {
    return binding.readVarint(this.#handle);
  }

  varint() {
    return this.varint64()[1];
  }

  double() {
    return binding.readDouble(this.#handle);
  }

  /** A view of the next `length` bytes of the input. */
  bytes(length) {
    const start = binding.skipBytes(this.#handle, length);
    return new Uint8Array(this.#input.buffer, this.#input.byteOffset + start, length);
  }

  #note(object) {
    this.#objects.push(object);
    return object;
  }

  #bigint() {
    const field = this.varint();
    const digits = Array.from(this.bytes(field >>> 1), (byte) => byte.toString(16).padStart(2, '0'));
    const size = BigInt(`0x0${digits.reverse().join('')}`);
    return field & 1 ? -size : size;
  }

  #string() {
    const text = this.value();
    return typeof text === 'string' ? text : malformed();
  }

  #collection(collection, endTag, valuesPerEntry, add) {
    this.#note(collection);
    let valueCount = 0;
    for (; !binding.readTagIf(this.#handle, endTag); valueCount += valuesPerEntry) add(collection, this.value());
    return this.varint() === valueCount ? collection : malformed();
  }

  #buffer(isResizable) {
    const length = this.varint();
    const options = isResizable ? { maxByteLength: this.varint() } : undefined;
    const bytes = this.bytes(length);
    const buffer = new ArrayBuffer(length, options);
    new Uint8Array(buffer).set(bytes);
    return buffer;
  }

  #view(buffer) {
    const View = VIEWS.get(this.varint()) ?? malformed();
    const [offset, length] = [this.varint(), this.varint()];
    const flags = this.version >= 14 ? this.varint() : 0;
    const tracksLength = flags & VIEW_FLAGS.lengthTracking;
    const elementCount = length / (View.BYTES_PER_ELEMENT ?? 1);
    // A view of a view would be a copy, so repeated references could take memory quadratic in the input.
    if (ArrayBuffer.isView(buffer) || !Number.isInteger(elementCount)) malformed();
    if (tracksLength && !buffer.resizable && !buffer.growable) malformed();
    return new View(buffer, offset, tracksLength ? undefined : elementCount);
  }

  #error() {
    let tag = binding.readByte(this.#handle);
    const Class = ERRORS.get(tag);
    const error = hide(this.#note(new (Class ?? Error)()), 'stack', undefined);
    if (Class !== undefined) tag = binding.readByte(this.#handle);
    for (; tag !== TAG.errorEnd; tag = binding.readByte(this.#handle)) {
      const name = ['message', 'stack', 'cause'].find((name) => TAG[name] === tag) ?? malformed();
      hide(error, name, name === 'cause' ? this.value() : this.#string());
    }
    return error;
  }

  /** The objects that hold no others. */
  #readLeaf(tag, buffer) {
    switch (tag) {
      case TAG.date:
        return new Date(this.double());
      case TAG.trueObject:
      case TAG.falseObject:
        return Object(tag === TAG.trueObject);
      case TAG.numberObject:
        return Object(this.double());
      case TAG.bigintObject:
        return Object(this.#bigint());
      case TAG.stringObject:
        return Object(this.#string());
      case TAG.regexp: {
        const [source, bits] = [this.#string(), this.varint()];
        if (bits >>> REGEXP_FLAGS.length) malformed();
        return new RegExp(source, [...REGEXP_FLAGS].filter((_, bit) => bits & (1 << bit)).join(''));
      }
      case TAG.buffer:
      case TAG.resizableBuffer:
        return this.#buffer(tag === TAG.resizableBuffer);
      case TAG.transferredBuffer:
        return this.transferred[this.varint()] ?? malformed();
      case TAG.sharedBuffer:
        return this.shared[this.varint()] ?? malformed();
      case TAG.view:
        return this.#view(buffer ?? malformed());
      default:
        malformed();
    }
  }

  #readOther(tag, buffer) {
    switch (tag) {
      case TAG.bigint:
        return this.#bigint();
      case TAG.map:
        return this.#collection(new Map(), TAG.mapEnd, 2, (map, key) => map.set(key, this.value()));
      case TAG.set:
        return this.#collection(new Set(), TAG.setEnd, 1, (set, item) => set.add(item));
      case TAG.error:
        return this.#error();
      case TAG.host: {
        const id = this.#objects.push(undefined) - 1;
        const object = this.readHostObject();
        this.#objects[id] = object;
        return object;
      }
      default:
        return this.#note(this.#readLeaf(tag, buffer));
    }
  }
}

module.exports = { Reader };
