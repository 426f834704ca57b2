// The algorithms of Web Crypto, and the conversion of a program's arguments for them.

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError } = require('internal/errors');
const { isBytes, asBuffer } = require('node/crypto/bytes');
const { slotsOf, domError } = require('web/crypto/key');

const USAGES = ['encrypt', 'decrypt', 'sign', 'verify', 'deriveKey', 'deriveBits', 'wrapKey', 'unwrapKey'];
const FORMATS = ['raw', 'raw-public', 'raw-secret', 'raw-seed', 'raw-private', 'pkcs8', 'spki', 'jwk'];

const typeError = (code, message) => createNativeError(code, message, TypeError);

/** Web IDL's conversions. Each takes the value and its name. */
const convert = {
  bytes(value, name) {
    if (!isBytes(value) || (value.buffer ?? value)[Symbol.toStringTag] === 'SharedArrayBuffer') {
      throw typeError(
        'ERR_INVALID_ARG_TYPE',
        `${name} is not instance of ArrayBuffer, Buffer, TypedArray, or DataView.`,
      );
    }
    return value.byteLength > 0 ? asBuffer(value) : Buffer.alloc(0);
  },
  unsigned(value, name) {
    const number = Math.trunc(+value);
    if (!Number.isFinite(number)) throw typeError('ERR_INVALID_ARG_TYPE', `${name} is not a finite number.`);
    if (number < 0 || number >= 2 ** 32)
      throw typeError('ERR_OUT_OF_RANGE', `${name} is outside the expected range of 0 to 4294967295.`);
    return number;
  },
  key(value, name) {
    if (!slotsOf(value)) throw typeError('ERR_INVALID_ARG_TYPE', `${name} is not of type CryptoKey.`);
    return slotsOf(value);
  },
  format: (value) => toEnum(value, FORMATS, 'KeyFormat'),
  usages(value, name) {
    if (typeof value !== 'object' || !value?.[Symbol.iterator])
      throw typeError('ERR_INVALID_ARG_TYPE', `${name} cannot be converted to sequence.`);
    const given = Array.from(value, (usage) => toEnum(usage, USAGES, 'KeyUsage'));
    return USAGES.filter((usage) => given.includes(usage));
  },
  hash: (value) => ({ name: normalize(value, 'digest').name }),
  curve(value) {
    if (!['P-256', 'P-384', 'P-521'].includes(`${value}`)) throw domError('NotSupported', 'Unrecognized namedCurve');
    return `${value}`;
  },
};

function toEnum(value, choices, type) {
  if (choices.includes(`${value}`)) return `${value}`;
  throw typeError('ERR_INVALID_ARG_VALUE', `'${value}' is not a valid enum value of type ${type}.`);
}

const { bytes, unsigned, key, hash, curve } = convert;

