// Hash, Hmac and crypto.hash().

const { createCodedError, createNativeError } = require('internal/errors');
const { validateObject, validateString, validateUint32 } = require('internal/validators');
const { inheritStream } = require('node/crypto/as_stream');
const { toData, encode } = require('node/crypto/bytes');
const { findDigest, fixedDigest } = require('node/crypto/digests');

const binding = internalBinding('crypto');
const { hashNew, hashUpdate, hashFinish, hashOnce } = binding;

const kState = Symbol('state');
const kDigest = Symbol('digest');
const kLength = Symbol('length');
const kDone = Symbol('done');

/** @type {Record<string, DigestForm>} The encodings that the binding writes itself. */
const TEXT_FORMS = { __proto__: null, hex: 1, base64: 2, base64url: 3 };

function unknownDigest(message) {
  return createNativeError('ERR_OSSL_EVP_UNSUPPORTED', message);
}

function outputLength(digest, options, name = 'options.outputLength') {
  const length = options?.outputLength;
  if (length === undefined) return digest.size;
  validateUint32(length, name);
  if (length === digest.size || digest.isExtendable) return length;
  throw require('node/crypto/openssl_errors').opensslError('not xof or invalid length');
}

/**
 * @param {any} algorithm a name, or a Hash to copy
 * @param {{ outputLength?: number }} [options]
 * @returns {void}
 */
function Hash(algorithm, options) {
  if (!new.target) return new Hash(algorithm, options);
  const isCopy = typeof algorithm !== 'string';
  if (isCopy && !algorithm?.[kDigest]) validateString(algorithm, 'algorithm');
  const digest = isCopy ? algorithm[kDigest] : findDigest(algorithm);
  if (digest === undefined) throw unknownDigest('Digest method not supported');
  if (digest.isExtendable && !isCopy && options?.outputLength === undefined)
    require('node/crypto/warnings').warnOfDefaultLength();
  this._options = options;
  this[kDigest] = digest;
  this[kLength] = options === undefined ? digest.size : outputLength(digest, options);
  this[kState] = isCopy ? binding.hashCopy(algorithm[kState]) : hashNew(digest.id);
}

/**
 * @param {string} algorithm
 * @param {any} key
 * @param {{ encoding?: string }} [options]
 * @returns {void}
 */
function Hmac(algorithm, key, options) {
  if (!new.target) return new Hmac(algorithm, key, options);
  validateString(algorithm, 'hmac');
  if (typeof key === 'string' ? options?.encoding : !ArrayBuffer.isView(key)) {
    key = require('node/crypto/keys/key_object').secretBytes(key, options?.encoding);
  }
  const digest = fixedDigest(algorithm);
  this._options = options;
  this[kLength] = digest.size;
  this[kState] = binding.hmacNew(digest.id, key);
}

function finish(hash, encoding) {
  hash[kDone] = true;
  const form = typeof encoding === 'string' && TEXT_FORMS[encoding];
  if (form) return hashFinish(hash[kState], hash[kLength], form);
  return encode(hashFinish(hash[kState], hash[kLength], 0), encoding && `${encoding}`);
}

const shared = {
  update(data, encoding) {
    if (this[kDone]) throw createCodedError('ERR_CRYPTO_HASH_FINALIZED');
    const isUtf8 = typeof data === 'string' && (encoding === undefined || encoding === 'utf8');
    hashUpdate(this[kState], isUtf8 ? data : toData(data, encoding));
    return this;
  },
  _transform(chunk, encoding, callback) {
    hashUpdate(this[kState], toData(chunk, encoding));
    callback();
  },
  _flush(callback) {
    this.push(hashFinish(this[kState], this[kLength], 0));
    callback();
  },
};

Object.assign(Hash.prototype, shared, {
  copy(options) {
    if (this[kDone]) throw createCodedError('ERR_CRYPTO_HASH_FINALIZED');
    return new Hash(this, options);
  },
  digest(encoding) {
    if (this[kDone]) throw createCodedError('ERR_CRYPTO_HASH_FINALIZED');
    return finish(this, encoding);
  },
});

Object.assign(Hmac.prototype, shared, {
  digest(encoding) {
    if (this[kDone]) this[kLength] = 0;
    return finish(this, encoding);
  },
});

for (const Class of [Hash, Hmac]) inheritStream(Class, 'Transform', [kState, kDigest, kLength, kDone]);

/**
 * @param {string} algorithm
 * @param {string | ArrayBufferView} data
 * @param {any} [options] an encoding, or `{ outputEncoding, outputLength }`
 */
function hash(algorithm, data, options = 'hex') {
  validateString(algorithm, 'algorithm');
  if (typeof data !== 'string') toData(data, undefined, 'input');
  let encoding = options;
  if (typeof options !== 'string') {
    validateObject(options, 'options');
    encoding = options.outputEncoding ?? 'hex';
    validateString(encoding, 'outputEncoding');
  }
  const form = TEXT_FORMS[encoding];
  if (!form && !require('node/buffer').Buffer.isEncoding(encoding) && encoding.toLowerCase() !== 'buffer') {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'outputEncoding', encoding);
  }
  const digest = findDigest(algorithm);
  if (digest === undefined) throw unknownDigest(`Digest method ${algorithm} is not supported`);
  if (digest.isExtendable && options.outputLength === undefined) require('node/crypto/warnings').warnOfDefaultLength();
  const length = options.outputLength ?? digest.size;
  if (length !== digest.size) {
    validateUint32(length, 'outputLength');
    if (!digest.isExtendable) {
      const message = `Output length ${length} is invalid for ${algorithm}, which does not support XOF`;
      throw createNativeError('ERR_CRYPTO_OPERATION_FAILED', message);
    }
  }
  if (form) return hashOnce(digest.id, data, length, form);
  return encode(hashOnce(digest.id, data, length, 0), encoding);
}

/** @returns {string[]} */
function getHashes() {
  const forRsa = binding.hashNames.filter((name) => /^(?:md5|sha\d|ripemd)/.test(name));
  const aliases = forRsa.map((name) => `RSA-${name.toUpperCase().replace('512-', '512/')}`);
  return [...binding.hashNames, ...aliases, 'ripemd', 'rmd160'].sort();
}

module.exports = {
  Hash,
  Hmac,
  hash,
  getHashes,
  createHash: (algorithm, options) => new Hash(algorithm, options),
  createHmac: (algorithm, key, options) => new Hmac(algorithm, key, options),
};
