// util.types: what an object really is, whatever its prototype or tag says.

const { ifLoaded } = require('bootstrap/loader');
const { classOf } = internalBinding('types');

/** @type {(name: string) => (value: unknown) => boolean} */
const is = (name) => (value) => classOf(value) === name;

/** @type {(...names: string[]) => (value: unknown) => boolean} */
const isOneOf =
  (...names) =>
  (value) =>
    names.includes(classOf(value));

/** @type {(value: unknown) => boolean} A module that has not loaded has made no keys. */
const isCryptoKey = (value) => ifLoaded('web/crypto/key')?.slotsOf(value) !== undefined;

/** @type {(value: unknown) => boolean} */
const isKeyObject = (value) =>
  ifLoaded('node/crypto/keys/key_object')?.recordOf(value) !== undefined && !isCryptoKey(value);

module.exports = {
  isArgumentsObject: is('Arguments'),
  isArrayBuffer: is('ArrayBuffer'),
  isAsyncFunction: isOneOf('AsyncFunction', 'AsyncGeneratorFunction'),
  isBigIntObject: is('BigInt'),
  isBooleanObject: is('Boolean'),
  isDate: is('Date'),
  isExternal: is('Native'),
  isGeneratorFunction: isOneOf('GeneratorFunction', 'AsyncGeneratorFunction'),
  isGeneratorObject: isOneOf('Generator', 'AsyncGenerator'),
  isMap: is('Map'),
  isMapIterator: is('Map Iterator'),
  isModuleNamespaceObject: is('Module'),
  isNativeError: is('Error'),
  isNumberObject: is('Number'),
  isPromise: is('Promise'),
  isProxy: is('Proxy'),
  isRegExp: is('RegExp'),
  isSet: is('Set'),
  isSetIterator: is('Set Iterator'),
  isSharedArrayBuffer: is('SharedArrayBuffer'),
  isStringObject: is('String'),
  isSymbolObject: is('Symbol'),
  isWeakMap: is('WeakMap'),
  isWeakSet: is('WeakSet'),
  isAnyArrayBuffer: isOneOf('ArrayBuffer', 'SharedArrayBuffer'),
  isBoxedPrimitive: isOneOf('Number', 'String', 'Boolean', 'BigInt', 'Symbol'),
  isDataView: is('DataView'),
  isUint8Array: is('Uint8Array'),
  isUint8ClampedArray: is('Uint8ClampedArray'),
  isUint16Array: is('Uint16Array'),
  isUint32Array: is('Uint32Array'),
  isInt8Array: is('Int8Array'),
  isInt16Array: is('Int16Array'),
  isInt32Array: is('Int32Array'),
  isFloat16Array: is('Float16Array'),
  isFloat32Array: is('Float32Array'),
  isFloat64Array: is('Float64Array'),
  isBigInt64Array: is('BigInt64Array'),
  isBigUint64Array: is('BigUint64Array'),
  isArrayBufferView: ArrayBuffer.isView,
  isTypedArray: (value) => ArrayBuffer.isView(value) && classOf(value) !== 'DataView',
  isKeyObject,
  isCryptoKey,
};
