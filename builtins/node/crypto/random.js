// Random bytes, integers and UUIDs. Each call draws on the kernel: no generator is kept in the process.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { validateBoolean, validateFunction, validateNumber, validateObject } = require('internal/validators');

const binding = internalBinding('crypto');

const MAX_SIZE = 2 ** 31 - 1;
const INT_RANGE = 2 ** 48;

// Filling takes less time than a trip to the blocking pool.
const later = (callback, result) => require('node/timers').setImmediate(callback, null, result);

/**
 * @param {number} size
 * @param {Function} [callback]
 */
function randomBytes(size, callback) {
  validateNumber(size, 'size', 0, MAX_SIZE);
  if (callback !== undefined) validateFunction(callback, 'callback');
  const bytes = Buffer.alloc(Math.trunc(size));
  binding.randomFill(bytes);
  if (callback === undefined) return bytes;
  later(callback, bytes);
}

/**
 * @param {any} buffer
 * @param {number} [offset] in elements, as is `size`
 * @param {number} [size]
 */
function randomFillSync(buffer, offset = 0, size = undefined) {
  const isView = ArrayBuffer.isView(buffer);
  if (!isView && !require('node/crypto/bytes').isBytes(buffer)) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'buf', ['ArrayBuffer', 'ArrayBufferView'], buffer);
  }
  const { byteLength, BYTES_PER_ELEMENT: unit = 1 } = /** @type {any} */ (buffer);
  validateNumber(offset, 'offset');
  validateNumber(offset * unit, 'offset', 0, Math.min(byteLength, MAX_SIZE));
  const start = Math.trunc(offset * unit);
  let length = byteLength - start;
  if (size !== undefined) {
    validateNumber(size, 'size');
    validateNumber(size * unit, 'size', 0, MAX_SIZE);
    length = Math.trunc(size * unit);
    if (start + length > byteLength) {
      throw createCodedError('ERR_OUT_OF_RANGE', 'size + offset', `<= ${byteLength}`, start + length);
    }
  }
  if (length === byteLength) binding.randomFill(buffer);
  else
    binding.randomFill(
      new Uint8Array(isView ? buffer.buffer : buffer, (isView ? buffer.byteOffset : 0) + start, length),
    );
  return buffer;
}

/** @type {(buffer: any, offset?: any, size?: any, callback?: Function) => void} */
function randomFill(buffer, offset, size, callback) {
  if (typeof offset === 'function') [callback, offset, size] = [offset, 0, undefined];
  else if (typeof size === 'function') [callback, size] = [size, undefined];
  randomFillSync(buffer, offset, size);
  validateFunction(callback, 'callback');
  later(callback, buffer);
}

const words = new Uint16Array(3);

/** @type {(min: number, max?: any, callback?: Function) => number | undefined} */
function randomInt(min, max, callback) {
  const hasMin = max !== undefined && typeof max !== 'function';
  if (!hasMin) [min, max, callback] = [0, min, max];
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (!Number.isSafeInteger(min)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'max', 'a safe integer', max);
  if (max <= min) throw createCodedError('ERR_OUT_OF_RANGE', 'max', `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= INT_RANGE)
    throw createCodedError('ERR_OUT_OF_RANGE', hasMin ? 'max - min' : 'max', `<= ${INT_RANGE - 1}`, range);

  // Draws beyond the last whole multiple of the range would favour its low end.
  let draw;
  do {
    binding.randomFill(words);
    draw = words[0] * 2 ** 32 + words[1] * 2 ** 16 + words[2];
  } while (draw >= INT_RANGE - (INT_RANGE % range));
  if (callback === undefined) return min + (draw % range);
  process.nextTick(callback, undefined, min + (draw % range));
}

/** @param {{ disableEntropyCache?: boolean }} [options] */
function randomUUID(options) {
  if (options !== undefined) {
    validateObject(options, 'options');
    const { disableEntropyCache = false } = options;
    validateBoolean(disableEntropyCache, 'options.disableEntropyCache');
  }
  return binding.randomUuid();
}

/** @param {{ disableEntropyCache?: boolean }} [options] */
function randomUUIDv7(options) {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID(options).slice(15)}`;
}

module.exports = { randomBytes, randomFill, randomFillSync, randomInt, randomUUID, randomUUIDv7 };
