// Cipheriv and Decipheriv.

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError } = require('internal/errors');
const { validateString } = require('internal/validators');
const { inheritStream } = require('node/crypto/as_stream');
const { EMPTY, asBuffer, toBuffer, toData } = require('node/crypto/bytes');
const { startCipher, cannotUpdate } = require('node/crypto/cipher_modes');

const kMode = Symbol('mode');
const kDone = Symbol('done');
const kDecoder = Symbol('decoder');

// The output may be a block longer, and must fit a Buffer.
const MAX_INPUT = 2 ** 31 - 17;

function lengthOption(options, name) {
  const value = options?.[name] ?? undefined;
  if (value !== undefined && value >>> 0 !== value)
    throw createCodedError('ERR_INVALID_ARG_VALUE', `options.${name}`, value);
  return value;
}

function setUp(self, name, key, iv, options, encrypts) {
  validateString(name, 'cipher');
  key = ArrayBuffer.isView(key)
    ? asBuffer(key)
    : require('node/crypto/keys/key_object').secretBytes(key, options?.encoding);
  iv = iv === null ? EMPTY : toBuffer(iv, 'iv');
  self._options = options;
  self[kMode] = startCipher(name, key, iv, encrypts, lengthOption(options, 'authTagLength'));
}

/**
 * @param {string} cipher
 * @param {any} key
 * @param {any} iv
 * @param {object} [options]
 * @returns {void}
 */
function Cipheriv(cipher, key, iv, options) {
  if (!new.target) return new Cipheriv(cipher, key, iv, options);
  setUp(this, cipher, key, iv, options, true);
}

/**
 * @param {string} cipher
 * @param {any} key
 * @param {any} iv
 * @param {object} [options]
 * @returns {void}
 */
function Decipheriv(cipher, key, iv, options) {
  if (!new.target) return new Decipheriv(cipher, key, iv, options);
  setUp(this, cipher, key, iv, options, false);
}

/** A character, or a group of base64, may span two pieces of output, so one decoder serves them all. */
function decoderOf(self, encoding) {
  const { StringDecoder } = require('node/string_decoder');
  self[kDecoder] ??= new StringDecoder(encoding);
  if (encoding !== self[kDecoder].encoding && new StringDecoder(encoding).encoding !== self[kDecoder].encoding) {
    throw createCodedError('ERR_INVALID_STATE', 'Cannot change encoding');
  }
  return self[kDecoder];
}

function relay(stream, produce, callback) {
  let output;
  try {
    output = produce();
  } catch (error) {
    return callback(error);
  }
  stream.push(output);
  callback();
}

const shared = {
  update(data, inputEncoding, outputEncoding) {
    data = toData(data, inputEncoding);
    if (this[kDone] || data.byteLength > MAX_INPUT) throw cannotUpdate();
    const output = this[kMode].update(data);
    return outputEncoding && outputEncoding !== 'buffer' ? decoderOf(this, outputEncoding).write(output) : output;
  },
  final(outputEncoding) {
    if (this[kDone]) throw createNativeError('ERR_CRYPTO_INVALID_STATE');
    this[kDone] = true;
    const output = this[kMode].final();
    return outputEncoding && outputEncoding !== 'buffer' ? decoderOf(this, outputEncoding).end(output) : output;
  },
  setAutoPadding(pads = true) {
    if (this[kDone]) throw createCodedError('ERR_CRYPTO_INVALID_STATE', 'setAutoPadding');
    this[kMode].pads = Boolean(pads);
    return this;
  },
  setAAD(data, options) {
    data = toBuffer(data, 'aadbuf', options?.encoding);
    const textLength = lengthOption(options, 'plaintextLength');
    if (this[kDone] || !this[kMode].associate?.(data, textLength))
      throw createCodedError('ERR_CRYPTO_INVALID_STATE', 'setAAD');
    return this;
  },
  _transform(chunk, encoding, callback) {
    relay(this, () => this.update(chunk, encoding), callback);
  },
  _flush(callback) {
    relay(this, () => this.final(), callback);
  },
};

Object.assign(Cipheriv.prototype, shared, {
  getAuthTag() {
    if (!this[kDone] || !this[kMode].tag) throw createCodedError('ERR_CRYPTO_INVALID_STATE', 'getAuthTag');
    return Buffer.from(this[kMode].tag);
  },
});

Object.assign(Decipheriv.prototype, shared, {
  setAuthTag(tag, encoding) {
    tag = Buffer.from(toBuffer(tag, 'buffer', encoding));
    const mode = this[kMode];
    if (this[kDone] || !mode.expectTag || mode.tag) throw createCodedError('ERR_CRYPTO_INVALID_STATE', 'setAuthTag');
    mode.expectTag(tag);
    return this;
  },
});

for (const Class of [Cipheriv, Decipheriv]) inheritStream(Class, 'Transform', [kMode, kDone, kDecoder]);

module.exports = {
  Cipheriv,
  Decipheriv,
  createCipheriv: (cipher, key, iv, options) => new Cipheriv(cipher, key, iv, options),
  createDecipheriv: (cipher, key, iv, options) => new Decipheriv(cipher, key, iv, options),
};