const SIGNING = { private: ['sign'], public: ['verify'] };
const AGREEING = { private: ['deriveKey', 'deriveBits'], public: [] };
const CIPHERING = { secret: ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'] };
const DERIVING = { secret: ['deriveKey', 'deriveBits'] };

const RSA_KEYS = { generateKey: { hash, modulusLength: unsigned, publicExponent: bytes }, importKey: { hash } };
const EC_KEYS = { generateKey: { namedCurve: curve }, importKey: { namedCurve: curve } };
const AES_KEYS = { generateKey: { length: unsigned }, importKey: {}, getKeyLength: { length: unsigned } };
const PLAIN_KEYS = { generateKey: {}, importKey: {} };
const KDF_KEYS = { importKey: {}, getKeyLength: {} };
const HMAC_KEY = { hash, 'length?': unsigned };
const AEAD = { 'additionalData?': bytes, iv: bytes, 'tagLength?': unsigned };

/**
 * For each algorithm: its type of key, the usages of each kind of key, and the parameters of each operation.
 * `encrypt` stands for `decrypt` too, and `sign` for `verify`.
 * @type {Record<string, any>}
 */
const ALGORITHMS = {
  'RSASSA-PKCS1-v1_5': { type: 'rsa', usages: SIGNING, ...RSA_KEYS, sign: {} },
  'RSA-PSS': { type: 'rsa', usages: SIGNING, ...RSA_KEYS, sign: { saltLength: unsigned } },
  'RSA-OAEP': {
    type: 'rsa',
    usages: { private: ['decrypt', 'unwrapKey'], public: ['encrypt', 'wrapKey'] },
    ...RSA_KEYS,
    encrypt: { 'label?': bytes },
  },
  ECDSA: { type: 'ec', usages: SIGNING, ...EC_KEYS, sign: { hash } },
  ECDH: { type: 'ec', usages: AGREEING, ...EC_KEYS, deriveBits: { public: key } },
  Ed25519: { type: 'ed25519', usages: SIGNING, ...PLAIN_KEYS, sign: {} },
  X25519: { type: 'x25519', usages: AGREEING, ...PLAIN_KEYS, deriveBits: { public: key } },
  'AES-CTR': { type: 'aes', usages: CIPHERING, ...AES_KEYS, encrypt: { counter: bytes, length: unsigned } },
  'AES-CBC': { type: 'aes', usages: CIPHERING, ...AES_KEYS, encrypt: { iv: bytes } },
  'AES-GCM': { type: 'aes', usages: CIPHERING, ...AES_KEYS, encrypt: AEAD },
  'AES-KW': { type: 'aes', usages: { secret: ['wrapKey', 'unwrapKey'] }, ...AES_KEYS, wrapKey: {} },
  'ChaCha20-Poly1305': { type: 'chacha', usages: CIPHERING, ...PLAIN_KEYS, getKeyLength: {}, encrypt: AEAD },
  HMAC: {
    type: 'hmac',
    usages: { secret: ['sign', 'verify'] },
    generateKey: HMAC_KEY,
    importKey: HMAC_KEY,
    getKeyLength: HMAC_KEY,
    sign: {},
  },
  HKDF: { type: 'kdf', usages: DERIVING, ...KDF_KEYS, deriveBits: { hash, info: bytes, salt: bytes } },
  PBKDF2: { type: 'kdf', usages: DERIVING, ...KDF_KEYS, deriveBits: { hash, iterations: unsigned, salt: bytes } },
};

const BLOCK_BITS = {
  'SHA-1': 512,
  'SHA-256': 512,
  'SHA-384': 1024,
  'SHA-512': 1024,
  'SHA3-256': 1088,
  'SHA3-384': 832,
  'SHA3-512': 576,
};
for (const [name, blockBits] of Object.entries(BLOCK_BITS)) ALGORITHMS[name] = { blockBits, digest: {} };

const NAMES = new Map(Object.keys(ALGORITHMS).map((name) => [name.toLowerCase(), name]));

/**
 * Gives `{ name, ...parameters }`, converted and checked.
 * @param {any} algorithm a name, or an object with one
 * @param {string} operation
 * @param {string} [otherwise] the operation to try if the algorithm lacks the first
 * @returns {any}
 */
function normalize(algorithm, operation, otherwise) {
  if (Object(algorithm) !== algorithm) algorithm = { name: `${algorithm}` };
  const given = algorithm.name;
  if (given === undefined) throw createCodedError('ERR_MISSING_OPTION', 'algorithm.name');
  const name = NAMES.get(`${given}`.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()));
  const members = ALGORITHMS[name]?.[operation] ?? ALGORITHMS[name]?.[otherwise];
  if (!members) throw domError('NotSupported', 'Unrecognized algorithm name');
  const normalized = { name };
  for (const [declared, toValue] of Object.entries(members)) {
    const member = declared.replace('?', '');
    const value = algorithm[member];
    if (value !== undefined) normalized[member] = toValue(value, `algorithm.${member}`);
    else if (member === declared) throw createCodedError('ERR_MISSING_OPTION', `algorithm.${member}`);
  }
  return normalized;
}

module.exports = { ALGORITHMS, convert, normalize };
