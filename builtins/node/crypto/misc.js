// timingSafeEqual, and the functions about parts of OpenSSL that mote has no counterpart for.

const { createCodedError, createNativeError, throwNotSupported } = require('internal/errors');
const { validateString } = require('internal/validators');
const { isBytes, BYTES_TYPES } = require('node/crypto/bytes');

const binding = internalBinding('crypto');

/** @type {(buf1: Bytes, buf2: Bytes) => boolean} */
function timingSafeEqual(buf1, buf2) {
  if (!isBytes(buf1)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'buf1', BYTES_TYPES, buf1);
  if (!isBytes(buf2)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'buf2', BYTES_TYPES, buf2);
  if (buf1.byteLength !== buf2.byteLength) throw createNativeError('ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH');
  return binding.equal(buf1, buf2);
}

/** @param {unknown} on */
function setFips(on) {
  if (on) throwNotSupported('FIPS mode');
}

/** @param {string} id */
function setEngine(id) {
  validateString(id, 'id');
  throw createCodedError('ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED');
}

function refuseKem() {
  throwNotSupported('Key encapsulation');
}

module.exports = {
  timingSafeEqual,
  setFips,
  setEngine,
  fips: 0,
  getFips: () => 0,
  // What Node reports when its secure heap is off.
  secureHeapUsed: () => ({ total: 0, used: 0, utilization: Number.NaN, min: 2 }),
  encapsulate: refuseKem,
  decapsulate: refuseKem,
};
