// Turns the many forms in which node:crypto takes and gives bytes into Buffers and back.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');

const BYTES_TYPES = ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];

/** @type {(value: any) => boolean} */
const isBytes = (value) =>
  ArrayBuffer.isView(value) ||
  (typeof value === 'object' && value !== null && require('node/util/types').isAnyArrayBuffer(value));

/** @type {(bytes: any) => any} A Buffer over the same memory. */
function asBuffer(bytes) {
  if (bytes instanceof Buffer) return bytes;
  return ArrayBuffer.isView(bytes) ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength) : Buffer.from(bytes);
}

/**
 * Takes a string in `encoding`, or any buffer or view.
 * @param {any} value
 * @param {string} name
 * @param {string} [encoding]
 */
function toBuffer(value, name, encoding) {
  if (typeof value === 'string') return Buffer.from(value, encoding === 'buffer' ? 'utf8' : encoding);
  if (!isBytes(value)) throw createCodedError('ERR_INVALID_ARG_TYPE', name, ['string', ...BYTES_TYPES], value);
  return asBuffer(value);
}

/**
 * Checks the argument of an `update` method. Gives a view, or a string that stands for its UTF-8.
 * @param {any} data
 * @param {any} [encoding]
 * @param {string} [name]
 */
function toData(data, encoding, name = 'data') {
  if (typeof data !== 'string') {
    if (ArrayBuffer.isView(data)) return data;
    throw createCodedError('ERR_INVALID_ARG_TYPE', name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
  if (encoding === undefined || encoding === 'utf8' || !Buffer.isEncoding(encoding)) return data;
  if (data.length % 2 === 1 && encoding.toLowerCase() === 'hex') {
    throw createCodedError(
      'ERR_INVALID_ARG_VALUE',
      'encoding',
      encoding,
      `is invalid for data of length ${data.length}`,
    );
  }
  return Buffer.from(data, encoding);
}

/** @type {(buffer: any, encoding?: any) => any} Any encoding that is not known gives the Buffer. */
const encode = (buffer, encoding) => (encoding && Buffer.isEncoding(encoding) ? buffer.toString(encoding) : buffer);

/** @type {(bytes: Uint8Array) => ArrayBuffer} A copy. */
const toArrayBuffer = (bytes) => new Uint8Array(bytes).buffer;

/** @type {(bytes: any) => bigint} */
const toBigInt = (bytes) => BigInt(`0x0${bytes.toString('hex')}`);

/** @type {(value: bigint | number) => any} */
function fromBigInt(value) {
  const digits = value.toString(16);
  return Buffer.from(digits.length % 2 ? `0${digits}` : digits, 'hex');
}

/** @type {(bytes: any) => any} A big-endian number without its leading zeros. */
function trim(bytes) {
  let start = 0;
  while (bytes[start] === 0) start++;
  return start ? bytes.subarray(start) : bytes;
}

/** @type {(bytes: any, length: number) => any} A big-endian number in `length` bytes, or more if it needs them. */
function padTo(bytes, length) {
  if (bytes.length > length) bytes = trim(bytes);
  return bytes.length >= length ? bytes : Buffer.concat([Buffer.alloc(length - bytes.length), bytes]);
}

/** @type {(bytes: any) => number} */
function bitLength(bytes) {
  bytes = trim(bytes);
  return bytes.length && bytes.length * 8 - Math.clz32(bytes[0]) + 24;
}

module.exports = {
  BYTES_TYPES,
  EMPTY: Buffer.alloc(0),
  isBytes,
  asBuffer,
  toBuffer,
  toData,
  encode,
  toArrayBuffer,
  toBigInt,
  fromBigInt,
  trim,
  padTo,
  bitLength,
};
