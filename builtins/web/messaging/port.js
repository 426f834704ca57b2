// MessagePort, which in Node is both an EventTarget and an EventEmitter.

const { createCodedError, createNativeError } = require('internal/errors');
const {
  Event,
  EventTarget,
  defineEventHandler,
  fire,
  getLimit,
  kListenersChanged,
  listenersOf,
  setLimit,
} = require('web/events');
const { defineInterface, INSPECT } = require('web/idl');
const active = require('internal/active_handles');
const binding = internalBinding('worker');

const kConstruct = Symbol('construct');
/** The emitter-style listener behind each of the wrappers that `on` registers. */
const originals = new WeakMap();
/** The value that an event carries to emitter-style listeners. */
const payloads = new WeakMap();

/**
 * @typedef {object} State
 * @property {PortHandle} [handle]
 * @property {{ weak: WeakRef<object>, held?: object }} link how the loop finds the port; see `hold`
 * @property {InstanceType<typeof active.ActiveHandle>} activeHandle
 * @property {boolean} isStarted
 * @property {boolean} isReferenced
 * @property {Set<string>} types those that have listeners
 */

/** @type {WeakMap<object, State>} */
const states = new WeakMap();

/** The port whose listeners are running. */
let receiving;
/** A port that its own listener closes still delivers up to this many messages that were waiting. */
const LAST_MESSAGES = 1000;

function stateOf(port) {
  const state = states.get(port);
  if (state === undefined) throw createCodedError('ERR_INVALID_THIS', 'MessagePort');
  return state;
}

function readTransferList(argument) {
  const refuse = (what) => createNativeError('ERR_INVALID_ARG_TYPE', `Optional ${what} argument must be an iterable`);
  const asList = (value) => {
    if (Object(value) !== value || typeof value[Symbol.iterator] !== 'function') return undefined;
    const iterator = value[Symbol.iterator]();
    const items = [];
    for (
      let step;
      typeof iterator?.next === 'function' && Object((step = iterator.next())) === step;
      items.push(step.value)
    ) {
      if (step.done) return items;
    }
  };
  if (argument == null) return [];
  if (Object(argument) !== argument) throw refuse('transferList');
  const list = asList(argument) ?? (argument.transfer === undefined ? [] : asList(argument.transfer));
  if (list === undefined) throw refuse('options.transfer');
  return list;
}

/**
 * Serialises `value` and sends it through `handle`, if that is still open.
 * @param {PortHandle | undefined} handle
 * @param {unknown} value
 * @param {unknown[]} [transfer]
 */
function send(handle, value, transfer = []) {
  const { bytes, shared, ports } = require('internal/clone').pack(value, transfer);
  const handles = ports.map(detach);
  if (handle !== undefined && !binding.post(handle, bytes, shared, handles))
    process.emitWarning('The target port was posted to itself, and the communication channel was lost');
  handles.forEach((sent, index) => binding.closePort(sent, () => emit(ports[index], 'close')));
}

/**
 * The next message that waits on `handle`.
 * @param {PortHandle | undefined} handle
 * @returns {{ data: any, ports: MessagePort[] } | undefined}
 */
function receive(handle) {
  const raw = handle && binding.receive(handle);
  if (raw === undefined) return undefined;
  const ports = raw[2].map(open);
  return { data: require('internal/clone').unpack(raw[0], raw[1], ports), ports };
}

/**
 * Takes the next message of `handle` to the listeners of `target`, and returns whether there was one.
 * @param {object} target
 * @param {PortHandle} handle
 */
function deliverNext(target, handle) {
  let message;
  try {
    message = receive(handle);
  } catch (error) {
    emit(target, 'messageerror', error);
    return true;
  }
  if (message !== undefined) emit(target, 'message', message.data, message.ports);
  return message !== undefined;
}

function emit(target, type, data, ports) {
  const listeners = listenersOf(target, type);
  if (listeners.length === 0) return false;
  const isMessage = type.startsWith('message');
  // Emitter-style listeners never see the event, so for them alone a plain one does.
  const isSeen = !listeners.every((listener) => originals.has(listener));
  let event;
  if (isSeen && isMessage) event = new (require('web/message_event').MessageEvent)(type, { data, ports });
  else if (isSeen && data !== undefined) event = new (require('web/events').CustomEvent)(type, { detail: data });
  else event = new Event(type);
  payloads.set(event, data);
  fire(target, event);
  return true;
}

function detach(port) {
  const state = states.get(port);
  const { handle } = state;
  if (handle !== undefined) state.activeHandle.close();
  state.handle = undefined;
  state.isReferenced = false;
  return handle;
}

/** The loop keeps a port only while it is listened to or referenced. Any other can be garbage, closed or not. */
function hold(port, state) {
  state.link.held = state.isReferenced || state.types.size > 0 ? port : undefined;
}

function setReferenced(port, isReferenced) {
  const state = stateOf(port);
  if (state.handle === undefined) return;
  state.isReferenced = isReferenced;
  binding.refPort(state.handle, isReferenced);
  state.activeHandle.setReferenced(isReferenced);
  // Async hooks keep the handle, which must not keep an unreferenced port.
  state.activeHandle.owner = isReferenced ? port : undefined;
  hold(port, state);
}

