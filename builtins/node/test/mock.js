// Mock functions, methods and properties.

const { createCodedError, throwNotSupported } = require('internal/errors');
const { validateBoolean, validateFunction, validateInteger, validateObject } = require('internal/validators');

const isOptions = (value) => typeof value === 'object' && value !== null;

/** What a mock does or yields: a standing choice, and others for single uses, by their number. */
class Script {
  uses = [];
  #once = new Map();

  constructor(standing) {
    this.standing = standing;
  }

  setOnce(choice, use, name) {
    const at = use ?? this.uses.length;
    validateInteger(at, name, this.uses.length);
    this.#once.set(at, choice);
  }

  next() {
    const at = this.uses.length;
    const choice = this.#once.has(at) ? this.#once.get(at) : this.standing;
    this.#once.delete(at);
    return choice;
  }
}

class MockFunctionContext {
  #script;
  #restore;

  constructor(script, restore) {
    this.#script = script;
    this.#restore = restore;
  }

  get calls() {
    return [...this.#script.uses];
  }

  callCount() {
    return this.#script.uses.length;
  }

  mockImplementation(implementation) {
    validateFunction(implementation, 'implementation');
    this.#script.standing = implementation;
  }

  mockImplementationOnce(implementation, onCall) {
    validateFunction(implementation, 'implementation');
    this.#script.setOnce(implementation, onCall, 'onCall');
  }

  resetCalls() {
    this.#script.uses = [];
  }

  restore() {
    this.#restore();
  }
}

class MockPropertyContext {
  #script;
  #restore;

  constructor(script, restore) {
    this.#script = script;
    this.#restore = restore;
  }

  get accesses() {
    return [...this.#script.uses];
  }

  accessCount() {
    return this.#script.uses.length;
  }

  mockImplementation(value) {
    this.#script.assign(value);
  }

  mockImplementationOnce(value, onAccess) {
    this.#script.setOnce(value, onAccess, 'onAccess');
  }

  resetAccesses() {
    this.#script.uses = [];
  }

  restore() {
    this.#restore();
  }
}

const readWithMock = (context) => (target, key, receiver) =>
  key === 'mock' ? context : Reflect.get(target, key, receiver);

/** A proxy of `original` that records its calls. `undo` puts back what it replaced. */
function createSpy(original, implementation, times, undo) {
  if (times !== Infinity) validateInteger(times, 'options.times', 1);
  const script = new Script(implementation);
  const context = new MockFunctionContext(script, undo ?? (() => (script.standing = original)));

  function record(args, target, thisValue, perform) {
    const chosen = script.next();
    if (script.uses.length + 1 === times) context.restore();
    const call = {
      __proto__: null,
      arguments: args,
      error: undefined,
      result: undefined,
      stack: new Error(),
      target,
      this: thisValue,
    };
    try {
      call.result = perform(chosen);
      if (target) call.this = call.result;
      return call.result;
    } catch (error) {
      call.error = error;
      throw error;
    } finally {
      script.uses.push(call);
    }
  }

  return new Proxy(original, {
    apply: (_, thisValue, args) =>
      record(args, undefined, thisValue, (chosen) => Reflect.apply(chosen, thisValue, args)),
    construct: (target, args, newTarget) =>
      record(args, target, undefined, (chosen) => Reflect.construct(chosen, args, newTarget)),
    get: readWithMock(context),
  });
}

function checkKey(key, name) {
  if (typeof key !== 'string' && typeof key !== 'symbol')
    throw createCodedError('ERR_INVALID_ARG_TYPE', name, ['string', 'symbol'], key);
}

function findDescriptor(object, key) {
  for (let holder = object; holder !== null; holder = Object.getPrototypeOf(holder)) {
    if (Object.hasOwn(holder, key)) return Object.getOwnPropertyDescriptor(holder, key);
  }
  return undefined;
}

function restorerOf(object, key, descriptor) {
  return Object.hasOwn(object, key) ? () => Object.defineProperty(object, key, descriptor) : () => delete object[key];
}

class MockTracker {
  #mocks = [];
  #timers;

