// Buffer. Most programs load this file, so it holds the common paths alone; the files beside it have the others.

const binding = internalBinding('buffer');
const { CODECS, findCodec, codecOf } = require('node/buffer/codecs');
const { defineLazyProperties } = require('internal/lazy');

const { decode, encode, write: encodeAt, utf8Length, copy: copyBytes, searchByte } = binding;
const { isView } = ArrayBuffer;
const TypedArray = Object.getPrototypeOf(Uint8Array);
const { fill: fillBytes, set: setBytes } = TypedArray.prototype;
const typedArrayName = Function.prototype.call.bind(
  Object.getOwnPropertyDescriptor(TypedArray.prototype, Symbol.toStringTag).get,
);

/** The engine's limits. */
const MAX_LENGTH = 2 ** 31 - 1;
const MAX_STRING_LENGTH = 2 ** 30 - 1;

/** Constructs Buffers without the checks and the warning of `new Buffer`. */
class RawBuffer extends Uint8Array {}

/** @type {any} */
const Buffer = function Buffer(value, encodingOrOffset, length) {
  return require('node/buffer/sources').construct(value, encodingOrOffset, length);
};
Buffer.prototype = RawBuffer.prototype;
Buffer.prototype.constructor = Buffer;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: RawBuffer, configurable: true });

// Small Buffers are views of one shared ArrayBuffer, which saves an object and an allocation each.
let pool;
let poolBytes;
let poolUsed = 0;
let poolEnd = -1;

function refuseTransfer() {
  throw new TypeError('The ArrayBuffer that Buffers share cannot be transferred');
}

const POOL_GUARD = {
  transfer: { value: refuseTransfer },
  transferToFixedLength: { value: refuseTransfer },
  [Symbol.for('mote.untransferable')]: { value: true },
};

function renewPool() {
  pool = Object.defineProperties(new ArrayBuffer(Buffer.poolSize), POOL_GUARD);
  poolBytes = new Uint8Array(pool);
  poolUsed = 0;
  poolEnd = pool.byteLength;
}

/** @type {(size: number) => any} `size` is a valid integer. */
function allocate(size) {
  if (size === 0 || size >= Buffer.poolSize >>> 1) return new RawBuffer(size);
  if (poolUsed + size > poolEnd) renewPool();
  const buffer = new RawBuffer(pool, poolUsed, size);
  poolUsed += (size + 7) & ~7;
  return buffer;
}

function fromString(text, codec) {
  // No encoding takes more than three bytes for a code unit.
  const most = text.length * 3;
  if (most >= Buffer.poolSize >>> 1) return encode(text, codec);
  if (most === 0) return new RawBuffer(0);
  if (poolUsed + most > poolEnd) renewPool();
  const size = encodeAt(poolBytes, text, codec, poolUsed, poolEnd);
  const buffer = new RawBuffer(pool, poolUsed, size);
  poolUsed += (size + 7) & ~7;
  return buffer;
}

function checkSize(size) {
  if (typeof size !== 'number' || !(size >= 0 && size <= MAX_LENGTH)) {
    require('internal/validators').validateNumber(size, 'size', 0, MAX_LENGTH);
  }
}

// Node's default is 64 KiB, all of which one retained Buffer keeps allocated.
Buffer.poolSize = 8192;

Buffer.from = function from(value, encodingOrOffset, length) {
  if (typeof value === 'string') {
    return fromString(value, typeof encodingOrOffset === 'string' && encodingOrOffset ? codecOf(encodingOrOffset) : 0);
  }
  if (typedArrayName(value) === undefined && !Array.isArray(value))
    return require('node/buffer/sources').from(value, encodingOrOffset, length);
  const buffer = allocate(value.length);
  if (value.length > 0) buffer.set(value);
  return buffer;
};

Buffer.copyBytesFrom = function copyBytesFrom(view, offset, length) {
  return require('node/buffer/sources').copyBytesFrom(view, offset, length);
};

Buffer.of = (...items) => new RawBuffer(items);

Buffer.alloc = function alloc(size, fill, encoding) {
  checkSize(size);
  /** @type {any} */
  const buffer = new RawBuffer(size);
  return fill === undefined || fill === 0 || size === 0 ? buffer : buffer.fill(fill, 0, buffer.length, encoding);
};

Buffer.allocUnsafe = function allocUnsafe(size, alignment) {
  checkSize(size);
  if (alignment !== undefined) return require('node/buffer/sources').allocateAligned(size, alignment);
  return allocate(size | 0);
};

