// What the web's classes share of Web IDL: their shape, and the checks of `this` and of objects.

const { isObjectOrFunction } = require('internal/util');

/**
 * Makes the members of a class enumerable and sets its string tag.
 * @param {Function} Class
 * @param {string} [tag]
 */
function defineInterface(Class, tag = Class.name) {
  const { prototype } = Class;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, { enumerable: true });
  }
  for (const name of Object.getOwnPropertyNames(Class)) {
    if (typeof Class[name] === 'function') Object.defineProperty(Class, name, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: tag, configurable: true });
}

/**
 * Makes `entries` the default iterator of a class.
 * @param {Function} Class
 */
function iterateEntries({ prototype }) {
  Object.defineProperty(prototype, Symbol.iterator, { value: prototype.entries, writable: true, configurable: true });
}

/** @type {(type: string) => never} */
function throwInvalidThis(type) {
  throw require('internal/errors').createCodedError('ERR_INVALID_THIS', type);
}

module.exports = {
  defineInterface,
  iterateEntries,
  throwInvalidThis,
  isObjectOrFunction,
  INSPECT: Symbol.for('nodejs.util.inspect.custom'),
};
