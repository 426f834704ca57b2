// What Web Crypto's algorithms do. Each function takes normalised parameters and a key's slots, and reads its
// input before it first waits.

const { Buffer } = require('node/buffer');
const { EMPTY, toBigInt } = require('node/crypto/bytes');
const { findDigest } = require('node/crypto/digests');
const { domError } = require('web/crypto/key');

const binding = internalBinding('crypto');

const operationError = (message) => domError('Operation', message);

/** @type {(start: (callback: (error: any, result?: any) => void) => void) => Promise<any>} */
const inBackground = (start) =>
  new Promise((resolve, reject) => start((error, result) => (error ? reject(error) : resolve(result))));

/** @type {(hash: { name: string }, data: any) => any} */
function digest({ name }, data) {
  const { id, size } = findDigest(name);
  return binding.hashOnce(id, data, size, 0);
}

function hmac({ algorithm, record }, data) {
  const { id, size } = findDigest(algorithm.hash.name);
  const state = binding.hmacNew(id, record.secret);
  binding.hashUpdate(state, data);
  return binding.hashFinish(state, size, 0);
}

/** @type {(parameters: any, key: any, data: any, signature?: any) => any} Signs, or given a signature, verifies. */
function signOrVerify({ name, hash, saltLength }, key, data, signature) {
  if (name === 'HMAC') return signature ? binding.equal(hmac(key, data), signature) : hmac(key, data);
  const { signing, verifying, run, PSS_PADDING } = require('node/crypto/signature');
  const request = {
    key: key.record,
    algorithm: (hash ?? key.algorithm.hash)?.name,
    data,
    padding: name === 'RSA-PSS' ? PSS_PADDING : undefined,
    saltLength,
    dsaEncoding: 'ieee-p1363',
  };
  return inBackground((done) => run(signature ? verifying(request, signature) : signing(request), done));
}

const modes = () => require('node/crypto/cipher_modes');
const aes = (secret, mode) => `aes-${secret.length * 8}-${mode}`;

/** Only the counter's last `length` bits count, so it may wrap around in the middle of the data. */
function ctr({ counter, length }, secret, data) {
  if (counter.length !== 16) throw operationError('algorithm.counter must contain exactly 16 bytes');
  if (length === 0 || length > 128) throw operationError('AES-CTR algorithm.length must be between 1 and 128');
  const [start, period, blocks] = [toBigInt(counter), 1n << BigInt(length), BigInt(Math.ceil(data.length / 16))];
  if (blocks > period) throw operationError('The data is longer than the counter allows');
  const run = (iv, part) => modes().runCipher(aes(secret, 'ctr'), secret, iv, true, part);
  const left = period - (start % period);
  if (blocks <= left) return run(counter, data);
  const wrapped = Buffer.from((start - (start % period)).toString(16).padStart(32, '0'), 'hex');
  return Buffer.concat([
    run(counter, data.subarray(0, Number(left) * 16)),
    run(wrapped, data.subarray(Number(left) * 16)),
  ]);
}

function aead({ name, iv, additionalData, tagLength = 128 }, secret, data, encrypts) {
  const isGcm = name === 'AES-GCM';
  if (!(isGcm ? [32, 64, 96, 104, 112, 120, 128] : [128]).includes(tagLength)) {
    throw operationError(`${tagLength} is not a valid ${name} tag length`);
  }
  if (!isGcm && iv.length !== 12) throw operationError('algorithm.iv must contain exactly 12 bytes');
  const size = tagLength / 8;
  const mode = modes().startCipher(isGcm ? aes(secret, 'gcm') : name, secret, iv, encrypts, size);
  if (additionalData) mode.associate(additionalData);
  if (encrypts) return Buffer.concat([mode.update(data), mode.final(), mode.tag]);
  if (data.length < size) throw operationError('The provided data is too small.');
  mode.expectTag(data.subarray(-size));
  const plain = mode.update(data.subarray(0, -size));
  mode.final();
  return plain;
}

/** @type {(parameters: any, key: any, data: any, encrypts: boolean) => any} */
function crypt(parameters, { record, algorithm }, data, encrypts) {
  const { secret } = record;
  switch (parameters.name) {
    case 'RSA-OAEP': {
      const { id } = findDigest(algorithm.hash.name);
      const key = require('node/crypto/keys/record').handleOf(record);
      return inBackground((done) => binding.rsaOaep(key, data, encrypts, id, parameters.label ?? EMPTY, done));
    }
    case 'AES-CTR':
      return ctr(parameters, secret, data);
    case 'AES-CBC':
      if (parameters.iv.length !== 16) throw operationError('algorithm.iv must contain exactly 16 bytes');
      return modes().runCipher(aes(secret, 'cbc'), secret, parameters.iv, encrypts, data);
    case 'AES-KW':
      return modes().runCipher(`aes${secret.length * 8}-wrap`, secret, Buffer.alloc(8, 0xa6), encrypts, data);
    default:
      return aead(parameters, secret, data, encrypts);
  }
}

function agree(other, own, bits) {
  if (other.record.kind !== 'public') throw domError('InvalidAccess', 'algorithm.public must be a public key');
  if (other.algorithm.name !== own.algorithm.name) throw domError('InvalidAccess', 'key algorithm mismatch');
  if (other.algorithm.namedCurve !== own.algorithm.namedCurve) throw domError('InvalidAccess', 'Named curve mismatch');
  const shared = require('node/crypto/ecdh').agree(own.record, other.record);
  if (bits === null) return shared;
  if (bits > shared.length * 8) throw operationError('derived bit length is too small');
  if (bits % 8) shared[bits >> 3] &= 0xff00 >> (bits % 8);
  return shared.subarray(0, Math.ceil(bits / 8));
}

/** @type {(parameters: any, key: any, bits: number | null) => any} */
function derive({ name, hash, salt, info, iterations, public: other }, key, bits) {
  if (other) return agree(other, key, bits);
  if (bits === null) throw operationError('length cannot be null');
  if (bits % 8) throw operationError('length must be a multiple of 8');
  if (iterations === 0) throw operationError('iterations cannot be zero');
  if (info?.length > 1024) throw operationError('algorithm.info must be at most 1024 bytes');
  const { id } = findDigest(hash.name);
  if (name === 'HKDF') return binding.hkdf(id, key.record.secret, salt, info, bits / 8);
  return inBackground((done) => binding.pbkdf2(id, key.record.secret, salt, iterations, bits / 8, done));
}

module.exports = { digest, signOrVerify, crypt, derive, inBackground };
