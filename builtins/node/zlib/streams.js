// The stream classes of `node:zlib`. They are plain functions, since programs subclass them with `Gzip.call(this)`.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const Transform = require('node/stream/transform');
const { Engine, STEP, inRange, asBytes } = require('node/zlib/engine');
const { defineMethods } = require('internal/util');

const kEngine = Symbol('kEngine');
/** What continues the current chunk once the readable side wants more. */
const kResume = Symbol('kResume');

/** Written in place of data, the empty buffer at index `n` asks for flush `n`. */
const FLUSH_MARKS = Array.from({ length: 6 }, () => Buffer.alloc(0));
const NOTHING = Buffer.alloc(0);

/** A reset of these in the middle of their output would leave it undecodable. */
const INCOMPLETE_FRAME_ERRORS = {
  Gzip: {
    errno: -2,
    message: 'Cannot reset a gzip stream with an incomplete member; end the stream or start a new gzip compressor',
  },
  ZstdCompress: {
    errno: 60,
    message: 'Cannot reset a zstd stream with an incomplete frame; end the frame or discard the output produced so far',
  },
};

function inherit(Class, Base) {
  Object.setPrototypeOf(Class.prototype, Base.prototype);
  Object.setPrototypeOf(Class, Base);
}

/** @this {any} */
function ZlibBase(options, kind) {
  const self = /** @type {any} */ (this);
  self._handle = self[kEngine] = new Engine(kind, options);
  self[kResume] = null;
  Transform.call(
    self,
    options && { ...options, encoding: null, objectMode: false, writableObjectMode: false, flush: null },
  );
}
inherit(ZlibBase, Transform);

const whenFinished = (stream, callback) => require('node/stream/finished').finished(stream, callback);

function liveEngine(stream) {
  if (!stream._handle) throw createCodedError('ERR_INVALID_STATE', 'zlib binding closed');
  return stream._handle;
}

function convert(stream, chunk, flush, callback) {
  const engine = stream._handle;
  if (!engine || (engine.ended && chunk.length === 0)) return process.nextTick(callback);
  const { chunkSize } = engine;

  function receive(output, resume) {
    let wantsMore = true;
    for (let at = 0; at < output.length && !stream.destroyed; at += chunkSize) {
      wantsMore = stream.push(output.length <= chunkSize ? output : output.subarray(at, at + chunkSize));
    }
    if (wantsMore || stream.destroyed) resume?.();
    else stream[kResume] = resume;
  }
  function done(error, hasTrailer) {
    if (error) stream.destroy(error);
    // What follows the compressed data is not ours to read.
    if (hasTrailer) stream.push(null);
    callback(error);
  }
  engine.pump(chunk, flush, receive, done, () => Math.max(STEP, Math.min(chunkSize, 256 * STEP)));
}

defineMethods(ZlibBase.prototype, {
  _transform(chunk, _encoding, callback) {
    const engine = this[kEngine];
    const marked = chunk.length === 0 ? FLUSH_MARKS.indexOf(chunk) : -1;
    const isLast = this.writableEnded && this.writableLength === chunk.length;
    convert(this, chunk, isLast ? engine.finishFlush : marked >= 0 ? marked : engine.flush, callback);
  },

  _flush(callback) {
    this._transform(NOTHING, '', callback);
  },

  // 'finish' does not wait for the output to be read.
  _final(callback) {
    callback();
  },

  _read(size) {
    const resume = this[kResume];
    this[kResume] = null;
    if (resume) resume();
    else Transform.prototype._read.call(this, size);
  },

  _destroy(error, callback) {
    this._handle?.close();
    this._handle = null;
    if (this[kResume]) process.nextTick(this[kResume]);
    this[kResume] = null;
    callback(error);
  },

  flush(kind, callback) {
    const engine = this[kEngine];
    if (typeof kind === 'function') [kind, callback] = [undefined, kind];
    kind = inRange(kind, 'kind', 0, engine.lastFlush, engine.isFlate ? 3 : 1);
    if (!this.writableEnded) this.write(FLUSH_MARKS[kind], '', callback);
    else if (callback && this.writableFinished) process.nextTick(callback);
    else if (callback) this.once('end', callback);
  },

  reset() {
    const engine = liveEngine(this);
    const failure = engine.hasOutput && !engine.ended && INCOMPLETE_FRAME_ERRORS[engine.kind];
    engine.reset();
    if (!failure) return;
    this.destroy(
      Object.assign(new Error(failure.message), { errno: failure.errno, code: 'ERR_ZLIB_INCOMPLETE_FRAME' }),
    );
  },

  close(callback) {
    if (callback) whenFinished(this, callback);
    this.destroy();
  },

  get bytesWritten() {
    return this[kEngine].bytesRead;
  },
  set bytesWritten(count) {
    this[kEngine].bytesRead = count;
  },

  // Node's own fields and methods, on which minizlib, pngjs and others build synchronous streams.

  _processChunk(chunk, flush, callback) {
    if (typeof callback === 'function') return convert(this, asBytes(chunk), flush, callback);
    const engine = liveEngine(this);
    try {
      return engine.run(chunk, flush);
    } finally {
      engine.close();
      this._handle = null;
    }
  },
  get _closed() {
    return !this._handle;
  },
  get _outBuffer() {
    return (this[kEngine].scratch ??= Buffer.allocUnsafe(this._chunkSize));
  },
  _outOffset: 0,
});

for (const [name, field] of Object.entries({
  _chunkSize: 'chunkSize',
  _defaultFlushFlag: 'flush',
  _finishFlushFlag: 'finishFlush',
  _maxOutputLength: 'maxOutputLength',
  _level: 'level',
  _strategy: 'strategy',
  _writeState: 'writeState',
})) {
  Object.defineProperty(ZlibBase.prototype, name, {
    configurable: true,
    get() {
      return this[kEngine]?.[field];
    },
    set(value) {
      this[kEngine][field] = value;
    },
  });
}

function Zlib() {}
inherit(Zlib, ZlibBase);

/** @this {any} */
Zlib.prototype.params = function params(level, strategy, callback) {
  const engine = this[kEngine];
  level = inRange(level, 'level', -1, 9, engine.level);
  strategy = inRange(strategy, 'strategy', 0, 4, engine.strategy);
  if (level === engine.level && strategy === engine.strategy) return process.nextTick(callback);
  const self = /** @type {any} */ (this);
  // Brotli inherits this method, but has no such settings.
  self.flush(engine.isFlate ? 2 : 1, () => {
    if (self.destroyed) return;
    if (engine.isFlate) engine.adjust(level, strategy);
    callback?.();
  });
};

let hasWarned = false;

function warnOfMissingNew(kind) {
  if (hasWarned) return;
  hasWarned = true;
  const message = `Instantiating ${kind} without the 'new' keyword has been deprecated.`;
  process.emitWarning(message, 'DeprecationWarning', 'DEP0184');
}

for (const kind of require('node/zlib/kinds')) {
  const { [kind]: Class } = {
    /** @this {any} */
    [kind]: function (options) {
      if (!(this instanceof Class)) {
        warnOfMissingNew(kind);
        return new /** @type {any} */ (Class)(options);
      }
      ZlibBase.call(this, options, kind);
    },
  };
  inherit(Class, kind.startsWith('Zstd') ? ZlibBase : Zlib);
  exports[kind] = Class;
}
