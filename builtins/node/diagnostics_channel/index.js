// node:diagnostics_channel

const { createCodedError } = require('internal/errors');
const { validateFunction } = require('internal/validators');
const { defineLazyProperties } = require('internal/lazy');
const { nextTick } = require('bootstrap/tasks');
const { activeChannels } = require('internal/active_channels');

/** A channel that nothing holds or hears can go, so programs may make up names without end. */
const byName = new Map();
const registry = new FinalizationRegistry((name) => {
  if (byName.get(name)?.deref() === undefined) byName.delete(name);
});
const NONE = Object.freeze([]);

/** A subscriber's failure is not the publisher's. */
function throwLater(error) {
  nextTick(() => require('internal/process/uncaught').handle(error));
}

class RunStoresScope {
  #scopes;

  /** @param {Disposable[]} scopes one for each store, in the order in which they were entered */
  constructor(scopes) {
    this.#scopes = scopes;
  }

  [Symbol.dispose]() {
    while (this.#scopes.length > 0) this.#scopes.pop()[Symbol.dispose]();
  }
}

class Channel {
  // Both are replaced and never changed, as they may change during a publication.
  #subscribers = NONE;
  #stores = NONE;

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
    byName.set(name, new WeakRef(this));
    registry.register(this, name);
  }

  #update(subscribers, stores) {
    const hasChanged = subscribers.length + stores.length !== this.#subscribers.length + this.#stores.length;
    this.#subscribers = subscribers.length === 0 ? NONE : subscribers;
    this.#stores = stores.length === 0 ? NONE : stores;
    if (this.hasSubscribers) activeChannels[this.name] = this;
    else delete activeChannels[this.name];
    return hasChanged;
  }

  get hasSubscribers() {
    return this.#subscribers !== this.#stores;
  }

  /** @param {(message: unknown, name: string | symbol) => void} subscription */
  subscribe(subscription) {
    validateFunction(subscription, 'subscription');
    this.#update([...this.#subscribers, subscription], this.#stores);
  }

  /** @param {Function} subscription */
  unsubscribe(subscription) {
    const index = this.#subscribers.indexOf(subscription);
    return index !== -1 && this.#update(this.#subscribers.toSpliced(index, 1), this.#stores);
  }

  /**
   * @param {{ withScope: (value: unknown) => Disposable }} store
   * @param {(message: unknown) => unknown} [transform]
   */
  bindStore(store, transform = (message) => message) {
    this.#update(this.#subscribers, [...this.#stores.filter((bound) => bound.store !== store), { store, transform }]);
  }

  /** @param {object} store */
  unbindStore(store) {
    const others = this.#stores.filter((bound) => bound.store !== store);
    return this.#update(this.#subscribers, others);
  }

  /** @param {unknown} message */
  publish(message) {
    const subscribers = this.#subscribers;
    for (let i = 0; i < subscribers.length; i++) {
      try {
        primordials.apply(subscribers[i], undefined, [message, this.name]);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  /** @param {unknown} message */
  withStoreScope(message) {
    const stores = this.#stores;
    const scopes = [];
    for (let i = 0; i < stores.length; i++) {
      const { store, transform } = stores[i];
      let value;
      try {
        value = transform(message);
      } catch (error) {
        throwLater(error);
        continue;
      }
      scopes.push(store.withScope(value));
    }
    this.publish(message);
    return new RunStoresScope(scopes);
  }

  /**
   * @param {unknown} message
   * @param {Function} fn
   * @param {unknown} [thisArg]
   * @param {...unknown} args
   */
  runStores(message, fn, thisArg, ...args) {
    if (this.#stores === NONE) {
      this.publish(message);
      return primordials.apply(fn, thisArg, args);
    }
    const scope = this.withStoreScope(message);
    try {
      return primordials.apply(fn, thisArg, args);
    } finally {
      scope[Symbol.dispose]();
    }
  }
}

/**
 * @param {string | symbol} name
 * @returns {Channel}
 */
function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'channel', ['string', 'symbol'], name);
  }
  if (String(name).startsWith('console.'))
    require('node/console')[Symbol.for('mote.console.sink')].channels = activeChannels;
  return byName.get(name)?.deref() ?? new Channel(name);
}

module.exports = {
  channel,
  hasSubscribers: (name) => (typeof name === 'string' || typeof name === 'symbol') && name in activeChannels,
  subscribe: (name, subscription) => channel(name).subscribe(subscription),
  tracingChannel: (nameOrChannels) => new (require('node/diagnostics_channel/tracing'))(nameOrChannels),
  unsubscribe: (name, subscription) => channel(name).unsubscribe(subscription),
  boundedChannel: (nameOrChannels) => new (require('node/diagnostics_channel/bounded').BoundedChannel)(nameOrChannels),
  Channel,
};
defineLazyProperties(module.exports, 'node/diagnostics_channel/bounded', ['BoundedChannel']);
