// http.websocketMask() and http.websocketUnmask() (RFC 6455, section 5.3).

const { applyMask } = internalBinding('http');
const { createCodedError } = require('internal/errors');
const { validateArrayBufferView, validateInteger } = require('internal/validators');

function validateMask(mask) {
  validateArrayBufferView(mask, 'mask');
  if (mask.byteLength !== 4) throw createCodedError('ERR_INVALID_ARG_VALUE', 'mask', mask, 'must be 4 bytes long');
}

/** @type {(source: Bytes, mask: Bytes, output: Bytes, offset: number, length: number) => void} */
function websocketMask(source, mask, output, offset, length) {
  validateArrayBufferView(source, 'source');
  validateMask(mask);
  validateArrayBufferView(output, 'output');
  validateInteger(offset, 'offset', 0, output.byteLength);
  validateInteger(length, 'length', 0, source.byteLength);
  const capacity = output.byteLength - offset;
  if (length > capacity) throw createCodedError('ERR_OUT_OF_RANGE', 'length', `<= ${capacity}`, length);
  applyMask(source, mask, output, offset, length);
}

/** @type {(buffer: Bytes, mask: Bytes) => void} */
function websocketUnmask(buffer, mask) {
  validateArrayBufferView(buffer, 'buffer');
  validateMask(mask);
  applyMask(buffer, mask, buffer, 0, buffer.byteLength);
}

module.exports = { websocketMask, websocketUnmask };
