// mock.timers: timers and Date on a clock that moves only when the test says so.

const { createCodedError, createAbortError } = require('internal/errors');
const { validateAbortSignal, validateArray, validateNumber, validateString } = require('internal/validators');
const timers = require('node/timers/public');
const promises = require('node/timers/promises');

const APIS = ['setTimeout', 'setInterval', 'setImmediate', 'Date', 'scheduler.wait'];
const RealDate = Date;

class Timeout {
  #clock;

  constructor(clock, fields) {
    this.#clock = clock;
    Object.assign(this, fields);
  }

  hasRef() {
    return true;
  }

  ref() {
    return this;
  }

  unref() {
    return this;
  }

  refresh() {
    this.#clock.schedule(this);
    return this;
  }

  close() {
    this.#clock.cancel(this);
    return this;
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.toPrimitive]() {
    return /** @type {any} */ (this).id;
  }
}

class Clock {
  /** By the time they are due, then by the order of their making. */
  pending = [];
  #lastId = 0;

  constructor(now) {
    this.now = now;
  }

  /** A negative delay stands for an immediate, which comes before every timer. */
  add(callback, delay, args, repeats) {
    const timer = new Timeout(this, { id: ++this.#lastId, callback, delay, args, repeats });
    this.schedule(timer);
    return timer;
  }

  schedule(timer) {
    this.cancel(timer);
    timer.due = this.now + timer.delay;
    const isEarlier = (other) => other.due < timer.due || (other.due === timer.due && other.id < timer.id);
    this.pending.splice(this.pending.findLastIndex(isEarlier) + 1, 0, timer);
  }

  cancel(timer) {
    const at =
      typeof timer === 'object'
        ? this.pending.indexOf(timer)
        : this.pending.findIndex(({ id }) => id === Number(timer));
    if (at !== -1) this.pending.splice(at, 1);
  }

  advance(milliseconds) {
    const target = this.now + milliseconds;
    this.now = target;
    while (this.pending[0]?.due <= this.now) {
      const timer = this.pending.shift();
      if (timer.repeats) {
        this.now = timer.due;
        this.schedule(timer);
        this.now = target;
      }
      Reflect.apply(timer.callback, timer, timer.args);
    }
  }

  wait(delay, value, options) {
    return new Promise((resolve, reject) => {
      const signal = options?.signal;
      validateAbortSignal(signal, 'options.signal');
      const onAbort = () => {
        this.cancel(timer);
        reject(createAbortError(signal));
      };
      const timer = this.add(() => resolve(signal?.removeEventListener('abort', onAbort) ?? value), delay, [], false);
      if (signal?.aborted) onAbort();
      else signal?.addEventListener('abort', onAbort, { once: true });
    });
  }

  async *repeat(delay, value, options) {
    const signal = options?.signal;
    validateAbortSignal(signal, 'options.signal');
    let owed = 0;
    let wake = () => {};
    const onAbort = () => wake();
    const timer = this.add(() => ++owed && wake(), delay, [], true);
    signal?.addEventListener('abort', onAbort);
    try {
      for (;;) {
        if (owed === 0 && !signal?.aborted) await new Promise((resolve) => (wake = () => resolve(undefined)));
        if (owed === 0) throw createAbortError(signal);
        owed--;
        yield value;
      }
    } finally {
      this.cancel(timer);
      signal?.removeEventListener('abort', onAbort);
    }
  }
}

function createDate(clock) {
  function MockDate(...args) {
    if (!new.target) return new RealDate(clock.now).toString();
    return Reflect.construct(RealDate, args.length === 0 ? [clock.now] : args, new.target);
  }
  Object.defineProperties(MockDate, Object.getOwnPropertyDescriptors(RealDate));
  return Object.assign(MockDate, { now: () => clock.now, isMock: true, toString: () => `${RealDate}` });
}

const asDelay = (value) => (value >= 0 && value < 2 ** 31 ? Number(value) : value === undefined ? 0 : 1);

/** For each API, the properties to replace: `[holders, name, replacement]`. */
function replacements(clock) {
  const callbacks = [globalThis, timers];
  const cancel = (timer) => clock.cancel(timer);
  const period = (delay) => Math.max(asDelay(delay), 1);
  return {
    setTimeout: [
      [callbacks, 'setTimeout', (callback, delay, ...args) => clock.add(callback, asDelay(delay), args, false)],
      [callbacks, 'clearTimeout', cancel],
      [[promises], 'setTimeout', (delay, value, options) => clock.wait(asDelay(delay), value, options)],
    ],
    setInterval: [
      [callbacks, 'setInterval', (callback, delay, ...args) => clock.add(callback, period(delay), args, true)],
      [callbacks, 'clearInterval', cancel],
      [[promises], 'setInterval', (delay, value, options) => clock.repeat(period(delay), value, options)],
    ],
    setImmediate: [
      [callbacks, 'setImmediate', (callback, ...args) => clock.add(callback, -1, args, false)],
      [callbacks, 'clearImmediate', cancel],
      [[promises], 'setImmediate', (value, options) => clock.wait(-1, value, options)],
    ],
    'scheduler.wait': [
      [[promises.scheduler], 'wait', (delay, options) => clock.wait(asDelay(delay), undefined, options)],
    ],
    Date: [[[globalThis], 'Date', createDate(clock)]],
  };
}

function checkTime(time, name) {
  validateNumber(time, name);
  if (!(time >= 0)) throw createCodedError('ERR_INVALID_ARG_VALUE', name, time, 'must be a positive integer');
}

class MockTimers {
  /** @type {Clock | null} */
  #clock = null;
  #restorers = [];

  get #running() {
    if (this.#clock) return this.#clock;
    throw createCodedError('ERR_INVALID_STATE', 'You should enable MockTimers first by calling the .enable function');
  }

  /** @param {{ apis?: string[], now?: number | Date }} [options] */
  enable({ apis = APIS, now = 0 } = {}) {
    if (this.#clock) throw createCodedError('ERR_INVALID_STATE', 'MockTimers is already enabled!');
    const time = now instanceof RealDate ? now.getTime() : now;
    checkTime(time, 'now');
    validateArray(apis, 'options.apis');
    apis.forEach((api, i) => {
      validateString(api, `options.apis[${i}]`);
      if (!APIS.includes(api))
        throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.apis', api, `option ${api} is not supported`);
    });

    if (apis.includes('Date') && 'isMock' in Date)
      throw createCodedError('ERR_INVALID_STATE', 'Date is already being mocked!');

    this.#clock = new Clock(time);
    const table = replacements(this.#clock);
    for (const [holders, name, replacement] of apis.flatMap((api) => table[api])) {
      for (const holder of holders) {
        const original = holder[name];
        this.#restorers.push(Object.hasOwn(holder, name) ? () => (holder[name] = original) : () => delete holder[name]);
        holder[name] = replacement;
      }
    }
  }

  tick(milliseconds = 1) {
    const clock = this.#running;
    checkTime(milliseconds, 'time');
    clock.advance(milliseconds);
  }

  setTime(time = 0) {
    checkTime(time, 'time');
    this.#running.now = time;
  }

  runAll() {
    const { pending, now } = this.#running;
    if (pending.length > 0) this.tick(Math.max(pending.at(-1).due - now, 0));
  }

  reset() {
    for (const restore of this.#restorers.splice(0).reverse()) restore();
    if (this.#clock) this.#clock.pending = [];
    this.#clock = null;
  }

  [Symbol.dispose]() {
    this.reset();
  }
}

module.exports = { MockTimers };
