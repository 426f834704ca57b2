// The `inspector` module. There is no debugger, so a session answers most methods with the protocol's error.

const EventEmitter = require('node/events');
const { createCodedError, throwNotSupported } = require('internal/errors');
const { validateFunction, validateObject, validateString } = require('internal/validators');

/** Monitoring agents send these at start. They produce nothing until another method, which fails, starts a profile. */
const ACCEPTED_METHOD = /^(?:Heap)?Profiler\.(?:en|dis)able$/;
const METHOD_NOT_FOUND = -32601;

/** @typedef {(error: Error | null, result?: object) => void} ResponseCallback */

class Session extends EventEmitter {
  #isConnected = false;

  connect() {
    if (this.#isConnected) throw createCodedError('ERR_INSPECTOR_ALREADY_CONNECTED');
    this.#isConnected = true;
  }

  connectToMainThread() {
    if (!internalBinding('process').isWorker) throw createCodedError('ERR_INSPECTOR_NOT_WORKER');
    this.connect();
  }

  /**
   * @param {string} method
   * @param {object | ResponseCallback} [params]
   * @param {ResponseCallback} [callback] called before this returns, as in Node
   */
  post(method, params, callback) {
    validateString(method, 'method');
    if (!callback && typeof params === 'function') callback = /** @type {ResponseCallback} */ (params);
    else if (params) validateObject(params, 'params');
    if (callback) validateFunction(callback, 'callback');
    if (!this.#isConnected) throw createCodedError('ERR_INSPECTOR_NOT_CONNECTED');
    if (ACCEPTED_METHOD.test(method)) callback?.(null, {});
    else callback?.(createCodedError('ERR_INSPECTOR_COMMAND', METHOD_NOT_FOUND, `'${method}' wasn't found`), undefined);
  }

  disconnect() {
    this.#isConnected = false;
  }
}

module.exports = {
  open: () => throwNotSupported('inspector.open'),
  close() {},
  url() {},
  waitForDebugger: () => throwNotSupported('inspector.waitForDebugger'),
  Session,
};
