// AbortController and AbortSignal.
//
// A signal from `any` or `timeout` is held weakly by what will abort it, through a Link, so that a long-lived source
// does not gather them. The link holds it strongly while anything would notice its abort.

const { createCodedError, createNativeError } = require('internal/errors');
const { defineInterface, INSPECT } = require('web/idl');
const { EventTarget, fire, defineEventHandler, kListenersChanged, setLimit } = require('web/events');

const kState = Symbol('kAbortState');
const INTERNAL = Symbol('internal');

function stateOf(signal) {
  const state = signal?.[kState];
  if (state === undefined) throw createCodedError('ERR_INVALID_THIS', 'AbortSignal');
  return state;
}

const exception = (message, name) => new (require('web/dom_exception').DOMException)(message, name);
const defaultReason = () => exception('This operation was aborted', 'AbortError');

class Link {
  /**
   * @param {any} signal
   * @param {() => void} detach makes the sources forget this link
   */
  constructor(signal, detach) {
    this.weak = new WeakRef(signal);
    this.strong = null;
    this.detach = detach;
    signal[kState].link = this;
    (Link.collected ??= new FinalizationRegistry((detach) => detach())).register(signal, detach);
  }

  /** @type {FinalizationRegistry<Function>} */
  static collected;
}

/** Counts a reason to keep `signal` alive, or takes one back. */
function pin(signal, change) {
  const state = signal[kState];
  state.pins += change;
  if (state.link !== null) state.link.strong = state.pins > 0 ? signal : null;
  for (const source of state.sources ?? []) pin(source, change);
}

function abort(signal, reason) {
  if (signal[kState].aborted) return;
  const affected = [signal];
  for (const link of signal[kState].followers ?? []) {
    const follower = link.weak.deref();
    if (follower !== undefined) affected.push(follower);
  }
  // Every one of them is aborted before any listener runs.
  for (const each of affected) {
    const state = each[kState];
    if (state.isHeard) pin(each, -1);
    state.link?.detach();
    state.aborted = true;
    state.reason = reason;
    state.link = state.sources = state.followers = null;
  }
  for (const each of affected) fire(each, 'abort');
}

class AbortSignal extends EventTarget {
  constructor(key = undefined) {
    if (key !== INTERNAL) throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
    super();
    const state = {
      aborted: false,
      reason: undefined,
      isHeard: false,
      pins: 0,
      link: null,
      sources: null,
      followers: null,
    };
    /** @type {any} */ (this)[kState] = state;
  }

  get aborted() {
    return stateOf(this).aborted;
  }

  get reason() {
    return stateOf(this).reason;
  }

  throwIfAborted() {
    const { aborted, reason } = stateOf(this);
    if (aborted) throw reason;
  }

  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(INTERNAL);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay) {
    require('internal/validators').validateUint32(delay, 'delay');
    const signal = new AbortSignal(INTERNAL);
    abortAfter(signal, delay);
    return signal;
  }

  static any(iterable) {
    if (typeof iterable !== 'object' || typeof iterable?.[Symbol.iterator] !== 'function') {
      throw createNativeError('ERR_INVALID_ARG_TYPE', 'signals cannot be converted to sequence.');
    }
    const signals = [...iterable];
    signals.forEach((signal, index) => {
      if (!isAbortSignal(signal))
        throw createNativeError('ERR_INVALID_ARG_TYPE', `signals[${index}] is not of type AbortSignal.`);
    });
    const combined = new AbortSignal(INTERNAL);
    const first = signals.find((signal) => signal[kState].aborted);
    if (first) abort(combined, first[kState].reason);
    else follow(combined, [...new Set(signals.flatMap((signal) => signal[kState].sources ?? signal))]);
    return combined;
  }

  /** @returns {any} */
  [kListenersChanged](type, count) {
    const state = stateOf(this);
    if (type !== 'abort' || state.aborted || state.isHeard === count > 0) return;
    state.isHeard = count > 0;
    pin(this, state.isHeard ? 1 : -1);
  }

  [INSPECT](depth, options) {
    return require('web/inspect').inspectWebObject(this, { aborted: stateOf(this).aborted }, depth, options);
  }
}
defineEventHandler(AbortSignal.prototype, 'abort');
defineInterface(AbortSignal);
// Many operations share one signal, and that is no leak.
setLimit(AbortSignal.prototype, 0);

// The closures below must not capture the signal that they hold weakly.

function abortAfter(signal, delay) {
  // As in Node, `mock.timers` applies.
  const { setTimeout, clearTimeout } = require('node/timers/public');
  const link = new Link(signal, () => clearTimeout(timer));
  const timer = setTimeout(() => {
    const target = link.weak.deref();
    if (target) abort(target, exception('The operation was aborted due to timeout', 'TimeoutError'));
  }, delay).unref();
}

function follow(signal, sources) {
  signal[kState].sources = sources;
  const sets = sources.map((source) => (source[kState].followers ??= new Set()));
  // Weak, or the registry would keep each source's other followers alive.
  const weakSets = sets.map((set) => new WeakRef(set));
  const link = new Link(signal, () => {
    for (const set of weakSets) set.deref()?.delete(weakLink.deref());
  });
  const weakLink = new WeakRef(link);
  for (const set of sets) set.add(link);
}

class AbortController {
  #signal = new AbortSignal(INTERNAL);

  get signal() {
    return this.#signal;
  }

  abort(reason = undefined) {
    if (!stateOf(this.#signal).aborted) abort(this.#signal, reason === undefined ? defaultReason() : reason);
  }

  [INSPECT](depth, options) {
    return require('web/inspect').inspectWebObject(this, { signal: this.#signal }, depth, options);
  }
}
defineInterface(AbortController);

/** @type {(value: any) => boolean} */
const isAbortSignal = (value) => value?.[kState] !== undefined;

/** @type {(signal: any) => any} Lets a signal into a transfer list. */
function makeTransferable(signal) {
  if (!isAbortSignal(signal)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'signal', 'AbortSignal', signal);
  signal[kState].isTransferable = true;
  return signal;
}

/** @type {(value: any) => boolean} */
const isTransferable = (value) => value[kState]?.isTransferable === true;

/** @type {() => AbortController} */
function createTransferableController() {
  const controller = new AbortController();
  makeTransferable(controller.signal);
  return controller;
}

module.exports = {
  AbortController,
  AbortSignal,
  isAbortSignal,
  makeTransferable,
  isTransferable,
  createTransferableController,
};
