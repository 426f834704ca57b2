// The hash algorithms, by every name that OpenSSL has for them.

const binding = internalBinding('crypto');

/** @typedef {{ id: number, name: string, size: number, isExtendable: boolean }} Digest */

/** @type {Map<string, Digest>} */
const byName = new Map();

/**
 * @param {string} name in any case, such as sha256, SHA-256, RSA-SHA256 or sha256WithRSAEncryption
 * @returns {Digest | undefined}
 */
function findDigest(name) {
  let digest = byName.get(name);
  if (digest !== undefined) return digest;
  let id = binding.hashNames.indexOf(name);
  if (id < 0) id = binding.hashNames.indexOf(usualName(name));
  if (id < 0) return undefined;
  const usual = binding.hashNames[id];
  digest = { id, name: usual, size: binding.hashSizes[id], isExtendable: usual.startsWith('shake') };
  byName.set(name, digest);
  return digest;
}

const usualName = (name) =>
  name
    .toLowerCase()
    .replace(/^(?:rsa-|ssl3-|id-rsassa-pkcs1-v1_5-with-)|withrsa(?:encryption)?$/, '')
    .replace(/^sha2?-(?=\d)/, 'sha')
    .replace(/^shake-/, 'shake')
    .replace(/^sha1-2$/, 'sha1')
    .replace(/^(?:ripemd|rmd160|ripemd-160)$/, 'ripemd160')
    .replace('/', '-');

/** @type {(name: string) => Digest} For the algorithms that HMAC and signatures can use. */
function fixedDigest(name) {
  const digest = findDigest(name);
  if (digest && !digest.isExtendable) return digest;
  throw require('internal/errors').createNativeError('ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${name}`);
}

module.exports = { findDigest, fixedDigest };
