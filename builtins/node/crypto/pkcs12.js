// Reads PKCS #12 files (.pfx, .p12), as RFC 7292 lays them out.

const { Buffer } = require('node/buffer');
const { EMPTY, toBigInt, fromBigInt, padTo } = require('node/crypto/bytes');
const { Certificate } = require('node/crypto/certificate');
const der = require('node/crypto/der');
const { fixedDigest } = require('node/crypto/digests');
const { hash, createHmac } = require('node/crypto/hash');
const { readers } = require('node/crypto/keys/asn1');
const { decrypt, decryptPkcs8 } = require('node/crypto/keys/passphrase');
const { DIGEST_OIDS, nameOf } = require('node/crypto/oids');
const { createNativeError } = require('internal/errors');

const PLAIN_DATA = '1.2.840.113549.1.7.1';
const BAGS = '1.2.840.113549.1.12.10.1';
const FOR_MAC = 3;

/**
 * The derivation of the RFC's appendix B.
 * @type {(algorithm: string, passphrase: any, salt: any, rounds: number, purpose: number, length: number) => any}
 */
function derive(algorithm, passphrase, salt, rounds, purpose, length) {
  const blockSize = /^sha(?:384|512)/.test(algorithm) ? 128 : 64;
  const stretch = (bytes) =>
    bytes.length ? Buffer.alloc(Math.ceil(bytes.length / blockSize) * blockSize, bytes) : EMPTY;
  const input = Buffer.concat([stretch(salt), stretch(Buffer.from(`${passphrase}\0`, 'utf16le').swap16())]);
  let output = EMPTY;
  while (output.length < length) {
    let block = Buffer.concat([Buffer.alloc(blockSize, purpose), input]);
    for (let i = 0; i < Math.max(rounds, 1); i++) block = hash(algorithm, block, 'buffer');
    output = Buffer.concat([output, block]);
    const step = toBigInt(Buffer.alloc(blockSize, block)) + 1n;
    for (let at = 0; at < input.length; at += blockSize) {
      const sum = fromBigInt(toBigInt(input.subarray(at, at + blockSize)) + step);
      padTo(sum, blockSize).subarray(-blockSize).copy(input, at);
    }
  }
  return output.subarray(0, length);
}

function checkMac({ items: [digestInfo, salt, rounds] }, content, passphrase) {
  const [algorithm, expected] = digestInfo.items;
  const { name, size } = fixedDigest(nameOf(DIGEST_OIDS, algorithm.items[0].oid));
  const key = derive(name, passphrase, salt.octets, rounds?.number ?? 1, FOR_MAC, size);
  if (!internalBinding('crypto').equal(createHmac(name, key).update(content).digest(), expected.octets)) {
    throw new Error('mac verify failure');
  }
}

/** @type {(safe: any, passphrase: any) => any[]} */
function bagsOf({ items: [type, wrapper] }, passphrase) {
  const content = wrapper.items[0];
  if (type.oid === PLAIN_DATA) return der.read(content.octets).items;
  const [, algorithm, encrypted] = content.items[1].items;
  return der.read(decrypt(algorithm, encrypted.body, passphrase)).items;
}

/** @type {(bytes: any, passphrase?: any) => { key: import('./keys/record').KeyRecord, certificates: any[] }} */
function readPkcs12(bytes, passphrase = '') {
  let parts;
  let content;
  try {
    parts = der.read(bytes).items;
    content = parts[1].items[1].items[0].octets;
  } catch {
    throw new Error('not enough data');
  }
  if (parts[2]) checkMac(parts[2], content, passphrase);

  let key;
  const certificates = [];
  try {
    for (const {
      items: [
        type,
        {
          items: [value],
        },
      ],
    } of der.read(content).items.flatMap((safe) => bagsOf(safe, passphrase))) {
      if (type.oid === `${BAGS}.1`) key ??= readers.pkcs8(value.raw);
      if (type.oid === `${BAGS}.2`) key ??= readers.pkcs8(decryptPkcs8(value.raw, passphrase));
      if (type.oid === `${BAGS}.3`) certificates.push(new Certificate(value.items[1].items[0].octets));
    }
  } catch (cause) {
    throw Object.assign(createNativeError('ERR_CRYPTO_UNSUPPORTED_OPERATION', 'Unsupported PKCS12 PFX data'), {
      cause,
    });
  }
  if (!key) throw createNativeError('ERR_CRYPTO_OPERATION_FAILED', 'Unable to load private key from PFX data');
  return { key, certificates };
}

module.exports = { derive, readPkcs12 };
