// tls.createSecureContext(): keys, certificates, trust and algorithms, checked once for any number of connections.

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError, throwNotSupported } = require('internal/errors');
const { validateArrayBufferView, validateInt32, validateObject, validateString } = require('internal/validators');
const { asBuffer, toData } = require('node/crypto/bytes');
const { parsePem } = require('node/crypto/certificate');
const { readPem } = require('node/crypto/der');
const { opensslError } = require('node/crypto/openssl_errors');
const { chooseSuites, chooseGroups, chooseVersions } = require('node/tls/suites');
const { TrustStore, defaultStore } = require('node/tls/trust');

const binding = internalBinding('tls');

const SERVER_PREFERENCE = 0x400000;
const NO_TICKET = 0x4000;
const DEFAULT_SESSION_SECONDS = 300;

const isGiven = (value) => value !== undefined && value !== null;
const listOf = (value) => (value ? [value].flat() : []);
const toSource = (value, name) =>
  typeof toData(value, undefined, `options.${name}`) === 'string' ? value : asBuffer(value);

function readKey(value, passphrase) {
  if (isGiven(passphrase)) validateString(passphrase, 'options.passphrase');
  const source = toSource(value, 'key');
  return require('node/crypto/keys/import').readPemKey(source, Buffer.from(passphrase ?? ''), true);
}

function readChain(value) {
  const chain = parsePem(toSource(value, 'cert'));
  if (chain.length === 0) throw opensslError('no start line');
  return chain;
}

function readCrls(value) {
  const blocks = readPem(toSource(value, 'crl')).filter(({ label }) => label === 'X509 CRL');
  if (blocks.length === 0) throw createNativeError('ERR_CRYPTO_OPERATION_FAILED', 'Failed to parse CRL');
  return blocks.map(({ bytes }) => bytes);
}

const isKeyOf = (key, certificate) => require('node/crypto/keys/record').isSamePair(key, certificate.publicKey);

/** A key whose certificate is absent is left unused, unless a certificate of its kind has another key. */
function pairUp(keys, chains) {
  return keys.flatMap((key) => {
    const chain = chains.find(([leaf]) => isKeyOf(key, leaf));
    if (!chain && chains.some(([leaf]) => leaf.publicKey.type === key.type)) throw opensslError('key values mismatch');
    return chain ? [{ key, chain }] : [];
  });
}

function readPfx(value, usualPassphrase) {
  const passphrase = value.passphrase ?? usualPassphrase ?? '';
  const bytes = Buffer.from(toSource(value.buf ?? value, 'pfx'));
  const { key, certificates } = require('node/crypto/pkcs12').readPkcs12(bytes, passphrase);
  const leaf = certificates.find((certificate) => isKeyOf(key, certificate));
  if (!leaf) throw createNativeError('ERR_CRYPTO_OPERATION_FAILED', 'Unable to load PFX certificate');
  return { key, chain: [leaf, ...certificates.filter((certificate) => certificate !== leaf)] };
}

/** Options that restrict or replace something are refused if they cannot take effect. */
function refuseUnbuilt(options) {
  for (const name of ['clientCertEngine', 'privateKeyEngine', 'privateKeyIdentifier', 'sigalgs']) {
    if (isGiven(options[name])) validateString(options[name], `options.${name}`);
  }
  if (options.clientCertEngine || options.privateKeyEngine)
    throw createCodedError('ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED');
  if (options.sigalgs === '') throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.sigalgs', '');
  if (options.sigalgs) throwNotSupported('The TLS option sigalgs');
}

/** What a SecureContext holds as its `context`. */
class Context {
  /** @type {InstanceType<typeof TrustStore> | undefined} Until it is set, the default one applies. */
  #store;
  /** @type {{ key: any, chain: any[] }[]} */
  pairs;
  #identities;

