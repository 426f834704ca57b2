// What all the web streams use.

const { createCodedError, createCodedErrorAs } = require('internal/errors');
const { validateFunction } = require('internal/validators');
const { Queue } = require('internal/queue');
const { defineInterface, INSPECT, throwInvalidThis } = require('web/idl');

/** Passed to a constructor by the streams themselves, with the core as the next argument. */
const INTERNAL = Symbol('internal');
const RESOLVED = Promise.resolve();

function ignore() {}

/** @type {(detail: string) => Error} */
const invalidState = (detail) => createCodedErrorAs(TypeError, 'ERR_INVALID_STATE', detail);

/** @type {(type: string) => Promise<never>} */
const rejectThis = (type) => Promise.reject(createCodedError('ERR_INVALID_THIS', type));

/** A promise that is only made if someone asks for it, and whose rejection is never reported as unhandled. */
class Outcome {
  isPending = true;
  isRejected = false;
  reason = undefined;
  /** @type {PromiseWithResolvers<void> | null} */
  deferred = null;

  get promise() {
    if (this.deferred === null) {
      this.deferred = Promise.withResolvers();
      if (this.isRejected) this.#fail();
      else if (!this.isPending) this.deferred.resolve();
    }
    return this.deferred.promise;
  }

  #fail() {
    this.deferred.promise.then(undefined, ignore);
    this.deferred.reject(this.reason);
  }

  resolve() {
    if (!this.isPending) return this;
    this.isPending = false;
    this.deferred?.resolve();
    return this;
  }

  /** Returns the outcome that is rejected: this one, or a new one if this one was settled. */
  reject(reason) {
    if (!this.isPending) return new Outcome().reject(reason);
    this.isPending = false;
    this.isRejected = true;
    this.reason = reason;
    if (this.deferred !== null) this.#fail();
    return this;
  }
}

/** A queue of chunks that knows their total size. */
class SizedQueue {
  entries = new Queue();
  length = 0;
  total = 0;

  push(chunk, size) {
    size = +size;
    if (!(size >= 0 && size < Infinity)) throw createCodedErrorAs(RangeError, 'ERR_INVALID_ARG_VALUE', 'size', size);
    this.entries.push({ chunk, size });
    this.length++;
    this.total += size;
  }

  peek() {
    return this.entries.peek().chunk;
  }

  shift() {
    const { chunk, size } = this.entries.shift();
    this.length--;
    // Rounding may take the total below zero.
    this.total = size < this.total ? this.total - size : 0;
    return chunk;
  }
}

/**
 * Calls a method of a program's source, sink or transformer, and gives the result as a promise.
 * @param {Function | undefined} method
 * @param {unknown} receiver
 * @param {...unknown} args
 * @returns {Promise<any>}
 */
function attempt(method, receiver, ...args) {
  if (method === undefined) return RESOLVED;
  try {
    const result = Reflect.apply(method, receiver, args);
    return result === undefined ? RESOLVED : Promise.resolve(result);
  } catch (error) {
    return Promise.reject(error);
  }
}

/** @type {(value: any, name: string, orNull?: boolean) => void} */
function checkDictionary(value, name, orNull = true) {
  if (Object(value) !== value && !(orNull && value == null))
    throw createCodedError('ERR_INVALID_ARG_TYPE', name, 'Object', value);
}

/** @type {(object: any, key: string, name: string) => Function | undefined} */
function methodOf(object, key, name) {
  const method = object?.[key];
  if (method !== undefined) validateFunction(method, `${name}.${key}`);
  return method;
}

/** @type {(strategy: any, defaultMark: number) => { highWaterMark: number, size?: Function }} */
function readStrategy(strategy, defaultMark) {
  checkDictionary(strategy, 'strategy');
  const given = strategy?.highWaterMark;
  const size = methodOf(strategy, 'size', 'strategy');
  const highWaterMark = given === undefined ? defaultMark : +given;
  if (!(highWaterMark >= 0))
    throw createCodedErrorAs(RangeError, 'ERR_INVALID_ARG_VALUE', 'strategy.highWaterMark', given);
  return { highWaterMark, size };
}

/**
 * Gives a class its Web IDL shape, and its form under `inspect`.
 * @param {Function} Class
 * @param {(object: any) => object} [fieldsOf]
 */
function expose(Class, fieldsOf = () => ({})) {
  defineInterface(Class);
  Object.defineProperty(Class.prototype, INSPECT, {
    writable: true,
    configurable: true,
    value(depth, options) {
      const fields = fieldsOf(this);
      return depth < 0 ? this : require('web/inspect').inspectWebObject(this, fields, depth, options);
    },
  });
}

module.exports = {
  INTERNAL,
  RESOLVED,
  ignore,
  invalidState,
  throwInvalidThis,
  rejectThis,
  Outcome,
  SizedQueue,
  attempt,
  checkDictionary,
  methodOf,
  readStrategy,
  expose,
};
