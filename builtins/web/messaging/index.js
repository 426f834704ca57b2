// MessageChannel, MessagePort and BroadcastChannel.

const { createCodedError } = require('internal/errors');
const { EventTarget, defineEventHandler } = require('web/events');
const { defineInterface, INSPECT } = require('web/idl');
const { MessagePort, deliverNext, open, send } = require('web/messaging/port');
const active = require('internal/active_handles');
const binding = internalBinding('worker');

/** @this {any} */
function MessageChannel() {
  if (!new.target) throw createCodedError('ERR_CONSTRUCT_CALL_REQUIRED', 'MessageChannel');
  [this.port1, this.port2] = binding.newChannel().map(open);
}

/** @type {WeakMap<object, { name: string, handle: PortHandle | undefined, activeHandle: InstanceType<typeof active.ActiveHandle> }>} */
const channels = new WeakMap();

function stateOf(channel) {
  if (!channels.has(channel)) throw createCodedError('ERR_INVALID_THIS', 'BroadcastChannel');
  return channels.get(channel);
}

function setReferenced(channel, isReferenced) {
  const { handle, activeHandle } = stateOf(channel);
  if (handle === undefined) return channel;
  binding.refPort(handle, isReferenced);
  activeHandle.setReferenced(isReferenced);
  return channel;
}

class BroadcastChannel extends EventTarget {
  /** @param {string} name */
  constructor(name) {
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'name');
    super();
    const state = { name: `${name}`, handle: undefined, activeHandle: new active.ActiveHandle('MessagePort', this) };
    state.handle = binding.joinBroadcast(state.name);
    channels.set(this, state);
    active.observer?.attach(state.activeHandle);
    binding.watchPort(state.handle, () => deliverNext(this, state.handle));
    this.ref();
  }

  get name() {
    return stateOf(this).name;
  }

  /** @param {unknown} message */
  postMessage(message) {
    const { handle } = stateOf(this);
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'message');
    if (handle === undefined)
      throw new (require('web/dom_exception').DOMException)('BroadcastChannel is closed.', 'InvalidStateError');
    send(handle, message);
  }

  close() {
    const state = stateOf(this);
    if (state.handle !== undefined) binding.closePort(state.handle);
    state.activeHandle.close();
    state.handle = undefined;
  }

  ref() {
    return setReferenced(this, true);
  }

  unref() {
    return setReferenced(this, false);
  }

  [INSPECT](depth, options) {
    const { name, handle } = stateOf(this);
    return depth < 0
      ? 'BroadcastChannel'
      : require('web/inspect').inspectWebObject(this, { name, active: handle !== undefined }, depth, options);
  }
}
defineEventHandler(BroadcastChannel.prototype, 'message');
defineEventHandler(BroadcastChannel.prototype, 'messageerror');
defineInterface(BroadcastChannel);

module.exports = { MessageChannel, MessagePort, BroadcastChannel, channels };
