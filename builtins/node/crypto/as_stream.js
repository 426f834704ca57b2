// Hashes, ciphers and signers are streams, but are seldom used as such. This makes a class a stream without loading
// node:stream or making a stream's state until something asks for them.

const STATES = ['_readableState', '_writableState'];

const define = (target, name, value) =>
  Object.defineProperty(target, name, { value, writable: true, enumerable: true, configurable: true });

/**
 * The class's instances keep their stream options in `_options`.
 * @param {Function} Class
 * @param {'Transform' | 'Writable'} kind
 * @param {PropertyKey[]} fields all that the constructor assigns: assigning any other property loads the stream class
 */
function inheritStream(Class, kind, fields) {
  const { prototype } = Class;
  for (const name of ['_options', ...fields]) Object.defineProperty(prototype, name, { writable: true });

  function load() {
    const Base = require('node/stream')[kind];
    Object.setPrototypeOf(prototype, Base.prototype);
    Object.setPrototypeOf(Class, Base);
    for (const name of kind === 'Transform' ? STATES : STATES.slice(1)) {
      Object.defineProperty(prototype, name, {
        configurable: true,
        get() {
          if (this === prototype) return undefined;
          for (const state of STATES) define(this, state, undefined);
          Base.call(this, this._options);
          this._writableState.decodeStrings = false;
          return this[name];
        },
        set(value) {
          define(this, name, value);
        },
      });
    }
    return prototype;
  }

  const standIn = new Proxy(
    {},
    {
      // `await` looks for `then`.
      get: (_, name, receiver) => (name === 'then' ? undefined : Reflect.get(load(), name, receiver)),
      set: (_, name, value, receiver) => Reflect.set(load(), name, value, receiver),
      has: (_, name) => name in load(),
      getPrototypeOf: () => Object.getPrototypeOf(load()),
    },
  );
  Object.setPrototypeOf(prototype, standIn);
}

module.exports = { inheritStream };
