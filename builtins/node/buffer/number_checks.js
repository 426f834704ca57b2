// What Buffer's number methods do when the native function declines, and their BigInt forms.

const { readNumber, writeNumber } = internalBinding('buffer');
const { BIG_ENDIAN, SIGNED, FLOAT } = require('node/buffer/numbers');
const { createCodedError } = require('internal/errors');
const { validateNumber } = require('internal/validators');

function checkWithin(value, name, min, max) {
  validateNumber(value, name);
  if (Math.floor(value) !== value) throw createCodedError('ERR_OUT_OF_RANGE', name, 'an integer', value);
  if (max < 0) throw createCodedError('ERR_BUFFER_OUT_OF_BOUNDS');
  if (value < min || value > max) throw createCodedError('ERR_OUT_OF_RANGE', name, `>= ${min} and <= ${max}`, value);
}

const checkOffset = (bytes, offset, size) => checkWithin(offset, 'offset', 0, bytes.length - size);

const hasEight = (bytes, offset) =>
  typeof offset === 'number' && bytes[offset] !== undefined && bytes[offset + 7] !== undefined;

/** Throws if `value` does not fit `size` bytes. `n` is the suffix of BigInt literals. */
function checkFits(value, size, signed, n = '') {
  const bits = size * 8 - (signed ? 1 : 0);
  const limit = n ? 1n << BigInt(bits) : 2 ** bits;
  if (!(value < (signed ? -limit : 0) || (n ? value >= limit : value > Number(limit) - 1))) return;
  const power = `2${n} ** ${bits}${n}`;
  const range =
    size > 4
      ? `>= ${signed ? `-(${power})` : `0${n}`} and < ${power}`
      : `>= ${signed ? -limit : 0} and <= ${Number(limit) - 1}`;
  throw createCodedError('ERR_OUT_OF_RANGE', 'value', range, value);
}

/** @type {(size: unknown) => any} Always throws. */
exports.badSize = (size) => checkWithin(size, 'byteLength', 1, 6);

/** @type {(bytes: any, offset: any, format: number) => number} Throws, unless `bytes` is merely array-like. */
exports.read = (bytes, offset, format) => {
  const size = format & 15;
  checkOffset(bytes, offset, size);
  return readNumber(Uint8Array.from(Array.prototype.slice.call(bytes, offset, offset + size)), 0, format);
};

/** @type {(bytes: any, value: number, offset: any, format: number) => number} The same, for writing. */
exports.write = (bytes, value, offset, format) => {
  const size = format & 15;
  if (size === 1) validateNumber(offset, 'offset');
  if (!(format & FLOAT)) checkFits(value, size, format & SIGNED);
  checkOffset(bytes, offset, size);
  const written = new Uint8Array(size);
  writeNumber(written, value, 0, format);
  for (const byte of written) bytes[offset++] = byte;
  return offset;
};

/** @type {(bytes: Uint8Array, offset: any, flags: number) => bigint} */
exports.readBig = (bytes, offset, flags) => {
  if (!hasEight(bytes, offset)) checkOffset(bytes, offset, 8);
  const view = new DataView(bytes.buffer, bytes.byteOffset + offset, 8);
  const little = !(flags & BIG_ENDIAN);
  return flags & SIGNED ? view.getBigInt64(0, little) : view.getBigUint64(0, little);
};

/** @type {(bytes: Uint8Array, value: bigint, offset: any, flags: number) => number} */
exports.writeBig = (bytes, value, offset, flags) => {
  if (typeof value !== 'bigint') throw createCodedError('ERR_INVALID_ARG_TYPE', 'value', 'bigint', value);
  const fitted = flags & SIGNED ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value);
  if (fitted !== value) checkFits(value, 8, flags & SIGNED, 'n');
  if (!hasEight(bytes, offset)) checkOffset(bytes, offset, 8);
  new DataView(bytes.buffer, bytes.byteOffset + offset, 8).setBigUint64(0, value, !(flags & BIG_ENDIAN));
  return offset + 8;
};
