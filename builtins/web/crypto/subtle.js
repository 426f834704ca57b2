// SubtleCrypto.

const { Buffer } = require('node/buffer');
const { createCodedError, createNativeError } = require('internal/errors');
const { asBuffer, toArrayBuffer } = require('node/crypto/bytes');
const { ALGORITHMS, convert, normalize } = require('web/crypto/algorithms');
const { domError } = require('web/crypto/key');
const operations = require('web/crypto/operations');
const { defineInterface } = require('web/idl');

const transfer = () => require('web/crypto/transfer');

/** Whatever goes wrong inside an algorithm is an OperationError. */
async function perform(operation, ...args) {
  try {
    return await operation(...args);
  } catch (cause) {
    if (typeof cause.code === 'number') throw cause;
    throw domError('Operation', 'The operation failed for an operation-specific reason', cause);
  }
}

/** The slots of a key that may be used so. */
function usable(key, { name }, usage, label = 'key') {
  const slots = convert.key(key, label);
  const [isOfAlgorithm, hasUsage] = [slots.algorithm.name === name, slots.usages.includes(usage)];
  if (isOfAlgorithm && hasUsage) return slots;
  let message = isOfAlgorithm ? `Unable to use this key to ${usage}` : 'Key algorithm mismatch';
  if (label === 'baseKey' && !hasUsage) message = `baseKey does not have ${usage} usage`;
  throw domError('InvalidAccess', message);
}

function crypt(usage, algorithm, key, data) {
  data = convert.bytes(data, 'data');
  const parameters = usage.endsWith('Key')
    ? normalize(algorithm, 'wrapKey', 'encrypt')
    : normalize(algorithm, 'encrypt');
  return perform(
    operations.crypt,
    parameters,
    usable(key, parameters, usage),
    data,
    usage === 'encrypt' || usage === 'wrapKey',
  );
}

function signOrVerify(usage, algorithm, key, data, signature) {
  data = convert.bytes(data, 'data');
  const parameters = normalize(algorithm, 'sign');
  return perform(operations.signOrVerify, parameters, usable(key, parameters, usage), data, signature);
}

function parseJwk(bytes) {
  try {
    return JSON.parse(bytes.toString());
  } catch (cause) {
    throw domError('Data', 'Invalid wrapped JWK key', cause);
  }
}

const SAME_PARAMETERS = {
  __proto__: null,
  decrypt: 'encrypt',
  verify: 'sign',
  unwrapKey: 'wrapKey',
  deriveKey: 'deriveBits',
};

function isSupported(operation, algorithm, extra) {
  const needed = SAME_PARAMETERS[operation] ?? operation;
  if (operation === 'exportKey' || operation === 'getPublicKey') {
    const name = `${algorithm?.name ?? algorithm}`.toLowerCase();
    const { type, usages } = ALGORITHMS[Object.keys(ALGORITHMS).find((each) => each.toLowerCase() === name)];
    return operation === 'exportKey' ? Boolean(type) && type !== 'kdf' : Boolean(usages.private);
  }
  if (!['encrypt', 'sign', 'digest', 'generateKey', 'importKey', 'deriveBits', 'wrapKey'].includes(needed))
    return false;
  const parameters = normalize(algorithm, needed, needed === 'wrapKey' ? 'encrypt' : undefined);
  if (operation === 'generateKey' && ALGORITHMS[parameters.name].usages.secret) transfer().keyLength(parameters);
  if (needed === 'wrapKey' && extra !== null)
    return isSupported(operation === 'wrapKey' ? 'exportKey' : 'importKey', extra, null);
  if (needed !== 'deriveBits') return true;
  const bits = operation === 'deriveKey' ? transfer().keyLength(normalize(extra, 'getKeyLength')) : extra;
  return Boolean(parameters.public) || (bits !== null && bits % 8 === 0);
}