function listen(port, type, listener, once) {
  if (typeof listener === 'function' && !listenersOf(port, type).some((known) => originals.get(known) === listener)) {
    const wrapper = (event) => listener.call(port, payloads.has(event) ? payloads.get(event) : event);
    originals.set(wrapper, listener);
    port.addEventListener(type, wrapper, { once });
  } else if (typeof listener !== 'function') {
    port.addEventListener(type, listener, { once });
  }
  return port;
}

class NodeEventTarget extends EventTarget {
  on(type, listener) {
    return listen(this, type, listener, false);
  }

  addListener(type, listener) {
    return listen(this, type, listener, false);
  }

  once(type, listener) {
    return listen(this, type, listener, true);
  }

  off(type, listener) {
    this.removeEventListener(
      type,
      listenersOf(this, type).find((known) => originals.get(known) === listener) ?? listener,
    );
    return this;
  }

  removeListener(type, listener) {
    return this.off(type, listener);
  }

  removeAllListeners(type) {
    for (const name of type === undefined ? this.eventNames() : [type]) {
      for (const listener of listenersOf(this, name)) this.removeEventListener(name, listener);
    }
    return this;
  }

  emit(type, value) {
    return emit(this, type, value);
  }

  eventNames() {
    return [...stateOf(this).types];
  }

  listenerCount(type) {
    return listenersOf(this, type).length;
  }

  setMaxListeners(limit) {
    setLimit(this, limit);
  }

  getMaxListeners() {
    return getLimit(this);
  }

  [kListenersChanged](type, count) {
    const state = stateOf(this);
    const hadListeners = state.types.has(type);
    state.types[count > 0 ? 'add' : 'delete'](type);
    hold(this, state);
    if (type !== 'message' || hadListeners === count > 0) return;
    setReferenced(this, count > 0);
    if (count > 0) MessagePort.prototype.start.call(this);
    else state.isStarted = false;
  }
}

class MessagePort extends NodeEventTarget {
  constructor(key = undefined) {
    if (key !== kConstruct) throw createNativeError('ERR_CONSTRUCT_CALL_INVALID');
    super();
  }

  /**
   * @param {unknown} value
   * @param {any} [transfer] a list, or `{ transfer }`
   */
  postMessage(value, transfer = undefined) {
    const { handle } = stateOf(this);
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'value');
    const list = readTransferList(transfer);
    if (list.includes(this)) throw require('internal/clone').refusal('Transfer list contains source port');
    send(handle, value, list);
  }

  start() {
    const state = stateOf(this);
    state.isStarted = true;
    if (state.handle !== undefined) binding.wakePort(state.handle);
  }

  /** @param {Function} [callback] */
  close(callback) {
    stateOf(this);
    if (typeof callback === 'function') this.once('close', callback);
    const handle = detach(this);
    for (let left = receiving === this ? LAST_MESSAGES : 0, message; left > 0 && (message = receive(handle)); left--) {
      process.nextTick(emit, this, 'message', message.data, message.ports);
    }
    if (handle !== undefined) binding.closePort(handle, () => emit(this, 'close'));
  }

  ref() {
    setReferenced(this, true);
  }

  unref() {
    setReferenced(this, false);
  }

  hasRef() {
    return stateOf(this).isReferenced;
  }

  [INSPECT](depth, options) {
    const state = states.get(this);
    const fields = { active: state?.handle !== undefined, refed: state?.isReferenced };
    return state === undefined ? this : require('web/inspect').inspectWebObject(this, fields, depth, options);
  }
}
defineEventHandler(MessagePort.prototype, 'message');
defineEventHandler(MessagePort.prototype, 'messageerror');
defineInterface(MessagePort);

/**
 * @param {PortHandle} handle
 * @returns {MessagePort}
 */
function open(handle) {
  const port = new MessagePort(kConstruct);
  const link = { weak: new WeakRef(port), held: undefined };
  const activeHandle = new active.ActiveHandle('MessagePort');
  states.set(port, { handle, link, activeHandle, isStarted: false, isReferenced: false, types: new Set() });
  active.observer?.attach(activeHandle);
  binding.watchPort(handle, () => takeNews(link.weak.deref()));
  return port;
}

/** Returns whether there may be more. */
function takeNews(port) {
  if (port === undefined) return false;
  const state = states.get(port);
  receiving = port;
  const hadMessage = state.isStarted && deliverNext(port, state.handle);
  receiving = undefined;
  if (hadMessage) return true;
  if (state.handle !== undefined && binding.isDrained(state.handle)) MessagePort.prototype.close.call(port);
  return false;
}

module.exports = {
  MessagePort,
  open,
  send,
  receive,
  deliverNext,
  /** @type {(port: object) => PortHandle | undefined} */
  handleOf: (port) => states.get(port).handle,
  /** @type {(value: any) => boolean} */
  isPort: (value) => states.has(value),
  /** @type {(port: object) => boolean} */
  isClosed: (port) => states.get(port).handle === undefined,
  /** @type {(port: object) => MessagePort} Transfers a port within this thread. */
  move: (port) => open(detach(port)),
};
