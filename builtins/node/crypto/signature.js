// Makes and checks signatures with a key record.

const { Buffer } = require('node/buffer');
const { createNativeError, throwNotSupported } = require('internal/errors');
const { EMPTY, bitLength, padTo } = require('node/crypto/bytes');
const der = require('node/crypto/der');
const { fixedDigest } = require('node/crypto/digests');
const { opensslError } = require('node/crypto/openssl_errors');
const { handleOf } = require('node/crypto/keys/record');
const { DIGEST_OIDS } = require('node/crypto/oids');

const binding = internalBinding('crypto');

const PKCS1_PADDING = 1;
const PSS_PADDING = 6;
const SALT_AS_DIGEST = -1;

/**
 * @typedef {object} Request
 * @property {import('./keys/record').KeyRecord} key
 * @property {string} [algorithm] the hash
 * @property {any} data
 * @property {boolean} [isDigest] whether `data` is already hashed
 * @property {number} [padding]
 * @property {number} [saltLength]
 * @property {string} [dsaEncoding]
 */

/**
 * The call to the binding that does the work, with what turns its result into the answer.
 * @typedef {{ call: Function, args: any[], finish?: (result: any) => any }} Job
 */

const prefixes = new Map();

/** What comes before the digest in PKCS #1's DigestInfo. */
function digestInfoPrefix({ name, size }) {
  if (!(name in DIGEST_OIDS)) throw opensslError('invalid digest');
  if (!prefixes.has(name)) {
    const algorithm = require('node/crypto/keys/asn1').digestAlgorithm(name);
    prefixes.set(name, der.sequence(algorithm, der.octets(Buffer.alloc(size))).subarray(0, -size));
  }
  return prefixes.get(name);
}

/** @type {(request: Request, signs: boolean) => any[]} */
function rsaArgs({ key, algorithm, data, isDigest = false, padding, saltLength }, signs) {
  const { type, parts, limits } = key;
  const digest = fixedDigest(algorithm ?? limits?.hashAlgorithm ?? 'sha256');
  padding ??= type === 'rsa' ? PKCS1_PADDING : PSS_PADDING;
  if (padding === PKCS1_PADDING && type === 'rsa') {
    const prefix = digestInfoPrefix(digest);
    if (signs && prefix.length + digest.size + 11 > parts[0].length) throw opensslError('digest too big for rsa key');
    return [handleOf(key), digest.id, data, isDigest, prefix, undefined];
  }
  if (padding !== PSS_PADDING) throw opensslError('illegal or unsupported padding mode');
  if (limits && limits.hashAlgorithm !== digest.name) throw opensslError('digest not allowed');
  if (limits && limits.mgf1HashAlgorithm !== digest.name) {
    throwNotSupported('RSA-PSS with another hash for MGF1 than for the message');
  }
  let salt = saltLength === SALT_AS_DIGEST ? digest.size : (saltLength ?? limits?.saltLength ?? -2);
  if (salt < 0 && signs) salt = Math.ceil((bitLength(parts[0]) - 1) / 8) - digest.size - 2;
  if (salt >= 0 && salt < limits?.saltLength) throw opensslError('pss saltlen too small');
  return [handleOf(key), digest.id, data, isDigest, EMPTY, salt];
}

/** @type {(request: Request) => void} */
function checkEd25519({ key, algorithm, isDigest }) {
  if (key.type !== 'ed25519') throw opensslError('operation not supported for this keytype');
  if (isDigest !== undefined) throw createNativeError('ERR_CRYPTO_UNSUPPORTED_OPERATION');
  if (algorithm !== undefined) throw opensslError('invalid digest');
}

const joinedToDer = (bytes) =>
  der.sequence(der.integer(bytes.subarray(0, bytes.length / 2)), der.integer(bytes.subarray(bytes.length / 2)));

/** Anything but the one right encoding gives bytes that never verify. */
function derToJoined(bytes, size) {
  try {
    const joined = Buffer.concat(der.read(bytes).items.map((item) => padTo(item.unsigned, size)));
    return joinedToDer(joined).equals(bytes) ? joined : EMPTY;
  } catch {
    return EMPTY;
  }
}

/** @type {(request: Request) => Job} */
function signing(request) {
  const { key, data } = request;
  if (key.type.startsWith('rsa')) return { call: binding.rsaSign, args: rsaArgs(request, true) };
  if (key.type === 'ec') {
    const { id } = fixedDigest(request.algorithm ?? 'sha256');
    const args = [handleOf(key), id, data, request.isDigest ?? false];
    return { call: binding.ecSign, args, finish: request.dsaEncoding === 'ieee-p1363' ? undefined : joinedToDer };
  }
  checkEd25519(request);
  return { call: binding.edSign, args: [key.secret, data] };
}

/** @type {(request: Request, signature: any) => Job} */
function verifying(request, signature) {
  const { key, data } = request;
  if (key.type.startsWith('rsa')) return { call: binding.rsaVerify, args: [...rsaArgs(request, false), signature] };
  if (key.type === 'ec') {
    const { id } = fixedDigest(request.algorithm ?? 'sha256');
    const joined = request.dsaEncoding === 'ieee-p1363' ? signature : derToJoined(signature, key.curve.size);
    return { call: binding.ecVerify, args: [key.curve.name, key.point, id, data, request.isDigest ?? false, joined] };
  }
  checkEd25519(request);
  return { call: binding.edVerify, args: [key.point, data, signature] };
}

/** @type {(job: Job, callback?: (error: any, result?: any) => void) => any} On the pool if there is a callback. */
function run({ call, args, finish = (result) => result }, callback) {
  if (!callback) return finish(call(...args));
  call(...args, (error, result) => (error ? callback(error) : callback(null, finish(result))));
}

module.exports = { signing, verifying, run, PSS_PADDING };
