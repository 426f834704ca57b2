// `opendir`: reads a directory a few entries at a time.

const { validateFunction, validateUint32 } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { SYNC, call, toPath, pathText, toOptions, isUtf8 } = require('node/fs/arguments');
const { toDirents } = require('node/fs/dirent');
const runSteps = require('node/fs/steps');
const binding = internalBinding('fs');
// A worker closes the descriptors that it tracks when it ends.
const worker = require('bootstrap/loader').ifLoaded('node/worker_threads/setup') && internalBinding('worker');

function closeDescriptor(fd) {
  try {
    binding.close(fd);
  } finally {
    worker?.trackDescriptor(fd, false);
  }
}

class Dir {
  #fd;
  #path;
  #options;
  /** The folder that `#fd` reads, and those that a recursive read has still to visit. */
  #folder;
  #waitingFolders = [];
  /** Entries already read, the next one last. */
  #ready = [];
  #closed = false;
  /** The end of the last asynchronous operation; they run one at a time. */
  #queue = Promise.resolve();
  #running = 0;

  constructor(fd, path, options) {
    if (fd === undefined) throw createCodedError('ERR_MISSING_ARGS', 'handle');
    this.#path = this.#folder = path;
    this.#options = options;
    this.#adopt(fd);
  }

  get path() {
    if (!(#path in this)) throw createCodedError('ERR_INVALID_THIS', 'Dir');
    return this.#path;
  }

  *#next() {
    const { encoding, bufferSize, recursive } = this.#options;
    while (this.#ready.length === 0) {
      const [names, types] = yield (done) => call(done, binding.readSome, [this.#fd, bufferSize, !isUtf8(encoding)]);
      this.#ready = toDirents(names, types, this.#folder, encoding).reverse();
      if (names.length > 0) break;
      if (this.#waitingFolders.length === 0) return null;
      this.#folder = this.#waitingFolders.shift();
      const fd = yield (done) => call(done, binding.opendir, [this.#folder]);
      this.#release();
      this.#adopt(fd);
    }
    const entry = this.#ready.pop();
    if (recursive && entry.isDirectory()) {
      this.#waitingFolders.push(require('node/path').join(pathText(entry.parentPath), pathText(entry.name)));
    }
    return entry;
  }

  #adopt(fd) {
    this.#fd = fd;
    unclosed.register(this, fd, this);
    worker?.trackDescriptor(fd, true);
  }

  #release() {
    unclosed.unregister(this);
    closeDescriptor(this.#fd);
  }

  #checkOpen() {
    if (this.#closed) throw createCodedError('ERR_DIR_CLOSED');
  }

  #checkIdle() {
    this.#checkOpen();
    if (this.#running > 0) throw createCodedError('ERR_DIR_CONCURRENT_OPERATION');
  }

  #enqueue(job, callback) {
    if (callback !== undefined) validateFunction(callback, 'callback');
    this.#running++;
    const result = this.#queue
      .then(() => {
        this.#checkOpen();
        return job();
      })
      .finally(() => this.#running--);
    this.#queue = result.catch(() => {});
    if (!callback) return result;
    result.then(
      (value) => (value === undefined ? process.nextTick(callback, null) : process.nextTick(callback, null, value)),
      (error) => process.nextTick(callback, error),
    );
  }

  #close() {
    this.#closed = true;
    this.#release();
  }

  /** @param {(error: any, entry?: any) => void} [callback] */
  read(callback) {
    if (callback) this.#checkOpen();
    const read = (resolve, reject) =>
      runSteps((error, entry) => (error ? reject(error) : resolve(entry)), this.#next());
    return this.#enqueue(() => new Promise(read), callback);
  }

  readSync() {
    this.#checkIdle();
    return runSteps(SYNC, this.#next());
  }

  /** @param {(error: any) => void} [callback] */
  close(callback) {
    return this.#enqueue(() => this.#close(), callback);
  }

  closeSync() {
    this.#checkIdle();
    this.#close();
  }

  async *entries() {
    try {
      for (let entry = await this.read(); entry; entry = await this.read()) yield entry;
    } finally {
      await this.close();
    }
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  [Symbol.dispose]() {
    if (!this.#closed) this.closeSync();
  }

  async [Symbol.asyncDispose]() {
    if (!this.#closed) await this.close();
  }
}

const unclosed = new FinalizationRegistry((/** @type {number} */ fd) => {
  closeDescriptor(fd);
  process.emitWarning('Closing directory handle on garbage collection');
});

/** @type {(done: import('node/fs/arguments').Done, path: any, options?: any) => any} */
function opendir(done, path, options) {
  if (done !== SYNC) validateFunction(done, 'callback');
  path = toPath(path);
  const { encoding, recursive, bufferSize = 32 } = toOptions(options);
  validateUint32(bufferSize, 'options.bufferSize', 1);
  return call(done, binding.opendir, [path], (fd) => new Dir(fd, path, { encoding, recursive, bufferSize }));
}

module.exports = { Dir, opendir };
