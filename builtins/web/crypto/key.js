// CryptoKey.

const { createCodedError } = require('internal/errors');
const { records } = require('node/crypto/keys/key_object');
const { defineInterface, INSPECT } = require('web/idl');

/**
 * @typedef {object} Slots
 * @property {import('../../node/crypto/keys/record').KeyRecord} record
 * @property {any} algorithm
 * @property {boolean} extractable
 * @property {string[]} usages
 * @property {{ algorithm: any, usages: string[] }} [shown] copies, which a program may change to no effect
 */

/** @type {WeakMap<object, Slots>} */
const slots = new WeakMap();

/** @type {(name: string, message: string, cause?: unknown) => Error} `name` is without its "Error". */
function domError(name, message, cause) {
  const { DOMException } = require('web/dom_exception');
  return new DOMException(message, cause === undefined ? `${name}Error` : { name: `${name}Error`, cause });
}

function own(self) {
  if (!slots.has(self)) throw createCodedError('ERR_INVALID_THIS', 'CryptoKey');
  return slots.get(self);
}

function shown(self) {
  const key = own(self);
  const { hash, publicExponent } = key.algorithm;
  key.shown ??= {
    algorithm: {
      ...key.algorithm,
      ...(hash && { hash: { ...hash } }),
      ...(publicExponent && { publicExponent: publicExponent.slice() }),
    },
    usages: [...key.usages],
  };
  return key.shown;
}

class CryptoKey {
  constructor() {
    throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  get type() {
    return own(this).record.kind;
  }
  get extractable() {
    return own(this).extractable;
  }
  get algorithm() {
    return shown(this).algorithm;
  }
  get usages() {
    return shown(this).usages;
  }

  [INSPECT](depth, options, inspect) {
    if (depth < 0 || !slots.has(this)) return this;
    const { record, extractable, algorithm, usages } = own(this);
    const nested = { ...options, depth: options.depth === null ? null : options.depth - 1 };
    return `CryptoKey ${inspect({ type: record.kind, extractable, algorithm, usages }, nested)}`;
  }
}
defineInterface(CryptoKey);

/** @type {(record: Slots['record'], algorithm: any, extractable: boolean, usages: string[]) => CryptoKey} */
function makeKey(record, algorithm, extractable, usages) {
  const key = Object.create(CryptoKey.prototype);
  slots.set(key, { record, algorithm, extractable, usages });
  records.set(key, record);
  return key;
}

/** @type {(value: any) => Slots | undefined} */
const slotsOf = (value) => slots.get(value);

module.exports = { CryptoKey, makeKey, slotsOf, domError };
