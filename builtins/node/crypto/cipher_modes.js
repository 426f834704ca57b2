// One encryption or decryption in progress, for each family of modes. All have `update(data)` and `final()`.

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError, throwNotSupported } = require('internal/errors');
const { EMPTY, asBuffer, padTo } = require('node/crypto/bytes');
const { findCipher, takesIvLength } = require('node/crypto/cipher_table');
const { opensslError } = require('node/crypto/openssl_errors');

const binding = internalBinding('crypto');

const badTagLength = (length) =>
  createNativeError('ERR_CRYPTO_INVALID_AUTH_TAG', `Invalid authentication tag length: ${length}`);
const notAuthentic = () => new Error('Unsupported state or unable to authenticate data');
const cannotUpdate = () => new Error('Trying to add data in unsupported state');
const bufferOf = (data) => (typeof data === 'string' ? Buffer.from(data) : asBuffer(data));

class StreamMode {
  constructor(cipher, key, iv, encrypts) {
    this.cipher = cipher;
    this.encrypts = encrypts;
    this.native = binding.cipherNew(cipher.engine, key, iv, encrypts);
  }

  update(data) {
    return binding.cipherUpdate(this.native, data);
  }

  final() {
    return Buffer.alloc(0);
  }
}

class BlockMode extends StreamMode {
  pads = true;
  held = EMPTY;

  update(data) {
    const { blockSize } = this.cipher;
    const input = this.held.length > 0 ? Buffer.concat([this.held, bufferOf(data)]) : bufferOf(data);
    // The last block of a padded text is for `final`.
    const rest = input.length % blockSize || (this.pads && !this.encrypts && input.length > 0 ? blockSize : 0);
    this.held = rest > 0 ? Buffer.from(input.subarray(input.length - rest)) : EMPTY;
    return super.update(input.subarray(0, input.length - rest));
  }

  final() {
    const { blockSize } = this.cipher;
    if (this.pads && this.encrypts) {
      const count = blockSize - this.held.length;
      return super.update(Buffer.concat([this.held, Buffer.alloc(count, count)]));
    }
    if (this.pads ? this.held.length !== blockSize : this.held.length % blockSize) {
      throw opensslError('wrong final block length');
    }
    const block = super.update(this.held);
    if (!this.pads) return block;
    const count = block[blockSize - 1];
    if (count === 0 || count > blockSize || !binding.equal(block.subarray(-count), Buffer.alloc(count, count))) {
      throw opensslError('bad decrypt');
    }
    return block.subarray(0, blockSize - count);
  }
}

/** GCM and ChaCha20-Poly1305. */
class AuthenticatedMode extends StreamMode {
  tag = undefined;

  constructor(cipher, key, iv, encrypts, tagLength) {
    super(cipher, key, iv, encrypts);
    this.tagLength = tagLength ?? 16;
    if (tagLength !== undefined && !this.#allows(tagLength)) throw badTagLength(tagLength);
  }

  #allows(length) {
    return length <= 16 && (this.cipher.mode === 'gcm' ? length >= 12 || length === 8 || length === 4 : length > 0);
  }

  associate(data) {
    return binding.cipherAssociate(this.native, data);
  }

  expectTag(tag) {
    if (tag.length !== this.tagLength) throw badTagLength(tag.length);
    this.tag = tag;
    binding.cipherExpect(this.native, tag);
  }

  final() {
    const tag = binding.cipherTag(this.native);
    if (this.encrypts) this.tag = tag.subarray(0, this.tagLength);
    else if (!this.tag || !binding.equal(this.tag, tag.subarray(0, this.tag.length))) throw notAuthentic();
    return super.final();
  }
}

/** Takes the whole message in one `update`. */
class CcmMode {
  tag = undefined;
  associated = EMPTY;
  textLength = undefined;
  /** @type {boolean | undefined} */
  succeeded = undefined;

