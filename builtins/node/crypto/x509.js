// X509Certificate.

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError } = require('internal/errors');
const { validateBoolean, validateObject, validateString } = require('internal/validators');
const { asBuffer, toData } = require('node/crypto/bytes');
const { Certificate, SIGNATURES, parsePem, isSignedBy } = require('node/crypto/certificate');
const text = require('node/crypto/certificate_text');
const { writePem } = require('node/crypto/der');
const { opensslError } = require('node/crypto/openssl_errors');
const { KeyObject, recordOf, toKeyObject } = require('node/crypto/keys/key_object');

const EMAIL = 0x81;
const DNS_NAME = 0x82;
const IP_ADDRESS = 0x87;

const SHOWN = (
  'subject subjectAltName issuer infoAccess validFrom validTo validFromDate validToDate fingerprint fingerprint256 ' +
  'fingerprint512 keyUsage serialNumber signatureAlgorithm signatureAlgorithmOid'
).split(' ');

function parseInput(input) {
  const bytes = Buffer.from(typeof toData(input, undefined, 'buffer') === 'string' ? input : asBuffer(input));
  try {
    return parsePem(bytes)[0] ?? new Certificate(bytes);
  } catch {
    throw opensslError('no start line');
  }
}

function readCheck(name, label, options = {}) {
  validateString(name, label);
  validateObject(options, 'options');
  const { subject = 'default', wildcards = true, partialWildcards = true } = /** @type {any} */ (options);
  const { multiLabelWildcards = false, singleLabelSubdomains = false } = /** @type {any} */ (options);
  const flags = { wildcards, partialWildcards, multiLabelWildcards, singleLabelSubdomains };
  validateString(subject, 'options.subject');
  for (const [flag, value] of Object.entries(flags)) validateBoolean(value, `options.${flag}`);
  if (!['default', 'always', 'never'].includes(subject))
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.subject', subject);
  if (name.includes('\0')) throw createNativeError('ERR_INVALID_ARG_VALUE', 'Invalid name');
  return { subject, ...flags };
}

function matchesHost(pattern, host, flags) {
  if (pattern === host) return true;
  if (host.startsWith('.')) {
    return pattern.endsWith(host) && !(flags.singleLabelSubdomains && pattern.slice(0, -host.length).includes('.'));
  }
  const [, before, after, domain] = /^([a-z\d-]*)\*([a-z\d-]*)((?:\.[a-z\d-]+){2,})$/.exec(pattern) ?? [];
  if (!domain || !flags.wildcards || (before && after) || before.startsWith('xn--')) return false;
  const isWhole = !before && !after;
  if (!isWhole && (!flags.partialWildcards || host.startsWith('xn--'))) return false;
  if (host.length < pattern.length - 1 || !host.startsWith(before) || !host.endsWith(after + domain)) return false;
  const filled = host.slice(before.length, host.length - after.length - domain.length);
  return isWhole
    ? (flags.multiLabelWildcards ? /^[a-z\d.-]+$/ : /^[a-z\d-]+$/).test(filled)
    : /^[a-z\d-]*$/.test(filled);
}

function keyOf(keyObject, kind) {
  if (!(keyObject instanceof KeyObject)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'pkey', 'KeyObject', keyObject);
  if (recordOf(keyObject)?.kind !== kind) throw createCodedError('ERR_INVALID_ARG_VALUE', 'pkey', keyObject);
  return recordOf(keyObject);
}

/** @type {(chain: any[]) => X509Certificate | undefined} Each certificate has the next as its issuer. */
let fromChain;

class X509Certificate {
  #parsed;
  #issuer;

  static {
    fromChain = (chain) =>
      chain.reduceRight((issuer, { raw }) => {
        const certificate = new X509Certificate(raw);
        certificate.#issuer = issuer;
        return certificate;
      }, undefined);
  }

  /** @param {string | ArrayBufferView} buffer PEM or DER */
  constructor(buffer) {
    this.#parsed = parseInput(buffer);
  }

