// KeyObject and the functions that make one.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { validateObject, validateOneOf } = require('internal/validators');
const { BYTES_TYPES, isBytes, toBuffer, toBigInt, bitLength } = require('node/crypto/bytes');

/** @typedef {import('./record').KeyRecord} KeyRecord */

/** @type {WeakMap<object, KeyRecord>} Holds the key of every KeyObject and CryptoKey. */
const records = new WeakMap();

/** @type {(value: any) => KeyRecord | undefined} */
const recordOf = (value) => records.get(value);

/** @type {(value: unknown) => KeyRecord | undefined} As `recordOf`, for an argument of a node:crypto function. */
function readKeyArgument(value) {
  const record = records.get(/** @type {object} */ (value));
  if (record && !(value instanceof KeyObject)) require('node/crypto/warnings').warnOfCryptoKey();
  return record;
}

function own(self) {
  const key = records.get(self);
  if (!key || !(self instanceof KeyObject)) throw createCodedError('ERR_INVALID_THIS', 'KeyObject');
  return key;
}

function getRecordOfKind(self, isSecret) {
  const key = own(self);
  if ((key.kind === 'secret') === isSecret) return key;
  throw createCodedError('ERR_INVALID_THIS', isSecret ? 'SecretKeyObject' : 'AsymmetricKeyObject');
}

/** @type {(first: KeyRecord, second: KeyRecord) => boolean} */
function isSameKey(first, second) {
  if (first.kind !== second.kind) return false;
  if (first.kind === 'secret') return internalBinding('crypto').equal(first.secret, second.secret);
  return require('node/crypto/keys/record').isSamePair(first, second);
}

const kKey = Symbol('key');

class KeyObject {
  /** Not for programs to call. */
  constructor(type, handle) {
    if (!['secret', 'public', 'private'].includes(type)) throw createCodedError('ERR_INVALID_ARG_VALUE', 'type', type);
    if (!handle?.[kKey]) throw createCodedError('ERR_INVALID_ARG_TYPE', 'handle', 'object', handle);
    records.set(this, handle[kKey]);
  }

  static from(key) {
    if (!records.has(key) || key instanceof KeyObject)
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'key', 'CryptoKey', key);
    if (!require('web/crypto/key').slotsOf(key).extractable) require('node/crypto/warnings').warnOfNonExtractableKey();
    return toKeyObject(records.get(key));
  }

  get type() {
    return own(this).kind;
  }

  equals(otherKeyObject) {
    if (!(otherKeyObject instanceof KeyObject)) {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'otherKeyObject', 'KeyObject', otherKeyObject);
    }
    return isSameKey(own(this), own(otherKeyObject));
  }

  toCryptoKey(algorithm, extractable, keyUsages) {
    return require('web/crypto/transfer').fromRecord(own(this), algorithm, extractable, keyUsages);
  }
}
Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: 'KeyObject', configurable: true });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return getRecordOfKind(this, true).secret.length;
  }

  export(options = {}) {
    validateObject(options, 'options');
    validateOneOf(options.format, 'options.format', [undefined, 'buffer', 'jwk']);
    return options.format === 'jwk' ? require('node/crypto/keys/jwk').toJwk(own(this)) : Buffer.from(own(this).secret);
  }
}

class AsymmetricKeyObject extends KeyObject {
  get asymmetricKeyType() {
    return getRecordOfKind(this, false).type;
  }

  get asymmetricKeyDetails() {
    const { type, parts, limits, curve } = getRecordOfKind(this, false);
    if (curve) return { namedCurve: curve.name };
    if (!type.startsWith('rsa')) return {};
    return { modulusLength: bitLength(parts[0]), publicExponent: toBigInt(parts[1]), ...limits };
  }

  export(options) {
    const key = own(this);
    return require('node/crypto/keys/export').exporter(options, key.type, key.kind === 'private')(key);
  }
}

class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

const CLASSES = { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject };

/** @type {(key: KeyRecord) => KeyObject} */
const toKeyObject = (key) => new CLASSES[key.kind](key.kind, { [kKey]: key });

/** @type {(key: any, encoding?: string) => any} The bytes of a string, a buffer, or a secret KeyObject or CryptoKey. */
function secretBytes(key, encoding) {
  const record = readKeyArgument(key);
  if (record?.kind === 'secret') return record.secret;
  if (record) throw createCodedError('ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', record.kind, 'secret');
  if (typeof key === 'string' || isBytes(key)) return toBuffer(key, 'key', encoding);
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'key', [...BYTES_TYPES, 'string', 'KeyObject', 'CryptoKey'], key);
}

/** @type {(key: any, encoding?: string) => KeyObject} */
function createSecretKey(key, encoding) {
  const bytes = toBuffer(key, 'key', encoding);
  // Not from Buffer's shared pool, which other Buffers can reach.
  return toKeyObject({ kind: 'secret', secret: Buffer.from(new Uint8Array(bytes).buffer) });
}

/** @type {(key: any) => KeyObject} */
function createPublicKey(key) {
  const kind = (recordOf(key) ?? recordOf(key?.key))?.kind ?? 'private';
  if (kind !== 'private') throw createCodedError('ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', kind, 'private');
  return toKeyObject(require('node/crypto/keys/import').importKey(key, false));
}

/** @type {(key: any) => KeyObject} */
function createPrivateKey(key) {
  if (records.has(key)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'key', ['string', ...BYTES_TYPES], key);
  return toKeyObject(require('node/crypto/keys/import').importKey(key, true));
}

module.exports = {
  KeyObject,
  createSecretKey,
  createPublicKey,
  createPrivateKey,
  isSameKey,
  records,
  recordOf,
  readKeyArgument,
  toKeyObject,
  secretBytes,
};
