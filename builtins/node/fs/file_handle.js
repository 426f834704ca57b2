// The object that `fs.promises.open` gives.

const { validateBoolean, validateObject } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const active = require('internal/active_handles');
const { createAsyncId } = require('internal/async_context');
const EventEmitter = require('node/events/emitter');
const { toOptions } = require('node/fs/arguments');
const descriptors = require('node/fs/descriptors');
const { callOperation, read, readFile, readv, stat, write, writeFile } = require('node/fs/handle_operations');
const binding = internalBinding('fs');

const CLOSED = -1;

const unclosed = new FinalizationRegistry((/** @type {{ fd: number, path: FsPath }} */ { fd, path }) => {
  binding.close(fd, (error) => {
    const message =
      'A FileHandle object was closed during garbage collection. This used to be allowed with a deprecation warning ' +
      `but is now considered an error. Please close FileHandle objects explicitly. File descriptor: ${fd} (${path})`;
    throw error ?? Object.assign(new Error(message), { code: 'ERR_INVALID_STATE' });
  });
});

const attributes = () => require('node/fs/attributes');

class FileHandle extends EventEmitter {
  #fd;
  /** Operations under way and open streams, which `close` waits for. */
  #running = 0;
  #whenIdle;
  #closing;
  #hasWebStream = false;
  /** What async hooks see. It is not the handle, which they would keep from being collected. */
  #resource = { resourceName: 'FileHandle', asyncId: createAsyncId() };

  constructor(fd, path) {
    super();
    this.#fd = fd;
    unclosed.register(this, { fd, path }, this);
    active.observer?.open(this.#resource);
  }

  /** @param {any} value */
  static isFileHandle = (value) => typeof value === 'object' && value !== null && #fd in value;

  /** @type {(handle: FileHandle) => () => void} Keeps the descriptor open until the returned function is called. */
  static hold = (handle) => {
    handle.#running++;
    return () => handle.#release();
  };

  #release() {
    if (--this.#running === 0) this.#whenIdle?.();
  }

  get fd() {
    return this.#fd;
  }

  /** Runs `operation(fd, ...args)`, which returns a promise. `close` waits for it. */
  async #run(syscall, operation, ...args) {
    if (this.#fd === CLOSED) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall });
    this.#running++;
    try {
      return await operation(this.#fd, ...args);
    } finally {
      this.#release();
    }
  }

  close = () => {
    if (this.#fd === CLOSED) return Promise.resolve();
    if (this.#closing) return this.#closing;
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#closing = promise;
    this.#whenIdle = () => {
      binding.close(this.#fd, (error) => (error ? reject(error) : resolve(undefined)));
      active.observer?.close(this.#resource);
      this.#fd = CLOSED;
      this.#whenIdle = undefined;
    };
    unclosed.unregister(this);
    if (this.#running === 0) this.#whenIdle();
    this.emit('close');
    return promise;
  };

  async [Symbol.asyncDispose]() {
    await this.close();
  }

  getAsyncId() {
    return this.#resource.asyncId;
  }

  chmod(mode) {
    return this.#run('fchmod', callOperation, attributes().fchmod, [mode]);
  }

  chown(uid, gid) {
    return this.#run('fchown', callOperation, attributes().fchown, [uid, gid]);
  }

  utimes(atime, mtime) {
    return this.#run('futimes', callOperation, attributes().futimes, [atime, mtime]);
  }

  datasync() {
    return this.#run('fdatasync', callOperation, descriptors.fdatasync, []);
  }

  sync() {
    return this.#run('fsync', callOperation, descriptors.fsync, []);
  }

  truncate(length) {
    return this.#run('ftruncate', callOperation, descriptors.ftruncate, [length]);
  }

  stat(options) {
    return this.#run('fstat', stat, options);
  }

  read(buffer, offset, length, position) {
    return this.#run('read', read, buffer, offset, length, position);
  }

  readv(buffers, position) {
    return this.#run('readv', readv, buffers, position);
  }

  write(data, offset, length, position) {
    return this.#run('write', write, data, offset, length, position);
  }

  writev(buffers, position) {
    return this.#run('writev', callOperation, descriptors.writev, [buffers, position], ['bytesWritten', 'buffers']);
  }

  readFile(options) {
    return this.#run('readFile', readFile, options);
  }

  writeFile(data, options) {
    return this.#run('writeFile', writeFile, data, options);
  }

  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  readLines(options) {
    return require('node/readline').createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  createReadStream(options) {
    return new (require('node/fs/streams').ReadStream)(undefined, { ...toOptions(options), fd: this });
  }

  createWriteStream(options) {
    return new (require('node/fs/streams').WriteStream)(undefined, { ...toOptions(options), fd: this });
  }

  readableWebStream(options = {}) {
    if (this.#fd === CLOSED) throw createCodedError('ERR_INVALID_STATE', 'The FileHandle is closed');
    if (this.#closing) throw createCodedError('ERR_INVALID_STATE', 'The FileHandle is closing');
    if (this.#hasWebStream) throw createCodedError('ERR_INVALID_STATE', 'The FileHandle is locked');
    validateObject(options, 'options');
    const { type = 'bytes', autoClose = false } = options;
    validateBoolean(autoClose, 'options.autoClose');
    if (type !== 'bytes') {
      const message = 'A non-"bytes" options.type has no effect. A byte-oriented steam is always created.';
      process.emitWarning(message, 'ExperimentalWarning');
    }
    this.#hasWebStream = true;
    return new (require('web/streams').ReadableStream)(this.#byteSource(autoClose));
  }

  #byteSource(autoClose) {
    let ended = false;
    const end = (controller) => {
      if (ended) return;
      ended = true;
      controller.close();
      controller.byobRequest?.respond(0);
    };
    return {
      type: 'bytes',
      autoAllocateChunkSize: 16384,
      start: (controller) => void this.once('close', () => end(controller)),
      pull: async (controller) => {
        const { bytesRead } = await this.read(controller.byobRequest.view).catch((error) => {
          ended = true;
          throw error;
        });
        if (ended) return;
        if (bytesRead > 0) return controller.byobRequest.respond(bytesRead);
        if (autoClose) await this.close();
        end(controller);
      },
      cancel: async () => {
        ended = true;
        if (autoClose) await this.close();
      },
    };
  }
}

module.exports = { FileHandle, isFileHandle: FileHandle.isFileHandle, hold: FileHandle.hold };
