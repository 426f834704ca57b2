// `fs.Utf8Stream`: a buffered writer for logs, with none of a Writable's cost.

const {
  validateBoolean,
  validateFunction,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} = require('internal/validators');
const { createCodedError, createCodedErrorAs } = require('internal/errors');
const EventEmitter = require('node/events/emitter');
const { Buffer } = require('node/buffer');
const { setInterval, setTimeout } = require('node/timers');

const BUSY_WAIT = 100;
const USUAL_MAX_WRITE = 16384;

class Utf8Stream extends EventEmitter {
  #settings;
  #fs;
  #fd = -1;
  #file;
  /** What is still to be written, in pieces of about `maxWrite`, and its whole length. */
  #pieces = [];
  #length = 0;
  /** Whether a write or an opening is under way, and what waits for the buffer to empty. */
  #isBusy = false;
  #whenEmpty = [];
  #mustReopen = false;
  #owesDrain = false;
  #isEnding = false;
  #isDestroyed = false;
  #timer;
  /** Consecutive writes that have failed with EAGAIN or EBUSY. */
  #retryCount = 0;

  constructor(options = {}) {
    validateObject(options, 'options');
    super();
    const { minLength = 0, maxLength = 0, maxWrite = USUAL_MAX_WRITE, periodicFlush = 0 } = options;
    const { sync = false, fsync = false, append = true, mkdir = false } = options;
    const { mode, contentMode = 'utf8', retryEAGAIN = () => true, fs = {} } = options;
    const numbers = { minLength, maxLength, maxWrite, periodicFlush, maxWriteRetries: options.maxWriteRetries ?? 0 };
    const switches = { sync, fsync, append, mkdir };
    for (const name in numbers) validateUint32(numbers[name], `options.${name}`);
    for (const name in switches) validateBoolean(switches[name], `options.${name}`);
    validateFunction(retryEAGAIN, 'options.retryEAGAIN');
    validateOneOf(contentMode, 'options.contentMode', ['buffer', 'utf8']);
    validateObject(fs, 'options.fs');
    for (const name in fs)
      if (/^(?:write|fsync|close|open|mkdir)(?:Sync)?$/.test(name)) validateFunction(fs[name], `options.fs.${name}`);
    if (minLength >= maxWrite) {
      const rule = `should be smaller than maxWrite (${maxWrite})`;
      throw createCodedErrorAs(RangeError, 'ERR_INVALID_ARG_VALUE', 'minLength', minLength, rule);
    }
    this.#settings = { ...numbers, ...switches, mode, contentMode, retryEAGAIN };
    this.#fs = { __proto__: require('node/fs'), ...fs };

    const target = options.fd ?? options.dest;
    if (typeof target === 'string') this.#open(target);
    else if (typeof target === 'number') this.#opened(target);
    else throw createCodedError('ERR_INVALID_ARG_TYPE', 'fd', ['number', 'string'], target);
    if (periodicFlush > 0) this.#timer = setInterval(() => this.flush(), periodicFlush).unref();
  }

  static {
    const define = (name, get) => Object.defineProperty(this.prototype, name, { get, configurable: true });
    for (const name of [
      'mode',
      'minLength',
      'maxLength',
      'sync',
      'fsync',
      'append',
      'periodicFlush',
      'contentMode',
      'mkdir',
    ]) {
      define(name, function () {
        return this.#settings[name];
      });
    }
  }

  get fd() {
    return this.#fd;
  }

  get file() {
    return this.#file;
  }

  get writing() {
    return this.#isBusy;
  }

  /** Calls a file function in the form that the stream is set to. */
  #call(name, args, done) {
    if (!this.#settings.sync) return this.#fs[name](...args, done);
    let result;
    try {
      result = this.#fs[`${name}Sync`](...args);
    } catch (error) {
      return done(error);
    }
    done(null, result);
  }

