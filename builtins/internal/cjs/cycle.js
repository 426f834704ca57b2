// What `require` does on meeting a module that has not finished loading.

const { ifLoaded } = require('bootstrap/loader');
const { getPrototypeOf, setPrototypeOf, isExtensible } = Reflect;
const { classOf } = internalBinding('types');

const PLAIN = Object.prototype;
/** The exports object of each unfinished module that has been given the prototype below. */
const watched = new WeakMap();

const complaining = new Proxy(
  {},
  {
    get(target, name, receiver) {
      if (name in target || name === '__esModule') return Reflect.get(target, name, receiver);
      process.emitWarning(
        `Accessing non-existent property '${String(name)}' of module exports inside circular dependency`,
      );
    },
  },
);

/** @param {any} unfinished a module */
function enter(unfinished) {
  ifLoaded('internal/esm/require')?.refuseIfRunning(unfinished);
  const { exports } = unfinished;
  if (typeof exports !== 'object' || exports === null || classOf(exports) === 'Proxy') return;
  // What was compiled from an ES module reads its imports late, as it should.
  if (getPrototypeOf(exports) !== PLAIN || exports.__esModule || !isExtensible(exports)) return;
  leave(unfinished);
  setPrototypeOf(exports, complaining);
  watched.set(unfinished, exports);
}

/** @param {any} finished a module */
function leave(finished) {
  const exports = watched.get(finished);
  if (watched.delete(finished) && getPrototypeOf(exports) === complaining) setPrototypeOf(exports, PLAIN);
}

module.exports = { enter, leave };
