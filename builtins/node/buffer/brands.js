// Recognises typed arrays and array buffers, also those of other realms.

const getter = (Class, name) => Object.getOwnPropertyDescriptor(Class.prototype, name).get;
const typedArrayName = getter(Object.getPrototypeOf(Uint8Array), Symbol.toStringTag);
const plainLength = getter(ArrayBuffer, 'byteLength');
const sharedLength = getter(SharedArrayBuffer, 'byteLength');

function answers(brandedGetter, value) {
  try {
    brandedGetter.call(value);
    return true;
  } catch {
    return false;
  }
}

/** @type {(value: any) => boolean} Also for those of other realms. */
const isAnyArrayBuffer = (value) =>
  typeof value === 'object' &&
  value !== null &&
  'byteLength' in value &&
  (answers(plainLength, value) || answers(sharedLength, value));

module.exports = { typedArrayName, isAnyArrayBuffer };
