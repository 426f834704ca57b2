// Properties that cost nothing until they are read. Start-up defines over a hundred, so each makes few objects.

const { defineProperty, getOwnPropertyDescriptor, tryDefineProperty } = primordials;

const accessor = { __proto__: null, enumerable: true, configurable: true, get: undefined, set: undefined };

function settle(holder, name, value, enumerable) {
  tryDefineProperty(holder, name, { __proto__: null, value, enumerable, writable: true, configurable: true });
  return value;
}

/**
 * Defines an accessor that turns into a plain property when it is first read or assigned.
 * @param {object} target
 * @param {PropertyKey} name
 * @param {(name: any) => unknown} compute
 * @param {boolean} [enumerable]
 */
function defineLazyProperty(target, name, compute, enumerable = true) {
  accessor.enumerable = enumerable;
  // A copy of the accessor, as graceful-fs makes, must not overwrite a value that was assigned to `target` since.
  const get = () => {
    const value = compute(name);
    return getOwnPropertyDescriptor(target, name)?.get === get ? settle(target, name, value, enumerable) : value;
  };
  accessor.get = get;
  accessor.set = {
    set(value) {
      settle(this, name, value, enumerable);
    },
  }.set;
  defineProperty(target, name, accessor);
  // The closures refer to `target`, which may be a whole `vm` context.
  accessor.get = accessor.set = undefined;
}

/**
 * Defines `names` on `target` as the exports of the built-in `id`.
 * @param {object} target
 * @param {string} id
 * @param {string[]} names
 * @param {boolean} [enumerable]
 */
function defineLazyProperties(target, id, names, enumerable = true) {
  const compute = (name) => require(id)[name];
  for (let i = 0; i < names.length; i++) defineLazyProperty(target, names[i], compute, enumerable);
}

module.exports = { defineLazyProperty, defineLazyProperties };
