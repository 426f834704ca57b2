// Diffie-Hellman over a prime field.

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError } = require('internal/errors');
const { validateInt32, validateString } = require('internal/validators');
const {
  BYTES_TYPES,
  isBytes,
  toBuffer,
  encode,
  toBigInt,
  fromBigInt,
  trim,
  padTo,
  bitLength,
} = require('node/crypto/bytes');
const { opensslError } = require('node/crypto/openssl_errors');
const { randomBytes } = require('node/crypto/random');

const binding = internalBinding('crypto');

// OpenSSL's bounds on the prime.
const MIN_BITS = 512;
const MAX_BITS = 10000;

const kState = Symbol('state');

function checkBits(bits) {
  if (bits < MIN_BITS) throw opensslError('modulus too small');
  if (bits > MAX_BITS) throw opensslError('modulus too large');
}

/** @type {(bits: number) => [number, boolean, any, any]} The arguments of `generatePrime` for a new group. */
function primeArgs(bits) {
  checkBits(bits);
  return [bits, true, Buffer.alloc(0), Buffer.alloc(0)];
}

/** @type {(name: string) => any} */
function groupPrime(name) {
  validateString(name, 'name');
  const prime = require('node/crypto/modp_groups')[name.toLowerCase()];
  if (typeof prime !== 'string') throw createNativeError('ERR_CRYPTO_UNKNOWN_DH_GROUP');
  return Buffer.from(prime, 'base64');
}

/** @type {(base: any, exponent: any, prime: any) => any} */
function power(base, exponent, prime) {
  checkBits(bitLength(prime));
  const result = binding.modPow(base, exponent, prime);
  if (!result) throw createNativeError('ERR_CRYPTO_OPERATION_FAILED', 'The Diffie-Hellman prime is even');
  return result;
}

/** Bytes of exponent for the groups whose primes are known to be safe: twice their strength (NIST SP 800-56A). */
const EXPONENT_LENGTHS = { modp5: 25, modp14: 28, modp15: 35, modp16: 41, modp17: 47, modp18: 50 };

/** @type {(prime: any) => any} For any other prime, one byte shorter than it, and so below it. */
function randomExponent(prime) {
  const groups = require('node/crypto/modp_groups');
  const text = prime.toString('base64');
  const name = Object.keys(EXPONENT_LENGTHS).find((each) => groups[each] === text);
  return randomBytes(name ? EXPONENT_LENGTHS[name] : Math.max(prime.length - 1, 1));
}

/** @type {(otherKey: any, exponent: any, prime: any) => any} */
function sharedSecret(otherKey, exponent, prime) {
  const value = otherKey.length > MAX_BITS ? toBigInt(prime) : toBigInt(otherKey);
  if (value < 2n) throw createNativeError('ERR_CRYPTO_INVALID_KEYLEN', 'Supplied key is too small');
  if (value >= toBigInt(prime) - 1n) throw createNativeError('ERR_CRYPTO_INVALID_KEYLEN', 'Supplied key is too large');
  return power(otherKey, exponent, prime);
}

function readGenerator(generator, encoding) {
  if (typeof generator === 'number') {
    validateInt32(generator, 'generator');
    return fromBigInt(Math.max(generator, 0));
  }
  if (typeof generator === 'string' || isBytes(generator))
    return Buffer.from(trim(toBuffer(generator, 'generator', encoding)));
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'generator', ['number', 'string', ...BYTES_TYPES], generator);
}

/**
 * @param {any} sizeOrKey
 * @param {any} [keyEncoding]
 * @param {any} [generator]
 * @param {string} [generatorEncoding]
 * @returns {void}
 */
