// Reads a public or private key from any of the forms that node:crypto takes.

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError, throwNotSupported } = require('internal/errors');
const { BYTES_TYPES, isBytes, toBuffer } = require('node/crypto/bytes');
const der = require('node/crypto/der');
const { opensslError } = require('node/crypto/openssl_errors');
const { readers } = require('node/crypto/keys/asn1');
const { readKeyArgument } = require('node/crypto/keys/key_object');
const { publicHalf } = require('node/crypto/keys/record');

/** @typedef {import('./record').KeyRecord} KeyRecord */

const PRIVATE_LABELS = {
  __proto__: null,
  'PRIVATE KEY': 'pkcs8',
  'ENCRYPTED PRIVATE KEY': 'pkcs8',
  'RSA PRIVATE KEY': 'pkcs1',
  'EC PRIVATE KEY': 'sec1',
};
const PUBLIC_LABELS = { __proto__: null, 'PUBLIC KEY': 'spki', 'RSA PUBLIC KEY': 'pkcs1', CERTIFICATE: 'certificate' };
const KEPT_ERRORS = ['ERR_NOT_SUPPORTED', 'ERR_MISSING_PASSPHRASE', 'ERR_OSSL_CRYPTO_INTERRUPTED_OR_CANCELLED'];

/** Any fault in the structure comes out as one error, as from OpenSSL's decoder. */
function readDer(type, bytes, passphrase, dekInfo, isPem) {
  let isEncrypted = false;
  try {
    if (type === 'certificate') return require('node/crypto/certificate').parse(bytes).publicKey;
    isEncrypted = Boolean(dekInfo) || (type === 'pkcs8' && der.read(bytes).items[0].tag === der.Tag.SEQUENCE);
    if (isEncrypted) {
      if (passphrase === undefined)
        throw isPem ? opensslError('interrupted or cancelled') : createNativeError('ERR_MISSING_PASSPHRASE');
      const { decryptWithHeader, decryptPkcs8 } = require('node/crypto/keys/passphrase');
      bytes = dekInfo ? decryptWithHeader(bytes, dekInfo, passphrase) : decryptPkcs8(bytes, passphrase);
    }
    // OpenSSL reads PKCS #8 whichever private type is named.
    const isPkcs8 = der.read(bytes).items[1]?.tag === der.Tag.SEQUENCE;
    return readers[isPkcs8 && type !== 'spki' ? 'pkcs8' : type](bytes);
  } catch (error) {
    if (KEPT_ERRORS.includes(error.code)) throw error;
    throw opensslError(isEncrypted ? 'bad decrypt' : 'unsupported');
  }
}

/** @type {(text: any, passphrase: any, needsPrivate: boolean) => KeyRecord} */
function readPemKey(text, passphrase, needsPrivate) {
  const blocks = der.readPem(text);
  for (const labels of needsPrivate ? [PRIVATE_LABELS] : [PUBLIC_LABELS, PRIVATE_LABELS]) {
    const block = blocks.find(({ label }) => label in labels);
    if (block) return readDer(labels[block.label], block.bytes, passphrase, block.dekInfo, true);
  }
  if (blocks.some(({ label }) => label === 'DSA PRIVATE KEY')) throwNotSupported('DSA');
  throw opensslError('unsupported');
}

function fromOptions(options, needsPrivate) {
  const { key, encoding, format = 'pem', type } = options;
  if (format === 'jwk') return require('node/crypto/keys/jwk').fromJwk(key, needsPrivate);
  if (typeof key !== 'string' && !isBytes(key)) {
    throw createCodedError(
      'ERR_INVALID_ARG_TYPE',
      'key.key',
      ['string', ...BYTES_TYPES, 'KeyObject', 'CryptoKey'],
      key,
    );
  }
  const bytes = toBuffer(key, 'key', encoding);
  if (typeof format === 'string' && format.startsWith('raw-')) {
    if (typeof key === 'string') throw createCodedError('ERR_INVALID_ARG_TYPE', 'key.key', BYTES_TYPES, key);
    if (needsPrivate && format === 'raw-public') throw createCodedError('ERR_INVALID_ARG_VALUE', 'key.format', format);
    return require('node/crypto/keys/raw').fromRaw(Buffer.from(bytes), options);
  }
  if (format !== 'pem' && format !== 'der') throw createCodedError('ERR_INVALID_ARG_VALUE', 'key.format', format);
  const types = ['pkcs1', 'pkcs8', 'sec1', ...(needsPrivate ? [] : ['spki'])];
  if ((type !== undefined || format === 'der') && !types.includes(type)) {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'key.type', type);
  }
  let { passphrase } = options;
  if (passphrase !== undefined) {
    if (typeof passphrase !== 'string' && !isBytes(passphrase)) {
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.passphrase', passphrase);
    }
    passphrase = toBuffer(passphrase, 'key.passphrase', encoding);
  }
  return format === 'pem' ? readPemKey(bytes, passphrase, needsPrivate) : readDer(type, Buffer.from(bytes), passphrase);
}

/**
 * @param {any} input PEM, a KeyObject, a CryptoKey, or `{ key, format, type, passphrase, encoding }`
 * @param {boolean} needsPrivate otherwise either half will do, and the public one is given
 * @returns {KeyRecord}
 */
function importKey(input, needsPrivate) {
  let key = readKeyArgument(input) ?? readKeyArgument(input?.key);
  if (key) {
    if (needsPrivate ? key.kind !== 'private' : key.kind === 'secret') {
      throw createCodedError(
        'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE',
        key.kind,
        needsPrivate ? 'private' : 'private or public',
      );
    }
  } else if (typeof input === 'string' || isBytes(input)) {
    key = readPemKey(typeof input === 'string' ? input : toBuffer(input, 'key'), undefined, needsPrivate);
  } else if (typeof input === 'object' && input !== null) {
    key = fromOptions(input, needsPrivate);
  } else {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'key', ['string', ...BYTES_TYPES, 'KeyObject', 'CryptoKey'], input);
  }
  if (!needsPrivate) return publicHalf(key);
  if (key.kind !== 'private') throw opensslError('unsupported');
  return key;
}

module.exports = { importKey, readPemKey };
