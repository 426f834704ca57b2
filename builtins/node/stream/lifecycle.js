// What the two sides of a stream share: options, construction, failure and destruction.
//
// A side's state holds only the fields that differ from the defaults on its prototype, so that a stream is cheap to
// make. A duplex stream has two states, and the fields of `shared` that concern its life change on both together.

const { createCodedError, AbortError } = require('internal/errors');

const shared = {
  objectMode: false,
  defaultEncoding: 'utf8',
  emitClose: true,
  autoDestroy: true,
  /** Whether the implementation's `_read` or `_write` is on the stack, so that events must wait for a tick. */
  sync: true,
  constructed: true,
  destroyed: false,
  closed: false,
  closeEmitted: false,
  errored: null,
  errorEmitted: false,
};

const defaultMarks = { bytes: 65536, objects: 16 };

/**
 * @param {any} state
 * @param {any} options
 * @param {string} [objectModeKey] the option for this side alone, in a duplex stream
 * @param {string} [markKey] likewise
 */
function configure(state, options, objectModeKey, markKey) {
  if (options.objectMode || (objectModeKey !== undefined && options[objectModeKey])) {
    state.objectMode = true;
    state.highWaterMark = defaultMarks.objects;
  }
  const key = markKey === undefined || options.highWaterMark != null ? 'highWaterMark' : markKey;
  const mark = options[key];
  if (mark != null) {
    if (typeof mark !== 'number' || mark % 1 !== 0 || mark < 0) {
      throw createCodedError('ERR_INVALID_ARG_VALUE', `options.${key}`, mark);
    }
    state.highWaterMark = mark;
  }
  if (options.emitClose === false) state.emitClose = false;
  if (options.autoDestroy === false) state.autoDestroy = false;
  const encoding = options.defaultEncoding;
  if (encoding != null) {
    if (!require('node/buffer').Buffer.isEncoding(encoding)) throw createCodedError('ERR_UNKNOWN_ENCODING', encoding);
    state.defaultEncoding = encoding;
  }
}

/**
 * The last step of a stream's constructor.
 * @param {any} stream
 * @param {any} options
 */
function start(stream, options) {
  if (options) {
    if (typeof options.destroy === 'function') stream._destroy = options.destroy;
    if (typeof options.construct === 'function') stream._construct = options.construct;
    if (options.signal) require('node/stream/destroy').addAbortSignal(options.signal, stream);
  }
  if (typeof stream._construct !== 'function') return;
  mark(stream, 'constructed', false);
  process.nextTick(construct, stream);
}

function mark(stream, field, value) {
  const { _readableState: input, _writableState: output } = stream;
  if (input) input[field] = value;
  if (output) output[field] = value;
}

const isMarked = (stream, field) => stream._writableState?.[field] || stream._readableState?.[field];

function construct(stream) {
  let answered = false;
  function conclude(error) {
    if (answered) return fail(stream, error ?? createCodedError('ERR_MULTIPLE_CALLBACK'));
    answered = true;
    mark(stream, 'constructed', true);
    const { _readableState: input, _writableState: output } = stream;
    const state = output ?? input;
    if (state.destroyed) return state.postponedDestroy?.(error);
    if (error) return fail(stream, error, true);
    input?.begin(stream);
    output?.begin(stream);
  }
  try {
    stream._construct((error) => process.nextTick(conclude, error));
  } catch (error) {
    process.nextTick(conclude, error);
  }
}

/**
 * Keeps a stream's first error.
 * @param {any} stream
 * @param {unknown} error
 */
function recordError(stream, error) {
  const { _readableState: input, _writableState: output } = stream;
  if (input) input.errored ||= error;
  if (output) output.errored ||= error;
}

/**
 * One error that stands for both, either of which may be missing.
 * @param {any} first
 * @param {any} second
 */
function bothErrors(first, second) {
  if (!first || !second || first === second) return first || second;
  if (!Array.isArray(first.errors)) {
    return Object.assign(new AggregateError([first, second], first.message), { code: first.code });
  }
  first.errors.push(second);
  return first;
}

/**
 * @this {any}
 * @param {unknown} [error]
 * @param {Function} [callback] undocumented in Node, but packages pass it
 */
function destroy(error, callback) {
  const { _readableState: input, _writableState: output } = this;
  if (input?.destroyed || output?.destroyed) {
    if (typeof callback === 'function') callback();
    return this;
  }
  if (error) recordError(this, error);
  if (input) input.destroyed = true;
  if (output) output.destroyed = true;
  const state = output ?? input;
  if (state.constructed) release(this, error, callback);
  else state.postponedDestroy = (late) => release(this, bothErrors(error, late), callback);
  return this;
}

function release(stream, cause, callback) {
  let answered = false;
  const released = (error) => {
    if (answered) return;
    answered = true;
    if (error) recordError(stream, error);
    mark(stream, 'closed', true);
    if (typeof callback === 'function') callback(error);
    process.nextTick(announceClose, stream, error);
  };
  try {
    stream._destroy(cause || null, released);
  } catch (error) {
    released(error);
  }
}

function announceClose(stream, error) {
  if (error) announceError(stream, error);
  const { _readableState: input, _writableState: output } = stream;
  if (input) input.closeEmitted = true;
  if (output) output.closeEmitted = true;
  if (input?.emitClose || output?.emitClose) stream.emit('close');
}

function announceError(stream, error) {
  if (isMarked(stream, 'errorEmitted')) return;
  mark(stream, 'errorEmitted', true);
  stream.emit('error', error);
}

/**
 * Destroys a stream with an error, or only emits it if the stream opted out of `autoDestroy`.
 * @param {any} stream
 * @param {unknown} error
 * @param {boolean} [later] whether the event must wait for a tick
 */
function fail(stream, error, later) {
  if (isMarked(stream, 'destroyed')) return;
  if (isMarked(stream, 'autoDestroy')) return void stream.destroy(error);
  if (!error) return;
  recordError(stream, error);
  if (later) process.nextTick(announceError, stream, error);
  else announceError(stream, error);
}

/** The methods of both Readable and Writable. */
const methods = {
  destroy,

  _destroy(error, callback) {
    callback(error);
  },

  /** @this {any} Makes a destroyed stream usable again, as for a socket that reconnects. */
  _undestroy() {
    for (const field of ['constructed', 'destroyed', 'closed', 'closeEmitted', 'errored', 'errorEmitted']) {
      mark(this, field, shared[field]);
    }
    this._readableState?.reopen();
    this._writableState?.reopen();
  },

  /** @this {any} */
  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },

  /** @this {any} */
  async [Symbol.asyncDispose]() {
    let cause;
    if (!this.destroyed) {
      cause = (this._readableState ? this.readableEnded : this.writableFinished) ? null : new AbortError();
      this.destroy(cause);
    }
    const error = await new Promise((resolve) => require('node/stream/finished').finished(this, resolve));
    if (error && error !== cause) throw error;
  },
};

module.exports = { shared, defaultMarks, methods, configure, start, destroy, fail, recordError, bothErrors };
