// The readable side's state, and what moves its data: filling the buffer, announcing it, flowing and ending.

const { createCodedError } = require('internal/errors');
const { shared, defaultMarks, configure, fail } = require('node/stream/lifecycle');
const { shift } = require('node/stream/chunks');
const { defineMethods } = require('internal/util');

/**
 * @this {any}
 * @param {any} [options]
 * @param {any} [stream]
 * @param {boolean} [isDuplex]
 */
function ReadableState(options, stream, isDuplex = stream?._writableState !== undefined) {
  this.highWaterMark = defaultMarks.bytes;
  this.length = 0;
  if (!options) return;
  if (isDuplex) configure(this, options, 'readableObjectMode', 'readableHighWaterMark');
  else configure(this, options);
  if (options.encoding) this.decodeAs(options.encoding);
}

Object.assign(ReadableState.prototype, shared, {
  chunks: null,
  bufferIndex: 0,
  decoder: null,
  encoding: null,
  /** Null until something consumes the stream. */
  flowing: null,
  /** Whether the program asked for the pause, as opposed to a 'readable' listener causing it. */
  paused: false,
  resumeScheduled: false,
  /** Whether a `_read` call has yet to be answered by a push. */
  reading: false,
  readingMore: false,
  /** Cleared by a push that needs a conversion, or that is empty. */
  gotPlainBuffer: false,
  needReadable: false,
  emittedReadable: false,
  readableListening: false,
  /** Set by `on('data')` and cleared by `removeListener`, but not by `removeAllListeners`. */
  dataListening: false,
  /** Whether the 'readable' event for the end of the source waits for a listener. */
  endUnannounced: false,
  dataEmitted: false,
  ended: false,
  endEmitted: false,
  destinations: null,
  /** The destination that a pipe waits for, or a Set of them once there have been several. */
  awaitDrainWriters: null,
  multiAwaitDrain: false,
});

defineMethods(ReadableState.prototype, {
  get buffer() {
    return (this.chunks ??= []);
  },
  set buffer(chunks) {
    this.chunks = chunks;
    this.bufferIndex = 0;
  },
  get pipes() {
    return (this.destinations ??= []);
  },
  set pipes(destinations) {
    this.destinations = destinations;
  },
  get pipesCount() {
    return this.destinations?.length ?? 0;
  },

  decodeAs(encoding) {
    this.decoder = new (require('node/string_decoder').StringDecoder)(encoding);
    this.encoding = this.decoder.encoding;
  },
  begin(stream) {
    if (!this.needReadable) return;
    readAhead(stream, this);
    // A `highWaterMark` of 0 prevents reading ahead, so the read that `_construct` postponed is repeated.
    if (this.highWaterMark === 0) process.nextTick(() => stream.read(0));
  },
  reopen() {
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  },
});

/** @typedef {(stream: any, state: any) => void} Step */

/** @type {(stream: any, state: any, chunk: unknown) => void} */
function emitData(stream, state, chunk) {
  if (state.awaitDrainWriters !== null) {
    if (state.multiAwaitDrain) state.awaitDrainWriters.clear();
    else state.awaitDrainWriters = null;
  }
  state.dataEmitted = true;
  stream.emit('data', chunk);
}

/** @type {Step} Schedules a 'readable' event, and more flow. */
function announce(stream, state) {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  process.nextTick(announceNow, stream, state);
}

/** @type {Step} */
function announceNow(stream, state) {
  if ((state.length !== 0 || state.ended) && !state.destroyed && !state.errored) {
    stream.emit('readable');
    state.emittedReadable = false;
  }
  if (!state.flowing && !state.ended && state.length <= state.highWaterMark) state.needReadable = true;
  flow(stream, state);
}

/** @type {Step} */
function flow(stream, state) {
  while (state.length !== 0 && state.flowing && canEmitLastChunk(state) && emitLastChunk(stream, state));
  while (state.flowing && stream.read() !== null);
}

const canEmitLastChunk = (state) =>
  !(state.objectMode || state.reading || state.ended || state.sync || state.destroyed || state.errored) &&
  state.chunks.length - state.bufferIndex === 1 &&
  state.dataListening &&
  state.decoder === null &&
  state.highWaterMark !== 0 &&
  state.constructed;

/** Unlike `read`, removes the only buffered chunk before it calls `_read`. Returns whether that may be repeated. */
function emitLastChunk(stream, state) {
  const chunk = shift(state);
  state.length = 0;
  state.gotPlainBuffer = true;
  if (!askSource(stream, state)) return false;
  const { gotPlainBuffer } = state;
  if (!state.errorEmitted && !state.closeEmitted) emitData(stream, state, chunk);
  return gotPlainBuffer;
}

/** @type {Step} Schedules reads that fill the buffer to its mark. */
function readAhead(stream, state) {
  if (state.readingMore || state.reading || !state.constructed) return;
  state.readingMore = true;
  process.nextTick(fill, stream, state);
}

function fill(stream, state) {
  for (let before = -1; state.length !== before && !state.reading && !state.ended;) {
    before = state.length;
    if (before < state.highWaterMark || (before === 0 && state.flowing)) stream.read(0);
  }
  state.readingMore = false;
}

/** @type {Step} */
function scheduleResume(stream, state) {
  if (state.resumeScheduled) return;
  state.resumeScheduled = true;
  process.nextTick(resumeNow, stream, state);
}

function resumeNow(stream, state) {
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit('resume');
  flow(stream, state);
  if (state.flowing && !state.reading) stream.read(0);
}

/** @type {Step} Takes note that the source has no more data. */
function endOfSource(stream, state) {
  state.reading = false;
  if (state.ended) return;
  const rest = state.decoder?.end();
  if (rest) {
    state.buffer.push(rest);
    state.length += state.objectMode ? 1 : rest.length;
  }
  state.ended = true;
  if (state.sync) {
    if (state.flowing || state.needReadable || stream._events.readable !== undefined) announce(stream, state);
    else state.endUnannounced = true;
    return;
  }
  state.needReadable = false;
  state.emittedReadable = true;
  announceNow(stream, state);
}

/** @type {Step} Schedules the 'end' event, which an `unshift` before then calls off. */
function scheduleEnd(stream, state) {
  if (!state.endEmitted) process.nextTick(endNow, stream, state);
}

function endNow(stream, state) {
  if (state.endEmitted || !state.ended || state.length !== 0 || state.errored || state.closeEmitted) return;
  state.endEmitted = true;
  stream.emit('end');
  if (stream.allowHalfOpen === false && stream.writable) return process.nextTick(endOtherSide, stream);
  const other = stream._writableState;
  const otherIsDone = !other || (other.autoDestroy && (other.finished || other.writable === false));
  if (state.autoDestroy && otherIsDone) stream.destroy();
}

function endOtherSide(stream) {
  if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
}

/** @type {(state: any, size: number) => void} Raises the mark to a power of two that holds `size`. */
function makeRoom(state, size) {
  if (size > 2 ** 30) throw createCodedError('ERR_OUT_OF_RANGE', 'size', '<= 1GiB', size);
  state.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
}

/** @type {(stream: any, state: any) => boolean} Asks the source for data, and returns false if `_read` throws. */
function askSource(stream, state) {
  state.reading = state.sync = true;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
    state.sync = false;
    return false;
  }
  state.sync = false;
  return true;
}

module.exports = {
  ReadableState,
  emitData,
  announce,
  flow,
  readAhead,
  scheduleResume,
  endOfSource,
  scheduleEnd,
  makeRoom,
  askSource,
};
