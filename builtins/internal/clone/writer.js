// Writes the kinds of value that the binding does not.

const { VERSION, TAG, VIEW_FLAGS, VIEW_TAGS, ERROR_TAGS, REGEXP_FLAGS } = require('internal/clone/format');
const binding = internalBinding('clone');
const { classOf, internalValues } = internalBinding('types');

const unbox = (Class, value) => Class.prototype.valueOf.call(value);
const getter = (Class, name, value) => Reflect.get(Class.prototype, name, value);
const TypedArray = Object.getPrototypeOf(Uint8Array);

/** A subclass says what objects of the host's are, and how a value is refused. */
class Writer {
  /** @type {Map<ArrayBuffer, number>} the buffers that travel beside the bytes */
  transferred = new Map();
  #handle;
  #other = (value) => this.#writeOther(value);

  /** @param {boolean} [seesPlainObjects] whether `isHostObject` must be asked about plain objects too */
  constructor(seesPlainObjects = false) {
    this.#handle = binding.newWriter(seesPlainObjects ? undefined : Object.prototype);
  }

  /** @returns {boolean} */
  isHostObject(_object) {
    return false;
  }

  writeHostObject(_object) {}

  /** @returns {number | undefined} */
  idOfShared(_buffer) {
    return undefined;
  }

  /** @returns {Error} */
  refusal(message) {
    return new Error(message);
  }

  header() {
    this.#tagged(TAG.version, VERSION);
  }

  value(value) {
    binding.writeValue(this.#handle, value, this.#other);
  }

  varint(low, high) {
    binding.writeVarint(this.#handle, low, high);
  }

  double(number) {
    binding.writeDouble(this.#handle, number);
  }

  bytes(bytes) {
    binding.writeBytes(this.#handle, bytes);
  }

  take() {
    return binding.takeWritten(this.#handle);
  }

  refuse(value) {
    const kind = classOf(value);
    let shown = `#<${kind === 'Object' ? value.constructor?.name : kind}>`;
    if (typeof value === 'symbol') shown = String(value);
    else if (typeof value === 'function') shown = Function.prototype.toString.call(value);
    else if (kind === 'Proxy') shown = '#<Object>';
    throw this.refusal(`${shown} could not be cloned.`);
  }

  #tag(tag) {
    binding.writeByte(this.#handle, tag);
  }

  #tagged(tag, number) {
    this.#tag(tag);
    this.varint(number);
  }

  #bigint(tag, value) {
    const words = [];
    const digits = value === 0n ? '' : (value < 0n ? -value : value).toString(16);
    for (let end = digits.length; end > 0; end -= 16)
      words.push(BigInt(`0x${digits.slice(Math.max(end - 16, 0), end)}`));
    this.#tagged(tag, words.length * 16 + Number(value < 0n));
    this.bytes(new BigUint64Array(words));
  }

  #collection(tag, endTag, collection) {
    const items = internalValues(collection);
    this.#tag(tag);
    for (const item of items) this.value(item);
    this.#tagged(endTag, items.length);
  }

  #buffer(buffer) {
    if (this.transferred.has(buffer)) return this.#tagged(TAG.transferredBuffer, this.transferred.get(buffer));
    if (buffer.detached) throw this.refusal('An ArrayBuffer is detached and could not be cloned.');
    this.#tagged(buffer.resizable ? TAG.resizableBuffer : TAG.buffer, getter(ArrayBuffer, 'byteLength', buffer));
    if (buffer.resizable) this.varint(buffer.maxByteLength);
    this.bytes(buffer);
  }

  #view(view, kind) {
    const field = (name) => getter(kind === 'DataView' ? DataView : TypedArray, name, view);
    const buffer = field('buffer');
    this.value(buffer);
    const isLengthTracking = binding.isLengthTracking(view) ?? this.refuse(view);
    const flags = (isLengthTracking ? VIEW_FLAGS.lengthTracking : 0) | (buffer.resizable ? VIEW_FLAGS.resizable : 0);
    binding.noteWritten(this.#handle, view);
    this.#tagged(TAG.view, VIEW_TAGS[kind]);
    for (const number of [field('byteOffset'), isLengthTracking ? 0 : field('byteLength'), flags]) this.varint(number);
  }

  #error(error) {
    const part = (tag, value) => {
      this.#tag(tag);
      this.value(value);
    };
    const [message, cause] = ['message', 'cause'].map((name) => Object.getOwnPropertyDescriptor(error, name) ?? {});
    const { name, stack } = error;
    this.#tag(TAG.error);
    if (Object.hasOwn(ERROR_TAGS, name)) this.#tag(ERROR_TAGS[name]);
    if ('value' in message) part(TAG.message, `${message.value}`);
    if (typeof stack === 'string') part(TAG.stack, stack);
    if ('value' in cause) part(TAG.cause, cause.value);
    this.#tag(TAG.errorEnd);
  }

  #writeOther(value) {
    if (typeof value === 'bigint') {
      this.#bigint(TAG.bigint, value);
      return true;
    }
    const kind = classOf(value);
    const isHost = kind !== undefined && kind !== 'Proxy' && this.isHostObject(value);
    if (!isHost && (kind === 'Object' || kind === 'Array' || kind === 'Arguments')) return false;
    if (!isHost && kind in VIEW_TAGS) {
      this.#view(value, kind);
      return true;
    }
    binding.noteWritten(this.#handle, value);
    if (isHost) {
      this.#tag(TAG.host);
      this.writeHostObject(value);
    } else {
      this.#writeBuiltin(value, kind);
    }
    return true;
  }

  #writeBuiltin(value, kind) {
    switch (kind) {
      case 'Date':
      case 'Number':
        this.#tag(kind === 'Date' ? TAG.date : TAG.numberObject);
        return this.double(unbox(kind === 'Date' ? Date : Number, value));
      case 'Boolean':
        return this.#tag(unbox(Boolean, value) ? TAG.trueObject : TAG.falseObject);
      case 'BigInt':
        return this.#bigint(TAG.bigintObject, unbox(BigInt, value));
      case 'String':
        this.#tag(TAG.stringObject);
        return this.value(unbox(String, value));
      case 'RegExp':
        this.#tag(TAG.regexp);
        this.value(getter(RegExp, 'source', value));
        return this.varint([...value.flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0) >>> 0);
      case 'Map':
        return this.#collection(TAG.map, TAG.mapEnd, value);
      case 'Set':
        return this.#collection(TAG.set, TAG.setEnd, value);
      case 'ArrayBuffer':
        return this.#buffer(value);
      case 'SharedArrayBuffer':
        return this.#tagged(TAG.sharedBuffer, this.idOfShared(value) ?? this.refuse(value));
      case 'Error':
        return this.#error(value);
      default:
        this.refuse(value);
    }
  }
}

module.exports = { Writer };
