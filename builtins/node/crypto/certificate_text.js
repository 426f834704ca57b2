// A certificate's fields in OpenSSL's words, and the plain object that `getPeerCertificate()` gives.

const { Buffer } = require('node/buffer');
const { bitLength, trim } = require('node/crypto/bytes');
const { decodeOid } = require('node/crypto/der');

/** @typedef {InstanceType<typeof import('./certificate').Certificate>} Certificate */

const X520 = {
  3: 'CN',
  4: 'SN',
  5: 'serialNumber',
  6: 'C',
  7: 'L',
  8: 'ST',
  9: 'street',
  10: 'O',
  11: 'OU',
  12: 'title',
  13: 'description',
  15: 'businessCategory',
  17: 'postalCode',
  41: 'name',
  42: 'GN',
  43: 'initials',
  46: 'dnQualifier',
  65: 'pseudonym',
  97: 'organizationIdentifier',
};
const NAMES = {
  '1.2.840.113549.1.9.1': 'emailAddress',
  '1.2.840.113549.1.9.2': 'unstructuredName',
  '0.9.2342.19200300.100.1.1': 'UID',
  '0.9.2342.19200300.100.1.25': 'DC',
  '1.3.6.1.4.1.311.60.2.1.1': 'jurisdictionL',
  '1.3.6.1.4.1.311.60.2.1.2': 'jurisdictionST',
  '1.3.6.1.4.1.311.60.2.1.3': 'jurisdictionC',
  '1.3.6.1.5.5.7.48.1': 'OCSP',
  '1.3.6.1.5.5.7.48.2': 'CA Issuers',
};
const OTHER_NAMES = {
  '1.3.6.1.5.5.7.8.5': 'XmppAddr',
  '1.3.6.1.5.5.7.8.7': 'SRVName',
  '1.3.6.1.5.5.7.8.8': 'NAIRealm',
  '1.3.6.1.5.5.7.8.9': 'SmtpUTF8Mailbox',
  '1.3.6.1.4.1.311.20.2.3': 'UPN',
};
const UTF8_STRING = 0x0c;
const IA5_STRING = 0x16;
const BMP_STRING = 0x1e;

function nameOfOid({ body }) {
  const oid = body.length === 3 && body[0] === 0x55 && body[1] === 4 ? X520[body[2]] : undefined;
  return oid ?? NAMES[decodeOid(body)] ?? decodeOid(body);
}

function textOf({ tag, body }) {
  if (tag === BMP_STRING && body.length % 2 === 0) return Buffer.from(body).swap16().toString('utf16le');
  return body.toString(tag === UTF8_STRING ? 'utf8' : 'latin1');
}

/** @type {(name: any) => string[][][]} Each part of a name is a list of type and value. */
const partsOf = (name) =>
  name.items.map((part) => part.items.map(({ items }) => [nameOfOid(items[0]), textOf(items[1])]));

const hexOf = (character, width) => character.charCodeAt(0).toString(16).padStart(width, '0');

