// BoundedChannel: two channels that mark the start and the end of a synchronous operation.

const { defineChannels, subscribeHandlers, unsubscribeHandlers } = require('node/diagnostics_channel/group');

const EVENTS = ['start', 'end'];

class BoundedChannelScope {
  #end;
  #context;
  /** Undefined once disposed, or if there was no subscriber at the start. */
  #storeScope;

  constructor(bounded, context) {
    if (!bounded.hasSubscribers) return;
    this.#end = bounded.end;
    this.#context = context;
    this.#storeScope = bounded.start.withStoreScope(context);
  }

  [Symbol.dispose]() {
    const storeScope = this.#storeScope;
    if (storeScope === undefined) return;
    this.#storeScope = undefined;
    this.#end.publish(this.#context);
    storeScope[Symbol.dispose]();
  }
}

class BoundedChannel {
  /** @param {string | Record<string, unknown>} nameOrChannels */
  constructor(nameOrChannels) {
    defineChannels(this, EVENTS, nameOrChannels, 'BoundedChannel');
  }

  /** @returns {boolean} */
  get hasSubscribers() {
    const { start, end } = /** @type {Record<string, any>} */ (this);
    return start.hasSubscribers || end.hasSubscribers;
  }

  /** @param {Record<string, Function>} handlers */
  subscribe(handlers) {
    subscribeHandlers(this, EVENTS, handlers);
  }

  /** @param {Record<string, Function>} handlers */
  unsubscribe(handlers) {
    return unsubscribeHandlers(this, EVENTS, handlers);
  }

  /** @param {object} [context] */
  withScope(context = {}) {
    return new BoundedChannelScope(this, context);
  }

  /** @type {(context: object | undefined, fn: Function, thisArg?: unknown, ...args: unknown[]) => unknown} */
  run(context, fn, thisArg, ...args) {
    const scope = this.withScope(context ?? {});
    try {
      return primordials.apply(fn, thisArg, args);
    } finally {
      scope[Symbol.dispose]();
    }
  }
}

module.exports = { BoundedChannel };
