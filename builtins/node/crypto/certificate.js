// The fields of an X.509 certificate, each read when it is first needed.

const der = require('node/crypto/der');
const { opensslError } = require('node/crypto/openssl_errors');

// Extensions, by the hexadecimal of their identifiers.
const EXTENSIONS = {
  keyId: '551d0e',
  keyUsage: '551d0f',
  altNames: '551d11',
  basicConstraints: '551d13',
  nameConstraints: '551d1e',
  authorityKeyId: '551d23',
  purposes: '551d25',
  infoAccess: '2b06010505070101',
};
const UTC_TIME = 0x17;
const DNS_NAME = 0x82;
const CERT_SIGN = 0x04;

const RSA = '1.2.840.113549.1.1';
/** OpenSSL's name, and the hash. */
const SIGNATURES = {
  [`${RSA}.4`]: ['md5WithRSAEncryption', 'md5'],
  [`${RSA}.5`]: ['sha1WithRSAEncryption', 'sha1'],
  [`${RSA}.10`]: ['rsassaPss'],
  [`${RSA}.11`]: ['sha256WithRSAEncryption', 'sha256'],
  [`${RSA}.12`]: ['sha384WithRSAEncryption', 'sha384'],
  [`${RSA}.13`]: ['sha512WithRSAEncryption', 'sha512'],
  [`${RSA}.14`]: ['sha224WithRSAEncryption', 'sha224'],
  '1.2.840.10045.4.1': ['ecdsa-with-SHA1', 'sha1'],
  '1.2.840.10045.4.3.1': ['ecdsa-with-SHA224', 'sha224'],
  '1.2.840.10045.4.3.2': ['ecdsa-with-SHA256', 'sha256'],
  '1.2.840.10045.4.3.3': ['ecdsa-with-SHA384', 'sha384'],
  '1.2.840.10045.4.3.4': ['ecdsa-with-SHA512', 'sha512'],
  '1.3.101.112': ['ED25519'],
};

function readTime({ tag, body }) {
  let text = body.toString('latin1');
  if (tag === UTC_TIME) text = (text < '5' ? '20' : '19') + text;
  const part = (start, end) => Number(text.slice(start, end));
  return Date.UTC(part(0, 4), part(4, 6) - 1, part(6, 8), part(8, 10), part(10, 12), part(12, 14));
}

/**
 * Checks a structure of the form: content, algorithm, signature.
 * @param {any} signed a DER element
 * @param {import('./keys/record').KeyRecord} key
 */
function isSignedBy(signed, key) {
  const { verifying, run, PSS_PADDING } = require('node/crypto/signature');
  try {
    const [
      content,
      {
        items: [id, parameters],
      },
      signature,
    ] = signed.items;
    const [name, algorithm] = SIGNATURES[id.oid];
    const request = { key, algorithm, data: content.raw };
    if (name === 'rsassaPss') {
      const { hashAlgorithm, saltLength } = require('node/crypto/keys/asn1').readPssParameters(parameters);
      Object.assign(request, { algorithm: hashAlgorithm, saltLength, padding: PSS_PADDING });
    }
    return run(verifying(request, signature.bits));
  } catch {
    return false;
  }
}

class Certificate {
  serial;
  algorithm;
  issuer;
  validity;
  subject;
  keyInfo;
  #extensionList;
  /** @type {Map<string, any> | undefined} */
  #extensions;

  /** @param {any} bytes a Buffer, which is kept */
  constructor(bytes) {
    this.signed = der.read(bytes);
    this.raw = this.signed.raw;
    const parts = this.signed.items;
    const fields = parts.length === 3 ? parts[0].items : [];
    this.version = fields[0]?.tag === der.Tag.EXPLICIT ? fields.shift().items[0]?.number + 1 : 1;
    if (fields.length < 6) throw opensslError('wrong tag');
    [this.serial, this.algorithm, this.issuer, this.validity, this.subject, this.keyInfo] = fields;
    this.#extensionList = fields.find(({ tag }) => tag === der.Tag.EXPLICIT + 3);
    this.subjectId = this.subject.body.toString('latin1');
    this.issuerId = this.issuer.body.toString('latin1');
  }

  /** @type {(name: keyof typeof EXTENSIONS) => any} The extension's DER element, if there is one. */
  extension(name) {
    this.#extensions ??= new Map(
      (this.#extensionList?.items[0].items ?? []).map(({ items }) => [items[0].body.toString('hex'), items.at(-1)]),
    );
    const value = this.#extensions.get(EXTENSIONS[name]);
    return value && der.read(value.octets);
  }

  get notBefore() {
    return readTime(this.validity.items[0]);
  }

  get notAfter() {
    return readTime(this.validity.items[1]);
  }

  get publicKey() {
    return require('node/crypto/keys/asn1').readers.spki(this.keyInfo.raw);
  }

  /** @returns {string[] | undefined} */
  get purposes() {
    return this.extension('purposes')?.items.map(({ oid }) => oid);
  }

  get hasDnsName() {
    return this.extension('altNames')?.items.some(({ tag }) => tag === DNS_NAME) ?? false;
  }

  get #usageAllowsIssuing() {
    return ((this.extension('keyUsage')?.bits[0] ?? CERT_SIGN) & CERT_SIGN) !== 0;
  }

  get isCa() {
    const flag = this.extension('basicConstraints')?.items[0];
    return flag?.tag === 1 && flag.body[0] !== 0 && this.#usageAllowsIssuing;
  }

  /** Old roots do not say that they are authorities. */
  get canBeRoot() {
    if (this.extension('basicConstraints')) return this.isCa;
    return this.version === 1 || (this.extension('keyUsage') !== undefined && this.#usageAllowsIssuing);
  }

  /** @param {Certificate} other Compares names and key identifiers; the signature is not checked. */
  namesAsIssuer(other) {
    if (this.issuerId !== other.subjectId) return false;
    const wanted = this.extension('authorityKeyId')?.items.find(({ tag }) => tag === 0x80)?.body;
    const actual = wanted && other.extension('keyId')?.octets;
    return !actual || wanted.equals(actual);
  }

  /** @param {Certificate} other */
  mayBeIssuedBy(other) {
    return this.namesAsIssuer(other) && other.#usageAllowsIssuing;
  }

  get isSelfIssued() {
    return this.namesAsIssuer(this);
  }
}

/** @type {(source: any) => Certificate[]} All that a PEM string or Buffer holds. */
function parsePem(source) {
  const blocks = der.readPem(source).filter(({ label }) => /^(?:X509 |TRUSTED )?CERTIFICATE$/.test(label));
  try {
    return blocks.map(({ bytes }) => new Certificate(bytes));
  } catch {
    throw opensslError('ASN1 lib');
  }
}

module.exports = { Certificate, SIGNATURES, parse: (bytes) => new Certificate(bytes), parsePem, isSignedBy };
