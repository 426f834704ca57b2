// Private keys under a passphrase: PBES2 (RFC 8018) and OpenSSL's older PEM headers.

const { Buffer } = require('node/buffer');
const { throwNotSupported } = require('internal/errors');
const { EMPTY } = require('node/crypto/bytes');
const { runCipher } = require('node/crypto/cipher_modes');
const { findCipher } = require('node/crypto/cipher_table');
const der = require('node/crypto/der');
const { hash } = require('node/crypto/hash');
const { pbkdf2Sync, scryptSync } = require('node/crypto/kdf');
const { nameOf } = require('node/crypto/oids');
const { randomBytes } = require('node/crypto/random');

const { sequence, oid, octets } = der;

const SCHEMES = { pbes2: '1.2.840.113549.1.5.13', pkcs12: '1.2.840.113549.1.12.1.3' };
const DERIVATIONS = { pbkdf2: '1.2.840.113549.1.5.12', scrypt: '1.3.6.1.4.1.11591.4.11' };
const HMACS = {
  sha1: '1.2.840.113549.2.7',
  sha224: '1.2.840.113549.2.8',
  sha256: '1.2.840.113549.2.9',
  sha384: '1.2.840.113549.2.10',
  sha512: '1.2.840.113549.2.11',
};
const CIPHERS = {
  'aes-128-cbc': '2.16.840.1.101.3.4.1.2',
  'aes-192-cbc': '2.16.840.1.101.3.4.1.22',
  'aes-256-cbc': '2.16.840.1.101.3.4.1.42',
  'des-ede3-cbc': '1.2.840.113549.3.7',
};
// As many as Node uses.
const ITERATIONS = 2048;

function keyCipher(name) {
  const cipher = findCipher(name);
  if (!(cipher?.name in CIPHERS)) throwNotSupported(`A key that is encrypted with ${name}`);
  return cipher;
}

/** @type {(algorithm: any, data: any, passphrase: any) => any} `algorithm` is the DER element that says how. */
function decrypt(algorithm, data, passphrase) {
  const [scheme, { items: parameters }] = algorithm.items;
  if (nameOf(SCHEMES, scheme.oid) === 'pkcs12') {
    const derive = (purpose, length) =>
      require('node/crypto/pkcs12').derive(
        'sha1',
        passphrase,
        parameters[0].octets,
        parameters[1].number,
        purpose,
        length,
      );
    return runCipher('des-ede3-cbc', derive(1, 24), derive(2, 8), false, data);
  }
  const [
    derivation,
    {
      items: [salt, ...costs],
    },
  ] = parameters[0].items;
  const [cipherId, iv] = parameters[1].items;
  const { name, keyLength } = findCipher(nameOf(CIPHERS, cipherId.oid));
  let key;
  if (nameOf(DERIVATIONS, derivation.oid) === 'scrypt') {
    key = scryptSync(passphrase, salt.octets, keyLength, {
      N: costs[0].number,
      r: costs[1].number,
      p: costs[2].number,
    });
  } else {
    const hmac = costs.find(({ tag }) => tag === der.Tag.SEQUENCE);
    key = pbkdf2Sync(
      passphrase,
      salt.octets,
      costs[0].number,
      keyLength,
      hmac ? nameOf(HMACS, hmac.items[0].oid) : 'sha1',
    );
  }
  return runCipher(name, key, iv.octets, false, data);
}

/** @type {(bytes: any, passphrase: any) => any} */
function decryptPkcs8(bytes, passphrase) {
  const [algorithm, data] = der.read(bytes).items;
  return decrypt(algorithm, data.octets, passphrase);
}

/** @type {(bytes: any, cipherName: string, passphrase: any) => any} */
function encryptPkcs8(bytes, cipherName, passphrase) {
  const { name, keyLength, ivLength } = keyCipher(cipherName);
  const [salt, iv] = [randomBytes(16), randomBytes(ivLength)];
  const key = pbkdf2Sync(passphrase, salt, ITERATIONS, keyLength, 'sha256');
  const costs = sequence(octets(salt), der.integer(ITERATIONS), sequence(oid(HMACS.sha256), der.NULL));
  const parameters = sequence(sequence(oid(DERIVATIONS.pbkdf2), costs), sequence(oid(CIPHERS[name]), octets(iv)));
  return sequence(sequence(oid(SCHEMES.pbes2), parameters), octets(runCipher(name, key, iv, true, bytes)));
}

function runWithHeaderKey({ name, keyLength }, iv, passphrase, encrypts, bytes) {
  const round = (previous) => hash('md5', Buffer.concat([previous, passphrase, iv.subarray(0, 8)]), 'buffer');
  const first = round(EMPTY);
  return runCipher(name, Buffer.concat([first, round(first)], keyLength), iv, encrypts, bytes);
}

/** @type {(bytes: any, dekInfo: string[], passphrase: any) => any} */
const decryptWithHeader = (bytes, [name, iv], passphrase) =>
  runWithHeaderKey(keyCipher(name), Buffer.from(iv, 'hex'), passphrase, false, bytes);

/** @type {(label: string, bytes: any, cipherName: string, passphrase: any) => string} */
function encryptWithHeader(label, bytes, cipherName, passphrase) {
  const cipher = keyCipher(cipherName);
  const iv = randomBytes(cipher.ivLength);
  const dekInfo = `${cipher.name},${iv.toString('hex')}`.toUpperCase();
  const headers = `Proc-Type: 4,ENCRYPTED\nDEK-Info: ${dekInfo}\n\n`;
  return der.writePem(label, runWithHeaderKey(cipher, iv, passphrase, true, bytes), headers);
}

module.exports = { decrypt, decryptPkcs8, encryptPkcs8, decryptWithHeader, encryptWithHeader };
