// requires: crypto
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test, spawnRuntimeSync } = require('../harness');

const key = Buffer.alloc(16);
const iv = Buffer.alloc(12);

test('a short GCM tag needs authTagLength', () => {
  const cipher = crypto.createCipheriv('aes-128-gcm', key, iv, { authTagLength: 12 });
  const encrypted = Buffer.concat([cipher.update('text'), cipher.final()]);
  const createDecipher = (options) =>
    crypto.createDecipheriv('aes-128-gcm', key, iv, options).setAuthTag(cipher.getAuthTag());
  assert.throws(() => createDecipher(), { code: 'ERR_CRYPTO_INVALID_AUTH_TAG' });
  const decipher = createDecipher({ authTagLength: 12 });
  assert.equal(`${decipher.update(encrypted)}${decipher.final()}`, 'text');
});

test('RSA-PSS key generation refuses hash, mgf1Hash and unknown digests', () => {
  const generateKeys = (options) => () => crypto.generateKeyPairSync('rsa-pss', { modulusLength: 512, ...options });
  assert.throws(generateKeys({ hash: 'sha256' }), /'options.hash' is no longer supported/);
  assert.throws(generateKeys({ mgf1Hash: 'sha256' }), /'options.mgf1Hash' is no longer supported/);
  assert.throws(generateKeys({ hashAlgorithm: 'sha2' }), { message: 'Invalid digest: sha2' });
});

test('raw key import refuses strings, and a public key as a private one', () => {
  const options = { format: 'raw-public', asymmetricKeyType: 'ed25519' };
  assert.throws(() => crypto.createPublicKey({ key: 'a'.repeat(32), ...options }), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => crypto.createPrivateKey({ key: Buffer.alloc(32), ...options }), {
    code: 'ERR_INVALID_ARG_VALUE',
  });
});

test('KeyObject getters check the type of the key', () => {
  const { publicKey } = crypto.generateKeyPairSync('ed25519');
  const secretKey = crypto.createSecretKey(key);
  assert.throws(() => Reflect.get(secretKey, 'symmetricKeySize', publicKey), { code: 'ERR_INVALID_THIS' });
  assert.throws(() => Reflect.get(publicKey, 'asymmetricKeyType', secretKey), { code: 'ERR_INVALID_THIS' });
});

test('Web Crypto orders usages and validates keys and sizes', async () => {
  const { subtle } = crypto;
  const aesKey = await subtle.importKey('raw', key, 'AES-GCM', false, ['wrapKey', 'decrypt', 'wrapKey']);
  assert.deepEqual(aesKey.usages, ['decrypt', 'wrapKey']);
  await assert.rejects(subtle.encrypt({ name: 'AES-GCM', iv }, aesKey, iv), /Unable to use this key to encrypt/);
  await assert.rejects(subtle.sign('HMAC', aesKey, iv), /Key algorithm mismatch/);
  const hkdfKey = await subtle.importKey('raw', key, 'HKDF', false, ['deriveBits']);
  const algorithm = { name: 'HKDF', hash: 'SHA-256', salt: iv, info: Buffer.alloc(1025) };
  await assert.rejects(subtle.deriveBits(algorithm, hkdfKey, 8), { name: 'OperationError' });
  assert.throws(() => crypto.getRandomValues(new Uint8Array(65537)), QuotaExceededError);
});

function collectDeprecations(source, flags = []) {
  const prelude = `import crypto from 'node:crypto';
    const importKey = (extractable) =>
      crypto.subtle.importKey('raw', Buffer.alloc(16), { name: 'HMAC', hash: 'SHA-256' }, extractable, ['sign']);`;
  const { status, stderr } = spawnRuntimeSync([...flags, '--input-type=module', '-e', prelude + source]);
  assert.equal(status, 0, stderr);
  return stderr.match(/DEP\d+/g) ?? [];
}

test('each deprecated use warns once', () => {
  const source = `for (const _ of [0, 1]) {
    const ecdh = crypto.createECDH('prime256v1');
    ecdh.setPublicKey(ecdh.generateKeys());
    crypto.pseudoRandomBytes(1);
    crypto.createHash('shake128');
    crypto.createHmac('sha256', await importKey(true));
    crypto.KeyObject.from(await importKey(false));
  }`;
  const expected = ['DEP0031', 'DEP0115', 'DEP0198', 'DEP0203', 'DEP0204'];
  assert.deepEqual(collectDeprecations(source, ['--pending-deprecation']), expected);
});

test('the replacements do not warn', () => {
  const source = `crypto.createHash('shake128', { outputLength: 16 });
    crypto.hash('shake256', '', { outputLength: 32 });
    crypto.createHmac('sha256', crypto.KeyObject.from(await importKey(true)));
    await crypto.subtle.sign('HMAC', await importKey(false), Buffer.alloc(1));`;
  assert.deepEqual(collectDeprecations(source), []);
});

test('keys are recognized and compared by their contents, whatever their prototype', async () => {
  const { isDeepStrictEqual, types } = require('node:util');
  const createKey = (text) => crypto.createSecretKey(Buffer.from(text));
  const forged = Object.create(Object.getPrototypeOf(createKey('a')));
  assert.deepEqual([types.isKeyObject(forged), types.isCryptoKey(Object.create(CryptoKey.prototype))], [false, false]);
  assert.ok(types.isKeyObject(Object.setPrototypeOf(createKey('a'), null)));
  assert.ok(!isDeepStrictEqual(createKey('a'), forged));
  const prototype = Object.create(forged, { equals: { value: () => true } });
  const [first, second] = ['a', 'b'].map((text) => Object.setPrototypeOf(createKey(text), prototype));
  assert.ok(!isDeepStrictEqual(first, second));

  const importKey = (bytes, usage) => crypto.subtle.importKey('raw', bytes, 'AES-GCM', false, [usage]);
  const cryptoKey = await importKey(key, 'encrypt');
  assert.ok(!types.isKeyObject(cryptoKey) && isDeepStrictEqual(cryptoKey, await importKey(key, 'encrypt')));
  assert.ok(!isDeepStrictEqual(cryptoKey, await importKey(key, 'decrypt')));
  assert.ok(!isDeepStrictEqual(cryptoKey, await importKey(Buffer.alloc(16, 1), 'encrypt')));
});

test('RSA_SSLV23_PADDING is defined', () => {
  assert.deepEqual([crypto.constants.RSA_SSLV23_PADDING, require('node:constants').RSA_SSLV23_PADDING], [2, 2]);
});
