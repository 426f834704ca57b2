const EventEmitter = require('node/events/emitter');
const Stream = require('node/stream/legacy');
const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { methods, start, destroy, fail } = require('node/stream/lifecycle');
const { WritableState, adoptMethods, ignore, send, flush, abandon, advanceFinish } = require('node/stream/drain');
const { defineMethods } = require('internal/util');

const inherits = Function.prototype[Symbol.hasInstance];

/**
 * @this {any}
 * @param {any} [options]
 */
function Writable(options) {
  if (!(this instanceof Writable)) return new /** @type {any} */ (Writable)(options);
  const self = /** @type {any} */ (this);
  self._writableState = new WritableState(options, self, false);
  if (options) adoptMethods(self, options);
  EventEmitter.init.call(self, options);
  start(self, options);
}
Object.setPrototypeOf(Writable.prototype, Stream.prototype);
Object.setPrototypeOf(Writable, Stream);
module.exports = /** @type {any} */ (Writable);

// A Duplex counts as a Writable, though its prototype chain goes through Readable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    return inherits.call(this, object) || (this === Writable && object?._writableState instanceof WritableState);
  },
});

function checkEncoding(encoding) {
  if (!Buffer.isEncoding(encoding)) throw createCodedError('ERR_UNKNOWN_ENCODING', encoding);
}

/** Returns whether there is room for more, or the error with which the chunk was refused. */
function accept(stream, chunk, encoding, callback) {
  const state = stream._writableState;
  if (chunk === null) throw createCodedError('ERR_STREAM_NULL_VALUES');
  let size = 1;
  if (!state.objectMode) {
    if (!encoding) encoding = state.defaultEncoding;
    else if (encoding !== 'buffer' && encoding !== 'utf8') checkEncoding(encoding);

    if (typeof chunk !== 'string') {
      if (!(chunk instanceof Buffer)) chunk = viewAsBuffer(chunk);
      encoding = 'buffer';
    } else if (encoding === 'buffer') {
      checkEncoding(encoding);
    } else if (state.decodeStrings) {
      chunk = Buffer.from(chunk, encoding);
      encoding = 'buffer';
    }
    size = chunk.length;
  }
  if (state.ending || state.destroyed) return refuse(stream, state, callback);

  state.pendingcb++;
  state.length += size;
  if (state.writing || state.corked || state.queue !== null || state.errored || !state.constructed) {
    (state.queue ??= []).push({ chunk, encoding, callback });
  } else {
    send(stream, state, chunk, encoding, size, callback);
  }
  if (state.length < state.highWaterMark || state.length === 0) return !state.destroyed && !state.errored;
  state.needDrain = true;
  return false;
}

function viewAsBuffer(chunk) {
  if (ArrayBuffer.isView(chunk)) return require('node/stream/chunks').asBuffer(chunk);
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);
}

function refuse(stream, state, callback) {
  const error = state.ending
    ? createCodedError('ERR_STREAM_WRITE_AFTER_END')
    : createCodedError('ERR_STREAM_DESTROYED', 'write');
  process.nextTick(callback, error);
  fail(stream, error, true);
  return error;
}

defineMethods(Writable.prototype, methods);
defineMethods(Writable.prototype, {
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') return accept(this, chunk, null, encoding) === true;
    return accept(this, chunk, encoding, typeof callback === 'function' ? callback : ignore) === true;
  },

  end(chunk, encoding, callback) {
    const state = this._writableState;
    if (typeof chunk === 'function') {
      callback = chunk;
      chunk = undefined;
    } else if (typeof encoding === 'function') {
      callback = encoding;
      encoding = null;
    }
    const outcome = chunk == null || accept(this, chunk, encoding, ignore);
    if (state.corked) {
      state.corked = 1;
      this.uncork();
    }

    let refusal = typeof outcome === 'boolean' ? null : outcome;
    if (refusal === null && !state.ending && !state.errored) {
      state.ending = true;
      advanceFinish(this, state, true);
      state.ended = true;
    } else if (typeof callback === 'function') {
      if (state.finished) refusal ??= createCodedError('ERR_STREAM_ALREADY_FINISHED', 'end');
      else if (state.destroyed) refusal ??= createCodedError('ERR_STREAM_DESTROYED', 'end');
    }
    if (typeof callback !== 'function') return this;
    if (refusal || state.errored || state.finished) process.nextTick(callback, refusal ?? state.errored);
    else (state.finishCallbacks ??= []).push(callback);
    return this;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    const state = this._writableState;
    if (state.corked !== 0 && --state.corked === 0 && !state.writing) flush(this, state);
  },

  setDefaultEncoding(encoding) {
    if (typeof encoding === 'string') encoding = encoding.toLowerCase();
    checkEncoding(encoding);
    this._writableState.defaultEncoding = encoding === 'utf-8' ? 'utf8' : encoding;
    return this;
  },

  destroy(error, callback) {
    const state = this._writableState;
    const hasCallbacks = state.queue !== null || state.bufferProcessing || state.finishCallbacks !== null;
    if (!state.destroyed && hasCallbacks) process.nextTick(abandon, state);
    return destroy.call(this, error, callback);
  },

  _write(chunk, encoding, callback) {
    if (!this._writev) throw createCodedError('ERR_METHOD_NOT_IMPLEMENTED', '_write()');
    this._writev([{ chunk, encoding }], callback);
  },
  _writev: null,

  pipe() {
    fail(this, createCodedError('ERR_STREAM_CANNOT_PIPE'));
  },

  get writable() {
    const state = this._writableState;
    return !!state && state.writable !== false && !(state.ending || state.ended || state.destroyed || state.errored);
  },
  set writable(value) {
    if (this._writableState) this._writableState.writable = !!value;
  },
  get writableAborted() {
    const state = this._writableState;
    return state.writable !== false && !!(state.destroyed || state.errored) && !state.finished;
  },
  get writableEnded() {
    return this._writableState?.ending ?? false;
  },
  get writableFinished() {
    return this._writableState?.finished ?? false;
  },
  get writableNeedDrain() {
    const state = this._writableState;
    return !!state && state.needDrain && !state.ending && !state.destroyed;
  },
  get writableHighWaterMark() {
    return this._writableState?.highWaterMark;
  },
  get writableBuffer() {
    return this._writableState?.getBuffer();
  },
  get writableLength() {
    return this._writableState?.length;
  },
  get writableObjectMode() {
    return this._writableState?.objectMode ?? false;
  },
  get writableCorked() {
    return this._writableState?.corked ?? 0;
  },
  get errored() {
    return this._writableState?.errored ?? null;
  },
  get closed() {
    return this._writableState?.closed ?? false;
  },
  get destroyed() {
    return this._writableState?.destroyed ?? false;
  },
  set destroyed(value) {
    if (this._writableState) this._writableState.destroyed = value;
  },
});

Writable.WritableState = WritableState;
Writable.fromWeb = (stream, options) => require('node/stream/from_web').writable(stream, options);
Writable.toWeb = (stream) => require('node/stream/to_web').writable(stream);
