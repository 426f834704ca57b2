// generateKey and generateKeyPair.

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError, throwNotSupported } = require('internal/errors');
const {
  validateFunction,
  validateInt32,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} = require('internal/validators');
const { toBuffer, fromBigInt } = require('node/crypto/bytes');
const { findDigest } = require('node/crypto/digests');
const { DIGEST_OIDS, findCurve } = require('node/crypto/oids');
const { randomBytes } = require('node/crypto/random');
const { toKeyObject } = require('node/crypto/keys/key_object');
const { rsaKey, ecPrivateKey, octetKey, dhKey, publicHalf } = require('node/crypto/keys/record');

const binding = internalBinding('crypto');

/**
 * How to make a private key: `finish` takes the result of `slow`, a blocking function with its arguments, if any.
 * @typedef {{ slow?: [Function, ...any[]], finish: (result?: any) => import('./record').KeyRecord }} Plan
 */

function pssLimits(options) {
  const digest = (name, oldName, role = '') => {
    if (options[name] !== undefined) validateString(options[name], `options.${name}`);
    if (options[oldName] !== undefined) {
      throw createCodedError('ERR_INVALID_ARG_VALUE', `options.${oldName}`, options[oldName], 'is no longer supported');
    }
    const given = options[name];
    if (given === undefined) return undefined;
    const found = findDigest(given);
    if (!DIGEST_OIDS[found?.name])
      throw createNativeError('ERR_CRYPTO_INVALID_DIGEST', `Invalid ${role}digest: ${given}`);
    return found;
  };
  const { saltLength } = options;
  if (saltLength !== undefined) validateInt32(saltLength, 'options.saltLength', 0);
  const [hash, mask] = [digest('hashAlgorithm', 'hash'), digest('mgf1HashAlgorithm', 'mgf1Hash', 'MGF1 ')];
  if (!hash && !mask && saltLength === undefined) return undefined;
  const { name, size } = hash ?? findDigest('sha1');
  return { hashAlgorithm: name, mgf1HashAlgorithm: mask?.name ?? name, saltLength: saltLength ?? size };
}

/** @returns {Plan} */
function planRsa(type, options) {
  const { modulusLength } = options;
  const publicExponent = options.publicExponent ?? 65537;
  validateUint32(modulusLength, 'options.modulusLength');
  validateUint32(publicExponent, 'options.publicExponent');
  const limits = type === 'rsa-pss' ? pssLimits(options) : undefined;
  return {
    slow: [binding.rsaGenerate, modulusLength, publicExponent],
    finish: (parts) => ({ ...rsaKey(parts), type, limits }),
  };
}

/** @returns {Plan} */
function planEc({ namedCurve, paramEncoding }) {
  validateString(namedCurve, 'options.namedCurve');
  if (paramEncoding === 'explicit') throwNotSupported('A curve with explicit parameters');
  if ((paramEncoding ?? 'named') !== 'named')
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.paramEncoding', paramEncoding);
  const curve = findCurve(namedCurve);
  if (!curve) throw createNativeError('ERR_CRYPTO_INVALID_CURVE');
  return { finish: () => ecPrivateKey(curve, binding.ecGenerate(curve.name)) };
}

/** @returns {Plan} */
function planDh(options) {
  const dh = require('node/crypto/dh');
  const has = (name) => options[name] !== undefined && options[name] !== null;
  for (const [one, other] of [
    ['group', 'prime'],
    ['group', 'primeLength'],
    ['group', 'generator'],
    ['prime', 'primeLength'],
  ]) {
    if (has(one) && has(other)) throw createCodedError('ERR_INCOMPATIBLE_OPTION_PAIR', one, other);
  }
  if (has('primeLength')) validateInt32(options.primeLength, 'options.primeLength', 0);
  if (has('generator')) validateInt32(options.generator, 'options.generator', 0);
  const finish = (prime) => dhKey(prime, fromBigInt(options.generator ?? 2), dh.randomExponent(prime), true);
  if (has('primeLength')) return { slow: [binding.generatePrime, ...dh.primeArgs(options.primeLength)], finish };
  if (!has('group') && !has('prime')) {
    throw createCodedError('ERR_MISSING_OPTION', 'At least one of the group, prime, or primeLength options');
  }
  const prime = has('group') ? dh.groupPrime(options.group) : Buffer.from(toBuffer(options.prime, 'options.prime'));
  return { finish: () => finish(prime) };
}

