// generatePrime and checkPrime.

const { createCodedError, createNativeError } = require('internal/errors');
const { validateBoolean, validateFunction, validateInt32, validateObject } = require('internal/validators');
const {
  EMPTY,
  BYTES_TYPES,
  isBytes,
  asBuffer,
  toArrayBuffer,
  toBigInt,
  fromBigInt,
  bitLength,
} = require('node/crypto/bytes');
const { opensslError } = require('node/crypto/openssl_errors');

const binding = internalBinding('crypto');

const MAX_BITS = 65536;

function toUnsigned(value, name) {
  if (typeof value === 'bigint') {
    if (value < 0n) throw createCodedError('ERR_OUT_OF_RANGE', name, '>= 0', value);
    value = fromBigInt(value);
  }
  if (!isBytes(value)) throw createCodedError('ERR_INVALID_ARG_TYPE', name, [...BYTES_TYPES, 'bigint'], value);
  if (value.byteLength * 8 > MAX_BITS) throw opensslError('bignum too long');
  return asBuffer(value);
}

function gcd(one, other) {
  while (other > 0n) [one, other] = [other, one % other];
  return one;
}

const outOfRange = (name) => createNativeError('ERR_OUT_OF_RANGE', `invalid options.${name}`);

/** @returns {[number, boolean, any, any]} */
function generateArgs(size, options) {
  validateInt32(size, 'size', 1);
  validateObject(options, 'options');
  const { safe = false, bigint = false } = options;
  validateBoolean(safe, 'options.safe');
  validateBoolean(bigint, 'options.bigint');
  if (size > MAX_BITS) throw opensslError('bignum too long');
  const add = options.add === undefined ? undefined : toUnsigned(options.add, 'options.add');
  const rem = options.rem === undefined ? fromBigInt(safe ? 3 : 1) : toUnsigned(options.rem, 'options.rem');
  if (!add) return [size, safe, EMPTY, EMPTY];
  if (bitLength(add) > size) throw outOfRange('add');
  if (options.rem !== undefined && toBigInt(rem) >= toBigInt(add)) throw outOfRange('rem');
  // With a common factor, the search could never succeed.
  const [step, first] = [toBigInt(add), toBigInt(rem)];
  if (gcd(step, first) > 1n || (safe && gcd(step, first - 1n) > 2n)) throw outOfRange('rem');
  return [size, safe, add, rem];
}

const present = (prime, { bigint }) => (bigint ? toBigInt(prime) : toArrayBuffer(prime));

/** @type {(size: number, options?: any) => ArrayBuffer | bigint} */
exports.generatePrimeSync = (size, options = {}) =>
  present(binding.generatePrime(...generateArgs(size, options)), options);

/** @type {(size: number, options?: any, callback?: Function) => void} */
exports.generatePrime = (size, options = {}, callback = undefined) => {
  if (typeof options === 'function') [callback, options] = [options, {}];
  const args = generateArgs(size, options);
  validateFunction(callback, 'callback');
  binding.generatePrime(...args, (error, prime) =>
    error ? callback(error) : callback(undefined, present(prime, options)),
  );
};

/** The test is Baillie-PSW, which has no rounds for `checks` to count. */
function readCandidate(candidate, options) {
  candidate = toUnsigned(candidate, 'candidate');
  validateObject(options, 'options');
  if (options.checks !== undefined) validateInt32(options.checks, 'options.checks', 0);
  return candidate;
}

/** @type {(candidate: any, options?: any) => boolean} */
exports.checkPrimeSync = (candidate, options = {}) => binding.isPrime(readCandidate(candidate, options), false);

/** @type {(candidate: any, options?: any, callback?: Function) => void} */
exports.checkPrime = (candidate, options = {}, callback = undefined) => {
  if (typeof options === 'function') [callback, options] = [options, {}];
  candidate = readCandidate(candidate, options);
  validateFunction(callback, 'callback');
  binding.isPrime(candidate, false, (error, isPrime) => callback(error ?? undefined, isPrime));
};
