// Keys in DER: PKCS #1, SEC 1, PKCS #8 and SubjectPublicKeyInfo.

const { throwNotSupported } = require('internal/errors');
const der = require('node/crypto/der');
const { DIGEST_OIDS, findCurve, nameOf } = require('node/crypto/oids');
const { rsaKey, ecPublicKey, ecPrivateKey, octetKey, dhKey } = require('node/crypto/keys/record');

const { sequence, integer, oid, explicit } = der;

/** @typedef {import('./record').KeyRecord} KeyRecord */

const KEY_OIDS = {
  rsa: '1.2.840.113549.1.1.1',
  'rsa-pss': '1.2.840.113549.1.1.10',
  dh: '1.2.840.113549.1.3.1',
  ec: '1.2.840.10045.2.1',
  x25519: '1.3.101.110',
  ed25519: '1.3.101.112',
};
const MGF1 = '1.2.840.113549.1.1.8';

const tagged = (items, number) => items.find(({ tag }) => tag === der.Tag.EXPLICIT + number)?.items[0];

function readCurve(parameters) {
  const isNamed = parameters.tag === der.Tag.OID;
  const curve = isNamed && findCurve(parameters.oid);
  if (curve) return curve;
  throwNotSupported(isNamed ? `The curve ${parameters.oid}` : 'A curve with explicit parameters');
}

/** @type {(parameters: any) => KeyRecord['limits']} */
function readPssParameters({ items }) {
  const digest = (algorithm) => (algorithm ? nameOf(DIGEST_OIDS, algorithm.items[0].oid) : 'sha1');
  return {
    hashAlgorithm: digest(tagged(items, 0)),
    mgf1HashAlgorithm: digest(tagged(items, 1)?.items[1]),
    saltLength: tagged(items, 2)?.number ?? 20,
  };
}

/** @type {(name: string) => any} */
const digestAlgorithm = (name) => sequence(oid(DIGEST_OIDS[name]), der.NULL);

function writePssParameters({ hashAlgorithm, mgf1HashAlgorithm, saltLength }) {
  return sequence(
    hashAlgorithm !== 'sha1' && explicit(0, digestAlgorithm(hashAlgorithm)),
    mgf1HashAlgorithm !== 'sha1' && explicit(1, sequence(oid(MGF1), digestAlgorithm(mgf1HashAlgorithm))),
    saltLength !== 20 && explicit(2, integer(saltLength)),
  );
}

function readPkcs1(bytes) {
  const { items } = der.read(bytes);
  if (items.length === 10) throwNotSupported('An RSA key with more than two primes');
  return rsaKey(items.slice(items.length > 2 ? 1 : 0).map((item) => item.unsigned));
}

function readSec1(bytes, parameters) {
  const { items } = der.read(bytes);
  return ecPrivateKey(readCurve(parameters ?? tagged(items, 0)), items[1].octets);
}

/** Reads what PKCS #8 or SubjectPublicKeyInfo wraps. */
function readWrapped(algorithm, bytes, isPrivate) {
  const [id, parameters] = algorithm.items;
  const type = nameOf(KEY_OIDS, id.oid);
  switch (type) {
    case 'rsa':
    case 'rsa-pss': {
      const key = readPkcs1(bytes);
      if (isPrivate !== (key.kind === 'private')) throw require('node/crypto/openssl_errors').opensslError('wrong tag');
      return type === 'rsa' ? key : { ...key, type, limits: parameters && readPssParameters(parameters) };
    }
    case 'ec':
      return isPrivate ? readSec1(bytes, parameters) : ecPublicKey(readCurve(parameters), bytes);
    case 'dh':
      return dhKey(parameters.items[0].unsigned, parameters.items[1].unsigned, der.read(bytes).unsigned, isPrivate);
    default:
      return octetKey(type, isPrivate ? der.read(bytes).octets : bytes, isPrivate);
  }
}

/** @param {KeyRecord} key */
function writeAlgorithm({ type, curve, limits, parts }) {
  const parameters =
    (type === 'rsa' && der.NULL) ||
    (type === 'dh' && sequence(...parts.map(integer))) ||
    (curve && oid(curve.oid)) ||
    (limits && writePssParameters(limits));
  return sequence(oid(KEY_OIDS[type]), parameters);
}

/** @type {(key: Partial<KeyRecord>) => any} */
const writePkcs1 = ({ parts }) => sequence(parts.length > 2 && integer(0), ...parts.map(integer));

/** @type {(key: KeyRecord, namesCurve?: boolean) => any} */
const writeSec1 = ({ secret, curve, point }, namesCurve = true) =>
  sequence(integer(1), der.octets(secret), namesCurve && explicit(0, oid(curve.oid)), explicit(1, der.bits(point)));

/** @type {Record<string, (bytes: any) => KeyRecord>} The record keeps parts of `bytes`. */
const readers = {
  pkcs1: readPkcs1,
  sec1: readSec1,
  spki(bytes) {
    const [algorithm, key] = der.read(bytes).items;
    return readWrapped(algorithm, key.bits, false);
  },
  pkcs8(bytes) {
    const [, algorithm, key] = der.read(bytes).items;
    return readWrapped(algorithm, key.octets, true);
  },
};

/** @type {Record<string, (key: KeyRecord) => any>} */
const writers = {
  pkcs1: writePkcs1,
  sec1: writeSec1,
  spki(key) {
    const bytes = key.type === 'dh' ? integer(key.point) : (key.point ?? writePkcs1({ parts: key.parts.slice(0, 2) }));
    return sequence(writeAlgorithm(key), der.bits(bytes));
  },
  pkcs8(key) {
    let bytes;
    if (key.type === 'ec') bytes = writeSec1(key, false);
    else if (key.type === 'dh') bytes = integer(key.secret);
    else bytes = key.secret ? der.octets(key.secret) : writePkcs1(key);
    return sequence(integer(0), writeAlgorithm(key), der.octets(bytes));
  },
};

module.exports = { readers, writers, readPssParameters, digestAlgorithm };
