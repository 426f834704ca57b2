// Keys as JSON Web Keys.

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError, throwNotSupported } = require('internal/errors');
const { validateObject, validateOneOf, validateString } = require('internal/validators');
const { padTo, trim } = require('node/crypto/bytes');
const { findCurve } = require('node/crypto/oids');
const { rsaKey, ecPublicKey, ecPrivateKey, octetKey } = require('node/crypto/keys/record');

/** @typedef {import('./record').KeyRecord} KeyRecord */

const RSA_MEMBERS = ['n', 'e', 'd', 'p', 'q', 'dp', 'dq', 'qi'];

/** @type {(jwk: any, isPrivate: boolean) => KeyRecord} */
function fromJwk(jwk, isPrivate) {
  validateObject(jwk, 'key.key');
  validateOneOf(jwk.kty, 'key.kty', ['RSA', 'EC', 'OKP']);
  const member = (name) => {
    validateString(jwk[name], `key.${name}`);
    return Buffer.from(jwk[name], 'base64url');
  };
  if (jwk.kty === 'RSA') return rsaKey(RSA_MEMBERS.slice(0, isPrivate ? 8 : 2).map((name) => trim(member(name))));

  validateString(jwk.crv, 'key.crv');
  const isEc = jwk.kty === 'EC';
  validateOneOf(
    jwk.crv,
    'key.crv',
    isEc ? ['P-256', 'secp256k1', 'P-384', 'P-521'] : ['Ed25519', 'Ed448', 'X25519', 'X448'],
  );
  if (jwk.crv.endsWith('448')) throwNotSupported(jwk.crv);
  const curve = findCurve(jwk.crv);
  const point = isEc
    ? Buffer.concat([Buffer.from([4]), ...['x', 'y'].map((name) => padTo(member(name), curve.size))])
    : member('x');
  const secret = isPrivate && member('d');
  let key;
  try {
    if (!isEc) return octetKey(jwk.crv.toLowerCase(), secret || point, isPrivate);
    key = isPrivate ? ecPrivateKey(curve, secret) : ecPublicKey(curve, point);
  } catch {
    throw createNativeError('ERR_CRYPTO_INVALID_JWK', isEc ? 'Invalid JWK EC key' : undefined);
  }
  if (!key.point.equals(point)) throw createNativeError('ERR_CRYPTO_INVALID_JWK', 'Invalid JWK EC key');
  return key;
}

/** @type {(key: KeyRecord) => Record<string, string>} */
function toJwk({ kind, type, secret, point, parts, curve }) {
  const text = (bytes) => bytes.toString('base64url');
  if (kind === 'secret') return { kty: 'oct', k: text(secret) };
  if (type === 'rsa')
    return { kty: 'RSA', ...Object.fromEntries(parts.map((part, i) => [RSA_MEMBERS[i], text(part)])) };
  const d = secret && { d: text(secret) };
  if (type === 'ec') {
    const [x, y] = [point.subarray(1, 1 + curve.size), point.subarray(1 + curve.size)].map(text);
    return { kty: 'EC', x, y, crv: curve.jwk, ...d };
  }
  if (!type.endsWith('25519')) throw createCodedError('ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE');
  return { crv: type === 'ed25519' ? 'Ed25519' : 'X25519', ...d, x: text(point), kty: 'OKP' };
}

module.exports = { fromJwk, toJwk };
