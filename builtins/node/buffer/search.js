// `indexOf` and `lastIndexOf`, with every form of their arguments.

const binding = internalBinding('buffer');
const { Buffer } = require('node/buffer');
const { typedArrayName } = require('node/buffer/brands');
const { CODECS, findCodec, codecOf } = require('node/buffer/codecs');
const { createCodedError } = require('internal/errors');
const { validateArrayBufferView } = require('internal/validators');
const { isView } = ArrayBuffer;

function search(bytes, value, offset, end, encoding, forward) {
  if (!isView(bytes)) validateArrayBufferView(bytes, 'buffer');
  if (typeof end === 'string') {
    encoding = end;
    end = undefined;
  }
  if (typeof offset === 'string') {
    encoding = offset;
    offset = undefined;
  }
  const size = bytes.byteLength;
  let start = Math.trunc(+offset);
  if (Number.isNaN(start)) start = forward ? 0 : size;
  else if (start < 0) start += size;

  let needle = value;
  let codec = 0;
  if (typeof value === 'string') {
    if (encoding !== undefined) codec = codecOf(encoding);
    needle = Buffer.from(value, encoding === undefined ? undefined : `${encoding}`);
  } else if (typedArrayName.call(value) === 'Uint8Array') {
    if (encoding !== undefined) codec = findCodec(encoding);
  } else if (typeof value !== 'number') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  }

  const limit = end == null ? size : Math.min(Math.max(Math.trunc(+end) || 0, 0), size);
  if (needle.length === 0) return Math.min(Math.max(start, 0), limit);
  if (limit < size) bytes = new Uint8Array(bytes.buffer, bytes.byteOffset, limit);
  if (start < 0) {
    if (!forward) return -1;
    start = 0;
  }
  if (typeof needle === 'number') return binding.searchByte(bytes, needle & 255, start, forward);
  return binding.search(bytes, needle, start, forward, codec === CODECS.utf16le ? 2 : 1);
}

module.exports = { search };
