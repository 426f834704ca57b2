// The encodings that Buffers know. A codec is an index into NAMES, as in src/bindings/buffer/codec.rs.

const NAMES = ['utf8', 'latin1', 'ascii', 'utf16le', 'hex', 'base64', 'base64url'];

/** @type {Record<string, any>} */
const CODECS = {
  __proto__: null,
  utf8: 0,
  'utf-8': 0,
  latin1: 1,
  binary: 1,
  ascii: 2,
  utf16le: 3,
  'utf-16le': 3,
  ucs2: 3,
  'ucs-2': 3,
  hex: 4,
  base64: 5,
  base64url: 6,
};

/** @type {(encoding: any) => number | undefined} */
const findCodec = (encoding) => CODECS[encoding] ?? CODECS[`${encoding}`.toLowerCase()];

/** @type {(encoding: any) => number} */
function codecOf(encoding) {
  const codec = CODECS[encoding] ?? findCodec(encoding);
  if (codec === undefined) throw require('internal/errors').createCodedError('ERR_UNKNOWN_ENCODING', encoding);
  return codec;
}

/** @type {(encoding: any) => string | undefined} The usual name of an encoding; none at all means UTF-8. */
const normalizeEncoding = (encoding) => ((encoding ?? '') === '' ? 'utf8' : NAMES[findCodec(encoding)]);

module.exports = { CODECS, findCodec, codecOf, normalizeEncoding };
