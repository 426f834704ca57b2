// requires: crypto
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { Transform } = require('node:stream');
const { promisify } = require('node:util');
const { test, spawnRuntimeSync } = require('../harness');

const counting = (length) => Buffer.from(Array.from({ length }, (_, i) => i * 7));
const summary = (...parts) => crypto.hash('sha256', Buffer.concat(parts.map((part) => Buffer.from(part)))).slice(0, 16);

// The summaries were taken from Node 26, and so from OpenSSL.
const DIGESTS = {
  md5: 'e266f8446f293ff1',
  sha1: 'c56e6e01b7726d08',
  sha224: '925f258802c53cd6',
  sha256: '1c83614fef6022ab',
  sha384: 'd4bd08d30daa76cd',
  sha512: 'd0ce9ee0aa526572',
  'sha512-224': '82ccd908350d2275',
  'sha512-256': '0f4e822145056d42',
  'sha3-256': 'ecef46e99bfeec47',
  'sha3-512': '4dd20324d067a8a6',
  ripemd160: 'b4e89f6baa8f9370',
  blake2b512: '54b5866f6e16eb06',
  blake2s256: 'bb5c8f1a8a95ff56',
  shake128: '7e66ec7a89f33466',
  shake256: '2f65de47a72bc023',
};
const CIPHERS = {
  'aes-128-ecb': '3fac22d1cf7f6084',
  'aes-256-cbc': '779ad9f452041599',
  'aes-192-ctr': 'ddd19ec9c6ae500c',
  'aes-128-cfb': '4c75eddffb37c727',
  'aes-128-ofb': '10b7d257cfcc627a',
  'aes-256-gcm': 'e36d4d9b72afa894',
  'aes-192-gcm': 'cd6e0e325794a50c',
  'aes-128-ccm': 'e80f443837a3abb4',
  'des-ede3-cbc': 'd1533a2f840c9a1a',
  chacha20: '623cee9929db4341',
  'chacha20-poly1305': '1f2346b5619fe3c1',
};

function digestSummary(name) {
  const hash = crypto.createHash(name).update('é').update(counting(300)).update('ff', 'hex');
  if (name.startsWith('shake')) return summary(crypto.hash(name, 'é', { outputLength: 99 }));
  return summary(
    hash.copy().update('more').digest(),
    hash.digest('base64'),
    crypto.createHmac(name, counting(200)).update('text').digest(),
    crypto.pbkdf2Sync('password', 'salt', 3, 70, name),
    crypto.hkdfSync(name, 'key', '', 'info', 70),
  );
}

/** Feeds the data in uneven pieces. */
function crypt(name, data, tag) {
  const { keyLength, ivLength = 0, mode } = crypto.getCipherInfo(name);
  const isAead = /gcm|ccm|poly/.test(name);
  const make = tag === undefined ? crypto.createCipheriv : crypto.createDecipheriv;
  const cipher = make(name, counting(keyLength), counting(name === 'aes-192-gcm' ? 21 : ivLength), {
    authTagLength: isAead ? 16 : undefined,
  });
  if (tag) cipher.setAuthTag(tag);
  if (isAead) cipher.setAAD(counting(19), { plaintextLength: data.length });
  const cuts = mode === 'ccm' ? [0, data.length] : [0, 5, 5, 16, 1200, data.length];
  const text = Buffer.concat([
    ...cuts.slice(1).map((end, i) => cipher.update(data.subarray(cuts[i], end))),
    cipher.final(),
  ]);
  return { text, tag: isAead && tag === undefined ? cipher.getAuthTag() : null };
}

test('hashes, HMAC, PBKDF2 and HKDF agree with OpenSSL', () => {
  for (const [name, expected] of Object.entries(DIGESTS)) assert.equal(digestSummary(name), expected, name);
});

test('ciphers agree with OpenSSL, and decrypt what they encrypt', () => {
  const data = counting(2501);
  for (const [name, expected] of Object.entries(CIPHERS)) {
    const { text, tag } = crypt(name, data);
    assert.equal(summary(text, tag ?? ''), expected, name);
    assert.deepEqual(crypt(name, text, tag).text, data, name);
    text[0] ^= 1;
    if (tag) assert.throws(() => crypt(name, text, tag), /unable to authenticate/, name);
  }
});

test('bad keys, padding and missing tags are errors', () => {
  const [key, iv] = [counting(16), counting(16)];
  assert.throws(() => crypto.createCipheriv('aes-256-cbc', key, iv), { code: 'ERR_CRYPTO_INVALID_KEYLEN' });
  assert.throws(() => crypto.createCipheriv('aes-128-gcm', key, ''), { code: 'ERR_CRYPTO_INVALID_IV' });
  assert.throws(() => crypto.createDecipheriv('aes-128-gcm', key, iv).final(), /unable to authenticate/);
  const decipher = crypto.createDecipheriv('aes-128-cbc', key, iv);
  decipher.update(counting(32));
  assert.throws(() => decipher.final(), { code: 'ERR_OSSL_BAD_DECRYPT' });
});

test('scrypt and Argon2 agree with OpenSSL, and keep to their limits', async () => {
  const derived = await promisify(crypto.scrypt)('password', 'salt', 8, { N: 16, p: 2 });
  assert.equal(derived.toString('hex'), '1e58e7aeedb29e78');
  const parameters = { message: 'password', nonce: 'somesalt', parallelism: 2, tagLength: 8, memory: 32, passes: 2 };
  assert.equal(crypto.argon2Sync('argon2id', parameters).toString('hex'), 'ed5221959642ec26');
  assert.throws(() => crypto.scryptSync('a', 'b', 8, { N: 2 ** 20 }), { code: 'ERR_CRYPTO_INVALID_SCRYPT_PARAMS' });
});

