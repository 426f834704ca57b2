// The core of EventEmitter. `process` is one, so this loads at every start, and calls no Array method that a program
// could replace. The statics are in index.js and the error paths in error_handling.js.
//
// `_events[type]` is one listener or an array of them. An array only ever grows in place: any other change replaces
// it, so `emit` needs no copy.

const { apply, call, defineProperty } = primordials;

const { slice, toSpliced } = Array.prototype;
const LONG_LIST_LENGTH = 64;

const kCapture = Symbol('kCapture');
const errorMonitor = Symbol('events.errorMonitor');
const loadErrorHandling = () => require('node/events/error_handling');

/**
 * @this {any}
 * @param {{ captureRejections?: boolean }} [options]
 */
function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

/** @this {any} */
EventEmitter.init = function (options) {
  const events = this._events;
  // With `Child.prototype = new EventEmitter()`, every instance would share one table.
  if (events === undefined || events === this.__proto__?._events) {
    this._events = { __proto__: null };
    this._eventsCount = 0;
  }
  this._maxListeners = this._maxListeners || undefined;
  if (options?.captureRejections) {
    require('internal/validators').validateBoolean(options.captureRejections, 'options.captureRejections');
    this[kCapture] = true;
  }
};
EventEmitter.errorMonitor = errorMonitor;
EventEmitter.defaultMaxListeners = 10;

function add(emitter, type, listener, first) {
  if (typeof listener !== 'function') require('internal/validators').validateFunction(listener, 'listener');
  let events = emitter._events;
  if (events === undefined) {
    events = emitter._events = { __proto__: null };
    emitter._eventsCount = 0;
  } else if (events.newListener !== undefined) {
    emitter.emit('newListener', type, listener.listener ?? listener);
    events = emitter._events;
  }

  let list = events[type];
  if (list === undefined) {
    events[type] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof list === 'function') list = events[type] = first ? [listener, list] : [list, listener];
  else if (first) list = events[type] = copyWarned(list, call(toSpliced, list, 0, 0, listener));
  else list[list.length] = listener;

  const limit = emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
  if (list.length > limit && limit > 0 && !list.warned) {
    list.warned = true;
    loadErrorHandling().warnOfLeak(emitter, type, list.length, limit);
  }
  return emitter;
}

function copyWarned(list, copy) {
  if (list.warned) copy.warned = true;
  return copy;
}

function wrapOnce(emitter, type, listener) {
  if (typeof listener !== 'function') require('internal/validators').validateFunction(listener, 'listener');
  // The wrapper forgets itself when called, so that it and all that it holds are freed without a collection.
  /** @type {any} */
  let onceWrapper = (...args) => {
    const self = onceWrapper;
    if (self === null) return;
    onceWrapper = null;
    emitter.removeListener(type, self);
    return apply(listener, emitter, args);
  };
  onceWrapper.listener = listener;
  return onceWrapper;
}

/** @returns {any[]} */
function listOf(emitter, type) {
  const list = emitter._events?.[type];
  if (list === undefined) return [];
  return typeof list === 'function' ? [list] : list;
}

/** @type {any} */
const proto = EventEmitter.prototype;
proto._events = undefined;
proto._eventsCount = 0;
proto._maxListeners = undefined;
defineProperty(proto, kCapture, { __proto__: null, value: false, writable: true });

proto.setMaxListeners = function setMaxListeners(limit) {
  require('internal/validators').validateNumber(limit, 'setMaxListeners', 0);
  this._maxListeners = limit;
  return this;
};

proto.getMaxListeners = function getMaxListeners() {
  return this._maxListeners ?? EventEmitter.defaultMaxListeners;
};

