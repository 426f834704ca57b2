// ECDH and crypto.diffieHellman().

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError } = require('internal/errors');
const { validateFunction, validateObject, validateString } = require('internal/validators');
const { toBuffer, encode, trim } = require('node/crypto/bytes');
const { opensslError } = require('node/crypto/openssl_errors');
const { CURVES } = require('node/crypto/oids');
const { convertPoint, ecPrivateKey } = require('node/crypto/keys/record');

const binding = internalBinding('crypto');

const kKey = Symbol('key');

function namedCurve(name) {
  validateString(name, 'curve');
  const curve = CURVES.find((each) => each.name === name);
  if (!curve) throw createNativeError('ERR_CRYPTO_INVALID_CURVE');
  return curve;
}

function formatPoint(curve, point, format) {
  format ||= 'uncompressed';
  if (!['compressed', 'uncompressed', 'hybrid'].includes(format))
    throw createCodedError('ERR_CRYPTO_ECDH_INVALID_FORMAT', format);
  const bytes = convertPoint(curve, point, format === 'compressed');
  if (!bytes) throw createNativeError('ERR_CRYPTO_OPERATION_FAILED', 'Failed to convert Buffer to EC_POINT');
  if (format === 'hybrid') bytes[0] = 6 + (bytes.at(-1) & 1);
  return bytes;
}

/**
 * @param {string} curve
 * @returns {void}
 */
function ECDH(curve) {
  if (!new.target) return new ECDH(curve);
  this[kKey] = { curve: namedCurve(curve) };
}

/** @type {(key: any, curve: string, inputEncoding?: string, outputEncoding?: string, format?: string) => any} */
ECDH.convertKey = (key, curve, inputEncoding, outputEncoding, format) => {
  validateString(curve, 'curve');
  const point = toBuffer(key, 'key', inputEncoding);
  return encode(formatPoint(namedCurve(curve), point, format), outputEncoding);
};

Object.assign(ECDH.prototype, {
  generateKeys(encoding, format) {
    const { curve } = this[kKey];
    this[kKey] = ecPrivateKey(curve, binding.ecGenerate(curve.name));
    return this.getPublicKey(encoding, format);
  },
  computeSecret(key, inputEncoding, outputEncoding) {
    const { curve, secret, isMismatched } = this[kKey];
    const point = convertPoint(curve, toBuffer(key, 'key', inputEncoding));
    if (!secret || isMismatched) throw createNativeError('ERR_CRYPTO_INVALID_KEYPAIR');
    if (!point) throw createCodedError('ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY');
    return encode(binding.ecAgree(curve.name, secret, point), outputEncoding);
  },
  getPublicKey(encoding, format) {
    const { curve, point } = this[kKey];
    if (!point) throw createNativeError('ERR_CRYPTO_OPERATION_FAILED', 'Failed to get ECDH public key');
    return encode(formatPoint(curve, point, format), encoding);
  },
  getPrivateKey(encoding) {
    const { secret } = this[kKey];
    if (!secret) throw createNativeError('ERR_CRYPTO_OPERATION_FAILED', 'Failed to get ECDH private key');
    return encode(Buffer.from(trim(secret)), encoding);
  },
  setPrivateKey(key, encoding) {
    const scalar = Buffer.from(toBuffer(key, 'key', encoding));
    try {
      this[kKey] = ecPrivateKey(this[kKey].curve, scalar);
    } catch {
      throw createNativeError('ERR_CRYPTO_INVALID_KEYTYPE', 'Private key is not valid for specified curve.');
    }
    return this;
  },
  setPublicKey(key, encoding) {
    require('node/crypto/warnings').warnOfSetPublicKey();
    const { curve, secret } = this[kKey];
    const point = formatPoint(curve, toBuffer(key, 'key', encoding));
    this[kKey] = { curve, secret, point, isMismatched: secret && !ecPrivateKey(curve, secret).point.equals(point) };
    return this;
  },
});

/** @type {(own: import('./keys/record').KeyRecord, other: import('./keys/record').KeyRecord) => any} */
function agree(own, other) {
  if (own.type === 'x25519') {
    const shared = binding.x25519(own.secret, other.point);
    // A point of low order makes the result known to all.
    if (!shared) throw opensslError('failed during derivation');
    return shared;
  }
  if (own.curve?.name !== other.curve?.name || own.parts?.some((part, i) => !trim(part).equals(trim(other.parts[i])))) {
    throw opensslError('mismatching domain parameters');
  }
  if (own.type === 'ec') return binding.ecAgree(own.curve.name, own.secret, other.point);
  return require('node/crypto/dh').sharedSecret(other.point, own.secret, own.parts[0]);
}

/** @type {(options: { privateKey: any, publicKey: any }, callback?: any) => any} */
function diffieHellman(options, callback) {
  const { KeyObject, recordOf } = require('node/crypto/keys/key_object');
  validateObject(options, 'options');
  if (callback !== undefined) validateFunction(callback, 'callback');
  const [own, other] = ['privateKey', 'publicKey'].map((name) => {
    if (options[name] instanceof KeyObject) return recordOf(options[name]);
    throw createCodedError('ERR_INVALID_ARG_VALUE', `options.${name}`, options[name]);
  });
  if (own.kind !== 'private') throw createCodedError('ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', own.kind, 'private');
  if (other.kind === 'secret')
    throw createCodedError('ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', other.kind, 'private or public');
  if (own.type !== other.type || !['ec', 'x25519', 'dh'].includes(own.type)) {
    throw createCodedError(
      'ERR_CRYPTO_INCOMPATIBLE_KEY',
      'key types for Diffie-Hellman',
      `${own.type} and ${other.type}`,
    );
  }
  if (!callback) return agree(own, other);
  require('node/crypto/keys/generate').runPlan({ finish: () => agree(own, other) }, callback);
}

module.exports = {
  ECDH,
  agree,
  diffieHellman,
  createECDH: (curve) => new ECDH(curve),
  getCurves: () => CURVES.map(({ name }) => name),
};
