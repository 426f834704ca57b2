// Key derivation: PBKDF2, scrypt, HKDF and Argon2.

const { createCodedError, createNativeError } = require('internal/errors');
const {
  validateFunction,
  validateInt32,
  validateInteger,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} = require('internal/validators');
const { EMPTY, BYTES_TYPES, isBytes, toBuffer, toArrayBuffer } = require('node/crypto/bytes');
const { fixedDigest } = require('node/crypto/digests');

const binding = internalBinding('crypto');

/** Calls a blocking function of the binding on the pool. */
function inBackground(derive, args, callback) {
  validateFunction(callback, 'callback');
  derive(...args, (error, bytes) => (error ? callback(error) : callback(null, bytes)));
}

/** @returns {[number, any, any, number, number]} */
function pbkdf2Args(password, salt, iterations, keylen, digest) {
  validateString(digest, 'digest');
  password = toBuffer(password, 'password');
  salt = toBuffer(salt, 'salt');
  validateInt32(iterations, 'iterations', 1);
  validateInt32(keylen, 'keylen', 0);
  return [fixedDigest(digest).id, password, salt, iterations, keylen];
}

/** @type {(password: any, salt: any, iterations: number, keylen: number, digest: any, callback: Function) => void} */
exports.pbkdf2 = (password, salt, iterations, keylen, digest, callback) => {
  const name = typeof digest === 'function' ? undefined : digest;
  inBackground(binding.pbkdf2, pbkdf2Args(password, salt, iterations, keylen, name), callback);
};

/** @type {(password: any, salt: any, iterations: number, keylen: number, digest: string) => any} */
exports.pbkdf2Sync = (password, salt, iterations, keylen, digest) =>
  binding.pbkdf2(...pbkdf2Args(password, salt, iterations, keylen, digest));

/** @returns {[any, any, number, number, number, number]} */
function scryptArgs(password, salt, keylen, options) {
  password = toBuffer(password, 'password');
  salt = toBuffer(salt, 'salt');
  validateInt32(keylen, 'keylen', 0);
  const read = (short, long, usual) => {
    const [value, alias] = [options?.[short], options?.[long]];
    if (value !== undefined && alias !== undefined) throw createCodedError('ERR_INCOMPATIBLE_OPTION_PAIR', short, long);
    if (value !== undefined) validateUint32(value, short);
    if (alias !== undefined) validateUint32(alias, long);
    return value || alias || usual;
  };
  const [N, r, p] = [read('N', 'cost', 16384), read('r', 'blockSize', 8), read('p', 'parallelization', 1)];
  const maxmem = options?.maxmem;
  if (maxmem !== undefined) validateInteger(maxmem, 'maxmem', 0);
  const logN = 31 - Math.clz32(N);
  if (N < 2 || N !== 2 ** logN) throw createNativeError('ERR_CRYPTO_INVALID_SCRYPT_PARAMS');
  if (logN >= 16 * r || p * r >= 2 ** 30 || 128 * r * (N + 2 + p) > (maxmem || 32 << 20)) {
    throw createNativeError(
      'ERR_CRYPTO_INVALID_SCRYPT_PARAMS',
      'Invalid scrypt params: error:030000AC:digital envelope routines::memory limit exceeded',
    );
  }
  return [password, salt, logN, r, p, keylen];
}

/** @type {(password: any, salt: any, keylen: number, options?: any, callback?: Function) => void} */
exports.scrypt = (password, salt, keylen, options, callback) => {
  if (callback === undefined) [callback, options] = [options, undefined];
  inBackground(binding.scrypt, scryptArgs(password, salt, keylen, options), callback);
};

/** @type {(password: any, salt: any, keylen: number, options?: object) => any} */
exports.scryptSync = (password, salt, keylen, options) =>
  binding.scrypt(...scryptArgs(password, salt, keylen, options));

/** @type {(digest: string, ikm: any, salt: any, info: any, length: number) => ArrayBuffer} */
exports.hkdfSync = (digest, ikm, salt, info, length) => {
  validateString(digest, 'digest');
  if (typeof ikm !== 'string' && !isBytes(ikm)) {
    const { recordOf, secretBytes } = require('node/crypto/keys/key_object');
    if (!recordOf(ikm))
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'ikm', ['string', 'SecretKeyObject', ...BYTES_TYPES], ikm);
    ikm = secretBytes(ikm);
  }
  salt = toBuffer(salt, 'salt');
  info = toBuffer(info, 'info');
  validateInteger(length, 'length', 0, require('node/buffer').kMaxLength);
  if (info.length > 1024)
    throw createCodedError('ERR_OUT_OF_RANGE', 'info', 'must not contain more than 1024 bytes', info.length);
  const { id, size } = fixedDigest(digest);
  if (length > 255 * size) throw createNativeError('ERR_CRYPTO_INVALID_KEYLEN');
  return toArrayBuffer(binding.hkdf(id, toBuffer(ikm, 'ikm'), salt, info, length));
};

/** @type {(digest: string, ikm: any, salt: any, info: any, length: number, callback: Function) => void} */
exports.hkdf = (digest, ikm, salt, info, length, callback) => {
  const derived = exports.hkdfSync(digest, ikm, salt, info, length);
  validateFunction(callback, 'callback');
  require('node/timers').setImmediate(callback, null, derived);
};

/** @returns {[string, any, any, any, any, number[], number]} */
function argon2Args(algorithm, parameters) {
  validateString(algorithm, 'algorithm');
  validateOneOf(algorithm, 'algorithm', ['argon2d', 'argon2i', 'argon2id']);
  validateObject(parameters, 'parameters');
  const { parallelism, tagLength, memory, passes } = parameters;
  const bytes = (name) => toBuffer(parameters[name], `parameters.${name}`);
  const optional = (name) => (parameters[name] === undefined ? EMPTY : bytes(name));
  const [message, nonce] = [bytes('message'), bytes('nonce')];
  validateUint32(nonce.length, 'parameters.nonce.byteLength', 8);
  validateInteger(parallelism, 'parameters.parallelism', 1, 2 ** 24 - 1);
  validateUint32(tagLength, 'parameters.tagLength', 4);
  validateUint32(memory, 'parameters.memory', 8 * parallelism);
  validateUint32(passes, 'parameters.passes', 1);
  const [secret, associated] = [optional('secret'), optional('associatedData')];
  validateInteger(associated.length, 'parameters.associatedData.byteLength', 0, 32);
  return [algorithm, message, nonce, secret, associated, [memory, passes, parallelism], tagLength];
}

/** @type {(algorithm: string, parameters: object, callback: Function) => void} */
exports.argon2 = (algorithm, parameters, callback) =>
  inBackground(binding.argon2, argon2Args(algorithm, parameters), callback);

/** @type {(algorithm: string, parameters: object) => any} */
exports.argon2Sync = (algorithm, parameters) => binding.argon2(...argon2Args(algorithm, parameters));
