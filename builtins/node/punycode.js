// The deprecated `punycode` module, on the codec that URL uses.

const binding = internalBinding('url');

if (!require('internal/deprecate').isCalledByPackage()) {
  const message = 'The `punycode` module is deprecated. Please use a userland alternative instead.';
  process.emitWarning(message, 'DeprecationWarning', 'DEP0040');
}

const NOT_ASCII = /[^\0-\x7f]/;

/** @type {(text: string) => string} */
function encode(text) {
  const encoded = binding.punycodeEncode(`${text}`);
  if (encoded === undefined) throw new RangeError('Overflow: input needs wider integers to process');
  return encoded;
}

/** @type {(text: string) => string} */
function decode(text) {
  if (NOT_ASCII.test(text.slice(0, text.lastIndexOf('-') + 1))) {
    throw new RangeError('Illegal input >= 0x80 (not a basic code point)');
  }
  const decoded = binding.punycodeDecode(text);
  if (decoded === undefined) throw new RangeError('Invalid input');
  return decoded;
}

/** Converts each label of a domain name, or of the domain in an e-mail address. */
function mapLabels(name, convert) {
  const domainStart = name.indexOf('@') + 1;
  const labels = name.slice(domainStart).split(/[.\u3002\uff0e\uff61]/);
  return name.slice(0, domainStart) + labels.map(convert).join('.');
}

module.exports = {
  version: '2.1.0',
  ucs2: {
    /** @type {(text: string) => number[]} */
    decode: (text) => Array.from(text, (char) => char.codePointAt(0)),
    /** @type {(codePoints: number[]) => string} */
    encode: (codePoints) => codePoints.map((point) => String.fromCodePoint(point)).join(''),
  },
  decode,
  encode,
  /** @type {(name: string) => string} */
  toASCII: (name) => mapLabels(name, (label) => (NOT_ASCII.test(label) ? `xn--${encode(label)}` : label)),
  /** @type {(name: string) => string} */
  toUnicode: (name) =>
    mapLabels(name, (label) => (label.startsWith('xn--') ? decode(label.slice(4).toLowerCase()) : label)),
};
