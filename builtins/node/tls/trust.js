// Sets of trusted certificates, and where the default one comes from.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { validateArray, validateString } = require('internal/validators');
const cli = require('internal/options');
const { asBuffer } = require('node/crypto/bytes');
const { Certificate, parsePem } = require('node/crypto/certificate');
const { writePem } = require('node/crypto/der');

const { bundledRoots } = internalBinding('tls');
const { secureGetenv } = internalBinding('process');

// Debian and Alpine; Fedora; OpenSUSE; OpenSSL's own name.
const SYSTEM_FILES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const SYSTEM_FOLDER = '/etc/ssl/certs';

class TrustStore {
  /** @type {Map<string, any[]>} */
  #bySubject = new Map();

  /**
   * @param {any[]} certificates
   * @param {boolean} [hasBundled] the built-in roots stay in the binary until one is asked for
   */
  constructor(certificates, hasBundled = false) {
    this.certificates = [];
    this.hasBundled = hasBundled;
    for (const certificate of certificates) {
      const namesakes = this.#bySubject.get(certificate.subjectId) ?? [];
      if (namesakes.some(({ raw }) => raw.equals(certificate.raw))) continue;
      this.#bySubject.set(certificate.subjectId, [...namesakes, certificate]);
      this.certificates.push(certificate);
    }
  }

  /** @type {(subjectId: string) => any[]} */
  find(subjectId) {
    const own = this.#bySubject.get(subjectId) ?? [];
    if (!this.hasBundled) return own;
    return own.concat(bundledRoots(Buffer.from(subjectId, 'latin1')).map((bytes) => new Certificate(bytes)));
  }

  /** @param {any[]} more */
  with(more) {
    return new TrustStore([...this.certificates, ...more], this.hasBundled);
  }
}

function once(compute) {
  let value;
  return () => (value ??= compute());
}

const readFile = (path) => parsePem(require('node/fs').readFileSync(path));

function orNone(read, path) {
  try {
    return read(path);
  } catch {
    return [];
  }
}

const extra = once(() => {
  const path = secureGetenv('NODE_EXTRA_CA_CERTS');
  try {
    return path ? readFile(path) : [];
  } catch (error) {
    const cause = error.code === 'ENOENT' ? 'No such file or directory' : error.message;
    require('internal/stdio').print(2, `Warning: Ignoring extra certs from \`${path}\`, load failed: ${cause}\n`);
    return [];
  }
});

const system = once(() => {
  const fs = require('node/fs');
  const file = secureGetenv('SSL_CERT_FILE') ?? SYSTEM_FILES.find((path) => fs.existsSync(path));
  // The usual folder repeats the usual file, so it is read only if there is no such file.
  const folders = secureGetenv('SSL_CERT_DIR')?.split(':') ?? (SYSTEM_FILES.includes(file) ? [] : [SYSTEM_FOLDER]);
  const files = folders.flatMap((folder) => orNone(fs.readdirSync, folder).map((name) => `${folder}/${name}`));
  return new TrustStore([file, ...files].flatMap((path) => orNone(readFile, path))).certificates;
});

/** @type {TrustStore | undefined} */
let store;

/** @returns {TrustStore} */
function defaultStore() {
  const usesSystem = cli.useSystemCa || cli.useOpensslCa || secureGetenv('NODE_USE_SYSTEM_CA') === '1';
  store ??= new TrustStore([...(usesSystem ? system() : []), ...extra()], !cli.useOpensslCa);
  return store;
}

const toPem = (certificates) => certificates.map(({ raw }) => writePem('CERTIFICATE', raw));
const bundledPem = () => bundledRoots().map((bytes) => writePem('CERTIFICATE', bytes).trimEnd());

const PEM_SOURCES = {
  __proto__: null,
  bundled: bundledPem,
  system: () => toPem(system()),
  extra: () => toPem(extra()),
  default: () => [...(defaultStore().hasBundled ? bundledPem() : []), ...toPem(defaultStore().certificates)],
};
const listed = new Map();

/** @type {(type?: string) => readonly string[]} */
function getCACertificates(type = 'default') {
  validateString(type, 'type');
  if (!(type in PEM_SOURCES)) throw createCodedError('ERR_INVALID_ARG_VALUE', 'type', type);
  if (!listed.has(type)) listed.set(type, Object.freeze(PEM_SOURCES[type]()));
  return listed.get(type);
}

/** @type {(certs: (string | ArrayBufferView)[]) => void} */
function setDefaultCACertificates(certs) {
  validateArray(certs, 'certs');
  const sources = Array.from(certs, (source, i) => {
    if (typeof source === 'string') return source;
    if (ArrayBuffer.isView(source)) return asBuffer(source);
    throw createCodedError('ERR_INVALID_ARG_TYPE', `certs[${i}]`, ['string', 'ArrayBufferView'], source);
  });
  const certificates = sources.flatMap(parsePem);
  if (certs.length > 0 && certificates.length === 0) {
    throw createCodedError('ERR_CRYPTO_OPERATION_FAILED', 'No valid certificates found in the provided array');
  }
  store = new TrustStore(certificates);
  listed.delete('default');
}

module.exports = { TrustStore, defaultStore, getCACertificates, setDefaultCACertificates };
