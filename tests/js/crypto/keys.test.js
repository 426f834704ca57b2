// requires: crypto openssl
// Public-key operations, each against the openssl command.
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs');
const { test } = require('../harness');
const { folder, openssl, issue, authority } = require('../tls/pki');

function file(name, content) {
  fs.writeFileSync(`${folder}/${name}`, content);
  return name;
}

const generate = (...args) => openssl('genpkey', '-algorithm', ...args).toString();
const onCurve = (curve) => generate('EC', '-pkeyopt', `ec_paramgen_curve:${curve}`);
const CURVES = ['prime256v1', 'secp384r1', 'secp521r1', 'secp256k1'];
const keys = { rsa: generate('RSA'), ed25519: generate('ED25519'), x25519: generate('X25519') };
for (const curve of CURVES) keys[curve] = onCurve(curve);

test('keys pass through PEM, DER and JWK unchanged', () => {
  for (const [name, pem] of Object.entries(keys)) {
    const key = crypto.createPrivateKey(pem);
    const viaJwk = crypto.createPrivateKey({ key: key.export({ format: 'jwk' }), format: 'jwk' });
    assert.equal(viaJwk.export({ type: 'pkcs8', format: 'pem' }), pem, name);
    const spki = crypto.createPublicKey(key).export({ type: 'spki', format: 'der' });
    assert.deepEqual(spki, openssl('pkey', '-in', file('key', pem), '-pubout', '-outform', 'DER'), name);
  }
});

test('a cloned key is the same key', () => {
  const privateKey = crypto.createPrivateKey(keys.prime256v1);
  const publicKey = crypto.createPublicKey(privateKey);
  const clone = structuredClone(publicKey);
  assert.ok(clone.equals(publicKey));
  assert.deepEqual(
    crypto.diffieHellman({ privateKey, publicKey: clone }),
    crypto.diffieHellman({ privateKey, publicKey }),
  );
});

test('encrypted keys go both ways', () => {
  const key = crypto.createPrivateKey(keys.prime256v1);
  for (const type of ['pkcs8', 'sec1']) {
    const pem = key.export({ type, format: 'pem', cipher: 'aes-256-cbc', passphrase: 'open' });
    assert.equal(`${openssl('pkey', '-in', file('key', pem), '-passin', 'pass:open')}`, keys.prime256v1);
    assert.throws(() => crypto.createPrivateKey({ key: pem, passphrase: 'shut' }));
  }
  for (const how of [
    ['pkey', '-traditional', '-des3'],
    ['pkcs8', '-topk8', '-v1', 'PBE-SHA1-3DES'],
    ['pkcs8', '-topk8'],
  ]) {
    const pem = openssl(...how, '-in', file('key', keys.prime256v1), '-passout', 'pass:open');
    assert.ok(crypto.createPrivateKey({ key: pem, passphrase: 'open' }).equals(key));
  }
});

test('a damaged key or certificate is an error', () => {
  const der = crypto.createPrivateKey(keys.prime256v1).export({ type: 'pkcs8', format: 'der' });
  const { raw } = new crypto.X509Certificate(issue().cert);
  for (let length = 0; length < der.length; length += 5) {
    assert.throws(() => crypto.createPrivateKey({ key: der.subarray(0, length), type: 'pkcs8', format: 'der' }));
    assert.throws(() => new crypto.X509Certificate(raw.subarray(0, length)));
  }
});

