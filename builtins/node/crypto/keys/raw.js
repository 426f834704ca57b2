// Keys of curves as bare bytes: the formats raw-public and raw-private.

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError } = require('internal/errors');
const { validateOneOf, validateString } = require('internal/validators');
const { findCurve } = require('node/crypto/oids');
const { convertPoint, ecPublicKey, ecPrivateKey, octetKey } = require('node/crypto/keys/record');

function checkFits(format, type) {
  if (format === 'raw-seed' || !['ec', 'ed25519', 'x25519'].includes(type)) {
    throw createCodedError('ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS', format, `can not be used for ${type} keys`);
  }
}

/** @type {(bytes: any, options: any) => import('./record').KeyRecord} */
function fromRaw(bytes, { format, asymmetricKeyType: type, namedCurve }) {
  validateOneOf(format, 'options.format', ['raw-public', 'raw-private', 'raw-seed']);
  validateString(type, 'key.asymmetricKeyType');
  checkFits(format, type);
  if (type !== 'ec') return octetKey(type, bytes, format === 'raw-private');
  validateString(namedCurve, 'key.namedCurve');
  const curve = findCurve(namedCurve);
  if (!curve) throw createNativeError('ERR_CRYPTO_INVALID_CURVE');
  return format === 'raw-private' ? ecPrivateKey(curve, bytes) : ecPublicKey(curve, bytes);
}

/** @type {(key: import('./record').KeyRecord, format: string, form?: string) => any} */
function toRaw(key, format, form = 'uncompressed') {
  checkFits(format, key.type);
  if (format === 'raw-private') return Buffer.from(key.secret);
  if (key.type !== 'ec') return Buffer.from(key.point);
  validateOneOf(form, 'options.type', ['compressed', 'uncompressed']);
  return convertPoint(key.curve, key.point, form === 'compressed');
}

module.exports = { fromRaw, toRaw };