  get timers() {
    return (this.#timers ??= new (require('node/test/mock_timers').MockTimers)());
  }

  fn(...args) {
    const options = (isOptions(args[0]) ? args[0] : isOptions(args[1]) ? args[1] : args[2]) ?? {};
    const given = args.slice(0, args.includes(options) ? args.indexOf(options) : 2);
    const { 0: original = function () {}, 1: implementation = original } = given;
    validateFunction(original, 'original');
    validateFunction(implementation, 'implementation');
    validateObject(options, 'options');
    const spy = createSpy(original, implementation, options.times === undefined ? Infinity : options.times);
    this.#mocks.push(spy.mock);
    return spy;
  }

  method(object, name, implementation, options = {}) {
    if (typeof object !== 'function') validateObject(Array.isArray(object) ? {} : object, 'object');
    checkKey(name, 'methodName');
    if (isOptions(implementation)) return this.method(object, name, undefined, implementation);
    if (implementation !== undefined) validateFunction(implementation, 'implementation');
    validateObject(options, 'options');
    const { getter = false, setter = false, times = Infinity } = options;
    validateBoolean(getter, 'options.getter');
    validateBoolean(setter, 'options.setter');
    if (getter && setter)
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.setter', setter, "cannot be used with 'options.getter'");

    // Reading a built-in module's lazy method turns it into a plain property.
    if (!getter && !setter) Reflect.get(object, name);
    const descriptor = findDescriptor(object, name);
    const slot = getter ? 'get' : setter ? 'set' : 'value';
    const original = descriptor?.[slot];
    if (typeof original !== 'function')
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'methodName', original, 'must be a method');
    const configurable = descriptor.configurable || !Object.hasOwn(object, name);
    // As in Node, an inherited method is restored as an own property.
    const restore = () => Object.defineProperty(object, name, { ...descriptor, configurable });
    const spy = createSpy(original, implementation ?? original, times, restore);
    Object.defineProperty(object, name, { ...descriptor, configurable, [slot]: spy });
    this.#mocks.push(spy.mock);
    return spy;
  }

  #accessor(role, object, name, implementation, options = {}) {
    if (isOptions(implementation)) return this.#accessor(role, object, name, undefined, implementation);
    validateObject(options, 'options');
    if (options[role] === false)
      throw createCodedError('ERR_INVALID_ARG_VALUE', `options.${role}`, false, 'cannot be false');
    return this.method(object, name, implementation, { ...options, [role]: true });
  }

  getter(object, name, implementation, options) {
    return this.#accessor('getter', object, name, implementation, options);
  }

  setter(object, name, implementation, options) {
    return this.#accessor('setter', object, name, implementation, options);
  }

  property(object, name, ...replacement) {
    validateObject(object, 'object');
    checkKey(name, 'propertyName');
    const original = object[name];
    const descriptor = Object.getOwnPropertyDescriptor(object, name);
    if (!descriptor)
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'propertyName', name, 'is not a property of the object');

    const script = new Script(replacement.length > 0 ? replacement[0] : original);
    const access = (type, value) => script.uses.push({ __proto__: null, type, value, stack: new Error() });
    const get = () => {
      const value = script.next();
      access('get', value);
      return value;
    };
    const set = (value) => {
      if (descriptor.writable === false)
        throw createCodedError('ERR_INVALID_ARG_VALUE', 'propertyName', name, 'cannot be set');
      access('set', value);
      script.standing = value;
    };
    const context = new MockPropertyContext(
      Object.assign(script, { assign: set }),
      restorerOf(object, name, descriptor),
    );
    Object.defineProperty(object, name, { configurable: true, enumerable: descriptor.enumerable, get, set });
    this.#mocks.push(context);
    return new Proxy(object, { get: readWithMock(context) });
  }

  module() {
    throwNotSupported('mock.module()');
  }

  /** The newest first, so that a method that was mocked twice ends as it began. */
  restoreAll() {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#mocks = [];
  }
}

module.exports = { MockTracker };
