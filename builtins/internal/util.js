// Small helpers for objects, shared by all of the library.

/** @type {(value: unknown) => boolean} Whether `typeof value` is 'object' and `value` is not null. */
const isNonNullObject = (value) => typeof value === 'object' && value !== null;

/** @type {(value: unknown) => boolean} Whether `value` is not a primitive. */
const isObjectOrFunction = (value) => (typeof value === 'object' && value !== null) || typeof value === 'function';

/**
 * Copies methods and accessors to a prototype. As in Node, only the methods are enumerable.
 * @param {object} prototype
 * @param {ThisType<any> & object} members
 */
function defineMethods(prototype, members) {
  const descriptors = Object.getOwnPropertyDescriptors(members);
  for (const name in descriptors) if (descriptors[name].get) descriptors[name].enumerable = false;
  Object.defineProperties(prototype, descriptors);
}

module.exports = { isNonNullObject, isObjectOrFunction, defineMethods };
