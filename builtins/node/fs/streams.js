// File streams. They reach the file through `options.fs` or the public `fs`, since programs replace its functions.

const { validateBoolean, validateFunction, validateInteger } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { Buffer } = require('node/buffer');
const Readable = require('node/stream/readable');
const Writable = require('node/stream/writable');
const { fail } = require('node/stream/lifecycle');
const fs = require('node/fs');
const { toPath, toFd, toOptions } = require('node/fs/arguments');

/** The stream's own state: `calls` (the file functions), `busy`, `whenIdle` and `flush`. */
const kFile = Symbol('file');
const MAX_EMPTY_WRITES = 5;
const DEFAULT_READ_SIZE = 64 * 1024;

/** Gives a FileHandle the callback functions that a stream uses. */
function callsOfHandle(handle) {
  const release = require('node/fs/file_handle').hold(handle);
  const relay = (promise, done, count) => promise.then((result) => done(null, result?.[count]), done);
  return {
    read: (_, buffer, offset, size, at, done) => relay(handle.read(buffer, offset, size, at), done, 'bytesRead'),
    write: (_, buffer, offset, size, at, done) => relay(handle.write(buffer, offset, size, at), done, 'bytesWritten'),
    writev: (_, buffers, at, done) => relay(handle.writev(buffers, at), done, 'bytesWritten'),
    fsync: (_, done) => relay(handle.sync(), done),
    close(_, done) {
      release();
      relay(handle.close(), done);
    },
  };
}

/** Sets up what both kinds of stream have, and returns the options for the base class. */
function attach(stream, path, given, usualFlags) {
  /** @type {any} */
  const options = {};
  given = toOptions(given);
  for (const key in given) options[key] = given[key];
  options.autoDestroy = options.autoClose === undefined || options.autoClose;
  const { fd, flags = usualFlags, mode = 0o666, start } = options;
  const file = { calls: options.fs || fs, busy: false, whenIdle: undefined, flush: false };
  Object.defineProperty(stream, kFile, { value: file, configurable: true });

  if (options.windowsHandle != null) throw createCodedError('ERR_FEATURE_UNAVAILABLE_ON_PLATFORM', 'windowsHandle');
  if (fd === undefined || fd === null) {
    validateFunction(file.calls.open, 'options.fs.open');
    Object.assign(stream, { fd: null, path: toPath(path), flags, mode });
  } else if (typeof fd === 'number') {
    stream.fd = toFd(fd);
  } else if (require('node/fs/file_handle').isFileHandle(fd)) {
    if (options.fs) throw createCodedError('ERR_METHOD_NOT_IMPLEMENTED', 'FileHandle with fs');
    stream.fd = toFd(fd.fd);
  } else throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.fd', ['number', 'FileHandle'], fd);

  if (options.autoDestroy) validateFunction(file.calls.close, 'options.fs.close');
  if (start !== undefined) validateInteger(start, 'start', 0);
  stream.start = stream.pos = start;
  return options;
}

/** Comes last in a constructor, so that a bad option cannot leave the handle held. */
function shareHandle(stream, { fd: handle }) {
  if (typeof handle !== 'object' || handle === null) return;
  stream[kFile].calls = callsOfHandle(handle);
  handle.on('close', () => stream.close());
}

/** Runs an `open` method that a subclass brings, which reports by emitting 'open' or 'error'. */
function openByOverride(stream, done) {
  const { emit } = stream;
  stream.emit = function (event, ...args) {
    if (event === 'open' || event === 'error') {
      stream.emit = emit;
      if (event === 'error') return done(args[0]);
      done();
    }
    return emit.call(this, event, ...args);
  };
  stream.open();
}

/** @type {any} */
const common = {
  _construct(done) {
    if (typeof this.fd === 'number') return done();
    if (typeof this.open === 'function') return openByOverride(this, done);
    this[kFile].calls.open(this.path, this.flags, this.mode, (error, fd) => {
      if (error) return done(error);
      this.fd = fd;
      done();
      this.emit('open', fd);
      this.emit('ready');
    });
  },

  _destroy(cause, done) {
    const file = this[kFile];
    const close = (error) => {
      const { fd } = this;
      cause ||= error;
      if (fd === null || fd === undefined) return done(cause);
      const finish = (failure) => {
        file.calls.close(fd, (last) => done(last || cause || failure));
        this.fd = null;
      };
      if (file.flush) file.calls.fsync(fd, finish);
      else finish();
    };
    // The pool may still be using the descriptor.
    if (file.busy) file.whenIdle = close;
    else close();
  },
};

function inherit(Class, Base, stateName, methods) {
  Object.setPrototypeOf(Class, Base);
  Object.setPrototypeOf(Class.prototype, Base.prototype);
  Object.assign(Class.prototype, common, methods);
  Object.defineProperties(Class.prototype, {
    pending: {
      configurable: true,
      get() {
        return this.fd === null;
      },
    },
    autoClose: {
      configurable: true,
      get() {
        return stateOf(this).autoDestroy;
      },
      set(value) {
        stateOf(this).autoDestroy = value;
      },
    },
  });
  function stateOf(stream) {
    if (!(stream instanceof Class)) throw createCodedError('ERR_INVALID_THIS', Class.name);
    return stream[stateName];
  }
}