test('signatures go both ways, for short and long messages', () => {
  const pss = { padding: crypto.constants.RSA_PKCS1_PSS_PADDING, saltLength: 20 };
  const cases = [
    ['rsa', 'sha256'],
    ['rsa', 'sha1'],
    ['rsa', 'sha384', pss],
    ...CURVES.map((curve) => [curve, 'sha256']),
  ];
  for (const [name, hash, options] of cases) {
    const key = { key: keys[name], ...options };
    const how = options ? ['-sigopt', 'rsa_padding_mode:pss', '-sigopt', 'rsa_pss_saltlen:20'] : [];
    for (const message of ['short', 'long'.repeat(20000)]) {
      const dgst = (...args) => openssl('dgst', `-${hash}`, ...how, ...args, file('message', message));
      dgst(
        '-prverify',
        file('key', keys[name]),
        '-signature',
        file('signature', crypto.createSign(hash).update(message).sign(key)),
      );
      const signature = dgst('-sign', 'key');
      assert.equal(crypto.createVerify(hash).update(message).verify(key, signature), true, name);
      assert.equal(crypto.verify(hash, Buffer.from(`${message}!`), key, signature), false, name);
    }
  }
  const signature = openssl(
    'pkeyutl',
    '-sign',
    '-rawin',
    '-inkey',
    file('key', keys.ed25519),
    '-in',
    file('message', 'text'),
  );
  assert.deepEqual(crypto.sign(null, Buffer.from('text'), keys.ed25519), signature);
  assert.equal(crypto.verify(null, Buffer.from('test'), keys.ed25519, signature), false);
});

test('RSA encryption goes both ways', () => {
  const run = (operation, data) =>
    openssl(
      'pkeyutl',
      operation,
      '-inkey',
      file('key', keys.rsa),
      '-pkeyopt',
      'rsa_padding_mode:oaep',
      '-in',
      file('data', data),
    );
  assert.equal(`${run('-decrypt', crypto.publicEncrypt(keys.rsa, Buffer.from('up')))}`, 'up');
  assert.equal(`${crypto.privateDecrypt(keys.rsa, run('-encrypt', 'down'))}`, 'down');
  assert.equal(`${crypto.publicDecrypt(keys.rsa, crypto.privateEncrypt(keys.rsa, Buffer.from('raw')))}`, 'raw');
  assert.throws(() => crypto.privateDecrypt(keys.rsa, Buffer.alloc(256, 1)), {
    code: 'ERR_OSSL_RSA_OAEP_DECODING_ERROR',
  });
});

test('an RSA key may have primes of unlike size', () => {
  const key = {
    kty: 'RSA',
    n: '5LJRVR5tC51KlKOsAu4eHnK9cFbV4gQNXeV34nhQRJ79s9cWFWmDdu3JUuE365hMv6kNfRELKoK4Mfn9Ynw3HDp2KTq5AHAL',
    e: 'AQAB',
    d: 'xMNvGq783xtLiatwWW0J2OSbfMYZa0ZVQc4mYWFmnkLqkVynfFceiK5ql18kSjtKdg3u18rfP-6xtqlvnY9h83cz6iTbv0Ph',
    p: '6v7yVRGmcn2bI4kZix-zxAYnRUnHQ-c67Q3lFolxbS2g4787V4ADow',
    q: '-SM7qnlw-VDPsoVVoY12l-ISUL-gKKfw1BHgcjgx6Hk',
    dp: 'ij1KH2MPsIBVeDUZsq8GmEUqauc48qgfEP7Ail52PEzAPdnsNdAX0w',
    dq: '9Bq-emD0_YNdjcgwx9LIsTZzxaSMM2mhgNhnNuKym9k',
    qi: 'F89yDkadJelj9lfNXlq-hQq7t9xcGrrquXS2g-7De73WuPONmRibew',
  };
  const privateKey = crypto.createPrivateKey({ key, format: 'jwk' });
  for (const text of ['once', 'again']) {
    assert.equal(`${crypto.privateDecrypt(privateKey, crypto.publicEncrypt(privateKey, Buffer.from(text)))}`, text);
  }
});

test('Diffie-Hellman takes a short exponent only in a group that is known to be safe', () => {
  const [one, other] = [crypto.getDiffieHellman('modp14'), crypto.getDiffieHellman('modp14')];
  const [first, second] = [one.generateKeys(), other.generateKeys()];
  assert.deepEqual(one.computeSecret(second), other.computeSecret(first));
  assert.ok(one.getPrivateKey().length > 20 && one.getPrivateKey().length <= 29);
  const unknown = crypto.createDiffieHellman(crypto.getDiffieHellman('modp5').getPrime().fill(1, 9, 10));
  unknown.generateKeys();
  assert.ok(unknown.getPrivateKey().length > 180);
});

