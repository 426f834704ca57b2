// The writable side's state, and what moves its data: one write at a time, the queue behind it, and finishing.

const { createCodedError } = require('internal/errors');
const { shared, defaultMarks, configure, fail, recordError } = require('node/stream/lifecycle');
const { defineMethods } = require('internal/util');

/**
 * @this {any}
 * @param {any} [options]
 * @param {any} [stream]
 * @param {boolean} [isDuplex]
 */
function WritableState(options, stream, isDuplex = stream?._readableState !== undefined) {
  this.highWaterMark = defaultMarks.bytes;
  this.length = 0;
  if (!options) return;
  if (isDuplex) configure(this, options, 'writableObjectMode', 'writableHighWaterMark');
  else configure(this, options);
  if (options.decodeStrings === false) this.decodeStrings = false;
}

const TOGETHER = Symbol('together');

/** Stands for the callback of a write that has none. */
function ignore() {}

Object.assign(WritableState.prototype, shared, {
  decodeStrings: true,
  corked: 0,
  needDrain: false,
  /** The write in progress: its size and its callback. `onwrite` is the callback that `_write` gets. */
  writing: false,
  writelen: 0,
  writecb: null,
  onwrite: null,
  /** Writes that wait, as `{ chunk, encoding, callback }` from `bufferedIndex` on; null if there are none. */
  queue: null,
  bufferedIndex: 0,
  bufferProcessing: false,
  /** How many writes, and `_final`, have yet to be acknowledged. */
  pendingcb: 0,
  /** The latest scheduled acknowledgement, which further writes with the same callback join. */
  batch: null,
  ending: false,
  ended: false,
  finalCalled: false,
  prefinished: false,
  finished: false,
  /** The callbacks given to `end`. */
  finishCallbacks: null,
});

defineMethods(WritableState.prototype, {
  get buffered() {
    return this.queue ?? [];
  },
  get bufferedRequestCount() {
    return this.buffered.length - this.bufferedIndex;
  },
  getBuffer() {
    return this.buffered.slice(this.bufferedIndex);
  },
  begin(stream) {
    if (!this.writing) flush(stream, this);
    if (this.ending) advanceFinish(stream, this, false);
  },
  reopen() {
    this.finalCalled = this.prefinished = false;
    this.ending = this.ended = this.finished = this.writable === false;
  },
});

/**
 * Passes a chunk to `_write`, or an array of queued writes to `_writev`.
 * @param {any} stream
 * @param {any} state
 * @param {unknown} data
 * @param {unknown} encoding TOGETHER for `_writev`
 * @param {number} size
 * @param {Function} callback
 */
function send(stream, state, data, encoding, size, callback) {
  const done = (state.onwrite ??= written.bind(stream));
  state.writelen = size;
  state.writecb = callback;
  state.writing = state.sync = true;
  if (state.destroyed) done(createCodedError('ERR_STREAM_DESTROYED', 'write'));
  else if (encoding === TOGETHER) stream._writev(data, done);
  else stream._write(data, encoding, done);
  state.sync = false;
}

/** @this {any} */
function written(error) {
  const state = this._writableState;
  const { writecb: callback, sync } = state;
  if (callback === null) return fail(this, createCodedError('ERR_MULTIPLE_CALLBACK'));
  state.writing = false;
  state.writecb = null;
  state.length -= state.writelen;

  if (error) {
    recordError(this, error);
    if (sync) process.nextTick(writeFailed, this, state, callback, error);
    else writeFailed(this, state, callback, error);
    return;
  }
  if (state.queue !== null) flush(this, state);
  if (!sync) return acknowledge(this, state, callback, 1);

  // The caller of `write` is on the stack, so whatever it can observe waits for a tick.
  const { batch } = state;
  if (callback !== ignore && batch?.callback === callback) {
    batch.count++;
  } else if (
    callback !== ignore ||
    (batch === null && (state.objectMode || (state.needDrain && state.length === 0) || state.destroyed))
  ) {
    process.nextTick(acknowledgeBatch, this, state, (state.batch = { callback, count: 1 }));
  } else {
    state.pendingcb--;
    // During `flush`, the callback of the previous write has yet to run.
    if (state.ending && !state.bufferProcessing) advanceFinish(this, state, true);
  }
}

function writeFailed(stream, state, callback, error) {
  state.pendingcb--;
  callback(error);
  abandon(state);
  fail(stream, error);
}

function acknowledgeBatch(stream, state, batch) {
  if (state.batch === batch) state.batch = null;
  acknowledge(stream, state, batch.callback, batch.count);
}

function acknowledge(stream, state, callback, count) {
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit('drain');
  }
  while (count-- > 0) {
    state.pendingcb--;
    if (callback !== ignore) callback(null);
  }
  if (state.destroyed) abandon(state);
  if (state.ending) advanceFinish(stream, state, true);
}

function takeQueue(state) {
  const writes = state.bufferedIndex === 0 ? state.buffered : state.getBuffer();
  state.queue = null;
  state.bufferedIndex = 0;
  return writes;
}

/**
 * Fails every callback that waits, once no write is in progress.
 * @param {any} state
 */
