// Readable streams made from iterables and from streams of the first kind, which only emit 'data'.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { bothErrors, fail } = require('node/stream/lifecycle');

/**
 * @param {any} Class Readable, or Duplex
 * @param {any} iterable
 * @param {object} [options]
 */
function from(Class, iterable, options) {
  if (typeof iterable === 'string' || iterable instanceof Buffer) {
    const whole = new Class({ objectMode: true, ...options });
    whole._read = () => {
      whole.push(iterable);
      whole.push(null);
    };
    return whole;
  }
  const isAsync = !!iterable?.[Symbol.asyncIterator];
  if (!isAsync && !iterable?.[Symbol.iterator])
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'iterable', ['Iterable'], iterable);
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });

  let pulling = false;
  /** Returns whether to go on. */
  function offer(value) {
    if (value === null) throw createCodedError('ERR_STREAM_NULL_VALUES');
    return (pulling = stream.push(value));
  }
  /** Pulls until the stream is full, and returns the promise that interrupts it, if one does. */
  function pullSync() {
    for (;;) {
      const { value, done } = iterator.next();
      if (done) return void stream.push(null);
      if (typeof value?.then === 'function') return value;
      if (!offer(value)) return;
    }
  }
  async function pullAsync(promise) {
    try {
      while (promise && offer(await promise)) promise = pullSync();
      while (isAsync) {
        const { value, done } = await iterator.next();
        if (done) return void stream.push(null);
        if (!offer(value)) return;
      }
    } catch (error) {
      stream.destroy(error);
    }
  }
  stream._read = () => {
    if (pulling) return;
    pulling = true;
    try {
      const promise = isAsync ? undefined : pullSync();
      if (isAsync || promise) pullAsync(promise);
    } catch (error) {
      stream.destroy(error);
    }
  };

  async function closeIterator(error) {
    if (error != null && typeof iterator.throw === 'function') {
      const { value, done } = await iterator.throw(error);
      await value;
      if (done) return;
    }
    if (typeof iterator.return === 'function') await (await iterator.return()).value;
  }
  const ownDestroy = stream._destroy;
  stream._destroy = (cause, callback) =>
    ownDestroy.call(stream, cause, (own) => {
      const error = own || cause;
      closeIterator(error).then(
        () => process.nextTick(callback, error),
        (thrown) => process.nextTick(callback, thrown === error ? error : bothErrors(thrown, error)),
      );
    });
  return stream;
}

/**
 * Feeds `stream` from `source`, and gives it the methods of `source` that it lacks.
 * @param {any} stream
 * @param {any} source
 */
function wrap(stream, source) {
  let holdingBack = false;
  source.on('data', (chunk) => {
    if (stream.push(chunk) || !source.pause) return;
    holdingBack = true;
    source.pause();
  });
  source.on('end', () => stream.push(null));
  source.on('error', (error) => fail(stream, error));
  for (const type of ['close', 'destroy']) source.on(type, () => stream.destroy());
  stream._read = () => {
    if (!holdingBack || !source.resume) return;
    holdingBack = false;
    source.resume();
  };
  for (const name of Object.keys(source)) {
    if (stream[name] === undefined && typeof source[name] === 'function') stream[name] = source[name].bind(source);
  }
  return stream;
}

/**
 * A new Readable that wraps `source`, and destroys it in the end.
 * @param {any} source
 * @param {object} [options]
 */
function adopt(source, options) {
  const Readable = require('node/stream/readable');
  const objectMode = source.readableObjectMode ?? source.objectMode ?? true;
  const destroy = (error, callback) => {
    require('node/stream/destroy').destroy(source, error);
    callback(error);
  };
  return wrap(new Readable({ objectMode, ...options, destroy }), source);
}

module.exports = { from, wrap, adopt };
