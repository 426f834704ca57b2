// `ReadableStream.prototype.tee` and `ReadableStreamTee`.

const { RESOLVED } = require('web/streams/common');
const { ReadableCore, Lock } = require('web/streams/readable_core');

const copyOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength).slice();

/**
 * @param {any} core
 * @param {boolean} [cloneForBranch2]
 * @returns {any[]} the cores of the two branches
 */
function tee(core, cloneForBranch2 = false) {
  const isBytes = !(core instanceof ReadableCore);
  const lock = new Lock(core);
  const cancellation = Promise.withResolvers();
  const reasons = new Map();
  let reading = false;
  let readAgain = false;

  const settleCancellation = () => reasons.size < 2 && cancellation.resolve(undefined);

  const request = {
    // Waits a microtask, so that an error, which takes one to arrive, is not overtaken.
    chunk(value) {
      RESOLVED.then(() => {
        readAgain = false;
        // A byte stream takes over the memory of each chunk.
        const values = [value, isBytes && reasons.size === 0 ? copyOf(value) : value];
        if (cloneForBranch2 && !isBytes && !reasons.has(1)) {
          try {
            values[1] = require('web/structured_clone').structuredClone(value);
          } catch (error) {
            for (const branch of branches) branch.fail(error);
            const canceled = core.cancel(error);
            return reasons.size > 0 ? cancellation.resolve(canceled) : canceled.catch(() => {});
          }
        }
        for (const index of [0, 1]) branches[index].enqueue(values[index]);
        reading = false;
        if (readAgain) pull();
      });
    },
    close() {
      reading = false;
      for (const branch of branches) {
        try {
          branch.requestClose();
        } catch {
          // A branch that was left with part of an element has failed by itself.
        }
        if (isBytes && branch.state === 'closed' && branch.targets.length > 0) {
          branch.respond(0, branch.targets.peek().buffer);
        }
      }
      settleCancellation();
    },
    error() {
      reading = false;
    },
  };

  function pull() {
    readAgain = reading;
    if (reading) return;
    reading = true;
    lock.read(request);
  }

  const branches = [0, 1].map((index) => {
    function cancel(reason) {
      reasons.set(index, reason);
      if (reasons.size === 2) cancellation.resolve(core.cancel([reasons.get(0), reasons.get(1)]));
      return cancellation.promise;
    }
    /** @type {any} */
    const branch = isBytes
      ? new (require('web/streams/byte_core').ByteCore)({ pull, cancel }, 0)
      : new ReadableCore({ pull, cancel }, { highWaterMark: 1 });
    return branch.start();
  });

  lock.closed.promise.then(undefined, (error) => {
    for (const branch of branches) branch.fail(error);
    settleCancellation();
  });
  return branches;
}

/** @typedef {InstanceType<typeof import('web/streams/readable').ReadableStream>} ReadableStream */

/**
 * @param {ReadableStream} stream
 * @param {boolean} [cloneForBranch2] whether the second branch gets structured clones of the chunks
 * @returns {ReadableStream[]}
 */
function ReadableStreamTee(stream, cloneForBranch2 = false) {
  const { coreOfArgument, wrap } = require('web/streams/readable');
  const core = coreOfArgument(stream);
  require('internal/validators').validateBoolean(cloneForBranch2, 'cloneForBranch2');
  return tee(core, cloneForBranch2).map(wrap);
}

module.exports = { tee, ReadableStreamTee };
