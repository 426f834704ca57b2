// The parts of Node-API that are plainest in JavaScript. src/engine/napi calls these by name.

const { getOwnPropertyDescriptor, hasOwn } = primordials;
const { construct, getPrototypeOf, ownKeys } = Reflect;
const { ArrayBuffer, BigInt, DataView, Set, SharedArrayBuffer, Uint8Array } = globalThis;

const uncurry = (method) => Function.prototype.call.bind(method);
const getter = (prototype, name) => uncurry(getOwnPropertyDescriptor(prototype, name)?.get);
const viewGetters = (prototype) => ({ buffer: getter(prototype, 'buffer'), offset: getter(prototype, 'byteOffset') });

const attachments = new WeakMap();
const bigIntToString = uncurry(BigInt.prototype.toString);
const ofTypedArray = viewGetters(getPrototypeOf(Uint8Array.prototype));
const ofDataView = viewGetters(DataView.prototype);

// The bits of `napi_key_filter`.
const WRITABLE = 1;
const ENUMERABLE = 2;
const CONFIGURABLE = 4;
const SKIP_STRINGS = 8;
const SKIP_SYMBOLS = 16;

function passes(holder, key, filter) {
  if (filter & (typeof key === 'string' ? SKIP_STRINGS : SKIP_SYMBOLS)) return false;
  const property = getOwnPropertyDescriptor(holder, key);
  if (property === undefined || (filter & WRITABLE && property.writable === false)) return false;
  return !((filter & ENUMERABLE && !property.enumerable) || (filter & CONFIGURABLE && !property.configurable));
}

const isIndex = (key) => typeof key === 'string' && `${+key >>> 0}` === key && key !== '4294967295';

/**
 * @param {object} object
 * @param {boolean} ownOnly
 * @param {number} filter
 * @param {boolean} indicesAsStrings
 */
function keysOf(object, ownOnly, filter, indicesAsStrings) {
  const keys = [];
  const seen = new Set();
  for (let holder = object; holder !== null; holder = ownOnly ? null : getPrototypeOf(holder)) {
    for (const key of ownKeys(holder)) {
      if (!seen.has(key) && passes(holder, key, filter))
        keys.push(!indicesAsStrings && isIndex(key) ? Number(key) : key);
      seen.add(key);
    }
  }
  return keys;
}

/**
 * A view's buffer and offset.
 * @param {ArrayBufferView} view
 * @param {boolean} isDataView
 */
function backingOf(view, isDataView) {
  const { buffer, offset } = isDataView ? ofDataView : ofTypedArray;
  try {
    return [buffer(view), offset(view)];
  } catch {
    // A DataView whose buffer is detached, or has shrunk, has no offset.
    return [buffer(view), 0];
  }
}

/**
 * Reports the exception of a thread-safe function's callback in an addon for Node-API 9 or earlier.
 * @param {unknown} exception
 */
function warnOfUncaughtException(exception) {
  process.emitWarning('Uncaught Node-API callback exception detected', {
    type: 'DeprecationWarning',
    code: 'DEP0168',
    detail: require('node/util').inspect(exception),
  });
}

module.exports = {
  Error,
  RangeError,
  Symbol,
  SyntaxError,
  TypeError,
  attach: attachments.set.bind(attachments),
  attachmentOf: attachments.get.bind(attachments),
  backingOf,
  hasOwn,
  isDetached: getter(ArrayBuffer.prototype, 'detached'),
  keysOf,
  symbolFor: Symbol.for,
  timeOf: uncurry(Date.prototype.getTime),
  /** @type {(length: number) => ArrayBuffer} */
  newArrayBuffer: (length) => new ArrayBuffer(length),
  /** @type {(length: number) => SharedArrayBuffer} */
  newSharedArrayBuffer: (length) => new SharedArrayBuffer(length),
  /** @type {(buffer: ArrayBuffer, offset: number, length: number) => Uint8Array} */
  newBufferView: (buffer, offset, length) =>
    construct(Uint8Array, [buffer, offset, length], require('node/buffer').Buffer),
  /** @type {(buffer: ArrayBuffer, offset: number, length: number) => DataView} */
  newDataView: (buffer, offset, length) => new DataView(buffer, offset, length),
  /** @type {(digits: string, isNegative: boolean) => bigint} */
  parseBigInt: (digits, isNegative) => (isNegative ? -BigInt(digits) : BigInt(digits)),
  /** @type {(value: bigint) => string} */
  bigIntToHex: (value) => bigIntToString(value, 16),
  warnOfUncaughtException,
};