function DiffieHellman(sizeOrKey, keyEncoding, generator, generatorEncoding) {
  if (!new.target) return new DiffieHellman(sizeOrKey, keyEncoding, generator, generatorEncoding);
  const isSize = typeof sizeOrKey === 'number';
  if (isSize) validateInt32(sizeOrKey, 'sizeOrKey');
  else if (typeof sizeOrKey !== 'string' && !isBytes(sizeOrKey)) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'sizeOrKey', ['number', 'string', ...BYTES_TYPES], sizeOrKey);
  }
  if (keyEncoding && keyEncoding !== 'buffer' && !Buffer.isEncoding(keyEncoding)) {
    [keyEncoding, generator, generatorEncoding] = [undefined, keyEncoding, generator];
  }
  generator = readGenerator(generator || 2, generatorEncoding);
  if (bitLength(generator) < 2) throw opensslError('bad generator');
  const prime = isSize
    ? binding.generatePrime(...primeArgs(sizeOrKey))
    : toBuffer(sizeOrKey, 'sizeOrKey', keyEncoding || undefined);
  this[kState] = { prime: Buffer.from(trim(prime)), generator, verifyError: isSize ? 0 : undefined };
}

/**
 * @param {string} name
 * @returns {void}
 */
function DiffieHellmanGroup(name) {
  if (!new.target) return new DiffieHellmanGroup(name);
  this[kState] = { prime: groupPrime(name), generator: Buffer.from([2]), verifyError: 0 };
}

function read(self, name, encoding) {
  const value = self[kState][name];
  if (value) return encode(Buffer.from(trim(value)), encoding);
  const message = `No ${name.replace('Key', '')} key - did you forget to generate one?`;
  throw createNativeError('ERR_CRYPTO_INVALID_STATE', message);
}

/** The bits of OpenSSL's DH_check. Testing the prime takes long, so it waits until a program asks. */
function findFaults(prime) {
  if (bitLength(prime) < MIN_BITS) return 0x80;
  if (bitLength(prime) > MAX_BITS) return 0x100;
  if (binding.isPrime(prime, true)) return 0;
  return binding.isPrime(prime, false) ? 2 : 1;
}

const shared = {
  generateKeys(encoding) {
    const state = this[kState];
    state.privateKey ??= randomExponent(state.prime);
    state.publicKey = power(state.generator, state.privateKey, state.prime);
    return encode(Buffer.from(padTo(state.publicKey, state.prime.length)), encoding);
  },
  computeSecret(key, inputEncoding, outputEncoding) {
    const { privateKey, prime } = this[kState];
    key = toBuffer(key, 'key', inputEncoding);
    if (!privateKey) {
      throw createNativeError('ERR_CRYPTO_INVALID_STATE', 'Cannot compute shared secret without a private key');
    }
    return encode(sharedSecret(key, privateKey, prime), outputEncoding);
  },
  getPrime(encoding) {
    return read(this, 'prime', encoding);
  },
  getGenerator(encoding) {
    return read(this, 'generator', encoding);
  },
  getPublicKey(encoding) {
    return read(this, 'publicKey', encoding);
  },
  getPrivateKey(encoding) {
    return read(this, 'privateKey', encoding);
  },
};

for (const { prototype } of [DiffieHellman, DiffieHellmanGroup]) {
  Object.assign(prototype, shared);
  Object.defineProperty(prototype, 'verifyError', {
    enumerable: true,
    get() {
      this[kState].verifyError ??= findFaults(this[kState].prime);
      return this[kState].verifyError;
    },
  });
}

Object.assign(DiffieHellman.prototype, {
  setPublicKey(key, encoding) {
    this[kState].publicKey = Buffer.from(toBuffer(key, 'key', encoding));
    return this;
  },
  setPrivateKey(key, encoding) {
    this[kState].privateKey = Buffer.from(toBuffer(key, 'key', encoding));
    return this;
  },
});

const createDiffieHellmanGroup = (name) => new DiffieHellmanGroup(name);

module.exports = {
  DiffieHellman,
  DiffieHellmanGroup,
  createDiffieHellman: (sizeOrKey, keyEncoding, generator, generatorEncoding) =>
    new DiffieHellman(sizeOrKey, keyEncoding, generator, generatorEncoding),
  createDiffieHellmanGroup,
  getDiffieHellman: createDiffieHellmanGroup,
  primeArgs,
  groupPrime,
  power,
  randomExponent,
  sharedSecret,
};
