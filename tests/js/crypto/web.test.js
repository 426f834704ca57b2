// requires: crypto
const assert = require('node:assert/strict');
const nodeCrypto = require('node:crypto');
const { test } = require('../harness');

const { subtle } = crypto;
const text = Buffer.from('a message that is longer than two blocks of AES');
const RSA = { modulusLength: 1024, publicExponent: new Uint8Array([1, 0, 1]), hash: 'SHA-256' };

test('digests', async () => {
  assert.deepEqual(Buffer.from(await subtle.digest('sha-384', text)), nodeCrypto.hash('sha384', text, 'buffer'));
  await assert.rejects(subtle.digest('MD5', text), { name: 'NotSupportedError' });
});

test('signs, and verifies with a key that went through JWK', async () => {
  for (const algorithm of [
    { name: 'RSASSA-PKCS1-v1_5', ...RSA },
    { name: 'RSA-PSS', ...RSA, saltLength: 32 },
    { name: 'ECDSA', namedCurve: 'P-384', hash: 'SHA-384' },
    { name: 'Ed25519' },
    { name: 'HMAC', hash: 'SHA-512' },
  ]) {
    const made = await subtle.generateKey(algorithm, true, ['sign', 'verify']);
    const signature = await subtle.sign(algorithm, made.privateKey ?? made, text);
    const key = await subtle.importKey('jwk', await subtle.exportKey('jwk', made.publicKey ?? made), algorithm, false, [
      'verify',
    ]);
    assert.equal(await subtle.verify(algorithm, key, signature, text), true, algorithm.name);
    assert.equal(await subtle.verify(algorithm, key, signature, text.subarray(1)), false, algorithm.name);
    assert.equal(await subtle.verify(algorithm, key, new Uint8Array(), text), false, algorithm.name);
  }
});

test('encrypts and decrypts', async () => {
  const iv = new Uint8Array(16);
  for (const algorithm of [
    { name: 'AES-GCM', iv, length: 256 },
    { name: 'AES-CBC', iv, length: 128 },
    { name: 'RSA-OAEP', ...RSA },
  ]) {
    const made = await subtle.generateKey(algorithm, false, ['encrypt', 'decrypt']);
    const sealed = await subtle.encrypt(algorithm, made.publicKey ?? made, text);
    assert.deepEqual(Buffer.from(await subtle.decrypt(algorithm, made.privateKey ?? made, sealed)), text);
    await assert.rejects(subtle.decrypt(algorithm, made.privateKey ?? made, sealed.slice(1)), {
      name: 'OperationError',
    });
  }
});

test('the counter of AES-CTR wraps within its length', async () => {
  const key = await subtle.importKey('raw', new Uint8Array(16), 'AES-CTR', false, ['encrypt']);
  const stream = async (last, size) =>
    Buffer.from(
      await subtle.encrypt(
        { name: 'AES-CTR', counter: new Uint8Array(16).fill(last, 15), length: 8 },
        key,
        new Uint8Array(size),
      ),
    );
  assert.deepEqual((await stream(255, 32)).subarray(16), await stream(0, 16));
});

test('derives a key on both sides, and wraps another with it', async () => {
  for (const algorithm of [{ name: 'X25519' }, { name: 'ECDH', namedCurve: 'P-256' }]) {
    const [one, other] = await Promise.all([0, 1].map(() => subtle.generateKey(algorithm, false, ['deriveKey'])));
    const derive = (own, peer) =>
      subtle.deriveKey(
        { ...algorithm, public: peer.publicKey },
        own.privateKey,
        { name: 'AES-KW', length: 128 },
        false,
        ['wrapKey', 'unwrapKey'],
      );
    const key = await subtle.generateKey({ name: 'AES-GCM', length: 256 }, true, ['encrypt']);
    const wrapped = await subtle.wrapKey('raw', key, await derive(one, other), 'AES-KW');
    const unwrapped = await subtle.unwrapKey('raw', wrapped, await derive(other, one), 'AES-KW', 'AES-GCM', true, [
      'encrypt',
    ]);
    assert.deepEqual(await subtle.exportKey('raw', unwrapped), await subtle.exportKey('raw', key));
  }
});

test("a key's limits hold, whatever a program does to its properties", async () => {
  const key = await subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, false, ['verify']);
  key.usages.push('sign');
  await assert.rejects(subtle.sign('HMAC', key, text), { name: 'InvalidAccessError' });
  await assert.rejects(subtle.exportKey('raw', key), /not extractable/);
});
