// node:domain. The domains that have been entered are a list in the async context, so callbacks keep theirs.

const { createCodedError } = require('internal/errors');
const context = require('internal/async_context');
const EventEmitter = require('node/events');
const { apply, defineProperty } = primordials;

/** What `process.domain` is outside a domain. As in Node, leaving a domain makes it undefined. */
let noDomain = null;

const currentEntry = () => context.find(context.current(), exports)?.value;

/** @returns {Domain[]} innermost last */
const entered = () => currentEntry()?.domains ?? [];

function setEntered(domains) {
  // Only callbacks that were put off still have the old entry, and they run in its innermost domain alone.
  const old = currentEntry();
  if (old !== undefined) old.domains = old.domains.slice(-1);
  context.enter(context.withEntry(context.current(), exports, { domains }));
}

function setDomain(target, domain) {
  defineProperty(target, 'domain', { __proto__: null, value: domain, writable: true, configurable: true });
}

function label(error, domain, details) {
  if (Object(error) !== error || !Object.isExtensible(error)) return;
  setDomain(error, domain);
  Object.assign(error, details);
}

/** The handler runs in the enclosing domain, so that it does not get its own errors. */
function deliver(domain, error, noDomainInHandler) {
  const outer = entered();
  const innermost = outer.includes(domain) ? outer.lastIndexOf(domain) : outer.length;
  setEntered(outer.slice(0, outer.findLastIndex((other, at) => other !== domain && at < innermost) + 1));
  noDomain = noDomainInHandler;
  const wasHeard = domain.emit('error', error);
  setEntered(outer);
  return wasHeard;
}

class Domain extends EventEmitter {
  members = [];

  enter() {
    setEntered([...entered(), this]);
  }

  /** Also leaves the domains that were entered since. */
  exit() {
    const index = entered().lastIndexOf(this);
    if (index === -1) return;
    setEntered(entered().slice(0, index));
    noDomain = undefined;
  }

  /** @param {any} emitter */
  add(emitter) {
    if (emitter.domain === this) return;
    emitter.domain?.remove(emitter);
    // A domain cannot be a member of one of its own members.
    for (let owner = /** @type {any} */ (this); owner; owner = owner.domain) if (owner === emitter) return;
    setDomain(emitter, this);
    this.members.push(emitter);
    if (typeof emitter._onTimeout === 'function') emitter._onTimeout = this.bind(emitter._onTimeout);
  }

  /** @param {any} emitter */
  remove(emitter) {
    emitter.domain = null;
    this.members = this.members.filter((member) => member !== emitter);
  }

  /**
   * After a throw the domain stays entered, so that the error finds it.
   * @param {Function} fn
   * @param {...unknown} args
   */
  run(fn, ...args) {
    return within(this, fn, this, args);
  }

  /** @param {Function} callback */
  bind(callback) {
    const domain = this;
    /** @this {unknown} */
    function runBound(...args) {
      return within(domain, callback, this, args);
    }
    setDomain(runBound, domain);
    return runBound;
  }

  /** @param {Function} callback gets the arguments after the first, unless that is an error */
  intercept(callback) {
    const domain = this;
    /** @this {unknown} */
    return function runIntercepted(error, ...args) {
      if (!(error instanceof Error)) return within(domain, callback, this, args);
      label(error, domain, { domainBound: callback, domainThrown: false });
      domain.emit('error', error);
    };
  }
}

Object.assign(Domain.prototype, { members: undefined });

function within(domain, fn, receiver, args) {
  domain.enter();
  const result = apply(fn, receiver, args);
  domain.exit();
  return result;
}

const { init } = EventEmitter;
EventEmitter.usingDomains = true;
EventEmitter.init = function (options) {
  setDomain(this, this instanceof Domain ? null : (entered().at(-1) ?? null));
  return init.call(this, options);
};

const { emit } = EventEmitter.prototype;
EventEmitter.prototype.emit = function (...args) {
  const { domain } = this;
  if (this === process || !(domain instanceof Domain)) return apply(emit, this, args);
  if (args[0] !== 'error' || this.listenerCount('error') > 0) return within(domain, emit, this, args);
  const error = args[1] || createCodedError('ERR_UNHANDLED_ERROR');
  label(error, domain, { domainEmitter: this, domainThrown: false });
  deliver(domain, error, null);
  return false;
};

const fatalException = process._fatalException;
process._fatalException = (thrown, isRejection) => {
  let error = thrown;
  const domains = [...new Set(entered())];
  label(domains.length > 0 ? error : undefined, domains.at(-1), { domainThrown: true });
  while (domains.length > 0) {
    const domain = domains.pop();
    if (domain.listenerCount('error') === 0) continue;
    try {
      deliver(domain, error, undefined);
      setEntered([]);
      noDomain = null;
      return true;
    } catch (failure) {
      if (domains.length === 0 && process.listenerCount('uncaughtException') === 0) throw failure;
      error = failure;
      label(error, domains.at(-1), { domainThrown: true });
    }
  }
  setEntered([]);
  noDomain = null;
  return fatalException(error, isRejection);
};

const active = {
  get: () => entered().at(-1) ?? noDomain,
  set: (domain) => setEntered(domain instanceof Domain ? [domain] : []),
  enumerable: true,
  configurable: true,
};
defineProperty(process, 'domain', active);
defineProperty(exports, '_stack', { get: entered, enumerable: true });
exports.Domain = Domain;
exports.createDomain = exports.create = () => new Domain();
defineProperty(exports, 'active', active);