  get subject() {
    return text.nameText(this.#parsed.subject);
  }
  get subjectAltName() {
    return text.altNamesText(this.#parsed);
  }
  get issuer() {
    return text.nameText(this.#parsed.issuer);
  }
  get issuerCertificate() {
    return this.#issuer;
  }
  get infoAccess() {
    return text.infoAccessLines(this.#parsed)?.join('\n');
  }
  get validFrom() {
    return text.timeText(this.#parsed.notBefore);
  }
  get validTo() {
    return text.timeText(this.#parsed.notAfter);
  }
  get validFromDate() {
    return new Date(this.#parsed.notBefore);
  }
  get validToDate() {
    return new Date(this.#parsed.notAfter);
  }
  get fingerprint() {
    return text.fingerprint(this.#parsed, 'sha1');
  }
  get fingerprint256() {
    return text.fingerprint(this.#parsed, 'sha256');
  }
  get fingerprint512() {
    return text.fingerprint(this.#parsed, 'sha512');
  }
  get keyUsage() {
    return this.#parsed.purposes;
  }
  get serialNumber() {
    return text.serialText(this.#parsed);
  }
  get signatureAlgorithm() {
    return SIGNATURES[this.signatureAlgorithmOid]?.[0];
  }
  get signatureAlgorithmOid() {
    return this.#parsed.algorithm.items[0].oid;
  }
  get raw() {
    return Buffer.from(this.#parsed.raw);
  }
  get publicKey() {
    return toKeyObject(this.#parsed.publicKey);
  }
  get ca() {
    return this.#parsed.isCa;
  }

  toString() {
    return writePem('CERTIFICATE', this.#parsed.raw);
  }

  toJSON() {
    return this.toString();
  }

  toLegacyObject() {
    return text.legacyObject(this.#parsed);
  }

  #altNames(tag) {
    return (this.#parsed.extension('altNames')?.items ?? []).filter((name) => name.tag === tag).map(({ body }) => body);
  }

  /** The alternative names of one kind, and the subject's attribute where `policy` allows. */
  #names(tag, attribute, policy) {
    const names = this.#altNames(tag).map((bytes) => bytes.toString('latin1'));
    if (policy === 'never' || (policy === 'default' && names.length > 0)) return names;
    return names.concat(text.nameObject(this.#parsed.subject)[attribute] ?? []);
  }

  checkHost(name, options) {
    const flags = readCheck(name, 'name', options);
    const lower = (value) => value.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
    return this.#names(DNS_NAME, 'CN', flags.subject).find((each) => matchesHost(lower(each), lower(name), flags));
  }

  checkEmail(email, options) {
    const { subject } = readCheck(email, 'email', options);
    const usual = (address) => address.replace(/@[^@]*$/, (domain) => domain.toLowerCase());
    return this.#names(EMAIL, 'emailAddress', subject).some((each) => usual(each) === usual(email)) ? email : undefined;
  }

  checkIP(ip, options) {
    validateString(ip, 'ip');
    const { parseIp, ipVersion } = internalBinding('socket');
    if (!ipVersion(ip)) throw createNativeError('ERR_INVALID_ARG_VALUE', 'Invalid IP');
    readCheck(ip, 'ip', options);
    const digits = parseIp(ip)[1].slice(ipVersion(ip) === 4 ? -8 : 0);
    return this.#altNames(IP_ADDRESS).some((bytes) => bytes.toString('hex') === digits) ? ip : undefined;
  }

  checkIssued(otherCert) {
    if (!(otherCert instanceof X509Certificate)) {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'otherCert', 'X509Certificate', otherCert);
    }
    return this.#parsed.mayBeIssuedBy(otherCert.#parsed);
  }

  checkPrivateKey(pkey) {
    return require('node/crypto/keys/record').isSamePair(keyOf(pkey, 'private'), this.#parsed.publicKey);
  }

  verify(pkey) {
    return isSignedBy(this.#parsed.signed, keyOf(pkey, 'public'));
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0) return this;
    return `X509Certificate ${inspect(Object.fromEntries(SHOWN.map((name) => [name, this[name]])), options)}`;
  }
}

module.exports = { X509Certificate, fromChain };
