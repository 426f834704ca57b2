// node:crypto. Many packages load this for one hash or a few random bytes, so each part loads when it is first read.

const { defineLazyProperties, defineLazyProperty } = require('internal/lazy');

/** @type {Record<string, any>} */
const crypto = {};
module.exports = crypto;

const from = (file, names) => defineLazyProperties(crypto, `node/crypto/${file}`, names.split(' '));

from('hash', 'createHash createHmac getHashes hash');
from('deprecated', 'Hash Hmac');
from('random', 'randomBytes randomFill randomFillSync randomInt randomUUID randomUUIDv7');
from('kdf', 'argon2 argon2Sync hkdf hkdfSync pbkdf2 pbkdf2Sync scrypt scryptSync');
from('cipher', 'createCipheriv createDecipheriv Cipheriv Decipheriv');
from('cipher_table', 'getCiphers getCipherInfo');
from('keys/key_object', 'createPrivateKey createPublicKey createSecretKey KeyObject');
from('keys/generate', 'generateKey generateKeySync generateKeyPair generateKeyPairSync');
from('sign', 'createSign createVerify sign verify Sign Verify');
from('rsa_cipher', 'privateDecrypt privateEncrypt publicDecrypt publicEncrypt');
from('ecdh', 'createECDH diffieHellman getCurves ECDH');
from('dh', 'createDiffieHellman createDiffieHellmanGroup getDiffieHellman DiffieHellman DiffieHellmanGroup');
from('primes', 'checkPrime checkPrimeSync generatePrime generatePrimeSync');
from('x509', 'X509Certificate');
from('spkac', 'Certificate');
from('misc', 'decapsulate encapsulate fips getFips secureHeapUsed setEngine setFips timingSafeEqual');

defineLazyProperty(crypto, 'constants', () => require('node/crypto/constants'));
defineLazyProperty(crypto, 'webcrypto', () => require('web/crypto').crypto);
defineLazyProperty(crypto, 'subtle', () => require('web/crypto').crypto.subtle);
crypto.getRandomValues = function getRandomValues(array) {
  return require('web/crypto').crypto.getRandomValues(array);
};
for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  defineLazyProperty(crypto, name, (alias) => require('node/crypto/deprecated').createRandomBytesAlias(alias), false);
}
