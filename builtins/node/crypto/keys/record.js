// The plain record in which a key is held, and the functions that make one. A record never changes.

const { Buffer } = require('node/buffer');
const { padTo } = require('node/crypto/bytes');
const { createNativeError } = require('internal/errors');

const binding = internalBinding('crypto');

/**
 * @typedef {object} KeyRecord
 * @property {'secret' | 'public' | 'private'} kind
 * @property {string} [type] rsa, rsa-pss, ec, ed25519, x25519 or dh
 * @property {any} [secret] a secret key's bytes, or a private key's scalar or seed
 * @property {any} [point] the public value; uncompressed for `ec`
 * @property {any[]} [parts] RSA: n, e, and if private d, p, q, dp, dq, qi. Diffie-Hellman: the prime and the generator
 * @property {{ hashAlgorithm: string, mgf1HashAlgorithm: string, saltLength: number }} [limits] of an rsa-pss key
 * @property {import('../oids').Curve} [curve]
 */

const invalid = () => createNativeError('ERR_CRYPTO_INVALID_KEYTYPE', 'Invalid key data');

/** @type {(parts: any[]) => KeyRecord} */
function rsaKey(parts) {
  if (parts.length !== 2 && parts.length !== 8) throw invalid();
  return { kind: parts.length > 2 ? 'private' : 'public', type: 'rsa', parts };
}

/** @type {(curve: import('../oids').Curve, point: any, compresses?: boolean) => any} Undefined if off the curve. */
function convertPoint(curve, point, compresses = false) {
  // The hybrid form is the uncompressed one, with the compressed one's bit.
  if (point[0] === 6 + (point.at(-1) & 1)) point = Buffer.concat([Buffer.from([4]), point.subarray(1)]);
  return point[0] >= 2 && point[0] <= 4 ? binding.ecConvert(curve.name, point, compresses) : undefined;
}

/** @type {(curve: import('../oids').Curve, point: any) => KeyRecord} */
function ecPublicKey(curve, point) {
  point = convertPoint(curve, point);
  if (!point) throw invalid();
  return { kind: 'public', type: 'ec', curve, point };
}

/** @type {(curve: import('../oids').Curve, scalar: any) => KeyRecord} */
function ecPrivateKey(curve, scalar) {
  const secret = padTo(scalar, curve.size);
  const point = binding.ecPublic(curve.name, secret);
  if (!point) throw invalid();
  return { kind: 'private', type: 'ec', curve, point, secret };
}

/** @type {(type: string, bytes: any, isPrivate: boolean) => KeyRecord} Ed25519 or X25519. */
function octetKey(type, bytes, isPrivate) {
  if (bytes.length !== 32) throw invalid();
  if (!isPrivate) return { kind: 'public', type, point: bytes };
  const point = type === 'ed25519' ? binding.edPublic(bytes) : binding.x25519(bytes);
  return { kind: 'private', type, point, secret: bytes };
}

/** @type {(prime: any, generator: any, value: any, isPrivate: boolean) => KeyRecord} */
function dhKey(prime, generator, value, isPrivate) {
  const parts = [prime, generator];
  if (!isPrivate) return { kind: 'public', type: 'dh', parts, point: value };
  return {
    kind: 'private',
    type: 'dh',
    parts,
    point: require('node/crypto/dh').power(generator, value, prime),
    secret: value,
  };
}

const handles = new WeakMap();

/** @type {(key: KeyRecord) => any} The binding's form of an RSA key or a private `ec` one, which is checked once. */
function handleOf(key) {
  if (!handles.has(key)) {
    handles.set(key, key.curve ? binding.ecKey(key.curve.name, key.secret, key.point) : binding.rsaKey(key.parts));
  }
  return handles.get(key);
}

/** @type {(key: KeyRecord) => KeyRecord} */
const publicHalf = (key) =>
  key.kind === 'public' ? key : { ...key, kind: 'public', secret: undefined, parts: key.parts?.slice(0, 2) };

/** @type {(one: KeyRecord, other: KeyRecord) => boolean} Compares the public halves. */
function isSamePair(one, other) {
  const values = (key) => [key.point, key.parts?.[0], key.parts?.[1]].filter(Boolean);
  if (one.type !== other.type || one.curve?.name !== other.curve?.name) return false;
  return values(one).every((value, i) => padTo(value, 0).equals(padTo(values(other)[i], 0)));
}

module.exports = { rsaKey, convertPoint, ecPublicKey, ecPrivateKey, octetKey, dhKey, handleOf, publicHalf, isSamePair };
