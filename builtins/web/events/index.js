// EventTarget, with Event and CustomEvent, and what built-in subclasses need.

const EventEmitter = require('node/events');
const { createCodedError } = require('internal/errors');
const { onAbort, kUnstoppable } = require('internal/on_abort');
const { defineInterface, INSPECT, throwInvalidThis } = require('web/idl');
const { Event, CustomEvent, kEvent } = require('web/events/event');

const { kMaxEventTargetListeners: kLimit, kMaxEventTargetListenersWarned: kWarned } = EventEmitter;
const kTable = Symbol('kEvents');
const kHandlers = /** @type {any} */ (Symbol('kHandlers'));

/** A subclass may have a method by this name, which gets `(type, count)` when a listener comes or goes. */
const kListenersChanged = Symbol('kListenersChanged');

/**
 * A target's listeners by type and then by `getListenerKey`, in the order of registration; or null before the first.
 * `snapshot` caches the values for `dispatch` until they change.
 * @returns {Map<string, Map<object, any> & { snapshot?: any[] }> | null}
 */
function tableOf(target) {
  const table = target?.[kTable];
  return table === undefined ? throwInvalidThis('EventTarget') : table;
}

/** Returns false for a missing listener, which the standard ignores. */
function checkListener(listener) {
  if (listener == null) return false;
  if (typeof listener === 'function' || typeof listener === 'object') return true;
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'listener', 'EventListener', listener);
}

function readOptions(options) {
  if (options == null || typeof options === 'boolean') return { capture: !!options };
  if (typeof options !== 'object' && typeof options !== 'function')
    require('internal/validators').validateObject(options, 'options');
  const { capture, once, passive, signal, [kUnstoppable]: unstoppable } = options;
  require('internal/validators').validateAbortSignal(signal, 'options.signal');
  return { capture: !!capture, once, passive, signal, unstoppable };
}

/** @type {WeakMap<object, object> | undefined} */
let captureKeys;

/** A listener can be registered once with `capture` and once without. */
function getListenerKey(listener, capture) {
  return capture ? (captureKeys ??= new WeakMap()).getOrInsert(listener, {}) : listener;
}

const getSnapshot = (entries) => (entries.snapshot ??= [...entries.values()]);

function remove(target, type, entry) {
  const table = target[kTable];
  const entries = table.get(type);
  entries.delete(entry.key);
  entries.snapshot = undefined;
  entry.removed = true;
  const count = entries.size;
  if (count === 0) table.delete(type);
  entry.forgetSignal?.();
  target[kListenersChanged]?.(type, count);
}

function throwLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

function dispatch(target, event, fields) {
  const { type } = fields;
  fields.target = target;
  const entries = target[kTable]?.get(type);
  if (entries === undefined) return;
  fields.dispatching = true;
  const list = entries.snapshot ?? getSnapshot(entries);
  for (let i = 0; i < list.length; i++) {
    const entry = list[i];
    if (entry.removed || (fields.stoppedAtOnce && !entry.unstoppable)) continue;
    if (entry.once) remove(target, type, entry);
    if (entry.passive) fields.inPassiveListener = true;
    try {
      const { listener } = entry;
      const result = typeof listener === 'function' ? listener.call(target, event) : listener.handleEvent?.(event);
      if (typeof result?.then === 'function') result.then(undefined, throwLater);
    } catch (error) {
      throwLater(error);
    }
    if (entry.passive) fields.inPassiveListener = false;
  }
  fields.dispatching = false;
}

class EventTarget {
  constructor() {
    /** @type {any} */ (this)[kTable] = null;
    // AbortSignal has its limit on its prototype.
    this[kLimit] ??= EventEmitter.defaultMaxListeners;
  }