const escapeSyntax = (value) => value.replace(/^[ #]| $|[,+"\\<>;]/g, '\\$&');

const escapeValue = (value) =>
  escapeSyntax(value).replace(/[^ -~\x80-\uffff]/g, (each) => `\\${hexOf(each, 2).toUpperCase()}`);

const partLines = (name, joiner, show) =>
  partsOf(name).map((part) => part.map(([type, value]) => `${type}=${show(value)}`).join(joiner));

/** @type {(name: any) => string | undefined} */
const nameText = (name) => partLines(name, ' + ', escapeValue).join('\n') || undefined;

function addTo(object, key, value) {
  object[key] = key in object ? [object[key], value].flat() : value;
}

/** @type {(name: any) => Record<string, string | string[]>} */
function nameObject(name) {
  const object = { __proto__: null };
  for (const [type, value] of partsOf(name).flat()) addTo(object, type, value);
  return object;
}

/** A value that could be mistaken for several is written as a JSON string without commas. */
function quoteIfUnsafe(text, isUnicode = false) {
  if (!(isUnicode ? /["\\,']|[^ -~\x80-\uffff]/ : /["\\,']|[^ -~]/).test(text)) return text;
  const unsafe = isUnicode ? /,|[^ -~\x80-\uffff]/g : /,|[^ -~]/g;
  return `"${text.replace(/["\\]/g, '\\$&').replace(unsafe, (each) => `\\u${hexOf(each, 4)}`)}"`;
}

/** @type {(bytes: any) => string} */
function addressText(bytes) {
  if (bytes.length === 4) return bytes.join('.');
  if (bytes.length !== 16) return `<invalid length=${bytes.length}>`;
  return Array.from({ length: 8 }, (_, i) =>
    bytes
      .readUInt16BE(2 * i)
      .toString(16)
      .toUpperCase(),
  ).join(':');
}

function otherName({ items: [id, value] }) {
  const kind = OTHER_NAMES[id.oid];
  const isReadable = kind && value.items[0].tag === (kind === 'SRVName' ? IA5_STRING : UTF8_STRING);
  return `othername:${isReadable ? quoteIfUnsafe(`${kind}:${textOf(value.items[0])}`, true) : '<unsupported>'}`;
}

function generalName(element) {
  const { tag, body } = element;
  const prefix = { 1: 'email', 2: 'DNS', 6: 'URI' }[tag - 0x80];
  if (prefix) return `${prefix}:${quoteIfUnsafe(body.toString('latin1'))}`;
  if (tag === 0x87) return `IP Address:${addressText(body)}`;
  if (tag === 0x88) return `Registered ID:${decodeOid(body)}`;
  if (tag === 0xa4)
    return `DirName:${quoteIfUnsafe(partLines(element.items[0], '+', escapeSyntax).reverse().join(','), true)}`;
  return tag === 0xa0 ? otherName(element) : `${tag === 0xa3 ? 'X400Name' : 'EdiPartyName'}:<unsupported>`;
}

/** @type {(certificate: Certificate) => string | undefined} */
const altNamesText = (certificate) => certificate.extension('altNames')?.items.map(generalName).join(', ');

/** @type {(certificate: Certificate) => string[] | undefined} */
const infoAccessLines = (certificate) =>
  certificate.extension('infoAccess')?.items.map(({ items }) => `${nameOfOid(items[0])} - ${generalName(items[1])}`);

function infoAccessObject(lines) {
  const object = { __proto__: null };
  for (const line of lines) {
    const colon = line.indexOf(':');
    const value = line.slice(colon + 1);
    (object[line.slice(0, colon)] ??= []).push(value.startsWith('"') ? JSON.parse(value) : value);
  }
  return object;
}

/** @type {(time: number) => string} As in "Jan  2 15:04:05 2030 GMT". */
function timeText(time) {
  const [, day, month, year, clock] = new Date(time).toUTCString().split(' ');
  return `${month} ${day?.replace(/^0/, ' ')} ${clock} ${year} GMT`;
}

/** @type {(certificate: Certificate, algorithm: string) => string} */
const fingerprint = ({ raw }, algorithm) =>
  require('node/crypto/hash').hash(algorithm, raw).toUpperCase().match(/../g).join(':');

/** @type {(certificate: Certificate) => string} */
const serialText = ({ serial }) => trim(serial.body).toString('hex').toUpperCase() || '0';

function keyFields(certificate) {
  let key;
  try {
    key = certificate.publicKey;
  } catch {
    return undefined;
  }
  const { parts, curve, point } = key;
  if (curve) {
    return {
      bits: curve.bits,
      pubkey: point,
      asn1Curve: curve.name,
      ...(curve.jwk !== curve.name && { nistCurve: curve.jwk }),
    };
  }
  if (key.type !== 'rsa') return undefined;
  const [modulus, exponent] = parts.map((part) => part.toString('hex').toUpperCase());
  const pubkey = Buffer.from(certificate.keyInfo.raw);
  return { modulus, bits: bitLength(parts[0]), exponent: `0x${exponent.replace(/^0/, '')}`, pubkey };
}

/** @type {(certificate: Certificate) => Record<string, any>} All that checking a server's name needs. */
function namesOf(certificate) {
  const subjectaltname = altNamesText(certificate);
  return { subject: nameObject(certificate.subject), ...(subjectaltname !== undefined && { subjectaltname }) };
}

/** @type {(certificate: Certificate) => Record<string, any>} */
function legacyObject(certificate) {
  const { subject, ...altNames } = namesOf(certificate);
  const access = infoAccessLines(certificate);
  const { purposes } = certificate;
  return {
    subject,
    issuer: nameObject(certificate.issuer),
    ...altNames,
    ...(access && { infoAccess: infoAccessObject(access) }),
    ca: certificate.isCa,
    ...keyFields(certificate),
    valid_from: timeText(certificate.notBefore),
    valid_to: timeText(certificate.notAfter),
    fingerprint: fingerprint(certificate, 'sha1'),
    fingerprint256: fingerprint(certificate, 'sha256'),
    fingerprint512: fingerprint(certificate, 'sha512'),
    ...(purposes && { ext_key_usage: purposes }),
    serialNumber: serialText(certificate),
    raw: Buffer.from(certificate.raw),
  };
}

module.exports = {
  nameText,
  nameObject,
  altNamesText,
  infoAccessLines,
  timeText,
  fingerprint,
  serialText,
  namesOf,
  legacyObject,
};
