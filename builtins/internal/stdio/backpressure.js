// Backpressure for standard output and error on a pipe.
//
// Each write goes to the native queue at once, which keeps the order of the two streams and loses nothing at exit. While
// that queue holds output, `write` returns false, and its callbacks and 'drain' wait.

const { createSystemError } = require('internal/errors');
const { Socket } = require('node/net');
const binding = internalBinding('tty');

/**
 * Makes the prototype of `stream`, which writes to `handle`.
 * @param {any} stream
 * @param {import('./blocking_output')} handle
 */
module.exports = function createPrototype(stream, handle) {
  /** @type {{ callback: Function, count: number }[] | null} Null unless the stream waits for the queue. */
  let deferredCalls = null;
  // Writable batches equal callbacks, so a repeated callback keeps its wrapper.
  let lastCallback, lastWrapper;

  const wrapCallback = (callback) => (error) => {
    if (error || deferredCalls === null) callback(error);
    else if (deferredCalls.at(-1)?.callback === callback) deferredCalls.at(-1).count++;
    else deferredCalls.push({ callback, count: 1 });
  };

  function finishWait(status) {
    const error = status === 0 ? null : createSystemError(status, 'write', { brief: true });
    const calls = deferredCalls;
    deferredCalls = null;
    for (const { callback, count } of calls) for (let index = 0; index < count; index++) callback(error);
    if (error) stream.destroy(error);
    else if (deferredCalls === null && !stream.writableEnded) stream.emit('drain');
  }

  handle.onQueued = () => {
    if (deferredCalls !== null) return;
    deferredCalls = [];
    binding.waitForDrain(handle.fd, finishWait);
  };

  return {
    __proto__: Socket.prototype,

    write(chunk, encoding, callback) {
      if (typeof encoding === 'function') {
        callback = encoding;
        encoding = undefined;
      }
      if (typeof callback === 'function') {
        if (callback !== lastCallback) lastWrapper = wrapCallback((lastCallback = callback));
        callback = lastWrapper;
      }
      return super.write(chunk, encoding, callback) && deferredCalls === null;
    },

    get writableLength() {
      return super.writableLength + binding.getQueuedSize(handle.fd);
    },

    get writableNeedDrain() {
      return deferredCalls !== null || super.writableNeedDrain;
    },
  };
};
