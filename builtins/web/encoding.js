// TextEncoder and TextDecoder. UTF-8, UTF-16 and windows-1252 are always there; the `intl` feature adds the rest.

const binding = internalBinding('buffer');
const { CODECS } = require('node/buffer/codecs');
const { unfinishedUtf8 } = require('node/buffer/unfinished');
const { createCodedError } = require('internal/errors');
const { defineInterface, INSPECT } = require('web/idl');

const { decode, encode, isUtf8 } = binding;
const NO_BYTES = new Uint8Array(0);

const LABELS = {
  'utf-8': 'utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8',
  'utf-16le': 'csunicode iso-10646-ucs-2 ucs-2 unicode unicodefeff utf-16',
  'utf-16be': 'unicodefffe',
  'windows-1252':
    'ansi_x3.4-1968 ascii cp1252 cp819 csisolatin1 ibm819 iso-8859-1 iso-ir-100 iso8859-1 iso88591 iso_8859-1 ' +
    'iso_8859-1:1987 l1 latin1 us-ascii x-cp1252',
};

/** What windows-1252 has where Latin-1 has the controls 0x80 to 0x9f. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

const wrongThis = (name) => createCodedError('ERR_INVALID_THIS', name);

class TextEncoder {
  #brand = 'utf-8';

  static #check(value) {
    if (typeof value !== 'object' || value === null || !(#brand in value)) throw wrongThis('TextEncoder');
  }

  get encoding() {
    return this.#brand;
  }

  encode(input = '') {
    TextEncoder.#check(this);
    return new Uint8Array(encode(`${input}`, CODECS.utf8).buffer);
  }

  encodeInto(src, dest) {
    TextEncoder.#check(this);
    if (typeof src !== 'string') throw createCodedError('ERR_INVALID_ARG_TYPE', 'src', 'string', src);
    if (!ArrayBuffer.isView(dest) || dest[Symbol.toStringTag] !== 'Uint8Array') {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'dest', 'Uint8Array', dest);
    }
    const counts = binding.encodeInto(src, dest);
    return { read: counts[0], written: counts[1] };
  }

  [INSPECT](depth, options, inspect) {
    TextEncoder.#check(this);
    return depth < 0 ? this : inspect({ encoding: this.encoding }, options);
  }
}

function checkOptions(options) {
  if (typeof options !== 'object' && typeof options !== 'function') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'options', 'Object', options);
  }
}

function toBytes(input) {
  if (input instanceof Uint8Array) return input;
  const isView = ArrayBuffer.isView(input);
  if (!isView && !require('node/buffer/brands').isAnyArrayBuffer(input)) {
    throw createCodedError(
      'ERR_INVALID_ARG_TYPE',
      'input',
      ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'],
      input,
    );
  }
  if ((isView ? input.buffer : input).detached) return NO_BYTES;
  return isView ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength) : new Uint8Array(input);
}

function join(first, second) {
  const joined = new Uint8Array(first.length + second.length);
  joined.set(first);
  if (second.length > 0) joined.set(second, first.length);
  return joined;
}

/** How many bytes at the end could still become a character. */
function unfinished(bytes, encoding) {
  const { length } = bytes;
  if (encoding === 'utf-8') {
    const count = unfinishedUtf8(bytes);
    const lead = bytes[length - count];
    // A valid beginning decodes to a single U+FFFD.
    return lead >= 0xc2 && lead <= 0xf4 && decode(bytes, CODECS.utf8, length - count).length === 1 ? count : 0;
  }
  const odd = length % 2;
  const high = bytes[length - odd - (encoding === 'utf-16le' ? 1 : 2)];
  return (high & 0xfc) === 0xd8 ? odd + 2 : odd;
}

/** Returns undefined for malformed input when `fatal`. */
function decodeUnicode(bytes, encoding, fatal) {
  if (encoding === 'utf-8') return fatal && !isUtf8(bytes) ? undefined : decode(bytes, CODECS.utf8);
  const cut = unfinished(bytes, encoding);
  if (encoding === 'utf-16be') {
    bytes = join(NO_BYTES, bytes);
    binding.swap(bytes, 2);
  }
  const text = decode(bytes, CODECS.utf16le, 0, bytes.length - cut);
  if (cut === 0 && text.isWellFormed()) return text;
  return fatal ? undefined : text.toWellFormed() + (cut > 0 ? '\ufffd' : '');
}

class TextDecoder {
  #encoding = 'utf-8';
  #fatal = false;
  #ignoreBOM = false;
  #held = null;
  #started = false;

  constructor(label = 'utf-8', options = null) {
    const name = `${label}`;
    if (options !== null) {
      checkOptions(options);
      this.#fatal = Boolean(options.fatal);
      this.#ignoreBOM = Boolean(options.ignoreBOM);
    }
    if (name === 'utf-8' || name === 'utf8') return;
    const plain = name.replace(/^[\t\n\f\r ]+|[\t\n\f\r ]+$/g, '').replace(/[A-Z]+/g, (run) => run.toLowerCase());
    this.#encoding = Object.keys(LABELS).find((key) => key === plain || LABELS[key].split(' ').includes(plain));
    if (this.#encoding === undefined) throw createCodedError('ERR_ENCODING_NOT_SUPPORTED', name);
  }

  static #checked(value) {
    if (typeof value !== 'object' || value === null || !(#encoding in value)) throw wrongThis('TextDecoder');
    return value;
  }

  get encoding() {
    return TextDecoder.#checked(this).#encoding;
  }

  get fatal() {
    return TextDecoder.#checked(this).#fatal;
  }

  get ignoreBOM() {
    return TextDecoder.#checked(this).#ignoreBOM;
  }

  decode(input = NO_BYTES, options = null) {
    const encoding = TextDecoder.#checked(this).#encoding;
    if (options !== null) checkOptions(options);
    const stream = options !== null && Boolean(options.stream);
    const bytes = toBytes(input);
    if (encoding === 'windows-1252') {
      return decode(bytes, CODECS.latin1).replace(/[\x80-\x9f]/g, (char) => WINDOWS_1252[char.charCodeAt(0) - 0x80]);
    }
    const text = this.#decodeUnicode(bytes, stream);
    if (text === undefined) throw createCodedError('ERR_ENCODING_INVALID_ENCODED_DATA', encoding);
    return text;
  }

  #decodeUnicode(bytes, stream) {
    if (this.#held !== null) bytes = join(this.#held, bytes);
    const end = stream ? bytes.length - unfinished(bytes, this.#encoding) : bytes.length;
    const isCut = end < bytes.length;
    const text = decodeUnicode(isCut ? bytes.subarray(0, end) : bytes, this.#encoding, this.#fatal);
    const atStart = !this.#started;
    const goesOn = stream && text !== undefined;
    this.#held = goesOn && isCut ? join(NO_BYTES, bytes.subarray(end)) : null;
    this.#started = goesOn && (!atStart || text !== '');
    return atStart && !this.#ignoreBOM && text?.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
  }

  [INSPECT](depth, options, inspect) {
    const { encoding, fatal, ignoreBOM } = TextDecoder.#checked(this);
    return depth < 0 ? '[TextDecoder]' : `TextDecoder ${inspect({ encoding, fatal, ignoreBOM }, options)}`;
  }
}

defineInterface(TextEncoder);
defineInterface(TextDecoder);

module.exports = { TextEncoder, TextDecoder };
