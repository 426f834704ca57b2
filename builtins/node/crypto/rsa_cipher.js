// publicEncrypt, privateDecrypt, privateEncrypt and publicDecrypt.

const { validateString } = require('internal/validators');
const { EMPTY, toBuffer } = require('node/crypto/bytes');
const { findDigest } = require('node/crypto/digests');
const { opensslError } = require('node/crypto/openssl_errors');
const { importKey } = require('node/crypto/keys/import');
const { handleOf } = require('node/crypto/keys/record');
const { createNativeError } = require('internal/errors');

const binding = internalBinding('crypto');

const PKCS1_PADDING = 1;
const NO_PADDING = 3;
const OAEP_PADDING = 4;

/** Takes the message out of a signature's block: 00 01 FF...FF 00. Nothing in it is secret. */
function unpad(block) {
  const end = block.findIndex((byte, i) => i > 1 && byte !== 0xff);
  if (block[0] !== 0 || block[1] !== 1 || end < 10 || block[end] !== 0) throw opensslError('invalid padding');
  return block.subarray(end + 1);
}

function operate(options, buffer, isPrivate, encrypts) {
  const isForSecrecy = isPrivate !== encrypts;
  const { oaepHash = 'sha1', oaepLabel, encoding } = options ?? {};
  const padding = options?.padding || (isForSecrecy ? OAEP_PADDING : PKCS1_PADDING);
  validateString(oaepHash, 'key.oaepHash');
  const label = oaepLabel === undefined ? EMPTY : toBuffer(oaepLabel, 'key.oaepLabel', encoding);
  const data = toBuffer(buffer, 'buffer', encoding);
  const digest = findDigest(oaepHash);
  if (!digest) throw createNativeError('ERR_OSSL_EVP_INVALID_DIGEST', 'Invalid digest used');
  const record = importKey(options, isPrivate);
  if (record.type !== 'rsa') throw opensslError('operation not supported for this keytype');
  const key = handleOf(record);
  const size = record.parts[0].length;

  if (padding === NO_PADDING) {
    if (data.length > size) throw opensslError('data too large for key size');
    if (encrypts && data.length < size) throw opensslError('data too small for key size');
    return binding.rsaRaw(key, data, !isPrivate);
  }
  if (padding === OAEP_PADDING && isForSecrecy) return binding.rsaOaep(key, data, encrypts, digest.id, label);
  if (padding !== PKCS1_PADDING) throw opensslError('illegal or unsupported padding mode');
  if (isForSecrecy) return binding.rsaPkcs1(key, data, encrypts);
  return encrypts
    ? binding.rsaSign(key, digest.id, data, true, EMPTY, undefined)
    : unpad(binding.rsaRaw(key, data, true));
}

/** @type {Record<string, (key: any, buffer: any) => any>} */
module.exports = {
  publicEncrypt: (key, buffer) => operate(key, buffer, false, true),
  privateDecrypt: (key, buffer) => operate(key, buffer, true, false),
  privateEncrypt: (key, buffer) => operate(key, buffer, true, true),
  publicDecrypt: (key, buffer) => operate(key, buffer, false, false),
};
