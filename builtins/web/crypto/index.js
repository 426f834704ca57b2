// The `crypto` global. Most programs want only its random values, so `subtle` loads when it is read.

const { createCodedError } = require('internal/errors');
const { defineLazyProperties } = require('internal/lazy');
const { defineInterface } = require('web/idl');

const binding = internalBinding('crypto');

const MAX_RANDOM_BYTES = 65536;
const tagOf = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag).get;

function checkThis(self) {
  if (self !== crypto) throw createCodedError('ERR_INVALID_THIS', 'Crypto');
}

class Crypto {
  constructor() {
    throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  get subtle() {
    checkThis(this);
    return require('web/crypto/subtle').subtle;
  }

  /** @param {any} array */
  getRandomValues(array) {
    checkThis(this);
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'typedArray');
    const tag = tagOf.call(array);
    if (tag === undefined || tag.startsWith('Float')) {
      throw require('web/crypto/key').domError('TypeMismatch', 'The data argument must be an integer-type TypedArray');
    }
    if (array.byteLength > MAX_RANDOM_BYTES) {
      throw new (require('web/quota_exceeded_error').QuotaExceededError)('The requested length exceeds 65,536 bytes');
    }
    binding.randomFill(array);
    return array;
  }

  randomUUID() {
    checkThis(this);
    return binding.randomUuid();
  }
}
defineInterface(Crypto);

const crypto = Object.create(Crypto.prototype);

module.exports = { Crypto, crypto };
defineLazyProperties(module.exports, 'web/crypto/key', ['CryptoKey']);
defineLazyProperties(module.exports, 'web/crypto/subtle', ['SubtleCrypto']);
