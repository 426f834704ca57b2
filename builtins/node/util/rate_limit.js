// util.debounce and util.throttle. Each call of a wrapped function returns a promise of its result.

const { AbortError, createAbortError, createCodedError } = require('internal/errors');
const {
  validateAbortSignal,
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
  validateOneOf,
} = require('internal/validators');
const { markPromiseAsHandled } = require('node/util/promisify');
// As in Node, fake timers apply.
const timers = require('node/timers/public');

const { hrtime } = process;
const MAX_DELAY = 2 ** 31 - 1;

/** @typedef {InstanceType<typeof import('web/abort').AbortSignal>} AbortSignal */
/** @typedef {PromiseWithResolvers<unknown> & { args: unknown[] }} Call */

/** @type {(args: unknown[]) => Call} */
const createCall = (args) => Object.assign(Promise.withResolvers(), { args });

/** A timeout whose `ref` state outlasts each start. */
class Timer {
  #timeout = null;
  #hasRef = true;

  get isActive() {
    return this.#timeout !== null;
  }

  start(callback, delay) {
    this.#timeout = timers.setTimeout(() => {
      this.#timeout = null;
      callback();
    }, delay);
    if (!this.#hasRef) this.#timeout.unref();
  }

  refresh() {
    this.#timeout.refresh();
  }

  stop() {
    timers.clearTimeout(this.#timeout);
    this.#timeout = null;
  }

  setRef(hasRef) {
    this.#hasRef = hasRef;
    this.#timeout?.[hasRef ? 'ref' : 'unref']();
  }
}

/** Gives `wrapper` the name and length of `fn`, its methods and its getters, and cancels it when `signal` aborts. */
function defineWrapper(wrapper, { fn, timer, signal }, methods, getters) {
  if (signal?.aborted) throw createAbortError(signal);
  if (signal) require('node/events').addAbortListener(signal, () => methods.cancel(signal.reason));
  for (const key of ['name', 'length']) Object.defineProperty(wrapper, key, { value: fn[key] });
  for (const [key, get] of Object.entries(getters)) Object.defineProperty(wrapper, key, { get });
  return Object.assign(wrapper, methods, {
    ref() {
      timer.setRef(true);
      return wrapper;
    },
    unref() {
      timer.setRef(false);
      return wrapper;
    },
  });
}

/** Rejects a call whose loss the options ask for, so its caller need not handle the rejection. */
function discardCall({ promise, reject }, error) {
  markPromiseAsHandled(promise);
  reject(error);
}

function rejectCalls(calls, reason) {
  const error = new AbortError(undefined, reason === undefined ? undefined : { cause: reason });
  for (const call of calls) call.reject(error);
}

/**
 * Calls `fn` with the latest arguments once `wait` milliseconds pass without a call.
 * @param {Function} fn
 * @param {number} wait
 * @param {{ leading?: boolean, rejectOnCancel?: boolean, signal?: AbortSignal }} [options]
 * @returns {(...args: unknown[]) => Promise<unknown>}
 */
function debounce(fn, wait, options = {}) {
  validateFunction(fn, 'fn');
  validateInteger(wait, 'wait', 0, MAX_DELAY);
  validateObject(options, 'options');
  const { leading = false, rejectOnCancel = false, signal } = options;
  validateBoolean(leading, 'options.leading');
  validateBoolean(rejectOnCancel, 'options.rejectOnCancel');
  validateAbortSignal(signal, 'options.signal');
  const timer = new Timer();
  /** @type {Call[]} */
  const pendingCalls = [];

  function runPendingCalls() {
    const calls = pendingCalls.splice(0);
    if (calls.length === 0) return;
    try {
      const result = Reflect.apply(fn, debounced, calls.at(-1).args);
      for (const call of calls) call.resolve(result);
    } catch (error) {
      for (const call of calls) call.reject(error);
    }
  }

  function debounced(...args) {
    if (signal?.aborted) return Promise.reject(createAbortError(signal));
    if (pendingCalls.length > 0) {
      if (rejectOnCancel) discardCall(pendingCalls.pop(), new AbortError('The debounced call was superseded'));
      // Only the latest arguments are used, so earlier ones need not stay reachable.
      else pendingCalls.at(-1).args = null;
    }
    const call = createCall(args);
    pendingCalls.push(call);
    if (timer.isActive) {
      timer.refresh();
    } else {
      timer.start(runPendingCalls, wait);
      if (leading) runPendingCalls();
    }
    return call.promise;
  }

  const methods = {
    cancel(reason) {
      timer.stop();
      rejectCalls(pendingCalls.splice(0), reason);
    },
    flush() {
      if (pendingCalls.length > 0) timer.stop();
      runPendingCalls();
    },
  };
  return defineWrapper(debounced, { fn, timer, signal }, methods, {
    pending: () => pendingCalls.at(-1)?.promise ?? null,
    pendingCount: () => pendingCalls.length,
  });
}

