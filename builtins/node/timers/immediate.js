// setImmediate.

const { setImmediates, currentContext, enterContext } = internalBinding('tasks');

const kReferenced = Symbol('refed');
const kContext = Symbol('context');

// A phase runs those that were waiting when it began. A cleared one stays in its array and is skipped.
let waiting = [];
let running = [];
let position = 0;
let referenced = 0;
/** @type {((context: unknown) => void) | undefined} Set while an async hook is enabled. */
let onClear;

function tellLoop() {
  setImmediates(waiting.length > 0, referenced > 0);
}

class Immediate {
  /**
   * @param {Function} callback
   * @param {unknown[]} args
   */
  constructor(callback, args) {
    if (typeof callback !== 'function') require('internal/validators').validateFunction(callback, 'callback');
    this._onImmediate = callback;
    this._argv = args;
    this._destroyed = false;
    this[kReferenced] = true;
    this[kContext] = currentContext('Immediate', this);
    waiting[waiting.length] = this;
    if (++referenced === 1 || waiting.length === 1) tellLoop();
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

  [Symbol.dispose]() {
    clearImmediate(this);
  }
}

function setReferenced(immediate, isReferenced) {
  if (!immediate._destroyed && immediate[kReferenced] !== isReferenced) {
    immediate[kReferenced] = isReferenced;
    referenced += isReferenced ? 1 : -1;
    if (referenced < 2) tellLoop();
  }
  return immediate;
}

/** @param {any} immediate anything but an Immediate is ignored */
function clearImmediate(immediate) {
  if (immediate?.[kReferenced] === undefined) return;
  setReferenced(immediate, false);
  onClear?.(immediate[kContext]);
  immediate._destroyed = true;
  immediate._onImmediate = null;
}

require('bootstrap/tasks').phases.runImmediate = function processImmediate(isFirst) {
  if (isFirst) {
    running = waiting;
    waiting = [];
    position = 0;
  }
  while (position < running.length) {
    const immediate = running[position];
    running[position++] = undefined;
    const callback = immediate._onImmediate;
    // The loop hears of the new count when the phase ends.
    if (immediate[kReferenced] && !immediate._destroyed) referenced--;
    immediate[kReferenced] = false;
    immediate._destroyed = true;
    immediate._onImmediate = null;
    if (callback === null) continue;
    enterContext(immediate[kContext]);
    primordials.apply(callback, immediate, immediate._argv);
    return true;
  }
  tellLoop();
  return false;
};

module.exports = {
  Immediate,
  clearImmediate,
  referencedCount: () => referenced,
  setEndListener: (listener) => (onClear = listener),
};