test('a hash is a stream', async () => {
  const hash = crypto.createHash('md5');
  assert.ok(hash instanceof Transform);
  assert.deepEqual(await hash.setEncoding('hex').end('abc').toArray(), ['900150983cd24fb0d6963f7d28e17f72']);
});

test('random values have their shape and stay in their range', () => {
  assert.match(crypto.randomUUID(), /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.notDeepEqual(crypto.randomBytes(16), crypto.randomBytes(16));
  const filled = crypto.randomFillSync(new Uint32Array(8), 2, 4);
  assert.deepEqual([...filled.subarray(0, 2), ...filled.subarray(6)], [0, 0, 0, 0]);
  assert.ok(filled.some(Boolean));
  assert.deepEqual(new Set(Array.from({ length: 200 }, () => crypto.randomInt(-1, 2))), new Set([-1, 0, 1]));
});

test('long random values are new each time, and fill just their place', () => {
  const [one, other] = [1, 2].map(() => crypto.randomFillSync(Buffer.alloc(5003, 7), 1, 5001));
  assert.deepEqual([one[0], one[5002]], [7, 7]);
  const windows = [one, other].flatMap((bytes) =>
    Array.from({ length: 624 }, (_, i) => bytes.readBigInt64BE(8 * i + 10)),
  );
  assert.equal(new Set(windows).size, windows.length);
});

test('a chained cipher gives the same wherever its input is cut', () => {
  const text = counting(3500);
  for (const name of ['aes-192-cbc', 'aes-192-cfb']) {
    const pass = (create, data, step) => {
      const cipher = create(name, counting(24), counting(16));
      const pieces = [];
      for (let at = 0; at < data.length; at += step) pieces.push(cipher.update(data.subarray(at, at + step)));
      return Buffer.concat([...pieces, cipher.final()]);
    };
    const sealed = pass(crypto.createCipheriv, text, text.length);
    for (const step of [15, 32, 47, 48, 49, 1111, 4000]) {
      assert.ok(pass(crypto.createCipheriv, text, step).equals(sealed), `${name} ${step}`);
      assert.ok(pass(crypto.createDecipheriv, sealed, step).equals(text), `${name} ${step}`);
    }
  }
});

test('stream ciphers give what Node gives for long pieces of uneven size', () => {
  const cases = [
    ['aes-256-ctr', 16, 'ab05e1e8a87b8cb3'],
    ['aes-256-gcm', 12, '490c65e50e54d0e0'],
    ['aes-256-ofb', 16, 'a9d4514a0dc29450'],
    ['chacha20-poly1305', 12, '8527756dc597bcd5'],
    ['chacha20', 16, '25566183a8ed2b21'],
  ];
  for (const [name, ivLength, expected] of cases) {
    const cipher = crypto.createCipheriv(name, Buffer.alloc(32, 1), Buffer.alloc(ivLength, 2));
    const hash = crypto.createHash('sha256');
    for (const size of [5, 2048, 4099, 0, 17, 9000]) hash.update(cipher.update(Buffer.alloc(size, 'abc')));
    cipher.final();
    if (ivLength === 12) hash.update(cipher.getAuthTag());
    assert.equal(hash.digest('hex').slice(0, 16), expected, name);
  }
});

test('an authenticated message is the same in one piece and in several', () => {
  const [nonce, associated, text] = [counting(12), counting(21), counting(100)];
  const keyLengths = { 'aes-128-gcm': 16, 'aes-192-gcm': 24, 'aes-256-gcm': 32, 'chacha20-poly1305': 32 };
  const pass = (cipher, data, cut) => {
    cipher.setAAD(associated.subarray(0, 5)).setAAD(associated.subarray(5));
    return Buffer.concat([cipher.update(data.subarray(0, cut)), cipher.update(data.subarray(cut))]);
  };
  for (const [name, keyLength] of Object.entries(keyLengths)) {
    const key = counting(keyLength);
    const [whole, ...others] = [100, 0, 37].map((cut) => {
      const cipher = crypto.createCipheriv(name, key, nonce);
      return { sealed: Buffer.concat([pass(cipher, text, cut), cipher.final()]), tag: cipher.getAuthTag() };
    });
    assert.deepEqual(others, [whole, whole], name);
    const open = (sealed, cut, isTagFirst) => {
      const decipher = crypto.createDecipheriv(name, key, nonce);
      if (isTagFirst) decipher.setAuthTag(whole.tag);
      const opened = pass(decipher, sealed, cut);
      if (!isTagFirst) decipher.setAuthTag(whole.tag);
      return Buffer.concat([opened, decipher.final()]);
    };
    for (const isTagFirst of [false, true]) {
      for (const cut of [100, 37]) {
        assert.deepEqual(open(whole.sealed, cut, isTagFirst), text, name);
        assert.throws(() => open(Buffer.from(whole.sealed).reverse(), cut, isTagFirst), /unable to authenticate/);
        assert.throws(() => open(Buffer.concat([whole.sealed, nonce]), cut, isTagFirst), /unable to authenticate/);
      }
    }
  }
});

test('Hash and Hmac are the classes of what is created, and warn when they are called', () => {
  assert.ok(crypto.createHash('md5') instanceof crypto.Hash && crypto.createHmac('md5', 'k') instanceof crypto.Hmac);
  const { stderr } = spawnRuntimeSync([
    '-e',
    'const { Hash, Hmac } = require("crypto"); Hash("md5"); new Hmac("md5", "k")',
  ]);
  assert.deepEqual(stderr.match(/DEP\d+/g), ['DEP0179', 'DEP0181']);
});
