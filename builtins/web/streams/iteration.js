// From a ReadableStream to an async iterator, and back.

const { createCodedError } = require('internal/errors');
const { invalidState, rejectThis } = require('web/streams/common');
const { ReadableCore, Lock, PromisedRead } = require('web/streams/readable_core');

const NAME = 'ReadableStream AsyncIterator';
const kIteration = Symbol('kIteration');

/** Runs the steps of one iterator in the order of the calls. */
class Iteration {
  /** How many steps have been asked for and not answered, and the promise of the latest. */
  waiting = 0;
  latest = null;
  /** @type {any} */
  request = null;

  constructor(core, preventCancel) {
    this.lock = new Lock(core);
    this.preventCancel = preventCancel;
  }

  schedule(step, value) {
    const run = () => step.call(this, value);
    return (this.latest = this.waiting++ === 0 ? run() : this.latest.then(run, run));
  }

  next() {
    const request = (this.request = new PromisedRead());
    if (this.lock.core === null) this.close();
    else this.lock.read(this);
    return request.deferred.promise;
  }

  async finish(value) {
    try {
      const cancellation = this.preventCancel ? undefined : this.lock.core?.cancel(value);
      this.lock.release();
      await cancellation;
      return { value, done: true };
    } finally {
      this.waiting--;
    }
  }

  // As a read request:

  chunk(value) {
    this.waiting--;
    this.request.chunk(value);
  }
  close() {
    this.waiting--;
    this.lock.release();
    this.request.close();
  }
  error(reason) {
    this.waiting--;
    this.lock.release();
    this.request.error(reason);
  }
}

const prototype = {
  __proto__: Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype),
  next() {
    return this?.[kIteration]?.schedule(Iteration.prototype.next) ?? rejectThis(NAME);
  },
  return(value) {
    return this?.[kIteration]?.schedule(Iteration.prototype.finish, value) ?? rejectThis(NAME);
  },
};
Object.defineProperty(prototype, Symbol.toStringTag, { value: NAME, configurable: true });

/** @type {(core: any, preventCancel: boolean) => object} */
const iterate = (core, preventCancel) => ({ __proto__: prototype, [kIteration]: new Iteration(core, preventCancel) });

function checkObject(value, what) {
  if (Object(value) === value) return value;
  throw invalidState(`${what} must be an object`);
}

/** @type {(iterable: any) => any} */
function coreFromIterable(iterable) {
  const asyncMethod = iterable?.[Symbol.asyncIterator];
  const method = asyncMethod ?? iterable?.[Symbol.iterator];
  if (typeof method !== 'function')
    throw createCodedError('ERR_ARG_NOT_ITERABLE', require('internal/errors/wording').inspect(iterable));
  const iterator = checkObject(method.call(iterable), 'The iterator');
  const { next } = iterator;

  const source = {
    async pull() {
      const { done, value } = checkObject(await next.call(iterator), 'The result of iterator.next()');
      if (done) core.requestClose();
      else core.enqueue(asyncMethod ? value : await value);
    },
    async cancel(reason) {
      const finish = iterator.return;
      if (finish != null) checkObject(await finish.call(iterator, reason), 'The result of iterator.return()');
    },
  };
  const core = new ReadableCore(source, { highWaterMark: 0 });
  return core.start();
}

module.exports = { iterate, coreFromIterable };