Buffer.allocUnsafeSlow = function allocUnsafeSlow(size, alignment) {
  checkSize(size);
  if (alignment !== undefined) return require('node/buffer/sources').allocateAligned(size, alignment);
  return new RawBuffer(size);
};

Buffer.isBuffer = function isBuffer(value) {
  return value instanceof Buffer;
};

Buffer.compare = function compare(buf1, buf2) {
  if (typedArrayName(buf1) !== 'Uint8Array') throw require('node/buffer/errors').notBytes('buf1', buf1);
  if (typedArrayName(buf2) !== 'Uint8Array') throw require('node/buffer/errors').notBytes('buf2', buf2);
  return binding.compare(buf1, buf2);
};

Buffer.isEncoding = function isEncoding(encoding) {
  return typeof encoding === 'string' && findCodec(encoding) !== undefined;
};

Buffer.concat = function concat(list, length) {
  if (!Array.isArray(list)) require('internal/validators').validateArray(list, 'list');
  const count = list.length;
  if (count === 0) return new RawBuffer(0);
  let total = 0;
  for (let i = 0; i < count; i++) {
    if (typedArrayName(list[i]) !== 'Uint8Array') throw require('node/buffer/errors').notBytes(`list[${i}]`, list[i]);
    total += list[i].byteLength;
  }
  if (length !== undefined && length !== total)
    require('internal/validators').validateInteger(length, 'length', 0, MAX_LENGTH);
  const joined = allocate(length ?? total);
  let at = 0;
  const room = joined.length;
  for (let i = 0; i < count; i++) {
    const part = list[i];
    const size = part.byteLength;
    // The engine's own copy is the quicker one, but takes no part that is detached or has to be cut.
    if (size > 0 && at + size <= room && size === part.length) {
      setBytes.call(joined, part, at);
      at += size;
    } else {
      at += copyBytes(part, 0, MAX_LENGTH, joined, at);
    }
  }
  // Pooled memory may have been written to through a neighbour's `buffer`.
  if (at < room) joined.fill(0, at);
  return joined;
};

Buffer.byteLength = function byteLength(string, encoding) {
  if (typeof string !== 'string')
    return isView(string) ? string.byteLength : require('node/buffer/sources').byteLength(string);
  const codec = encoding ? findCodec(encoding) : 0;
  if (!codec) return utf8Length(string);
  let { length } = string;
  if (codec < CODECS.utf16le) return length;
  if (codec === CODECS.utf16le) return length * 2;
  if (codec === CODECS.hex) return length >>> 1;
  if (string[length - 1] === '=') length -= length > 2 && string[length - 2] === '=' ? 2 : 1;
  return (length * 3) >>> 2;
};

Buffer.stringLength = function stringLength(input, encoding) {
  return require('node/buffer/functions').getStringLength(input, encoding);
};

const { subarray: plainSubarray } = TypedArray.prototype;

function subarray(start, end) {
  if (this.constructor === Buffer) return plainSubarray.call(this, start, end);
  const part = plainSubarray.call(new Uint8Array(this.buffer, this.byteOffset, this.length), start, end);
  return new RawBuffer(part.buffer, part.byteOffset, part.length);
}

function indexOf(value, byteOffset, end, encoding) {
  const from = byteOffset ?? 0;
  if (typeof from === 'number' && from >= 0 && end === undefined && encoding === undefined && isView(this)) {
    if (typeof value === 'number') return searchByte(this, value & 255, from, true);
    const isNeedle = typeof value === 'string' || typedArrayName(value) === 'Uint8Array';
    if (isNeedle && value.length > 0) return binding.search(this, value, from, true, 1);
  }
  return require('node/buffer/search').search(this, value, byteOffset, end, encoding, true);
}

