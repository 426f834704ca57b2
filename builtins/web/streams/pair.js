const { throwInvalidThis, expose } = require('web/streams/common');

/**
 * Gives a class that wraps a pair of streams a getter for each of `names`.
 * @param {Function} Class
 * @param {string[]} names
 * @returns {(instance: object, fields: object) => void} stores an instance's values
 */
function defineFields(Class, names) {
  const key = Symbol('kFields');
  const fieldsOf = (instance) => instance?.[key] ?? throwInvalidThis(Class.name);
  for (const name of names) {
    const accessor = {
      get [name]() {
        return fieldsOf(this)[name];
      },
    };
    Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(accessor));
  }
  expose(Class, fieldsOf);
  return (instance, fields) => {
    instance[key] = fields;
  };
}

module.exports = { defineFields };