/** @type {(type: string, options?: any) => Plan} */
function planKey(type, options) {
  if (type === 'ed25519' || type === 'x25519') return { finish: () => octetKey(type, randomBytes(32), true) };
  if (type === 'dsa') {
    validateUint32(options?.modulusLength, 'options.modulusLength');
    validateInt32(options.divisorLength ?? 0, 'options.divisorLength', 0);
  }
  if (/^(?:dsa$|ed448$|x448$|ml-dsa-|ml-kem-|slh-dsa-)/.test(type)) throwNotSupported(`The key type ${type}`);
  if (!['rsa', 'rsa-pss', 'ec', 'dh'].includes(type)) {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'type', type, 'must be a supported key type');
  }
  validateObject(options, 'options');
  if (type === 'dh') return planDh(options);
  return type === 'ec' ? planEc(options) : planRsa(type, options);
}

/** @type {(plan: Plan, callback: (error: any, result?: any) => void) => void} */
function runPlan({ slow, finish }, callback) {
  const done = (error, result) => {
    let made;
    try {
      if (error) throw error;
      made = finish(result);
    } catch (failed) {
      return callback(failed);
    }
    callback(null, made);
  };
  if (slow) slow[0](...slow.slice(1), done);
  else require('node/timers').setImmediate(done);
}

/** A plan that ends in `{ publicKey, privateKey }`, encoded as the options ask. */
function planPair(type, options) {
  validateString(type, 'type');
  const encoder = (name, isPrivate) => {
    const encoding = options?.[name] ?? undefined;
    if (encoding === undefined) return toKeyObject;
    if (typeof encoding !== 'object') throw createCodedError('ERR_INVALID_ARG_VALUE', `options.${name}`, encoding);
    return require('node/crypto/keys/export').exporter(encoding, type, isPrivate, `options.${name}`);
  };
  const [encodePublic, encodePrivate] = [encoder('publicKeyEncoding', false), encoder('privateKeyEncoding', true)];
  if (options !== undefined) validateObject(options, 'options');
  const { slow, finish } = planKey(type, options);
  const encode = (key) => ({ publicKey: encodePublic(publicHalf(key)), privateKey: encodePrivate(key) });
  return { slow, finish: (result) => /** @type {any} */ (encode(finish(result))) };
}

/** @type {(type: string, options?: object) => { publicKey: any, privateKey: any }} */
function generateKeyPairSync(type, options) {
  const { slow, finish } = planPair(type, options);
  return finish(slow?.[0](...slow.slice(1)));
}

/**
 * @param {string} type
 * @param {any} options
 * @param {Function} [callback]
 */
function generateKeyPair(type, options, callback) {
  if (typeof options === 'function') [callback, options] = [options, undefined];
  validateFunction(callback, 'callback');
  runPlan(planPair(type, options), (error, pair) =>
    error ? callback(error) : callback(null, pair.publicKey, pair.privateKey),
  );
}

Object.defineProperty(generateKeyPair, Symbol.for('nodejs.util.promisify.custom'), {
  value: (type, options) =>
    new Promise((resolve, reject) => {
      runPlan(planPair(type, options), (error, pair) => (error ? reject(error) : resolve(pair)));
    }),
});

/** @type {(type: string, options: { length: number }) => object} */
function generateKeySync(type, options) {
  validateString(type, 'type');
  validateObject(options, 'options');
  if (type === 'hmac') validateInt32(options.length, 'options.length', 8);
  else if (type === 'aes') validateOneOf(options.length, 'options.length', [128, 192, 256]);
  else throw createCodedError('ERR_INVALID_ARG_VALUE', 'type', type, 'must be a supported key type');
  return toKeyObject({ kind: 'secret', secret: randomBytes(options.length >> 3) });
}

/** @type {(type: string, options: any, callback: Function) => void} */
function generateKey(type, options, callback) {
  if (typeof options === 'function') [callback, options] = [options, undefined];
  validateFunction(callback, 'callback');
  require('node/timers').setImmediate(callback, null, generateKeySync(type, options));
}

module.exports = { generateKey, generateKeySync, generateKeyPair, generateKeyPairSync, planKey, runPlan };