// These are plain functions that work on any Uint8Array, and enumerable, since packages copy them to other objects.
/** @type {Record<string, Function> & ThisType<any>} */
const methods = {
  toString(encoding, start, end) {
    const codec = encoding === undefined ? 0 : CODECS[encoding];
    if (codec !== undefined && start === undefined && end === undefined) return decode(this, codec);
    const { length } = this;
    start = start > 0 ? Math.trunc(+start) : 0;
    end = end === undefined || end > length ? length : Math.trunc(+end);
    return end > start ? decode(this, codec ?? codecOf(encoding), start, end) : '';
  },

  write(string, offset, length, encoding) {
    const size = this.length;
    if (offset === undefined || (length === undefined && typeof offset === 'string')) {
      encoding = offset;
      offset = 0;
      length = size;
    } else {
      if (typeof offset !== 'number' || offset >>> 0 !== offset || offset > size)
        require('node/buffer/errors').checkIndex(offset, 'offset', size);
      if (typeof length === 'string') encoding = length;
      if (length === undefined || typeof length === 'string') length = size;
      else if (typeof length !== 'number' || length >>> 0 !== length || length > size)
        require('node/buffer/errors').checkIndex(length, 'length', size);
    }
    const codec = encoding ? codecOf(encoding) : 0;
    if (typeof string !== 'string') throw require('node/buffer/errors').notString();
    return encodeAt(this, string, codec, offset, offset + length);
  },

  copy(target, targetStart = 0, sourceStart = 0, sourceEnd = MAX_LENGTH) {
    const isPlain =
      typeof targetStart === 'number' &&
      typeof sourceStart === 'number' &&
      typeof sourceEnd === 'number' &&
      targetStart >= 0 &&
      sourceStart >= 0 &&
      sourceEnd >= 0 &&
      isView(target) &&
      isView(this) &&
      sourceStart <= this.byteLength;
    if (isPlain) return copyBytes(this, sourceStart, sourceEnd, target, targetStart);
    return require('node/buffer/ranges').copy(this, target, targetStart, sourceStart, sourceEnd);
  },

  equals(otherBuffer) {
    if (typedArrayName(otherBuffer) !== 'Uint8Array')
      throw require('node/buffer/errors').notBytes('otherBuffer', otherBuffer);
    return binding.equals(this, otherBuffer);
  },

  compare(target, targetStart, targetEnd, sourceStart, sourceEnd) {
    if (typedArrayName(target) !== 'Uint8Array') throw require('node/buffer/errors').notBytes('target', target);
    if (arguments.length === 1) return binding.compare(this, target);
    return require('node/buffer/ranges').compareRanges(this, target, targetStart, targetEnd, sourceStart, sourceEnd);
  },

  indexOf,

  lastIndexOf(value, byteOffset, end, encoding) {
    return require('node/buffer/search').search(this, value, byteOffset, end, encoding, false);
  },

  includes(value, byteOffset, end, encoding) {
    return indexOf.call(this, value, byteOffset, end, encoding) !== -1;
  },

  fill(value, offset, end, encoding) {
    if (typeof value === 'number' && offset === undefined) return fillBytes.call(this, value);
    return require('node/buffer/ranges').fill(this, value, offset, end, encoding);
  },

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  },

  subarray,

  slice(start, end) {
    return this.subarray(start, end);
  },

  swap16() {
    return require('node/buffer/ranges').swap(this, 2);
  },

  swap32() {
    return require('node/buffer/ranges').swap(this, 4);
  },

  swap64() {
    return require('node/buffer/ranges').swap(this, 8);
  },

  inspect(_depth, options) {
    return require('node/buffer/inspect').inspect(this, options);
  },
};

const prototype = Object.assign(Buffer.prototype, methods);
prototype.toLocaleString = prototype.toString;
prototype[Symbol.for('nodejs.util.inspect.custom')] = prototype.inspect;

for (const [name, source] of [
  ['parent', 'buffer'],
  ['offset', 'byteOffset'],
]) {
  Object.defineProperty(prototype, name, {
    enumerable: true,
    get() {
      return this instanceof Buffer ? this[source] : undefined;
    },
  });
}

for (const name of ['ascii', 'base64', 'base64url', 'latin1', 'hex', 'ucs2', 'utf8']) {
  const codec = CODECS[name];
  prototype[`${name}Slice`] = function (start, end) {
    return require('node/buffer/ranges').decodeRange(this, codec, start, end);
  };
  prototype[`${name}Write`] = function (string, offset, length) {
    return require('node/buffer/ranges').encodeRange(this, codec, string, offset, length);
  };
}

require('node/buffer/numbers').install(prototype);

let inspectMaxBytes = 50;

module.exports = {
  Buffer,
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return inspectMaxBytes;
  },
  set INSPECT_MAX_BYTES(value) {
    require('internal/validators').validateNumber(value, 'INSPECT_MAX_BYTES', 0);
    inspectMaxBytes = value;
  },
};

defineLazyProperties(module.exports, 'node/buffer/functions', [
  'transcode',
  'isUtf8',
  'isAscii',
  'isLatin1',
  'btoa',
  'atob',
]);
defineLazyProperties(module.exports, 'web/blob', ['Blob', 'File', 'resolveObjectURL']);
