// Errors of buffers and text codecs.

module.exports = {
  ERR_BUFFER_OUT_OF_BOUNDS: [
    RangeError,
    (name) => (name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds'),
  ],
  ERR_BUFFER_TOO_LARGE: [RangeError, (limit) => `Cannot create a Buffer larger than ${limit} bytes`],
  ERR_ENCODING_INVALID_ENCODED_DATA: [TypeError, (name) => `The encoded data was not valid for encoding ${name}`],
  ERR_ENCODING_NOT_SUPPORTED: [RangeError, (label) => `The "${label}" encoding is not supported`],
  ERR_INVALID_BUFFER_SIZE: [RangeError, (unit) => `Buffer size must be a multiple of ${unit}`],
};