class SubtleCrypto {
  constructor() {
    throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  static supports(operation, algorithm, lengthOrAdditionalAlgorithm = null) {
    if (this !== SubtleCrypto) throw createCodedError('ERR_INVALID_THIS', 'SubtleCrypto constructor');
    try {
      return isSupported(`${operation}`, algorithm, lengthOrAdditionalAlgorithm);
    } catch {
      return false;
    }
  }
}

const methods = {
  async encrypt(algorithm, key, data) {
    return toArrayBuffer(await crypt('encrypt', algorithm, key, data));
  },

  async decrypt(algorithm, key, data) {
    return toArrayBuffer(await crypt('decrypt', algorithm, key, data));
  },

  async sign(algorithm, key, data) {
    return toArrayBuffer(await signOrVerify('sign', algorithm, key, data));
  },

  async verify(algorithm, key, signature, data) {
    return signOrVerify('verify', algorithm, key, data, convert.bytes(signature, 'signature'));
  },

  async digest(algorithm, data) {
    data = convert.bytes(data, 'data');
    return toArrayBuffer(operations.digest(normalize(algorithm, 'digest'), data));
  },

  async generateKey(algorithm, extractable, keyUsages) {
    const usages = convert.usages(keyUsages, 'keyUsages');
    return perform(transfer().generate, normalize(algorithm, 'generateKey'), Boolean(extractable), usages);
  },

  async deriveKey(algorithm, baseKey, derivedKeyType, extractable, keyUsages) {
    const usages = convert.usages(keyUsages, 'keyUsages');
    const [parameters, derived] = [normalize(algorithm, 'deriveBits'), normalize(derivedKeyType, 'importKey')];
    const sized = normalize(derivedKeyType, 'getKeyLength');
    const key = usable(baseKey, parameters, 'deriveKey', 'baseKey');
    const bytes = await perform(operations.derive, parameters, key, transfer().keyLength(sized));
    return transfer().importKey('raw-secret', bytes, derived, Boolean(extractable), usages);
  },

  async deriveBits(algorithm, baseKey, length = null) {
    const bits = length === null ? null : convert.unsigned(length, 'length');
    const parameters = normalize(algorithm, 'deriveBits');
    return toArrayBuffer(
      await perform(operations.derive, parameters, usable(baseKey, parameters, 'deriveBits', 'baseKey'), bits),
    );
  },

  async importKey(format, keyData, algorithm, extractable, keyUsages) {
    format = convert.format(format);
    if (format !== 'jwk') keyData = convert.bytes(keyData, 'keyData');
    const usages = convert.usages(keyUsages, 'keyUsages');
    return transfer().importKey(format, keyData, normalize(algorithm, 'importKey'), Boolean(extractable), usages);
  },

  async exportKey(format, key) {
    return transfer().exportKey(convert.format(format), convert.key(key, 'key'));
  },

  async wrapKey(format, key, wrappingKey, wrapAlgorithm) {
    format = convert.format(format);
    const parameters = normalize(wrapAlgorithm, 'wrapKey', 'encrypt');
    usable(wrappingKey, parameters, 'wrapKey');
    const exported = transfer().exportKey(format, convert.key(key, 'key'));
    const text = format === 'jwk' && JSON.stringify(exported);
    // AES-KW takes whole 8-byte blocks, and JSON may end in spaces.
    const bytes = text
      ? Buffer.from(parameters.name === 'AES-KW' ? text.padEnd(Math.ceil(text.length / 8) * 8) : text)
      : asBuffer(exported);
    return toArrayBuffer(await crypt('wrapKey', parameters, wrappingKey, bytes));
  },

  async unwrapKey(format, wrappedKey, unwrappingKey, unwrapAlgorithm, unwrappedKeyAlgorithm, extractable, keyUsages) {
    format = convert.format(format);
    const usages = convert.usages(keyUsages, 'keyUsages');
    const parameters = normalize(unwrappedKeyAlgorithm, 'importKey');
    const bytes = await crypt('unwrapKey', unwrapAlgorithm, unwrappingKey, wrappedKey);
    return transfer().importKey(
      format,
      format === 'jwk' ? parseJwk(bytes) : bytes,
      parameters,
      Boolean(extractable),
      usages,
    );
  },

  async getPublicKey(key, keyUsages) {
    const { record, algorithm } = convert.key(key, 'key');
    const usages = convert.usages(keyUsages, 'keyUsages');
    if (record.kind !== 'private') {
      throw domError(record.kind === 'secret' ? 'NotSupported' : 'InvalidAccess', 'key must be a private key');
    }
    return transfer().adopt(require('node/crypto/keys/record').publicHalf(record), algorithm, true, usages);
  },
};

// Each method first checks its receiver and counts its arguments.
for (const [name, body] of Object.entries(methods)) {
  const { [name]: method } = {
    [name](...args) {
      if (this !== subtle) return Promise.reject(createCodedError('ERR_INVALID_THIS', 'SubtleCrypto'));
      if (args.length >= body.length) return Reflect.apply(body, undefined, args);
      const message = `Failed to execute '${name}' on 'SubtleCrypto': ${body.length} arguments required, but only ${args.length} present.`;
      return Promise.reject(createNativeError('ERR_MISSING_ARGS', message));
    },
  };
  Object.defineProperty(method, 'length', { value: body.length });
  SubtleCrypto.prototype[name] = method;
}
defineInterface(SubtleCrypto);

const subtle = Object.create(SubtleCrypto.prototype);

module.exports = { SubtleCrypto, subtle };
