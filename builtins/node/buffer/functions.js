// The functions of the buffer module that are not Buffer's.

const binding = internalBinding('buffer');
const { Buffer } = require('node/buffer');
const { CODECS, findCodec, codecOf } = require('node/buffer/codecs');
const { createCodedError } = require('internal/errors');
const { validateString } = require('internal/validators');

function invalidCharacter(message = 'Invalid character') {
  const { DOMException } = require('web/dom_exception');
  return new DOMException(message, 'InvalidCharacterError');
}

/** @param {unknown} input */
function btoa(input) {
  if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'input');
  const text = `${input}`;
  const bytes = Buffer.from(text, 'latin1');
  if (binding.decode(bytes, CODECS.latin1) !== text) throw invalidCharacter();
  return binding.decode(bytes, CODECS.base64);
}

/** @param {unknown} input */
function atob(input) {
  if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'input');
  const result = binding.atob(`${input}`);
  if (typeof result === 'string') return result;
  throw invalidCharacter(result === -1 ? undefined : 'The string to be decoded is not correctly encoded.');
}

function checked(input) {
  const isTyped = ArrayBuffer.isView(input) && !(input instanceof DataView);
  if (!isTyped && !require('node/buffer/brands').isAnyArrayBuffer(input)) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
  }
  return input;
}

/** @type {(input: Bytes) => boolean} */
const isUtf8 = (input) => binding.isUtf8(checked(input));

/** @type {(input: Bytes) => boolean} */
const isAscii = (input) => binding.isAscii(checked(input));

/** @type {(source: Uint8Array, fromEncoding: string, toEncoding: string) => Uint8Array} */
function transcode(source, fromEncoding, toEncoding) {
  if (!(source instanceof Uint8Array)) throw require('node/buffer/errors').notBytes('source', source);
  if (source.length === 0) return Buffer.alloc(0);
  const from = findCodec(fromEncoding);
  const to = findCodec(toEncoding);
  if (!(from <= CODECS.utf16le && to <= CODECS.utf16le)) {
    const code = 'U_ILLEGAL_ARGUMENT_ERROR';
    throw Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno: 1 });
  }
  let text = binding.decode(source, from === CODECS.ascii ? CODECS.latin1 : from);
  if (from === CODECS.ascii && to !== CODECS.utf16le) text = text.replace(/[^\0-\x7f]/g, '\ufffd');
  if (to === CODECS.ascii) text = text.replace(/[^\0-\x7f]/gu, '?');
  if (to === CODECS.latin1) text = text.replace(/[^\0-\xff]/gu, '?');
  return binding.encode(text, to);
}

/** @type {(input: string) => boolean} */
function isLatin1(input) {
  if (typeof input !== 'string') validateString(input, 'input');
  return binding.isLatin1(input);
}

/** @type {(input: Bytes, encoding?: string) => number} The length of the string that `input` decodes to. */
function getStringLength(input, encoding = 'utf8') {
  const { byteLength } = checked(input);
  validateString(encoding, 'encoding');
  const codec = codecOf(encoding);
  if (codec === CODECS.utf8) return binding.countUtf16Units(input);
  if (codec === CODECS.utf16le) return byteLength >>> 1;
  if (codec === CODECS.hex) return byteLength * 2;
  if (codec === CODECS.base64) return Math.ceil(byteLength / 3) * 4;
  return codec === CODECS.base64url ? Math.ceil((byteLength * 4) / 3) : byteLength;
}

module.exports = { transcode, isUtf8, isAscii, isLatin1, getStringLength, btoa, atob };
