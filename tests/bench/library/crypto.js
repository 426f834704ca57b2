const crypto = require('node:crypto');

module.exports = ({ job, onBytes, through, bytes, MB }) => {
  const native = { native: true };
  const key = bytes(32);

  const hashes = ['md5', 'sha1', 'sha224', 'sha256', 'sha512', 'sha512-256', 'sha3-256', 'shake128', 'ripemd160'];
  for (const name of [...hashes, 'blake2b512', 'blake2s256']) {
    onBytes(`hash ${name}`, (data) => crypto.createHash(name).update(data).digest('hex'));
  }
  onBytes('hash one-shot', (data) => crypto.hash('sha256', data));
  onBytes('hash promise', (data) => crypto.subtle.digest('SHA-256', data));
  onBytes('hash stream', (data) => through(crypto.createHash('sha256'), data));
  onBytes('hash hmac', (data) => crypto.createHmac('sha256', key).update(data).digest());
  for (const name of ['sha1', 'sha256', 'sha512']) {
    job(`derive pbkdf2 ${name}`, native, () => () => crypto.pbkdf2Sync('secret', 'salt', 10000, 32, name));
  }
  job('derive hkdf', native, () => () => crypto.hkdfSync('sha256', key, 'salt', 'info', 64));
  job('derive scrypt', native, () => () => crypto.scryptSync('secret', 'salt', 32, { N: 2048 }));
  const costs = { message: 'secret', nonce: key, parallelism: 1, tagLength: 32, memory: 4096, passes: 2 };
  job('derive argon2', native, () => () => crypto.argon2Sync('argon2id', costs));

  const modes = ['aes-128-cbc', 'aes-256-cbc', 'aes-256-ctr', 'aes-256-cfb', 'aes-128-ccm', 'aes-256-gcm'];
  for (const name of [...modes, 'chacha20-poly1305', 'des-ede3-cbc']) {
    // A peer may lack a cipher.
    const { keyLength, ivLength, mode } = crypto.getCipherInfo(name) ?? { keyLength: 0, ivLength: 0 };
    const isAuthenticated = /gcm|ccm|poly1305/.test(name);
    const args = [name, bytes(keyLength), bytes(ivLength), isAuthenticated ? { authTagLength: 16 } : undefined];
    const sizes = { small: 64, large: name.startsWith('des') ? MB / 10 : MB, native: true };
    const encrypt = (data) => {
      const cipher = crypto.createCipheriv(...args);
      return [cipher.update(data), cipher.final(), isAuthenticated && cipher.getAuthTag()];
    };
    job(`cipher ${name}`, sizes, (size) => encrypt.bind(null, bytes(size)));
    job(`decipher ${name}`, sizes, (size) => {
      const [head, tail, tag] = encrypt(bytes(size));
      const data = Buffer.concat([head, tail]);
      return () => {
        const decipher = crypto.createDecipheriv(...args);
        if (tag) decipher.setAuthTag(tag);
        return [decipher.update(data), decipher.final()];
      };
    });
    if (!isAuthenticated || mode === 'ccm') continue;
    onBytes(`cipher in pieces ${name}`, (data) => {
      const cipher = crypto.createCipheriv(...args);
      for (let at = 0; at < data.length; at += 16384) cipher.update(data.subarray(at, at + 16384));
      return cipher.final();
    });
  }
  job('cipher promise aes-gcm', { small: 64, large: MB, native: true }, async (size) => {
    const secret = await crypto.subtle.importKey('raw', key, 'AES-GCM', false, ['encrypt']);
    const [data, iv] = [bytes(size), bytes(12)];
    return () => crypto.subtle.encrypt({ name: 'AES-GCM', iv }, secret, data);
  });

  onBytes('random bytes', (data) => crypto.randomBytes(data.length));
  job('random UUID', {}, () => () => crypto.randomUUID());

  // A type, its options, and the hash that it usually signs with.
  const keyTypes = {
    'P-256': ['ec', { namedCurve: 'P-256' }, 'sha256'],
    'P-384': ['ec', { namedCurve: 'P-384' }, 'sha384'],
    'P-521': ['ec', { namedCurve: 'P-521' }, 'sha512'],
    secp256k1: ['ec', { namedCurve: 'secp256k1' }, 'sha256'],
    ed25519: ['ed25519', {}, null],
    x25519: ['x25519', {}],
    'rsa 2048': ['rsa', { modulusLength: 2048 }, 'sha256'],
    'rsa 3072': ['rsa', { modulusLength: 3072 }, 'sha256'],
    modp14: ['dh', { group: 'modp14' }],
  };
  for (const [name, [type, options, hash]] of Object.entries(keyTypes)) {
    const generate = () => crypto.generateKeyPairSync(type, options);
    let pair;
    const withKeys = (label, prepare) => job(`key ${label} ${name}`, native, () => prepare((pair ??= generate())));
    // The search for RSA's primes takes too uneven a time.
    if (type !== 'rsa') job(`key generate ${name}`, native, () => generate);
    if (type !== 'rsa' && type !== 'ed25519') withKeys('agree', (keys) => () => crypto.diffieHellman(keys));
    if (hash === undefined) continue;
    withKeys('sign and verify', ({ privateKey, publicKey }) => {
      return () => crypto.verify(hash, key, publicKey, crypto.sign(hash, key, privateKey));
    });
    if (type === 'ed25519') continue;
    withKeys('createSign', (keys) => () => crypto.createSign(hash).update(key).sign(keys.privateKey));
    withKeys('createVerify', ({ privateKey, publicKey }) => {
      const signature = crypto.sign(hash, key, privateKey);
      return () => crypto.createVerify(hash).update(key).verify(publicKey, signature);
    });
    if (type !== 'rsa') continue;
    withKeys('encrypt', (keys) => () => crypto.publicEncrypt(keys.publicKey, key));
    withKeys('decrypt', (keys) =>
      crypto.privateDecrypt.bind(null, keys.privateKey, crypto.publicEncrypt(keys.publicKey, key)),
    );
  }
};
