// Object identifiers of hashes and curves.

const NIST_HASH = '2.16.840.1.101.3.4.2';

/** @type {Record<string, string>} */
const DIGEST_OIDS = {
  md5: '1.2.840.113549.2.5',
  sha1: '1.3.14.3.2.26',
  ripemd160: '1.3.36.3.2.1',
  sha256: `${NIST_HASH}.1`,
  sha384: `${NIST_HASH}.2`,
  sha512: `${NIST_HASH}.3`,
  sha224: `${NIST_HASH}.4`,
  'sha512-224': `${NIST_HASH}.5`,
  'sha512-256': `${NIST_HASH}.6`,
  'sha3-224': `${NIST_HASH}.7`,
  'sha3-256': `${NIST_HASH}.8`,
  'sha3-384': `${NIST_HASH}.9`,
  'sha3-512': `${NIST_HASH}.10`,
};

const LEFT_OUT = {
  '1.2.840.10040.4.1': 'DSA',
  '1.3.101.111': 'X448',
  '1.3.101.113': 'Ed448',
  '1.2.840.113549.1.12.1.6': 'RC2',
};

/** @typedef {{ name: string, jwk: string, oid: string, bits: number, size: number }} Curve */

/** @type {Curve[]} */
const CURVES = [
  { name: 'prime256v1', jwk: 'P-256', oid: '1.2.840.10045.3.1.7', bits: 256, size: 32 },
  { name: 'secp256k1', jwk: 'secp256k1', oid: '1.3.132.0.10', bits: 256, size: 32 },
  { name: 'secp384r1', jwk: 'P-384', oid: '1.3.132.0.34', bits: 384, size: 48 },
  { name: 'secp521r1', jwk: 'P-521', oid: '1.3.132.0.35', bits: 521, size: 66 },
];

/** @type {(id: string) => Curve | undefined} By either name, or by object identifier. */
const findCurve = (id) => CURVES.find(({ name, jwk, oid }) => id === name || id === jwk || id === oid);

/** @type {(table: Record<string, string>, oid: string) => string} */
function nameOf(table, oid) {
  const name = Object.keys(table).find((key) => table[key] === oid);
  if (name === undefined)
    throw require('internal/errors').createCodedError('ERR_NOT_SUPPORTED', LEFT_OUT[oid] ?? `The algorithm ${oid}`);
  return name;
}

module.exports = { DIGEST_OIDS, CURVES, findCurve, nameOf };