  /** @param {any} options */
  constructor(options) {
    const tls = require('node/tls');
    const { ca, cert, key, pfx, crl, passphrase, ciphers, sessionTimeout, ticketKeys, secureOptions } = options;
    const versions = chooseVersions(options);
    const ecdhCurve = options.ecdhCurve ?? tls.DEFAULT_ECDH_CURVE;
    if (isGiven(ciphers)) validateString(ciphers, 'options.ciphers');
    validateString(ecdhCurve, 'options.ecdhCurve');
    refuseUnbuilt(options);
    const suites = chooseSuites(ciphers || tls.DEFAULT_CIPHERS);
    this.suites = suites.filter(({ version }) => versions.includes(version)).map(({ id }) => id);
    this.groups = chooseGroups(ecdhCurve);
    this.prefersOwnOrder = Boolean(options.honorCipherOrder || secureOptions & SERVER_PREFERENCE);
    this.givesTickets = !(secureOptions & NO_TICKET);
    this.allowsPartialChain = Boolean(options.allowPartialTrustChain);

    if (ca) this.#store = new TrustStore(listOf(ca).flatMap((value) => parsePem(toSource(value, 'ca'))));
    this.issuers = this.#store?.certificates ?? [];
    const chains = listOf(cert).map(readChain);
    this.pairs = pairUp(
      Array.isArray(key)
        ? key.map((value) => readKey(value?.pem ?? value, value?.passphrase ?? passphrase))
        : listOf(key).map((value) => readKey(value, passphrase)),
      chains,
    );
    this.crls = listOf(crl).flatMap(readCrls);
    for (const pair of listOf(pfx).map((value) => readPfx(value, passphrase))) {
      this.pairs.push(pair);
      if (pair.chain.length > 1) this.#trust(pair.chain.slice(1));
    }
    this.#identities = this.#prepareIdentities();

    if (isGiven(sessionTimeout)) validateInt32(sessionTimeout, 'options.sessionTimeout', 0);
    this.ticketLifetime = sessionTimeout || DEFAULT_SESSION_SECONDS;
    if (isGiven(ticketKeys)) {
      validateArrayBufferView(ticketKeys, 'options.ticketKeys');
      if (ticketKeys.byteLength !== 48) {
        throw createCodedError(
          'ERR_INVALID_ARG_VALUE',
          'options.ticketKeys',
          ticketKeys.byteLength,
          'must be exactly 48 bytes',
        );
      }
      this.setTicketKeys(ticketKeys);
    }
  }

  /** Like OpenSSL, completes a lone certificate's chain from `ca`. */
  #prepareIdentities() {
    if (this.pairs.length === 0) return undefined;
    const { writers } = require('node/crypto/keys/asn1');
    const complete = (chain) =>
      chain.length === 1 && this.#store ? require('node/tls/verify').pathOf(chain, this.#store) : chain;
    return binding.identities(
      this.pairs.map(({ key, chain }) => [writers.pkcs8(key), ...complete(chain).map(({ raw }) => raw)]),
    );
  }

  #trust(certificates) {
    this.#store = this.store.with(certificates);
    this.issuers = [...this.issuers, ...certificates];
  }

  get identities() {
    return this.#identities;
  }

  get store() {
    return this.#store ?? defaultStore();
  }

  /** Not in Node's docs, but the usual way to add to the default roots. */
  addCACert(pem) {
    this.#trust(parsePem(toSource(pem, 'ca')));
  }

  getTicketKeys() {
    this.ticketKeys ??= require('node/crypto/random').randomBytes(48);
    return Buffer.from(this.ticketKeys);
  }

  setTicketKeys(keys) {
    this.ticketKeys = Buffer.from(asBuffer(keys));
  }
}

/** @type {(options?: any) => any} */
function createSecureContext(options) {
  options ||= {};
  validateObject(options, 'options');
  // Reads NODE_EXTRA_CA_CERTS now, so that a bad one is reported at start.
  if (!options.ca) defaultStore();
  return Object.assign(Object.create(SecureContext.prototype), { context: new Context(options) });
}

/** @type {(secureProtocol?: string, secureOptions?: number, minVersion?: string, maxVersion?: string) => any} */
function SecureContext(secureProtocol, secureOptions, minVersion, maxVersion) {
  return createSecureContext({ secureProtocol, secureOptions, minVersion, maxVersion });
}

/** @type {(value: any) => Context | undefined} Takes a SecureContext or its `context`. */
const contextOf = (value) => [value, value?.context].find((each) => each instanceof Context);

module.exports = { SecureContext, createSecureContext, contextOf };