/** A FIFO queue with constant-time removal, which `Array.prototype.shift` lacks. */
class Queue {
  #items = [];
  #headIndex = 0;

  get size() {
    return this.#items.length - this.#headIndex;
  }

  get first() {
    return this.#items[this.#headIndex];
  }

  get last() {
    return this.#items.at(-1);
  }

  push(item) {
    this.#items.push(item);
  }

  shift() {
    const item = this.#items[this.#headIndex++];
    if (this.#headIndex >= this.size) this.#items = this.takeAll();
    return item;
  }

  takeAll() {
    const items = this.#items.slice(this.#headIndex);
    this.#items = [];
    this.#headIndex = 0;
    return items;
  }
}

function getMilliseconds() {
  const { 0: seconds, 1: nanoseconds } = hrtime();
  return seconds * 1e3 + nanoseconds / 1e6;
}

/**
 * Starts at most `limit` calls of `fn` in each `interval` milliseconds: a fixed window, or with `strict` a sliding one.
 * @param {Function} fn
 * @param {number} limit
 * @param {number} interval
 * @param {{ concurrency?: number, maxPending?: number, overflow?: 'queue' | 'drop', signal?: AbortSignal,
 *   strict?: boolean }} [options]
 * @returns {(...args: unknown[]) => Promise<unknown>}
 */
function throttle(fn, limit, interval, options = {}) {
  validateFunction(fn, 'fn');
  validateInteger(limit, 'limit', 1);
  validateInteger(interval, 'interval', 0, MAX_DELAY);
  validateObject(options, 'options');
  const { concurrency = Infinity, maxPending = Infinity, overflow = 'queue', signal, strict = false } = options;
  if (concurrency !== Infinity) validateInteger(concurrency, 'options.concurrency', 1);
  if (maxPending !== Infinity) validateInteger(maxPending, 'options.maxPending', 0);
  validateOneOf(overflow, 'options.overflow', ['queue', 'drop']);
  validateAbortSignal(signal, 'options.signal');
  validateBoolean(strict, 'options.strict');
  const timer = new Timer();
  const pendingCalls = new Queue();
  /** With `strict`, the end of the window of each call that still counts. */
  const windowEnds = new Queue();
  let windowEnd = 0;
  let startedCount = 0;
  let activeCount = 0;

  /** The milliseconds until the rate limit admits a call. */
  function getDelay(now) {
    if (!strict) return startedCount < limit ? 0 : Math.max(windowEnd - now, 0);
    while (windowEnds.first <= now) windowEnds.shift();
    return windowEnds.size < limit ? 0 : windowEnds.first - now;
  }

  function finishCall(settle, outcome) {
    activeCount--;
    settle(outcome);
    runPendingCalls();
  }

  /** @type {(call: Call, now: number) => void} */
  function startCall({ args, resolve, reject }, now) {
    if (strict) {
      windowEnds.push(now + interval);
    } else if (now >= windowEnd) {
      windowEnd = now + interval;
      startedCount = 0;
    }
    startedCount++;
    activeCount++;
    let result;
    try {
      result = Promise.resolve(Reflect.apply(fn, throttled, args));
    } catch (error) {
      result = Promise.reject(error);
    }
    result.then(
      (value) => finishCall(resolve, value),
      (error) => finishCall(reject, error),
    );
  }

  function runPendingCalls() {
    while (pendingCalls.size > 0 && activeCount < concurrency && !timer.isActive) {
      const now = getMilliseconds();
      const delay = getDelay(now);
      if (delay > 0) timer.start(runPendingCalls, Math.ceil(delay));
      else startCall(pendingCalls.shift(), now);
    }
  }

  const canStart = (now) => pendingCalls.size === 0 && activeCount < concurrency && getDelay(now) === 0;

  function throttled(...args) {
    if (signal?.aborted) return Promise.reject(createAbortError(signal));
    const call = createCall(args);
    const now = getMilliseconds();
    if (canStart(now)) {
      startCall(call, now);
    } else if (overflow === 'drop' || pendingCalls.size >= maxPending) {
      discardCall(call, createCodedError('ERR_THROTTLED'));
    } else {
      pendingCalls.push(call);
      if (pendingCalls.size === 1) runPendingCalls();
    }
    return call.promise;
  }

  const methods = {
    cancel(reason) {
      timer.stop();
      windowEnds.takeAll();
      windowEnd = startedCount = 0;
      rejectCalls(pendingCalls.takeAll(), reason);
    },
    hasImmediateCapacity: () => !signal?.aborted && canStart(getMilliseconds()),
  };
  return defineWrapper(throttled, { fn, timer, signal }, methods, {
    pending: () => pendingCalls.last?.promise ?? null,
    pendingCount: () => pendingCalls.size,
    activeCount: () => activeCount,
  });
}

module.exports = { debounce, throttle };
