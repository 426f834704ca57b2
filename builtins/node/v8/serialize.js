// v8.serialize and its classes. The format is V8's, so each runtime reads what the other stored.

const { validateUint32 } = require('internal/validators');
const { createCodedError, createNativeError } = require('internal/errors');
const { Buffer } = require('node/buffer');
const { Reader } = require('internal/clone/reader');
const { Writer } = require('internal/clone/writer');
const { classOf } = internalBinding('types');

/** Node writes a view as a host object, with the place of its class in this list. */
const VIEW_CLASSES = /** @type {any[]} */ ([
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  DataView,
  Buffer,
  BigInt64Array,
  BigUint64Array,
  Float16Array,
]);

function checkView(value, name) {
  if (ArrayBuffer.isView(value)) return value;
  throw createNativeError('ERR_INVALID_ARG_TYPE', `${name} must be a TypedArray or a DataView`);
}

class Serializer {
  #writer = new Writer();

  constructor() {
    /** @type {any} */
    const self = this;
    const writer = this.#writer;
    writer.refusal = (message) => self._getDataCloneError(message);
    writer.idOfShared = (buffer) => self._getSharedArrayBufferId?.(buffer);
    writer.writeHostObject = (object) => (self._writeHostObject ?? writer.refuse.bind(writer)).call(self, object);
  }

  _getDataCloneError(message) {
    return new Error(message);
  }

  _setTreatArrayBufferViewsAsHostObjects(isOn) {
    this.#writer.isHostObject = (object) => isOn && ArrayBuffer.isView(object);
  }

  writeHeader() {
    this.#writer.header();
  }

  writeValue(value) {
    this.#writer.value(value);
    return true;
  }

  releaseBuffer() {
    return this.#writer.take();
  }

  transferArrayBuffer(id, buffer) {
    if (classOf(buffer) !== 'ArrayBuffer')
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'arrayBuffer', 'ArrayBuffer', buffer);
    this.#writer.transferred.set(buffer, id >>> 0);
  }

  writeUint32(value) {
    this.#writer.varint(value >>> 0);
  }

  writeUint64(high, low) {
    const upper = high >>> 0;
    this.#writer.varint(low >>> 0, upper);
  }

  writeDouble(value) {
    this.#writer.double(+value);
  }

  writeRawBytes(bytes) {
    this.#writer.bytes(checkView(bytes, 'source'));
  }
}

class Deserializer {
  #reader;

  /** @param {ArrayBufferView} buffer */
  constructor(buffer) {
    this.#reader = new Reader(checkView(buffer, 'buffer'));
    this.buffer = buffer;
    this.#reader.readHostObject = () => {
      const object = /** @type {any} */ (this)._readHostObject?.();
      if (Object(object) !== object) throw new TypeError('readHostObject must return an object');
      return object;
    };
  }

  readHeader() {
    this.#reader.header();
    return true;
  }

  readValue() {
    return this.#reader.value();
  }

  getWireFormatVersion() {
    return this.#reader.version;
  }

  transferArrayBuffer(id, buffer) {
    const index = id >>> 0;
    if (!classOf(buffer)?.endsWith('ArrayBuffer')) {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'arrayBuffer', ['ArrayBuffer', 'SharedArrayBuffer'], buffer);
    }
    this.#reader.transferred[index] = buffer;
  }

  readUint32() {
    return this.#reader.varint();
  }

  readUint64() {
    return this.#reader.varint64();
  }

  readDouble() {
    return this.#reader.double();
  }

  readRawBytes(length) {
    validateUint32(+length, 'length');
    const { buffer, byteOffset, byteLength } = this.#reader.bytes(+length);
    return Buffer.from(buffer, byteOffset, byteLength);
  }
}

class DefaultSerializer extends Serializer {
  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  _writeHostObject(view) {
    const index = VIEW_CLASSES.indexOf(view.constructor === Buffer ? Buffer : globalThis[classOf(view)]);
    this.writeUint32(index);
    this.writeUint32(view.byteLength);
    this.writeRawBytes(view);
  }
}

class DefaultDeserializer extends Deserializer {
  _readHostObject() {
    const View = VIEW_CLASSES[this.readUint32()];
    const bytes = this.readRawBytes(this.readUint32());
    // A copy is aligned for any class.
    return View === Buffer ? bytes : View && new View(new Uint8Array(bytes).buffer);
  }
}

/** @param {unknown} value */
function serialize(value) {
  const serializer = new DefaultSerializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

/** @param {ArrayBufferView} buffer */
function deserialize(buffer) {
  const deserializer = new DefaultDeserializer(buffer);
  deserializer.readHeader();
  return deserializer.readValue();
}

module.exports = { Serializer, Deserializer, DefaultSerializer, DefaultDeserializer, serialize, deserialize };
