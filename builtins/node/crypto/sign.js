// Sign, Verify, crypto.sign() and crypto.verify().

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError } = require('internal/errors');
const { validateArrayBufferView, validateFunction, validateString } = require('internal/validators');
const { inheritStream } = require('node/crypto/as_stream');
const { asBuffer, toBuffer, toData, encode } = require('node/crypto/bytes');
const { findDigest, fixedDigest } = require('node/crypto/digests');
const { importKey } = require('node/crypto/keys/import');
const { signing, verifying, run } = require('node/crypto/signature');

const binding = internalBinding('crypto');

const kMessage = Symbol('message');
const MAX_KEPT = 64 * 1024;

/** The fastest signers take whole messages, so a short one is kept; a long one is hashed as it comes. */
class Message {
  /** @type {any[] | undefined} */
  chunks = [];
  length = 0;
  isDone = false;

  constructor(algorithm) {
    validateString(algorithm, 'algorithm');
    this.digest = findDigest(algorithm.replace(/^ecdsa-with-/i, ''));
    if (!this.digest) throw createNativeError('ERR_CRYPTO_INVALID_DIGEST');
    this.state = binding.hashNew(this.digest.id);
  }

  add(data) {
    if (this.isDone) throw createNativeError('ERR_CRYPTO_INVALID_STATE');
    binding.hashUpdate(this.state, data);
    this.length += data.length ?? data.byteLength;
    if (this.length > MAX_KEPT) this.chunks = undefined;
    this.chunks?.push(Buffer.from(typeof data === 'string' ? data : asBuffer(data)));
  }

  finish() {
    if (this.isDone) throw createNativeError('ERR_CRYPTO_INVALID_STATE');
    this.isDone = true;
    const { chunks, digest } = this;
    const data = chunks ? Buffer.concat(chunks) : binding.hashFinish(this.state, digest.size, 0);
    return { algorithm: digest.name, data, isDigest: !chunks };
  }
}

function checkInteger(value, name) {
  if (value !== undefined && value !== value >> 0) throw createCodedError('ERR_INVALID_ARG_VALUE', name, value);
}

/** The key, and the options that travel with it. */
function readKey(input, signs) {
  if (signs && !input) throw createCodedError('ERR_CRYPTO_SIGN_KEY_REQUIRED');
  const {
    padding,
    saltLength,
    dsaEncoding = 'der',
    context,
  } = typeof input === 'object' && input ? input : /** @type {any} */ ({});
  checkInteger(padding, 'options.padding');
  checkInteger(saltLength, 'options.saltLength');
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363') {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.dsaEncoding', dsaEncoding);
  }
  if (context?.byteLength > 0)
    throw createNativeError('ERR_CRYPTO_OPERATION_FAILED', 'Context parameter is unsupported');
  return { key: importKey(input, signs), padding, saltLength, dsaEncoding };
}

/**
 * @param {string} algorithm
 * @param {object} [options]
 * @returns {void}
 */
function Sign(algorithm, options) {
  if (!new.target) return new Sign(algorithm, options);
  this._options = options;
  this[kMessage] = new Message(algorithm);
}

/**
 * @param {string} algorithm
 * @param {object} [options]
 * @returns {void}
 */
function Verify(algorithm, options) {
  if (!new.target) return new Verify(algorithm, options);
  this._options = options;
  this[kMessage] = new Message(algorithm);
}

const shared = {
  update(data, encoding) {
    this[kMessage].add(toData(data, encoding));
    return this;
  },
  _write(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  },
};

Object.assign(Sign.prototype, shared, {
  sign(privateKey, encoding) {
    return encode(run(signing({ ...readKey(privateKey, true), ...this[kMessage].finish() })), encoding);
  },
});

Object.assign(Verify.prototype, shared, {
  verify(key, signature, encoding) {
    signature = toBuffer(signature, 'signature', encoding);
    const options = readKey(key, false);
    return run(verifying({ ...options, ...this[kMessage].finish() }, signature));
  },
});

for (const Class of [Sign, Verify]) inheritStream(Class, 'Writable', [kMessage]);

function readRequest(algorithm, data, key, signs, callback) {
  algorithm ??= undefined;
  if (algorithm !== undefined) validateString(algorithm, 'algorithm');
  if (callback !== undefined) validateFunction(callback, 'callback');
  data = toBuffer(data, 'data');
  const options = readKey(key, signs);
  return { ...options, algorithm: algorithm && fixedDigest(algorithm).name, data };
}

/** A key that does not suit the request is the callback's error, if there is one. */
function start(plan, callback) {
  let job;
  try {
    job = plan();
  } catch (error) {
    if (!callback) throw error;
    return void process.nextTick(callback, error);
  }
  return run(job, callback);
}

/** @type {(algorithm: string | null, data: any, key: any, callback?: any) => any} */
function sign(algorithm, data, key, callback) {
  const request = readRequest(algorithm, data, key, true, callback);
  return start(() => signing(request), callback);
}

/** @type {(algorithm: string | null, data: any, key: any, signature: any, callback?: any) => boolean | undefined} */
function verify(algorithm, data, key, signature, callback) {
  if (!require('node/crypto/bytes').isBytes(signature)) validateArrayBufferView(signature, 'signature');
  const request = readRequest(algorithm, data, key, false, callback);
  return start(() => verifying(request, asBuffer(signature)), callback);
}

module.exports = {
  Sign,
  Verify,
  sign,
  verify,
  createSign: (algorithm, options) => new Sign(algorithm, options),
  createVerify: (algorithm, options) => new Verify(algorithm, options),
};
