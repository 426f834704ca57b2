// The methods of Buffer that take a range of bytes, with every form of their arguments.

const binding = internalBinding('buffer');
const { Buffer } = require('node/buffer');
const { CODECS } = require('node/buffer/codecs');
const { notBytes, notString, badIndex, outOfBounds, checkIndex } = require('node/buffer/errors');
const { createCodedError } = require('internal/errors');
const { validateString } = require('internal/validators');
const { isView } = ArrayBuffer;

function copy(source, target, targetStart, sourceStart, sourceEnd) {
  if (!isView(source)) throw notBytes('source', source);
  if (!isView(target)) throw notBytes('target', target);
  const position = (value, name, max = Infinity) => {
    const index = Math.floor(+value) || 0;
    if (index >= 0 && index <= max) return index;
    throw createCodedError('ERR_OUT_OF_RANGE', name, max === Infinity ? '>= 0' : `>= 0 && <= ${max}`, index);
  };
  const at = position(targetStart, 'targetStart');
  const start = position(sourceStart, 'sourceStart', source.byteLength);
  return binding.copy(source, start, position(sourceEnd, 'sourceEnd'), target, at);
}

function compareRanges(source, target, targetStart, targetEnd, sourceStart, sourceEnd) {
  const part = (bytes, name, start = 0, end = bytes.length) => {
    checkIndex(start, `${name}Start`, Number.MAX_SAFE_INTEGER);
    checkIndex(end, `${name}End`, bytes.length);
    return bytes.subarray(start, end);
  };
  const other = part(target, 'target', targetStart, targetEnd);
  return binding.compare(part(source, 'source', sourceStart, sourceEnd), other);
}

function fill(bytes, value, start, end, encoding) {
  let pattern = value;
  if (typeof value === 'string') {
    if (start === undefined || typeof start === 'string') {
      encoding = start;
      start = undefined;
    } else if (typeof end === 'string') {
      encoding = end;
      end = undefined;
    }
    if (encoding !== undefined && encoding !== null) validateString(encoding, 'encoding');
    const encoded = Buffer.from(value, encoding);
    pattern = value === '' ? 0 : encoded;
  }
  if (start === undefined) end = undefined;
  else checkIndex(start, 'offset', Number.MAX_SAFE_INTEGER);
  if (end !== undefined) checkIndex(end, 'end', bytes.length);
  start ??= 0;
  end ??= bytes.length;
  if (start >= end) return bytes;
  if (end > bytes.byteLength) throw outOfBounds();
  if (!isView(pattern)) return Uint8Array.prototype.fill.call(bytes, pattern, start, end);
  if (pattern.byteLength === 0) throw createCodedError('ERR_INVALID_ARG_VALUE', 'value', value);
  binding.repeat(bytes, start, end, binding.copy(pattern, 0, end - start, bytes, start));
  return bytes;
}

function swap(bytes, size) {
  if (bytes.length % size !== 0) throw createCodedError('ERR_INVALID_BUFFER_SIZE', `${size * 8}-bits`);
  binding.swap(bytes, size);
  return bytes;
}

/** `utf8Slice` and its kin. */
function decodeRange(bytes, codec, start = 0, end = bytes.length) {
  start = Math.trunc(+start) || 0;
  end = Math.trunc(+end) || 0;
  if (start < 0 || end < 0 || start > bytes.length || end > bytes.length) throw badIndex();
  return binding.decode(bytes, codec, start, end);
}

/** `utf8Write` and its kin. */
function encodeRange(bytes, codec, text, offset = 0, length = undefined) {
  if (typeof text !== 'string') throw notString();
  const isStrict = codec < CODECS.utf16le;
  offset = Math.trunc(+offset) || 0;
  const room = bytes.length - offset;
  length = length === undefined ? room : Math.trunc(+length) || 0;
  if (room < 0 || (isStrict && offset < 0)) throw outOfBounds('offset');
  if (isStrict && (length < 0 || length > room)) throw outOfBounds('length');
  if (offset < 0 || length < 0) throw badIndex();
  return binding.write(bytes, text, codec, offset, offset + length);
}

module.exports = { copy, compareRanges, fill, swap, decodeRange, encodeRange };