  #open(file) {
    const { append, mode, mkdir, sync } = this.#settings;
    const previous = this.#fd;
    const fail = (error) => {
      this.#isBusy = false;
      if (!sync) return this.emit('error', error);
      process.nextTick(() => this.listenerCount('error') > 0 && this.emit('error', error));
      throw error;
    };
    const open = (failure) =>
      failure
        ? fail(failure)
        : this.#call('open', [file, append ? 'a' : 'w', mode], (error, fd) => {
            if (error) return fail(error);
            if (previous >= 0) this.#fs.close(previous, (late) => late && this.emit('error', late));
            this.#opened(fd);
            if (previous >= 0) this.#drainSoon();
          });
    this.#file = file;
    this.#isBusy = true;
    this.#mustReopen = false;
    if (mkdir) this.#call('mkdir', [require('node/path').dirname(file), { recursive: true }], open);
    else open();
  }

  #opened(fd) {
    this.#fd = fd;
    this.#isBusy = false;
    process.nextTick(() => this.emit('ready'));
    const isAwaited = this.#isDestroyed || this.#isEnding || this.#mustReopen || this.#whenEmpty.length > 0;
    if (isAwaited || this.#length > this.#settings.minLength) this.#pump();
  }

  #drainSoon() {
    if (this.#owesDrain) return;
    this.#owesDrain = true;
    process.nextTick(() => {
      this.#owesDrain = false;
      if (!this.#isBusy) this.emit('drain');
    });
  }

  #checkAlive() {
    if (this.#isDestroyed) throw createCodedError('ERR_INVALID_STATE', 'Utf8Stream is destroyed');
  }

  write(data) {
    this.#checkAlive();
    const { contentMode, minLength, maxLength, maxWrite } = this.#settings;
    if (contentMode === 'utf8') validateString(data, 'data');
    else if (!Buffer.isBuffer(data)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'data', 'Buffer', data);
    if (maxLength > 0 && this.#length + data.length > maxLength) this.emit('drop', data);
    else {
      const last = this.#pieces.at(-1);
      if (last && typeof last === typeof data && last.length + data.length <= maxWrite) {
        this.#pieces[this.#pieces.length - 1] = typeof data === 'string' ? last + data : Buffer.concat([last, data]);
      } else this.#pieces.push(data);
      this.#length += data.length;
      if (!this.#isBusy && this.#length >= minLength) this.#pump();
    }
    return this.#length < Math.max(minLength, USUAL_MAX_WRITE);
  }

  /** Queues the bytes of `piece` that a write left over, which may start inside a character. */
  #keepRest(piece, written) {
    if (written > 0) this.#retryCount = 0;
    this.#length -= piece.length;
    if (!(written < Buffer.byteLength(piece))) return;
    const rest = written === 0 ? piece : (typeof piece === 'string' ? Buffer.from(piece) : piece).subarray(written);
    this.#length += rest.length;
    this.#pieces.unshift(rest);
  }

  #mayRetry(error, piece) {
    const isBusy = error.code === 'EAGAIN' || error.code === 'EBUSY';
    const { maxWriteRetries, retryEAGAIN } = this.#settings;
    if (!isBusy || (maxWriteRetries > 0 && ++this.#retryCount > maxWriteRetries)) return false;
    return retryEAGAIN(error, piece.length, this.#length - piece.length);
  }

  /** Loops while writes complete synchronously, so that the stack does not grow with their number. */
  #pump() {
    let isLooping = true;
    let hasNext = true;
    const next = () => (isLooping ? (hasNext = true) : this.#pump());
    while (hasNext) {
      hasNext = false;
      this.#writePiece(next);
    }
    isLooping = false;
  }

  #writePiece(next) {
    if (this.#isDestroyed) return this.#close();
    if (this.#mustReopen) return this.#open(this.#file);
    this.#isBusy = this.#pieces.length > 0;
    if (!this.#isBusy) {
      for (const job of this.#whenEmpty.splice(0)) job();
      return this.#isEnding ? this.destroy() : this.#drainSoon();
    }
    const piece = this.#pieces.shift();
    this.#call('write', [this.#fd, piece], (error, written) => {
      this.#keepRest(piece, error ? 0 : written);
      if (!error) {
        this.emit('write', written);
        if (this.#settings.fsync) this.#fs.fsyncSync(this.#fd);
        next();
      } else if (!this.#mayRetry(error, piece)) {
        this.#isBusy = false;
        for (const job of this.#whenEmpty.splice(0)) job(error);
        this.emit('error', error);
      } else if (this.#settings.sync) {
        internalBinding('fs').sleep(BUSY_WAIT);
        next();
      } else setTimeout(() => this.#pump(), BUSY_WAIT);
    });
  }

  #afterBuffer(job) {
    this.#whenEmpty.push(job);
    if (!this.#isBusy) this.#pump();
  }

  flush(callback = (_error) => {}) {
    validateFunction(callback, 'cb');
    if (this.#isDestroyed) return callback(createCodedError('ERR_INVALID_STATE', 'Utf8Stream is destroyed'));
    if (this.#settings.minLength === 0) return callback();
    this.#afterBuffer((error) => {
      if (error || this.#settings.fsync || this.#isDestroyed) process.nextTick(callback, error);
      else this.#fs.fsync(this.#fd, callback);
    });
  }

  flushSync() {
    this.#checkAlive();
    if (this.#fd < 0) throw createCodedError('ERR_INVALID_STATE', 'Invalid file descriptor');
    while (this.#pieces.length > 0) {
      const piece = this.#pieces.shift();
      try {
        this.#keepRest(piece, this.#fs.writeSync(this.#fd, piece));
      } catch (error) {
        this.#pieces.unshift(piece);
        if (!this.#mayRetry(error, piece)) throw error;
        internalBinding('fs').sleep(BUSY_WAIT);
      }
    }
    try {
      this.#fs.fsyncSync(this.#fd);
    } catch (error) {
      if (error.code !== 'EINVAL') throw error; // a pipe or a terminal has nothing to flush
    }
  }

  reopen(file) {
    this.#checkAlive();
    if (this.#isEnding) return;
    if (!this.#file) {
      throw createCodedError(
        'ERR_OPERATION_FAILED',
        'Unable to reopen a file descriptor, you must pass a file to Utf8Stream',
      );
    }
    this.#file = file ?? this.#file;
    if (this.#isBusy) this.#mustReopen = true;
    else this.#open(this.#file);
  }

  end() {
    this.#checkAlive();
    this.#isEnding = true;
    if (!this.#isBusy) this.#pump();
  }

  destroy() {
    if (this.#isDestroyed) return;
    this.#isDestroyed = true;
    this.#timer?.close();
    if (!this.#isBusy) this.#close();
  }

  [Symbol.dispose]() {
    this.destroy();
  }

  #close() {
    this.#isBusy = false;
    const closed = (error) => {
      const lost = this.#length > 0 ? createCodedError('ERR_INVALID_STATE', 'Utf8Stream is destroyed') : undefined;
      for (const job of this.#whenEmpty.splice(0)) job(error ?? lost);
      if (error) return this.emit('error', error);
      if (this.#isEnding) this.emit('finish');
      this.emit('close');
    };
    if (this.#fd < 0) return process.nextTick(closed);
    const release = () => (this.#fd === 1 || this.#fd === 2 ? closed() : this.#fs.close(this.#fd, closed));
    // With `fsync`, each write has already reached the disk.
    if (this.#settings.fsync) process.nextTick(release);
    else this.#fs.fsync(this.#fd, release);
  }
}

module.exports = { Utf8Stream };
