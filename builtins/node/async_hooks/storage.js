// AsyncLocalStorage.

const { validateObject } = require('internal/validators');
const { current, enter, find, without, withEntry } = require('internal/async_context');
const { apply } = primordials;

/** Returns to the context `outer` from `inner`. What was entered in other storages in the meantime stays. */
function restoreContext(storage, outer, inner) {
  const left = enter(outer);
  if (left === inner) return;
  const entry = find(outer, storage);
  enter(entry === undefined ? without(left, storage) : withEntry(left, storage, entry.value));
}

class RunScope {
  /** Undefined once disposed. */
  #storage;
  #outer = current();
  #inner;

  constructor(storage, store) {
    this.#storage = storage;
    this.#inner = withEntry(this.#outer, storage, store);
    enter(this.#inner);
  }

  dispose() {
    if (this.#storage !== undefined) restoreContext(this.#storage, this.#outer, this.#inner);
    this.#storage = this.#outer = this.#inner = undefined;
  }

  [Symbol.dispose]() {
    this.dispose();
  }
}

class AsyncLocalStorage {
  #name;
  #defaultValue;

  /** @param {{ name?: unknown, defaultValue?: unknown }} [options] */
  constructor(options = {}) {
    validateObject(options, 'options');
    this.#name = options.name === undefined ? '' : `${options.name}`;
    this.#defaultValue = options.defaultValue;
  }

  /** @param {Function} fn */
  static bind(fn) {
    return require('node/async_hooks/resource').AsyncResource.bind(fn);
  }

  static snapshot() {
    return AsyncLocalStorage.bind((fn, ...args) => fn(...args));
  }

  get name() {
    return this.#name;
  }

  disable() {
    enter(without(current(), this));
  }

  /** @param {unknown} store */
  enterWith(store) {
    enter(withEntry(current(), this, store));
  }

  /**
   * @param {unknown} store
   * @param {Function} callback
   * @param {...unknown} args
   */
  run(store, callback, ...args) {
    const outer = current();
    const inner = withEntry(outer, this, store);
    enter(inner);
    try {
      return apply(callback, null, args);
    } finally {
      restoreContext(this, outer, inner);
    }
  }

  /** @param {unknown} store */
  withScope(store) {
    return new RunScope(this, store);
  }

  /**
   * @param {Function} callback
   * @param {...unknown} args
   */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  getStore() {
    const entry = find(current(), this);
    return entry === undefined ? this.#defaultValue : entry.value;
  }
}

module.exports = AsyncLocalStorage;