// It reads `arguments`, so that up to two of them need no array.
proto.emit = function emit(type) {
  if (type === 'error') {
    if (this._events?.[errorMonitor] !== undefined)
      apply(this.emit, this, call(toSpliced, arguments, 0, 1, errorMonitor));
    if (this._events?.error === undefined) throw loadErrorHandling().unhandled(this, arguments[1], emit); // Unhandled 'error' event
  }
  const list = this._events?.[type];
  if (list === undefined) return false;
  if (typeof list === 'function') {
    const count = arguments.length;
    let result;
    if (count === 2) result = call(list, this, arguments[1]);
    else if (count === 3) result = call(list, this, arguments[1], arguments[2]);
    else if (count === 1) result = call(list, this);
    else result = apply(list, this, call(slice, arguments, 1));
    if (result !== undefined && this[kCapture])
      loadErrorHandling().catchRejection(this, result, type, call(slice, arguments, 1), kCapture);
    return true;
  }
  const args = call(slice, arguments, 1);
  for (let i = 0, count = list.length; i < count; i++) {
    const result = apply(list[i], this, args);
    if (result !== undefined && this[kCapture]) loadErrorHandling().catchRejection(this, result, type, args, kCapture);
  }
  return true;
};

proto.on = proto.addListener = function addListener(type, listener) {
  return add(this, type, listener, false);
};

proto.prependListener = function prependListener(type, listener) {
  return add(this, type, listener, true);
};

proto.once = function once(type, listener) {
  this.on(type, wrapOnce(this, type, listener));
  return this;
};

proto.prependOnceListener = function prependOnceListener(type, listener) {
  this.prependListener(type, wrapOnce(this, type, listener));
  return this;
};

proto.off = proto.removeListener = function removeListener(type, listener) {
  if (typeof listener !== 'function') require('internal/validators').validateFunction(listener, 'listener');
  const events = this._events;
  const list = events?.[type];
  if (list === undefined) return this;

  if (typeof list === 'function') {
    if (list !== listener && list.listener !== listener) return this;
    delete events[type];
    this._eventsCount--;
    listener = list.listener || listener;
  } else if (list.length > LONG_LIST_LENGTH) {
    const copy = require('node/events/long_list').copyWithoutListener(list, listener);
    if (copy === undefined) return this;
    events[type] = copyWarned(list, copy);
  } else {
    let at = list.length - 1;
    while (at >= 0 && list[at] !== listener && list[at].listener !== listener) at--;
    if (at < 0) return this;
    if (list.length > 2) events[type] = copyWarned(list, call(toSpliced, list, at, 1));
    else if (list.length === 2) events[type] = list[1 - at];
    else delete events[type];
  }
  if (events.removeListener !== undefined) this.emit('removeListener', type, listener);
  return this;
};

proto.removeAllListeners = function removeAllListeners(type) {
  const events = this._events;
  if (events === undefined) return this;
  const watched = events.removeListener !== undefined;
  if (arguments.length === 0) {
    if (watched) {
      const types = this.eventNames();
      for (let i = 0; i < types.length; i++) if (types[i] !== 'removeListener') this.removeAllListeners(types[i]);
      this.removeAllListeners('removeListener');
    }
    this._events = { __proto__: null };
    this._eventsCount = 0;
  } else if (watched) {
    const list = listOf(this, type);
    for (let i = list.length; i-- > 0;) this.removeListener(type, list[i]);
  } else if (events[type] !== undefined) {
    delete events[type];
    this._eventsCount--;
  }
  return this;
};

proto.listeners = function listeners(type) {
  const list = listOf(this, type);
  const originals = [];
  for (let i = 0; i < list.length; i++) originals[i] = list[i].listener ?? list[i];
  return originals;
};

proto.rawListeners = function rawListeners(type) {
  const list = listOf(this, type);
  const copy = [];
  for (let i = 0; i < list.length; i++) copy[i] = list[i];
  return copy;
};

proto.listenerCount = function listenerCount(type, listener) {
  const list = this._events?.[type];
  if (list === undefined) return 0;
  if (listener == null) return typeof list === 'function' ? 1 : list.length;
  const all = listOf(this, type);
  let count = 0;
  for (let i = 0; i < all.length; i++) if (all[i] === listener || all[i].listener === listener) count++;
  return count;
};

const { ownKeys } = Reflect;
proto.eventNames = function eventNames() {
  return this._events === undefined ? [] : ownKeys(this._events);
};

defineProperty(EventEmitter, 'captureRejections', {
  __proto__: null,
  enumerable: true,
  get: () => proto[kCapture],
  set(value) {
    require('internal/validators').validateBoolean(value, 'EventEmitter.captureRejections');
    proto[kCapture] = value;
  },
});

module.exports = /** @type {any} */ (EventEmitter);