  addEventListener(type, listener, options = undefined) {
    tableOf(this);
    if (arguments.length < 2) throw createCodedError('ERR_MISSING_ARGS', 'type', 'listener');
    /** @type {any} */
    const entry = readOptions(options);
    type = `${type}`;
    if (!checkListener(listener)) {
      const warning = new Error(`addEventListener called with ${listener} which has no effect.`);
      return process.emitWarning(
        Object.assign(warning, { name: 'AddEventListenerArgumentTypeWarning', target: this, type }),
      );
    }
    if (entry.signal?.aborted) return;

    const table = (this[kTable] ??= /** @type {any} */ (new Map()));
    const key = getListenerKey(listener, entry.capture);
    let entries = table.get(type);
    if (entries === undefined) table.set(type, (entries = new Map()));
    else if (entries.has(key)) return;
    entry.listener = listener;
    entry.key = key;
    entries.snapshot = undefined;
    const count = entries.set(key, entry).size;
    if (entry.signal) entry.forgetSignal = onAbort(entry.signal, () => remove(this, type, entry));

    const limit = getLimit(this);
    if (count > limit && limit > 0 && !this[kWarned]) {
      /** @type {any} */ (this)[kWarned] = true;
      require('node/events/error_handling').warnOfLeak(this, type, count, limit, true);
    }
    this[kListenersChanged]?.(type, count);
  }

  removeEventListener(type, listener, options = undefined) {
    const table = tableOf(this);
    if (arguments.length < 2) throw createCodedError('ERR_MISSING_ARGS', 'type', 'listener');
    if (!checkListener(listener)) return;
    type = `${type}`;
    const entry = table?.get(type)?.get(getListenerKey(listener, options === true || options?.capture));
    if (entry) remove(this, type, entry);
  }

  dispatchEvent(event) {
    tableOf(this);
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'event');
    const fields = event?.[kEvent];
    if (fields === undefined) throw createCodedError('ERR_INVALID_ARG_TYPE', 'event', 'Event', event);
    if (fields.dispatching) throw createCodedError('ERR_EVENT_RECURSION', fields.type);
    dispatch(this, event, fields);
    return !fields.canceled;
  }

  /** @returns {any} */
  [INSPECT](depth, options) {
    if (!isEventTarget(this)) return this;
    return depth < 0 ? this.constructor.name : require('web/inspect').inspectWebObject(this, {}, depth, options);
  }
}
defineInterface(EventTarget);

/**
 * Dispatches an event of the runtime's own, which is trusted.
 * @param {any} target
 * @param {any} event an Event, or the type of a plain one
 */
function fire(target, event) {
  if (typeof event === 'string') {
    if (!target[kTable]?.has(event)) return;
    event = new Event(event);
  }
  event[kEvent].isTrusted = true;
  dispatch(target, event, event[kEvent]);
}

/**
 * Defines `on${type}`, whose handler keeps its place among the listeners when it is replaced.
 * @param {object} prototype
 * @param {string} type
 */
function defineEventHandler(prototype, type) {
  const { addEventListener, removeEventListener } = EventTarget.prototype;
  const accessors = {
    get [`on${type}`]() {
      tableOf(this);
      return this[kHandlers]?.[type]?.handler ?? null;
    },
    set [`on${type}`](handler) {
      tableOf(this);
      const slot = ((this[kHandlers] ??= {})[type] ??= {
        listener: (event) => (typeof slot.handler === 'function' ? slot.handler.call(this, event) : undefined),
      });
      slot.handler = Object(handler) === handler ? handler : null;
      (slot.handler === null ? removeEventListener : addEventListener).call(this, type, slot.listener);
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(accessors));
}

/** @type {(value: any) => boolean} */
const isEventTarget = (value) => value?.[kTable] !== undefined;

/** @type {(target: any, type: any) => any[]} */
function listenersOf(target, type) {
  const entries = target[kTable]?.get(type);
  return entries === undefined ? [] : getSnapshot(entries).map((entry) => entry.listener);
}

/** @type {(target: any) => number} */
const getLimit = (target) => target[kLimit] ?? EventEmitter.defaultMaxListeners;

/** @type {(target: any, limit: number) => void} Sets how many listeners of a type pass without a warning. */
function setLimit(target, limit) {
  target[kLimit] = limit;
  target[kWarned] = false;
}
Object.defineProperty(EventTarget.prototype, kWarned, { value: false, writable: true });

module.exports = {
  EventTarget,
  Event,
  CustomEvent,
  fire,
  defineEventHandler,
  kListenersChanged,
  isEventTarget,
  listenersOf,
  getLimit,
  setLimit,
};
