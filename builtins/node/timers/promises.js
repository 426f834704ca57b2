// node:timers/promises

const { createAbortError, createCodedError, throwIfAborted } = require('internal/errors');
const { validateAbortSignal, validateBoolean, validateNumber, validateObject } = require('internal/validators');
const { onAbort } = require('internal/on_abort');
const { Timeout } = require('node/timers/timeout');
const { Immediate } = require('node/timers/immediate');

/** @typedef {{ signal?: any, ref?: boolean }} Options */

function checkDelay(delay) {
  if (delay !== undefined) validateNumber(delay, 'delay');
}

function checkOptions(options) {
  validateObject(options, 'options');
  validateAbortSignal(options.signal, 'options.signal');
  if (options.ref !== undefined) validateBoolean(options.ref, 'options.ref');
  throwIfAborted(options.signal);
}

/** Resolves to `value` when the timer that `start` makes, of a callback and its arguments, fires. */
function wait(start, value, options) {
  if (options === undefined) return new Promise((resolve) => void start(resolve, [value]));
  return new Promise((resolve, reject) => {
    checkOptions(options);
    const { signal } = options;
    const timer = start(() => {
      stopListening?.();
      resolve(value);
    }, []);
    if (options.ref === false) timer.unref();
    const stopListening =
      signal &&
      onAbort(signal, () => {
        timer[Symbol.dispose]();
        reject(createAbortError(signal));
      });
  });
}

/** @type {(delay?: number, value?: unknown, options?: Options) => Promise<unknown>} */
const setTimeout = (delay, value, options = undefined) => {
  const start = (fire, args) => {
    checkDelay(delay);
    return new Timeout(fire, delay, args, false);
  };
  return wait(start, value, options);
};

const startImmediate = (fire, args) => new Immediate(fire, args);

/** @type {(value?: unknown, options?: Options) => Promise<unknown>} */
const setImmediate = (value, options = undefined) => wait(startImmediate, value, options);

/**
 * Yields `value` once for each period, including those that passed while the consumer was busy.
 * @param {number} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
async function* setInterval(delay, value, options = {}) {
  checkDelay(delay);
  checkOptions(options);
  const { signal } = options;
  let owed = 0;
  let wake;
  const tick = () => {
    owed++;
    wake?.();
  };
  const timer = new Timeout(tick, delay, [], true);
  if (options.ref === false) timer.unref();
  const stopListening =
    signal &&
    onAbort(signal, () => {
      timer.close();
      wake?.();
    });
  try {
    while (owed > 0 || !signal?.aborted) {
      if (owed === 0) await new Promise((resolve) => (wake = resolve));
      for (; owed > 0; owed--) yield value;
    }
    throw createAbortError(signal);
  } finally {
    timer.close();
    stopListening?.();
  }
}

class Scheduler {
  constructor() {
    throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  yield() {
    if (this !== scheduler) throw createCodedError('ERR_INVALID_THIS', 'Scheduler');
    return setImmediate();
  }

  /** @type {(delay: number, options?: Options) => Promise<unknown>} */
  wait(delay, options) {
    if (this !== scheduler) throw createCodedError('ERR_INVALID_THIS', 'Scheduler');
    return setTimeout(delay, undefined, options);
  }
}
const scheduler = Object.create(Scheduler.prototype);

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
