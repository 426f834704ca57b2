// setTimeout and setInterval.

const queue = require('node/timers/queue');
const { now, startWithoutDelay, currentContext, enterContext } = internalBinding('tasks');
const { apply } = primordials;

const MAX_DELAY = 2 ** 31 - 1;
const kReferenced = Symbol('refed');
const kContext = Symbol('context');
const kId = Symbol('id');

/** The timers that have been turned into numbers. */
const byId = { __proto__: null };
let lastId = 0;
/** @type {((context: unknown) => void) | undefined} Set while an async hook is enabled. */
let onEnd;

class Timeout {
  /**
   * @param {Function} callback
   * @param {any} delay
   * @param {unknown[]} args
   * @param {boolean} repeats
   */
  constructor(callback, delay, args, repeats) {
    if (typeof callback !== 'function') require('internal/validators').validateFunction(callback, 'callback');
    delay = delay === undefined ? 0 : delay * 1;
    const hasNoDelay = delay === 0;
    if (!(delay >= 1 && delay <= MAX_DELAY)) {
      if (delay !== 0 && !(delay > 0 && delay < 1)) require('node/timers/warn')(delay);
      delay = 1;
    }
    this._idleTimeout = delay;
    this._idlePrev = null;
    this._idleNext = null;
    this._idleStart = 0;
    this._onTimeout = callback;
    this._timerArgs = args.length > 0 ? args : undefined;
    this._repeat = repeats ? delay : null;
    this._destroyed = false;
    this[kReferenced] = true;
    this[kContext] = currentContext('Timeout', this);
    queue.add(this, hasNoDelay ? startWithoutDelay() : now(), hasNoDelay);
    queue.reference(1);
  }

  /** Starts the delay anew, even after the timer has fired. */
  refresh() {
    if (!(this._idleTimeout >= 0)) return this;
    queue.remove(this);
    queue.add(this);
    if (!this._destroyed) return this;
    if (this[kReferenced]) queue.reference(1);
    this._destroyed = false;
    this[kContext] = currentContext('Timeout', this);
    return this;
  }

  ref() {
    return setReferenced(this, true);
  }

  unref() {
    return setReferenced(this, false);
  }

  hasRef() {
    return this[kReferenced];
  }

  close() {
    clearTimeout(this);
    return this;
  }

  [Symbol.dispose]() {
    clearTimeout(this);
  }

  [Symbol.toPrimitive]() {
    this[kId] ??= ++lastId;
    if (!this._destroyed) byId[this[kId]] = this;
    return this[kId];
  }

  /** The neighbours in the queue are no concern of the reader's. */
  [Symbol.for('nodejs.util.inspect.custom')](_, options) {
    return require('internal/inspect').inspect(this, { ...options, depth: 0, customInspect: false });
  }
}

function setReferenced(timer, isReferenced) {
  if (timer[kReferenced] !== isReferenced && !timer._destroyed) queue.reference(isReferenced ? 1 : -1);
  timer[kReferenced] = isReferenced;
  return timer;
}

function finish(timer) {
  if (timer._destroyed) return;
  timer._destroyed = true;
  if (timer[kId] !== undefined) delete byId[timer[kId]];
  if (timer[kReferenced]) queue.reference(-1);
  onEnd?.(timer[kContext]);
}

/** @param {any} timer a Timeout or its number; anything else is ignored */
function clearTimeout(timer) {
  if (typeof timer === 'number' || typeof timer === 'string') timer = byId[timer];
  if (timer?.[kReferenced] === undefined) return;
  timer._onTimeout = null;
  timer._idleTimeout = -1;
  queue.remove(timer);
  finish(timer);
}

require('bootstrap/tasks').phases.runTimer = function processTimers(time) {
  const timer = queue.takeDue(time);
  if (timer === undefined) return false;
  const start = timer._repeat ? now() : undefined;
  enterContext(timer[kContext]);
  try {
    if (timer._timerArgs === undefined) timer._onTimeout?.();
    else if (timer._onTimeout) apply(timer._onTimeout, timer, timer._timerArgs);
  } finally {
    if (timer._repeat && timer._onTimeout && timer._idleTimeout !== -1) {
      queue.remove(timer);
      timer._idleTimeout = timer._repeat;
      queue.add(timer, start);
    } else if (timer._idleNext === null) {
      finish(timer);
    }
  }
  return true;
};

module.exports = { Timeout, clearTimeout, setEndListener: (listener) => (onEnd = listener) };