/**
 * @this {any}
 * @param {any} path
 * @param {any} [given]
 */
function ReadStream(path, given) {
  if (!(this instanceof /** @type {any} */ (ReadStream))) return Reflect.construct(ReadStream, [path, given]);
  const options = attach(this, path, given, 'r');
  validateFunction(this[kFile].calls.read, 'options.fs.read');
  const { start, end = Infinity } = options;
  if (end !== Infinity) validateInteger(end, 'end', 0);
  if (start > end) throw createCodedError('ERR_OUT_OF_RANGE', 'start', `<= "end" (here: ${end})`, start);
  Object.assign(this, { end, bytesRead: 0 });
  if (options.highWaterMark === undefined) options.highWaterMark = DEFAULT_READ_SIZE;
  Readable.call(this, options);
  shareHandle(this, options);
}

inherit(ReadStream, Readable, '_readableState', {
  /** @this {any} */
  _read(wanted) {
    const size = Math.min(wanted || DEFAULT_READ_SIZE, this.end - (this.pos ?? this.bytesRead) + 1);
    if (size <= 0) return void this.push(null);
    const file = this[kFile];
    const buffer = Buffer.allocUnsafeSlow(size);
    file.busy = true;
    file.calls.read(this.fd, buffer, 0, size, this.pos, (error, count) => {
      file.busy = false;
      if (this.destroyed) return file.whenIdle?.(error);
      if (error) return fail(this, error);
      if (count === 0) return this.push(null);
      if (this.pos !== undefined) this.pos += count;
      this.bytesRead += count;
      // A short read is copied, so that it does not hold the whole buffer.
      this.push(count === size ? buffer : Buffer.from(buffer.subarray(0, count)));
    });
  },

  /** @this {any} */
  close(callback) {
    if (typeof callback === 'function') require('node/stream').finished(this, callback);
    this.destroy();
  },
});

/**
 * @this {any}
 * @param {any} path
 * @param {any} [given]
 */
function WriteStream(path, given) {
  if (!(this instanceof /** @type {any} */ (WriteStream))) return Reflect.construct(WriteStream, [path, given]);
  const options = attach(this, path, given, 'w');
  const file = this[kFile];
  const { write, writev, fsync } = file.calls;
  if (write || !writev) validateFunction(write, 'options.fs.write');
  if (writev) validateFunction(writev, 'options.fs.writev');
  file.flush = options.flush ?? false;
  validateBoolean(file.flush, 'options.flush');
  if (file.flush) validateFunction(fsync, 'options.fs.fsync');
  Object.assign(this, { bytesWritten: 0 }, !write && { _write: null }, !writev && { _writev: null });
  options.decodeStrings = true;
  Writable.call(this, options);
  if (options.encoding) /** @type {any} */ (this).setDefaultEncoding(options.encoding);
  shareHandle(this, options);
}

/** Writes a buffer or a list of them, carrying on after a partial write. */
function writeAll(stream, data, size, done, emptyWrites = 0) {
  const file = stream[kFile];
  const isList = Array.isArray(data);
  const written = (error, count) => {
    if (error?.code === 'EAGAIN') [error, count] = [null, 0];
    file.busy = false;
    if (stream.destroyed) {
      error ||= createCodedError('ERR_STREAM_DESTROYED', isList ? 'writev' : 'write');
      done(error);
      return file.whenIdle?.(error);
    }
    if (error) return done(error);
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    if (count >= size) return done();
    if (count === 0 && emptyWrites === MAX_EMPTY_WRITES) {
      return done(createCodedError('ERR_SYSTEM_ERROR', { errno: -11, syscall: 'write' }));
    }
    const rest = isList ? [Buffer.concat(data).subarray(count)] : data.subarray(count);
    writeAll(stream, rest, size - count, done, count === 0 ? emptyWrites + 1 : 0);
  };
  file.busy = true;
  if (isList) file.calls.writev(stream.fd, data, stream.pos, written);
  else file.calls.write(stream.fd, data, 0, size, stream.pos, written);
}

inherit(WriteStream, Writable, '_writableState', {
  _write(chunk, _encoding, done) {
    writeAll(this, chunk, chunk.length, done);
  },

  _writev(writes, done) {
    const chunks = writes.map(({ chunk }) => chunk);
    const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    writeAll(this, chunks, size, done);
  },

  /** @this {any} */
  close(callback) {
    if (callback && this.closed) return process.nextTick(callback);
    if (callback) this.on('close', callback);
    if (!this.autoClose) this.on('finish', this.destroy);
    this.end();
  },

  destroySoon: Writable.prototype.end,
});

/** @type {Record<string, any>} */
module.exports = { ReadStream, WriteStream, FileReadStream: ReadStream, FileWriteStream: WriteStream };
