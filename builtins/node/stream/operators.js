// The array-like methods of Readable.

const Readable = require('node/stream/readable');
const { createCodedError, createAbortError, throwIfAborted } = require('internal/errors');
const { validateAbortSignal, validateFunction, validateInteger, validateObject } = require('internal/validators');
const { Queue } = require('internal/queue');

/** What a mapper returns to give nothing. */
const SKIP = Symbol('skip');
const END = Symbol('end');

function signalOf(options) {
  if (options != null) validateObject(options, 'options');
  if (options?.signal != null) validateAbortSignal(options.signal, 'options.signal');
  return options?.signal;
}

const newController = () => new (require('web/abort').AbortController)();

/** Lets one task sleep until another has changed something. */
class Alarm {
  resolve = null;

  wait() {
    return new Promise((resolve) => {
      this.resolve = resolve;
    });
  }

  ring() {
    this.resolve?.();
    this.resolve = null;
  }
}

/** Checks the options at once, and returns an iterator over the mapper's results, in order. */
function mapped(source, mapper, options) {
  const signal = signalOf(options) ?? newController().signal;
  const concurrency = options?.concurrency == null ? 1 : Math.floor(options.concurrency);
  const spare = options?.highWaterMark == null ? concurrency - 1 : Math.floor(options.highWaterMark);
  validateInteger(concurrency, 'options.concurrency', 1);
  validateInteger(spare, 'options.highWaterMark', 0);

  const results = new Queue();
  const producer = new Alarm();
  const consumer = new Alarm();
  let running = 0;
  let stopped = false;
  const hasRoom = () => stopped || (running < concurrency && results.length < concurrency + spare);

  function onSettled() {
    running--;
    if (hasRoom()) producer.ring();
  }
  function onRejected() {
    stopped = true;
    onSettled();
  }
  function add(promise) {
    running++;
    promise.then(onSettled, onRejected);
    results.push(promise);
    consumer.ring();
  }

  async function produce() {
    const context = { signal };
    try {
      for await (const chunk of source) {
        if (stopped) break;
        throwIfAborted(signal);
        const result = mapper(chunk, context);
        if (result === SKIP) continue;
        add(Promise.resolve(result));
        if (!hasRoom()) await producer.wait();
      }
      add(Promise.resolve(END));
    } catch (error) {
      add(Promise.reject(error));
    }
  }

  return (async function* () {
    produce();
    try {
      for (;;) {
        if (results.length === 0) await consumer.wait();
        const value = await results.peek();
        if (value === END) return;
        throwIfAborted(signal);
        if (value !== SKIP) yield value;
        results.shift();
        if (hasRoom()) producer.ring();
      }
    } finally {
      stopped = true;
      producer.ring();
    }
  })();
}

function filtered(source, test, options) {
  validateFunction(test, 'fn');
  return mapped(source, async (chunk, context) => ((await test(chunk, context)) ? chunk : SKIP), options);
}

async function* flattened(iterables) {
  for await (const iterable of iterables) yield* iterable;
}

/** Yields the chunks from index `start` up to `end`. */
async function* sliced(source, start, end, signal) {
  throwIfAborted(signal);
  let index = 0;
  for await (const chunk of source) {
    throwIfAborted(signal);
    if (index >= start && index < end) yield chunk;
    if (++index >= end) return;
  }
}

function toCount(value) {
  const count = Number(value) || 0;
  if (count < 0) throw createCodedError('ERR_OUT_OF_RANGE', 'number', '>= 0', count);
  return count;
}

/** @type {ThisType<any> & Record<string, Function>} */
module.exports = {
  compose(stream, options = undefined) {
    const signal = signalOf(options);
    const composed = require('node/stream/compose').compose(this, stream);
    return signal ? require('node/stream/destroy').addAbortSignal(signal, composed) : composed;
  },

  map(mapper, options = undefined) {
    validateFunction(mapper, 'fn');
    return Readable.from(mapped(this, mapper, options));
  },

  filter(test, options = undefined) {
    return Readable.from(filtered(this, test, options));
  },

  flatMap(mapper, options = undefined) {
    validateFunction(mapper, 'fn');
    return Readable.from(flattened(mapped(this, mapper, options)));
  },

  drop(count, options = undefined) {
    const signal = signalOf(options);
    return Readable.from(sliced(this, toCount(count), Infinity, signal));
  },

  take(count, options = undefined) {
    const signal = signalOf(options);
    return Readable.from(sliced(this, 0, toCount(count), signal));
  },

  async find(test, options = undefined) {
    for await (const chunk of filtered(this, test, options)) return chunk;
  },

  async some(test, options = undefined) {
    for await (const _ of filtered(this, test, options)) return true;
    return false;
  },

  async every(test, options = undefined) {
    validateFunction(test, 'fn');
    for await (const _ of filtered(this, async (...args) => !(await test(...args)), options)) return false;
    return true;
  },

  async forEach(action, options = undefined) {
    validateFunction(action, 'fn');
    const act = async (chunk, context) => {
      await action(chunk, context);
      return SKIP;
    };
    await mapped(this, act, options).next();
  },

  async toArray(options = undefined) {
    const signal = signalOf(options);
    const chunks = [];
    for await (const chunk of this) {
      throwIfAborted(signal);
      chunks.push(chunk);
    }
    return chunks;
  },

  async reduce(reducer, ...rest) {
    validateFunction(reducer, 'reducer');
    const signal = signalOf(rest[1]);
    if (signal?.aborted) {
      const error = createAbortError(signal);
      await new Promise((resolve) => require('node/stream/finished').finished(this.destroy(error), resolve));
      throw error;
    }
    const controller = newController();
    const stopWatching = signal && require('internal/on_abort').onAbort(signal, () => controller.abort());
    let total = rest.length > 0 ? rest[0] : SKIP;
    try {
      for await (const chunk of this) {
        throwIfAborted(signal);
        total = total === SKIP ? chunk : await reducer(total, chunk, { signal: controller.signal });
      }
    } finally {
      stopWatching?.();
      controller.abort();
    }
    if (total !== SKIP) return total;
    throw Object.assign(createCodedError('ERR_MISSING_ARGS', 'reduce'), {
      message: 'Reduce of an empty stream requires an initial value',
    });
  },
};