function abandon(state) {
  if (state.writing) return;
  const cause = (method) => state.errored ?? createCodedError('ERR_STREAM_DESTROYED', method);
  // A callback may queue another write.
  while (state.queue !== null) {
    for (const { chunk, callback } of takeQueue(state)) {
      state.length -= state.objectMode ? 1 : chunk.length;
      if (callback !== ignore) callback(cause('write'));
    }
  }
  if (state.finishCallbacks !== null) notifyFinish(state, cause('end'));
}

/**
 * Starts the queued writes. No write may be in progress.
 * @param {any} stream
 * @param {any} state
 */
function flush(stream, state) {
  const { queue } = state;
  if (queue === null || state.corked || state.bufferProcessing || state.destroyed || !state.constructed) return;
  state.bufferProcessing = true;
  if (stream._writev && queue.length - state.bufferedIndex > 1) sendTogether(stream, state);
  else sendInTurn(stream, state);
  state.bufferProcessing = false;
}

function sendTogether(stream, state) {
  do {
    const writes = takeQueue(state);
    let callbacks = null;
    let allBuffers = true;
    for (let i = 0; i < writes.length; i++) {
      const { encoding, callback } = writes[i];
      if (encoding !== 'buffer') allBuffers = false;
      if (callback !== ignore) (callbacks ??= []).push(callback);
    }
    writes.allBuffers = allBuffers;
    state.pendingcb -= writes.length - 1;
    const notifyAll = callbacks === null ? ignore : (error) => callbacks.forEach((callback) => void callback(error));
    send(stream, state, writes, TOGETHER, state.length, notifyAll);
  } while (state.queue !== null && !state.writing && !state.corked && !state.errored);
}

function sendInTurn(stream, state) {
  do {
    const { queue, bufferedIndex: at } = state;
    const { chunk, encoding, callback } = queue[at];
    queue[at] = null;
    state.bufferedIndex = at + 1;
    if (at + 1 === queue.length) {
      state.queue = null;
      state.bufferedIndex = 0;
    } else if (at > 256 && at * 2 > queue.length) {
      state.queue = takeQueue(state);
    }
    send(stream, state, chunk, encoding, state.objectMode ? 1 : chunk.length, callback);
  } while (state.queue !== null && !state.writing);
}

function isSettled(state) {
  if (state.length !== 0 || state.writing || state.queue !== null || !state.constructed) return false;
  return (
    state.ending && !(state.finished || state.destroyed || state.errored || state.errorEmitted || state.closeEmitted)
  );
}

/**
 * Takes an ending stream as far towards 'finish' as it can go: `_final`, then 'prefinish', then 'finish'.
 * @param {any} stream
 * @param {any} state
 * @param {boolean} later whether 'finish' must wait for a tick
 */
function advanceFinish(stream, state, later) {
  if (!isSettled(state)) return;
  if (!state.finalCalled && !state.prefinished) {
    state.finalCalled = true;
    if (typeof stream._final === 'function') {
      runFinal(stream, state);
    } else {
      state.prefinished = true;
      stream.emit('prefinish');
    }
  }
  if (state.pendingcb !== 0) return;
  state.pendingcb = 1;
  if (later) process.nextTick(finishIfSettled, stream, state);
  else finishIfSettled(stream, state);
}

function runFinal(stream, state) {
  let answered = false;
  const done = (error) => {
    if (answered) {
      if (error || state.prefinished) fail(stream, error ?? createCodedError('ERR_MULTIPLE_CALLBACK'));
      return;
    }
    answered = true;
    state.pendingcb--;
    if (error) {
      notifyFinish(state, error);
      fail(stream, error, state.sync);
    } else if (isSettled(state)) {
      state.prefinished = true;
      stream.emit('prefinish');
      state.pendingcb++;
      process.nextTick(finish, stream, state);
    }
  };
  state.pendingcb++;
  state.sync = true;
  try {
    stream._final(done);
  } catch (error) {
    done(error);
  }
  state.sync = false;
}

function finishIfSettled(stream, state) {
  if (isSettled(state)) finish(stream, state);
  else state.pendingcb--;
}

function finish(stream, state) {
  state.pendingcb--;
  state.finished = true;
  notifyFinish(state, null);
  stream.emit('finish');
  const other = stream._readableState;
  const otherIsDone = !other || (other.autoDestroy && (other.endEmitted || other.readable === false));
  if (state.autoDestroy && otherIsDone) stream.destroy();
}

function notifyFinish(state, error) {
  const callbacks = state.finishCallbacks;
  if (callbacks === null) return;
  state.finishCallbacks = null;
  for (const callback of callbacks) callback(error);
}

/** @type {(stream: any, options: { write?: Function, writev?: Function, final?: Function }) => void} */
function adoptMethods(stream, { write, writev, final }) {
  if (typeof write === 'function') stream._write = write;
  if (typeof writev === 'function') stream._writev = writev;
  if (typeof final === 'function') stream._final = final;
}

module.exports = { WritableState, adoptMethods, ignore, send, flush, abandon, advanceFinish };
