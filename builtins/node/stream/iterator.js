// `for await` over a readable stream. It is not an async generator, which would cost more promise jobs per chunk.

const { finished } = require('node/stream/finished');
const { bothErrors } = require('node/stream/lifecycle');
const { destroy } = require('node/stream/destroy');

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

/**
 * @param {any} stream
 * @param {{ destroyOnReturn?: boolean }} [options]
 * @returns {AsyncIterableIterator<any>}
 */
function iterate(stream, options) {
  if (typeof stream.read !== 'function') stream = require('node/stream/from').adopt(stream, { objectMode: true });
  const keepOnReturn = options?.destroyOnReturn === false;
  /** Calls that have not been answered, as `{ method, value, resolve, reject }`. */
  const requests = [];
  let stopWatching;
  let isStreamOver = false;
  let failure;
  let isDone = false;
  /** Resumes the first request, which is waiting for the stream. */
  let wake = null;

  function onChange() {
    if (wake !== null) Promise.resolve().then(wake);
    wake = null;
  }

  function start() {
    stream.on('readable', onChange);
    stopWatching = finished(stream, { writable: false }, (error) => {
      isStreamOver = true;
      failure = error;
      onChange();
    });
  }

  function close(hasFailed) {
    if (isDone) return;
    isDone = true;
    if (!stopWatching) return;
    const isDestroyable = !(isStreamOver || hasFailed) || stream._readableState?.autoDestroy;
    if (isDestroyable && (hasFailed || failure || !keepOnReturn)) return destroy(stream, null);
    stream.removeListener('readable', onChange);
    stopWatching();
  }

  /** Answers a call of `next`, or returns false if it has to wait. */
  function answerNext({ resolve, reject }) {
    if (!stopWatching) start();
    const chunk = stream.destroyed ? null : stream.read();
    if (chunk === null) {
      if (failure) throw failure;
      if (!isStreamOver) {
        wake = answerAll;
        return false;
      }
      close(false);
      resolve({ value: undefined, done: true });
    } else if (typeof chunk?.then === 'function') {
      Promise.resolve(chunk).then(
        (value) => {
          requests.shift();
          resolve({ value, done: false });
          answerAll();
        },
        (value) => {
          requests[0] = { method: 'throw', value, resolve, reject };
          answerAll();
        },
      );
      return false;
    } else {
      resolve({ value: chunk, done: false });
    }
    return true;
  }

  function answerAll() {
    for (; requests.length > 0; requests.shift()) {
      const request = requests[0];
      try {
        if (request.method === 'throw') throw request.value;
        if (request.method === 'return' || isDone) {
          close(false);
          request.resolve({ value: request.value, done: true });
        } else if (!answerNext(request)) return;
      } catch (error) {
        const cause = isDone ? error : bothErrors(error, failure);
        close(true);
        request.reject(cause);
      }
    }
  }

  const enqueue = (method, value) =>
    new Promise((resolve, reject) => {
      if (requests.push({ method, value, resolve, reject }) === 1) answerAll();
    });

  return /** @type {any} */ ({
    __proto__: AsyncIteratorPrototype,
    next: () => enqueue('next'),
    return: (value) => enqueue('return', value),
    throw: (error) => enqueue('throw', error),
    stream,
  });
}

module.exports = { iterate };
