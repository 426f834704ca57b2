// Decodes text that arrives in pieces, holding back the bytes of an unfinished character.

const { decode } = internalBinding('buffer');
const { Buffer } = require('node/buffer');
const { CODECS, normalizeEncoding } = require('node/buffer/codecs');
const { unfinishedUtf8, utf8Size } = require('node/buffer/unfinished');
const { createCodedError } = require('internal/errors');

const kCodec = Symbol('codec');
const kHeld = Symbol('held');

/** @param {string} [encoding] */
function StringDecoder(encoding) {
  this.encoding = normalizeEncoding(encoding);
  if (this.encoding === undefined) throw createCodedError('ERR_UNKNOWN_ENCODING', encoding);
  this[kCodec] = CODECS[this.encoding];
  this[kHeld] = null;
}

/** How many bytes at the end must wait for more. `held` of the bytes had been waiting already. */
function unfinished(bytes, codec, held) {
  const { length } = bytes;
  if (codec === CODECS.utf8) return unfinishedUtf8(bytes);
  if (codec >= CODECS.base64) return length % 3;
  if (codec !== CODECS.utf16le) return 0;
  if (length % 2 === 0) return (bytes[length - 1] & 0xfc) === 0xd8 ? 2 : 0;
  return length === 3 && held > 0 && (bytes[1] & 0xfc) === 0xd8 ? 3 : 1;
}

/** The size of the character that `held` begins. */
function wholeSize(held, codec) {
  if (held === null) return 0;
  if (codec === CODECS.utf8) return utf8Size(held[0]);
  if (codec === CODECS.utf16le) return held.length > 1 ? 4 : 2;
  return 3;
}

StringDecoder.prototype.write = function write(buf) {
  if (typeof buf === 'string') return buf;
  if (!ArrayBuffer.isView(buf))
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'buf', ['Buffer', 'TypedArray', 'DataView'], buf);
  const codec = this?.[kCodec];
  if (codec === undefined) throw createCodedError('ERR_INVALID_THIS', 'StringDecoder');
  const held = this[kHeld];
  let bytes = buf instanceof Uint8Array ? buf : new Uint8Array(buf.buffer, buf.byteOffset, buf.byteLength);
  if (held !== null) bytes = Buffer.concat([held, bytes]);
  const end = bytes.length - unfinished(bytes, codec, held === null ? 0 : held.length);
  this[kHeld] = end < bytes.length ? Buffer.from(bytes.subarray(end)) : null;
  return decode(bytes, codec, 0, end);
};

StringDecoder.prototype.end = function end(buf) {
  const text = buf === undefined ? '' : this.write(buf);
  const held = this[kHeld];
  this[kHeld] = null;
  return held ? text + decode(held, this[kCodec]) : text;
};

StringDecoder.prototype.text = function text(buf, offset) {
  this[kHeld] = null;
  return this.write(buf.slice(offset));
};

const accessor = (get) => ({ get, enumerable: true, configurable: true });

Object.defineProperties(StringDecoder.prototype, {
  lastChar: accessor(function () {
    return Buffer.concat([this[kHeld] ?? Buffer.alloc(0)], 4);
  }),
  lastNeed: accessor(function () {
    return this.lastTotal - (this[kHeld]?.length ?? 0);
  }),
  lastTotal: accessor(function () {
    return wholeSize(this[kHeld], this[kCodec]);
  }),
});

module.exports = { StringDecoder };
