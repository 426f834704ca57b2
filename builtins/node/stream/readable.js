const EventEmitter = require('node/events/emitter');
const Stream = require('node/stream/legacy');
const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { defineLazyProperties } = require('internal/lazy');
const { methods, start, fail } = require('node/stream/lifecycle');
const { shift, take, restore, asBuffer } = require('node/stream/chunks');
const {
  ReadableState,
  emitData,
  announce,
  readAhead,
  scheduleResume,
  endOfSource,
  scheduleEnd,
  makeRoom,
  askSource,
} = require('node/stream/flow');
const { defineMethods } = require('internal/util');

const emitter = EventEmitter.prototype;

/**
 * @this {any}
 * @param {any} [options]
 */
function Readable(options) {
  if (!(this instanceof Readable)) return new /** @type {any} */ (Readable)(options);
  const self = /** @type {any} */ (this);
  self._readableState = new ReadableState(options, self, false);
  if (typeof options?.read === 'function') self._read = options.read;
  EventEmitter.init.call(self, options);
  start(self, options);
}
Object.setPrototypeOf(Readable.prototype, Stream.prototype);
Object.setPrototypeOf(Readable, Stream);
module.exports = /** @type {any} */ (Readable);

/** Turns what was pushed in byte mode into a Buffer, or fails the stream and returns null. */
function toBytes(stream, chunk, encoding) {
  if (typeof chunk === 'string') return Buffer.from(chunk, encoding);
  if (chunk === undefined) return Buffer.alloc(0);
  if (ArrayBuffer.isView(chunk)) return chunk instanceof Buffer ? chunk : asBuffer(chunk);
  fail(
    stream,
    createCodedError('ERR_INVALID_ARG_TYPE', 'chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk),
  );
  return null;
}

/** Hands a chunk to the 'data' listeners if nothing stands before it, and buffers it otherwise. */
function deliver(stream, state, chunk, atFront) {
  if (state.flowing && state.length === 0 && !state.sync && state.dataListening) {
    emitData(stream, state, chunk);
  } else {
    state.length += state.objectMode ? 1 : chunk.length;
    if (atFront) restore(state, chunk);
    else if (state.chunks === null) state.chunks = [chunk];
    else state.chunks.push(chunk);
    if (state.needReadable) announce(stream, state);
  }
}

const wantsMore = (state) => !state.ended && (state.length < state.highWaterMark || state.length === 0);

/** How much `read(size)` can return now; `size` is undefined for one chunk, or all the text of a paused stream. */
function available(state, size) {
  const { length } = state;
  if (length === 0 || size <= 0) return 0;
  if (state.objectMode) return 1;
  if (size === undefined) return state.flowing || !state.decoder ? state.chunks[state.bufferIndex].length : length;
  if (size <= length) return size;
  return state.ended ? length : 0;
}

function onReadableListener(stream, state) {
  if (state.endEmitted || state.readableListening) return;
  state.readableListening = state.needReadable = true;
  state.flowing = state.emittedReadable = false;
  if (state.length !== 0 || state.endUnannounced) announce(stream, state);
  if (state.length === 0 && !state.reading) process.nextTick(() => stream.read(0));
  state.endUnannounced &&= false;
}

/** Decides how data moves once a 'readable' listener has gone. */
function reviewListeners(stream) {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount('readable') > 0;
  if (state.resumeScheduled && !state.paused) state.flowing = true;
  else if (state.dataListening) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

defineMethods(Readable.prototype, methods);
defineMethods(Readable.prototype, {
  push(chunk, encoding) {
    const state = this._readableState;
    if (chunk === null) {
      endOfSource(this, state);
      return false;
    }
    const { objectMode, decoder } = state;
    let isDecoded = objectMode && !!encoding;
    if (!objectMode && !(chunk instanceof Buffer)) {
      if (chunk) state.gotPlainBuffer &&= false;
      encoding ||= state.defaultEncoding;
      isDecoded = typeof chunk === 'string' && encoding === state.encoding;
      if (!isDecoded && (chunk = toBytes(this, chunk, encoding)) === null) return false;
    }
    const isEmpty = !objectMode && chunk.length === 0;
    if (!isEmpty) {
      if (state.ended) fail(this, createCodedError('ERR_STREAM_PUSH_AFTER_EOF'));
      if (state.ended || state.destroyed || state.errored) return false;
    } else {
      state.gotPlainBuffer &&= false;
    }
    state.reading = false;
    if (decoder !== null && !isDecoded && !isEmpty) chunk = decoder.write(chunk);
    if (objectMode || chunk.length !== 0) deliver(this, state, chunk, false);
    if (!state.readingMore) readAhead(this, state);
    return !state.ended && (state.length < state.highWaterMark || state.length === 0);
  },

  unshift(chunk, encoding) {
    const state = this._readableState;
    if (chunk === null) {
      endOfSource(this, state);
      return false;
    }
    if (!state.objectMode) {
      encoding ||= state.defaultEncoding;
      if (typeof chunk !== 'string' || encoding !== state.encoding) {
        const isReencoded = typeof chunk === 'string' && state.encoding;
        if ((chunk = toBytes(this, chunk, encoding)) === null) return false;
        if (isReencoded) chunk = chunk.toString(state.encoding);
      }
      if (chunk.length === 0) return wantsMore(state);
    }
    if (state.endEmitted) fail(this, createCodedError('ERR_STREAM_UNSHIFT_AFTER_END_EVENT'));
    if (state.endEmitted || state.destroyed || state.errored) return false;
    deliver(this, state, chunk, true);
    readAhead(this, state);
    return wantsMore(state);
  },

  read(size) {
    const state = this._readableState;
    if (size !== undefined && size !== 0) {
      if (!Number.isInteger(size)) size = Number.parseInt(size, 10);
      if (Number.isNaN(size)) size = undefined;
      else if (size > state.highWaterMark) makeRoom(state, size);
    }
    if (size !== 0) {
      state.emittedReadable = false;
    } else if (state.needReadable && !wantsMore(state)) {
      if (state.length === 0) scheduleEnd(this, state);
      else announce(this, state);
      return null;
    }

    let count = available(state, size);
    if (state.ended) {
      if (size !== 0) state.endUnannounced &&= false;
      if (count === 0) {
        if (state.length === 0) scheduleEnd(this, state);
        return null;
      }
    } else if (
      !state.reading &&
      (state.length - count < state.highWaterMark || state.length === 0 || state.needReadable) &&
      state.constructed &&
      !state.destroyed &&
      !state.errored
    ) {
      if (state.length === 0) state.needReadable = true;
      askSource(this, state);
      // `_read` may have pushed, or run a callback that read.
      if (!state.reading || count > state.length) count = available(state, size);
    }

    let chunk = null;
    if (count !== 0) {
      const isWhole = state.objectMode || state.chunks[state.bufferIndex].length === count;
      chunk = isWhole ? shift(state) : take(state, count);
      state.length -= count;
    } else if (state.length <= state.highWaterMark) {
      state.needReadable = true;
    }
    if (state.length === 0) {
      if (!state.ended) state.needReadable = true;
      else if (count !== size) scheduleEnd(this, state);
      // `unshift` does not decode a Buffer.
      if (count !== 0 && state.decoder !== null && !state.objectMode) chunk = `${chunk}`;
    }
    if (count !== 0 && !state.errorEmitted && !state.closeEmitted) emitData(this, state, chunk);
    return chunk;
  },

  _read() {
    throw createCodedError('ERR_METHOD_NOT_IMPLEMENTED', '_read()');
  },

  setEncoding(encoding) {
    const state = this._readableState;
    state.decodeAs(encoding);
    if (state.length === 0) return this;
    const decoded = state.chunks.slice(state.bufferIndex).map((chunk) => state.decoder.write(chunk));
    const text = decoded.join('') + (state.ended ? state.decoder.end() : '');
    state.buffer = text === '' ? [] : [text];
    state.length = state.objectMode ? state.chunks.length : text.length;
    return this;
  },

  on(type, listener) {
    emitter.on.call(this, type, listener);
    if (type === 'data') {
      const state = this._readableState;
      state.dataListening = true;
      if (this._events.readable !== undefined) state.readableListening = true;
      if (state.flowing !== false) this.resume();
    } else if (type === 'readable') {
      onReadableListener(this, this._readableState);
    }
    return this;
  },

  removeListener(type, listener) {
    emitter.removeListener.call(this, type, listener);
    // Waits a tick, so that `once('readable')` may be renewed from its own listener.
    if (type === 'readable') process.nextTick(reviewListeners, this);
    else if (type === 'data' && this._events.data === undefined) this._readableState.dataListening = false;
    return this;
  },

  removeAllListeners(...args) {
    emitter.removeAllListeners.apply(this, args);
    if (args[0] === 'readable' || args[0] === undefined) process.nextTick(reviewListeners, this);
    return this;
  },

  resume() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (!state.flowing) {
      state.flowing = !state.readableListening;
      scheduleResume(this, state);
    }
    if (state.paused) state.paused = false;
    return this;
  },

  pause() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit('pause');
    }
    state.paused = true;
    return this;
  },

  isPaused() {
    return this._readableState.paused || this._readableState.flowing === false;
  },

  pipe(destination, options) {
    return require('node/stream/pipe').pipe(this, destination, options);
  },
  unpipe(destination) {
    return require('node/stream/pipe').unpipe(this, destination);
  },
  wrap(source) {
    return require('node/stream/from').wrap(this, source);
  },
  iterator(options) {
    if (options !== undefined) require('internal/validators').validateObject(options, 'options');
    return require('node/stream/iterator').iterate(this, options);
  },
  [Symbol.asyncIterator]() {
    return require('node/stream/iterator').iterate(this);
  },

  get readable() {
    const state = this._readableState;
    return !!state && state.readable !== false && !(state.destroyed || state.errorEmitted || state.endEmitted);
  },
  set readable(value) {
    if (this._readableState) this._readableState.readable = !!value;
  },
  get readableAborted() {
    const state = this._readableState;
    return state.readable !== false && !!(state.destroyed || state.errored) && !state.endEmitted;
  },
  get readableDidRead() {
    return this._readableState.dataEmitted;
  },
  get readableEnded() {
    return this._readableState?.endEmitted ?? false;
  },
  get readableFlowing() {
    return this._readableState.flowing;
  },
  set readableFlowing(value) {
    if (this._readableState) this._readableState.flowing = value;
  },
  get readableHighWaterMark() {
    return this._readableState.highWaterMark;
  },
  get readableBuffer() {
    const state = this._readableState;
    if (state?.bufferIndex > 0) state.buffer = state.chunks.slice(state.bufferIndex);
    return state?.buffer;
  },
  get readableLength() {
    return this._readableState.length;
  },
  get readableObjectMode() {
    return this._readableState?.objectMode ?? false;
  },
  get readableEncoding() {
    return this._readableState?.encoding ?? null;
  },
  get errored() {
    return this._readableState?.errored ?? null;
  },
  get closed() {
    return this._readableState?.closed ?? false;
  },
  get destroyed() {
    return this._readableState?.destroyed ?? false;
  },
  set destroyed(value) {
    if (this._readableState) this._readableState.destroyed = value;
  },
});

/** @type {any} */
const proto = Readable.prototype;
proto.addListener = proto.on;
proto.off = proto.removeListener;

defineLazyProperties(
  proto,
  'node/stream/operators',
  ['compose', 'drop', 'filter', 'flatMap', 'map', 'take', 'every', 'forEach', 'reduce', 'toArray', 'some', 'find'],
  false,
);

Readable.ReadableState = ReadableState;
Readable.from = (iterable, options) => require('node/stream/from').from(Readable, iterable, options);
Readable.fromWeb = (stream, options) => require('node/stream/from_web').readable(stream, options);
Readable.toWeb = (stream, options) => require('node/stream/to_web').readable(stream, options);
Readable.wrap = (source, options) => require('node/stream/from').adopt(source, options);