test('a P-256 scalar must lie between 0 and the order', () => {
  const ecdh = crypto.createECDH('prime256v1');
  for (const byte of [0, 0xff]) {
    assert.throws(() => ecdh.setPrivateKey(Buffer.alloc(32, byte)), { code: 'ERR_CRYPTO_INVALID_KEYTYPE' });
  }
  ecdh.setPrivateKey(Buffer.from([1]));
  assert.match(ecdh.getPublicKey('hex'), /^046b17d1f2e12c4247/);
});

test('new keys are sound, and agree on secrets', () => {
  const pem = {
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  };
  openssl(
    'pkey',
    '-check',
    '-in',
    file('key', crypto.generateKeyPairSync('rsa', { modulusLength: 1024, ...pem }).privateKey),
  );
  for (const name of ['x25519', ...CURVES]) {
    const own = crypto.generateKeyPairSync(name === 'x25519' ? name : 'ec', { namedCurve: name, ...pem });
    const shared = crypto.diffieHellman({
      privateKey: crypto.createPrivateKey(own.privateKey),
      publicKey: crypto.createPublicKey(keys[name]),
    });
    assert.deepEqual(
      shared,
      openssl('pkeyutl', '-derive', '-inkey', file('key', keys[name]), '-peerkey', file('peer', own.publicKey)),
    );
  }
  const [one, other] = [crypto.getDiffieHellman('modp2'), crypto.getDiffieHellman('modp2')];
  const [first, second] = [one.generateKeys(), other.generateKeys()];
  assert.deepEqual(one.computeSecret(second), other.computeSecret(first));
});

test('refuses public values that would give the secret away', () => {
  const ecdh = crypto.createECDH('prime256v1');
  const point = ecdh.generateKeys();
  point[64] ^= 1;
  assert.throws(() => ecdh.computeSecret(point), { code: 'ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY' });
  const publicKey = crypto.createPublicKey({ key: { kty: 'OKP', crv: 'X25519', x: 'A'.repeat(43) }, format: 'jwk' });
  assert.throws(() => crypto.diffieHellman({ privateKey: crypto.createPrivateKey(keys.x25519), publicKey }));
  const dh = crypto.getDiffieHellman('modp1');
  dh.generateKeys();
  assert.throws(() => dh.computeSecret(Buffer.from([1])), /too small/);
});

test('X509Certificate reads what openssl wrote', () => {
  const root = authority('Root, the first');
  const leaf = issue({ issuer: root, extensions: ['subjectAltName=DNS:*.devices.test,IP:::1,email:a@b.test'] });
  const [issuer, certificate] = [root, leaf].map(({ cert }) => new crypto.X509Certificate(cert));
  assert.equal(certificate.issuer, 'CN=Root\\, the first');
  assert.equal(certificate.subjectAltName, 'DNS:*.devices.test, IP Address:0:0:0:0:0:0:0:1, email:a@b.test');
  assert.equal(certificate.validFrom, 'Jan  1 00:00:00 2020 GMT');
  assert.ok(
    `${openssl('x509', '-in', leaf.certFile, '-noout', '-fingerprint', '-sha256')}`.includes(
      certificate.fingerprint256,
    ),
  );
  assert.deepEqual(
    ['a.devices.test', 'a.b.devices.test'].map((name) => certificate.checkHost(name)),
    ['*.devices.test', undefined],
  );
  assert.deepEqual([certificate.checkIP('::1'), certificate.checkIP('0.0.0.1')], ['::1', undefined]);
  assert.deepEqual([issuer.ca, certificate.ca, certificate.checkIssued(issuer)], [true, false, true]);
  assert.deepEqual([certificate.verify(issuer.publicKey), certificate.verify(certificate.publicKey)], [true, false]);
  assert.ok(certificate.checkPrivateKey(crypto.createPrivateKey(leaf.key)));
});

test('an other name shows only if its string is of the type that its kind prescribes', () => {
  const names = ['IA5:_a.b', 'UTF8:_a.b'].map((value) => `otherName:1.3.6.1.5.5.7.8.7;${value}`);
  const { cert } = issue({ extensions: [`subjectAltName=${names}`] });
  assert.equal(new crypto.X509Certificate(cert).subjectAltName, 'othername:SRVName:_a.b, othername:<unsupported>');
});
