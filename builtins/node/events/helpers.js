// The statics of `node:events`, which take emitters and EventTargets alike.

const EventEmitter = require('node/events/emitter');
const { createCodedError, createAbortError, throwIfAborted } = require('internal/errors');
const {
  validateAbortSignal,
  validateFunction,
  validateInteger,
  validateNumber,
  validateObject,
} = require('internal/validators');
const { onAbort } = require('internal/on_abort');
const { Queue } = require('internal/queue');

const targets = () => require('web/events');
const notASource = (name, value) =>
  createCodedError('ERR_INVALID_ARG_TYPE', name, ['EventEmitter', 'EventTarget'], value);

/** Adds a listener, and returns the function that removes it. */
function subscribe(source, type, listener, once = false) {
  if (typeof source.on === 'function') {
    if (once) source.once(type, listener);
    else source.on(type, listener);
    return () => source.removeListener(type, listener);
  }
  if (typeof source.addEventListener !== 'function') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'emitter', 'EventEmitter', source);
  }
  source.addEventListener(type, listener, { once });
  return () => source.removeEventListener(type, listener);
}

function signalOf(options) {
  validateObject(options, 'options');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');
  throwIfAborted(signal);
  return signal;
}

/**
 * Resolves to the arguments of the next `type` event.
 * @param {any} source
 * @param {string | symbol} type
 * @param {{ signal?: any }} [options]
 * @returns {Promise<any[]>}
 */
async function once(source, type, options = {}) {
  const signal = signalOf(options);
  return new Promise((resolve, reject) => {
    const removers = [];
    const settle = (how, value) => {
      for (const remove of removers) remove();
      how(value);
    };
    removers.push(subscribe(source, type, (...args) => settle(resolve, args), true));
    if (type !== 'error' && typeof source.once === 'function') {
      removers.push(subscribe(source, 'error', (error) => settle(reject, error), true));
    }
    if (signal) removers.push(onAbort(signal, () => settle(reject, createAbortError(signal))));
  });
}

/**
 * Iterates over the arguments of each `type` event, or over what `pick` takes from them.
 * @param {any} source
 * @param {string | symbol} type
 * @param {any} options
 * @param {(args: any[]) => unknown} [pick]
 */
function iterate(source, type, options, pick) {
  const signal = signalOf(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(high, 'options.highWaterMark', 1);
  validateInteger(low, 'options.lowWaterMark', 1);

  const backlog = new Queue();
  const waiting = new Queue();
  const removers = [];
  let paused = false;
  let closed = false;
  let failure = null;

  function close() {
    closed = true;
    for (const remove of removers.splice(0)) remove();
    const result = { value: undefined, done: true };
    while (waiting.length > 0) waiting.shift().resolve(result);
    return Promise.resolve(result);
  }

  function fail(error) {
    if (waiting.length > 0) waiting.shift().reject(error);
    else failure = { error };
    close();
  }

  function receive(...args) {
    const value = pick ? pick(args) : args;
    if (waiting.length > 0) return waiting.shift().resolve({ value, done: false });
    backlog.push(value);
    if (paused || backlog.length <= high) return;
    paused = true;
    source.pause();
  }

  removers.push(subscribe(source, type, receive));
  if (type !== 'error' && typeof source.on === 'function') removers.push(subscribe(source, 'error', fail));
  for (const closer of options.close ?? []) removers.push(subscribe(source, closer, close));
  if (signal) removers.push(onAbort(signal, () => fail(createAbortError(signal))));

  return {
    __proto__: Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype),
    next() {
      if (backlog.length > 0) {
        const value = backlog.shift();
        if (paused && backlog.length < low) {
          paused = false;
          source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure) {
        const { error } = failure;
        failure = null;
        return Promise.reject(error);
      }
      return closed ? close() : new Promise((resolve, reject) => waiting.push({ resolve, reject }));
    },
    return: close,
    throw(error) {
      if (!(error instanceof Error))
        throw createCodedError('ERR_INVALID_ARG_TYPE', 'EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
    [Symbol.for('nodejs.watermarkData')]: {
      low,
      high,
      get size() {
        return backlog.length;
      },
      get isPaused() {
        return paused;
      },
    },
  };
}

/** @type {(source: any, type: string | symbol, options?: object) => AsyncIterableIterator<any>} */
const on = (source, type, options = {}) => /** @type {any} */ (iterate(source, type, options));

/** @type {(signal: any, listener: Function) => Disposable} */
function addAbortListener(signal, listener) {
  validateAbortSignal(signal, 'signal');
  if (signal === undefined) throw createCodedError('ERR_INVALID_ARG_TYPE', 'signal', 'AbortSignal', signal);
  validateFunction(listener, 'listener');
  if (!signal.aborted) return { [Symbol.dispose]: onAbort(signal, listener) };
  Promise.resolve().then(() => listener());
  return { [Symbol.dispose]() {} };
}

/** @type {(source: any, type: string | symbol) => Function[]} */
function getEventListeners(source, type) {
  if (typeof source?.listeners === 'function') return source.listeners(type);
  if (targets().isEventTarget(source)) return targets().listenersOf(source, type);
  throw notASource('emitter', source);
}

/** @type {(source: any, type: string | symbol) => number} */
function listenerCount(source, type) {
  if (typeof source?.listenerCount === 'function') return source.listenerCount(type);
  if (targets().isEventTarget(source)) return targets().listenersOf(source, type).length;
  throw notASource('emitter', source);
}

/** @type {(source: any) => number} */
function getMaxListeners(source) {
  if (typeof source?.getMaxListeners === 'function') return EventEmitter.prototype.getMaxListeners.call(source);
  if (targets().isEventTarget(source)) return targets().getLimit(source);
  throw notASource('emitter', source);
}

/** @type {(limit?: number, ...sources: any[]) => void} */
function setMaxListeners(limit = EventEmitter.defaultMaxListeners, ...sources) {
  validateNumber(limit, 'setMaxListeners', 0);
  if (sources.length === 0) EventEmitter.defaultMaxListeners = limit;
  for (const source of sources) {
    if (typeof source?.setMaxListeners === 'function') source.setMaxListeners(limit);
    else if (targets().isEventTarget(source)) targets().setLimit(source, limit);
    else throw notASource('eventTargets', source);
  }
}

module.exports = {
  once,
  on,
  iterate,
  addAbortListener,
  getEventListeners,
  listenerCount,
  getMaxListeners,
  setMaxListeners,
};
