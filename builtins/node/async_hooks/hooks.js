// createHook.

const { createCodedError } = require('internal/errors');
const { validateBoolean } = require('internal/validators');
const { getEnabled, setEnabled } = require('node/async_hooks/emit');

const EVENTS = ['init', 'before', 'after', 'destroy', 'promiseResolve'];

class AsyncHook {
  #callbacks = {};
  #tracksPromises;

  /** @param {Record<string, Function>} callbacks */
  constructor(callbacks) {
    for (const event of EVENTS) {
      const callback = callbacks[event];
      if (callback !== undefined && typeof callback !== 'function')
        throw createCodedError('ERR_ASYNC_CALLBACK', `hook.${event}`);
      this.#callbacks[event] = callback;
    }
    const { trackPromises = true } = /** @type {{ trackPromises?: boolean }} */ (callbacks);
    validateBoolean(trackPromises, 'trackPromises');
    if (!trackPromises && callbacks.promiseResolve !== undefined) {
      const reason = 'must not be false when promiseResolve is enabled';
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'trackPromises', trackPromises, reason);
    }
    this.#tracksPromises = trackPromises;
  }

  enable() {
    const enabled = getEnabled();
    if (!enabled.some(({ hook }) => hook === this))
      setEnabled([...enabled, { hook: this, callbacks: this.#callbacks, tracksPromises: this.#tracksPromises }]);
    return this;
  }

  disable() {
    setEnabled(getEnabled().filter(({ hook }) => hook !== this));
    return this;
  }
}

module.exports = {
  /** @param {Record<string, Function>} callbacks */
  createHook: (callbacks) => new AsyncHook(callbacks),
};
