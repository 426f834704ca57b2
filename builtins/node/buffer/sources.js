// Makes a Buffer from the sources other than a string, a typed array and an array.

const binding = internalBinding('buffer');
const { Buffer, kMaxLength } = require('node/buffer');
const { typedArrayName, isAnyArrayBuffer } = require('node/buffer/brands');
const { outOfBounds } = require('node/buffer/errors');
const { createCodedError } = require('internal/errors');
const { validateInteger, validateNumber, validateString } = require('internal/validators');

const RawBuffer = Buffer[Symbol.species];
let warned = false;

function warnOfConstructor() {
  if (!require('internal/options').pendingDeprecation) {
    const sites = require('internal/call_sites').getCallSites();
    const caller = sites.find(({ scriptName }) => scriptName && !scriptName.startsWith('node:'));
    if (/[/\\]node_modules[/\\]/.test(caller?.scriptName)) return;
  }
  warned = true;
  const advice = 'Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.';
  process.emitWarning(
    `Buffer() is deprecated due to security and usability issues. ${advice}`,
    'DeprecationWarning',
    'DEP0005',
  );
}

let quietCalls = 0;

function construct(value, encodingOrOffset, length) {
  // Reading the stack is slow, so a package that keeps calling is soon left in peace.
  if (!warned && quietCalls++ < 100) warnOfConstructor();
  if (typeof value !== 'number') return Buffer.from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') validateString(value, 'string');
  return Buffer.alloc(value);
}

function viewOf(memory, offset, length) {
  offset = +offset || 0;
  const room = memory.byteLength - offset;
  if (room < 0) throw outOfBounds('offset');
  if (length === undefined) return new RawBuffer(memory, offset);
  length = +length;
  if (length > room) throw outOfBounds('length');
  return new RawBuffer(memory, offset, length > 0 ? length : 0);
}

function from(value, encodingOrOffset, length) {
  if (typeof value === 'object' && value !== null) {
    if (isAnyArrayBuffer(value)) return viewOf(value, encodingOrOffset, length);
    const inner = value.valueOf?.();
    if (inner !== value && inner !== null && (typeof inner === 'string' || typeof inner === 'object')) {
      return Buffer.from(inner, encodingOrOffset, length);
    }
    if (value.length !== undefined || isAnyArrayBuffer(value.buffer)) {
      const buffer = Buffer.allocUnsafe(typeof value.length === 'number' && value.length > 0 ? value.length : 0);
      if (buffer.length > 0) buffer.set(value);
      return buffer;
    }
    if (value.type === 'Buffer' && Array.isArray(value.data)) return Buffer.from(value.data);
    const text = typeof value[Symbol.toPrimitive] === 'function' && value[Symbol.toPrimitive]('string');
    if (typeof text === 'string') return Buffer.from(text, encodingOrOffset);
  }
  const expected = ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'];
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'first argument', expected, value);
}

function copyBytesFrom(view, offset = 0, length = kMaxLength) {
  if (!typedArrayName.call(view)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'view', ['TypedArray'], view);
  validateInteger(offset, 'offset', 0);
  validateInteger(length, 'length', 0);
  const unit = view.BYTES_PER_ELEMENT;
  const copied = Buffer.allocUnsafe(Math.max(0, Math.min(length, view.length - offset)) * unit);
  binding.copy(view, offset * unit, view.byteLength, copied, 0);
  return copied;
}

/** @type {(size: number, alignment: number) => Uint8Array} `size` is valid. */
function allocateAligned(size, alignment) {
  validateInteger(alignment, 'alignment', 1, 2 ** 30);
  if ((alignment & (alignment - 1)) !== 0) {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'alignment', alignment, 'must be a power of two');
  }
  if (size === 0) return new RawBuffer(0);
  validateNumber(size, 'size', 0, kMaxLength - alignment + 1);
  const memory = new ArrayBuffer(size + alignment - 1);
  return new RawBuffer(memory, binding.getAlignmentOffset(memory, alignment), size);
}

function byteLength(value) {
  if (isAnyArrayBuffer(value)) return value.byteLength;
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'string', ['string', 'Buffer', 'ArrayBuffer'], value);
}

module.exports = { construct, from, copyBytesFrom, allocateAligned, byteLength };