  constructor(_cipher, key, iv, encrypts, tagLength, name) {
    if (tagLength === undefined)
      throw createNativeError('ERR_CRYPTO_INVALID_AUTH_TAG', `authTagLength required for ${name}`);
    if (tagLength % 2 || tagLength < 4 || tagLength > 16) throw badTagLength(tagLength);
    if (![4, 8, 16].includes(tagLength)) {
      throwNotSupported(`CCM with a ${tagLength}-byte tag`);
    }
    this.key = Buffer.from(key);
    this.iv = Buffer.from(iv);
    this.encrypts = encrypts;
    this.tagLength = tagLength;
  }

  #checkLength(length) {
    if (length >= 256 ** (15 - this.iv.length)) throw createNativeError('ERR_CRYPTO_INVALID_MESSAGELEN');
  }

  associate(data, textLength) {
    if (textLength === undefined) throw createCodedError('ERR_MISSING_ARGS', 'options.plaintextLength');
    this.#checkLength(textLength);
    this.associated = Buffer.from(data);
    this.textLength = textLength;
    return this.succeeded === undefined;
  }

  expectTag(tag) {
    if (tag.length !== this.tagLength) throw badTagLength(tag.length);
    this.tag = tag;
  }

  update(data) {
    const text = bufferOf(data);
    this.#checkLength(text.length);
    if (this.succeeded !== undefined || text.length !== (this.textLength ?? text.length)) throw cannotUpdate();
    const tag = this.encrypts ? Buffer.alloc(this.tagLength) : this.tag;
    const output =
      tag && binding.ccm(this.key, this.iv, this.associated, Buffer.concat([text, tag]), tag.length, this.encrypts);
    this.succeeded = Boolean(output);
    if (!output) return Buffer.alloc(0);
    if (this.encrypts) this.tag = output.subarray(text.length);
    return output.subarray(0, text.length);
  }

  final() {
    if (this.succeeded === undefined) this.update(EMPTY);
    if (!this.succeeded) throw notAuthentic();
    return Buffer.alloc(0);
  }
}

/** Each `update` wraps or unwraps one key. */
class WrapMode {
  constructor(cipher, key, iv, encrypts) {
    this.isPadded = cipher.engine === 'wrap-pad';
    if (iv.toString('hex') !== (this.isPadded ? 'a65959a6' : 'a6a6a6a6a6a6a6a6')) {
      throwNotSupported("Key wrapping with another IV than the standard's");
    }
    this.key = Buffer.from(key);
    this.encrypts = encrypts;
  }

  update(data) {
    const input = bufferOf(data);
    const shortest = (this.isPadded ? 1 : 16) + (this.encrypts ? 0 : 8);
    const output = input.length >= shortest && binding.keyWrap(this.key, input, this.isPadded, this.encrypts);
    if (!output) throw cannotUpdate();
    return output;
  }

  final() {
    return Buffer.alloc(0);
  }
}

const FAMILIES = { cbc: BlockMode, ecb: BlockMode, gcm: AuthenticatedMode, ccm: CcmMode, wrap: WrapMode };

/**
 * @param {string} name
 * @param {any} key a Buffer, as is `iv`
 * @param {any} iv
 * @param {boolean} encrypts
 * @param {number} [tagLength]
 * @returns {any}
 */
function startCipher(name, key, iv, encrypts, tagLength) {
  const cipher = findCipher(name);
  if (!cipher) throw createNativeError('ERR_CRYPTO_UNKNOWN_CIPHER');
  const isChaChaPoly = cipher.engine === 'chacha20-poly1305';
  if (isChaChaPoly && iv.length > 0) iv = padTo(iv, Math.max(iv.length, 12));
  if (!takesIvLength(cipher, iv.length)) throw createNativeError('ERR_CRYPTO_INVALID_IV');
  if (key.length !== cipher.keyLength) throw createNativeError('ERR_CRYPTO_INVALID_KEYLEN');
  const Mode = isChaChaPoly ? AuthenticatedMode : (FAMILIES[cipher.mode] ?? StreamMode);
  return new Mode(cipher, key, iv, encrypts, tagLength, name);
}

/** @type {(name: string, key: any, iv: any, encrypts: boolean, data: any) => any} For a whole message at once. */
function runCipher(name, key, iv, encrypts, data) {
  const mode = startCipher(name, key, iv, encrypts);
  return Buffer.concat([mode.update(data), mode.final()]);
}

module.exports = { startCipher, runCipher, cannotUpdate };
