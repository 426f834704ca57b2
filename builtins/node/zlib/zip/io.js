// Lets each ZIP operation be written once for its synchronous and asynchronous forms: it is a generator that yields
// the result of each call on `io`, which is a value or a promise, and is resumed with the value.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { convert, convertSync } = require('node/zlib/one_shot');

/** @type {(method: Function, args: unknown[]) => Promise<unknown>} */
const callWithPromise = (method, args) =>
  new Promise((resolve, reject) => method(...args, (error, result) => (error ? reject(error) : resolve(result))));

/** @type {ZipIo} */
const syncIo = {
  callFs: (name, ...args) => require('node/fs')[`${name}Sync`](...args),
  convert: convertSync,
  readDirectory: (fd, length) => internalBinding('zlib').readZipFile(fd, length),
};

/** @type {ZipIo} */
const asyncIo = {
  callFs: (name, ...args) => callWithPromise(require('node/fs')[name], args),
  convert: (...args) => callWithPromise(convert, args),
  readDirectory: (...args) => callWithPromise(internalBinding('zlib').readZipFile, args),
};

/** @type {<T>(operation: (io: ZipIo) => ZipSteps<T>) => T} */
function runSync(operation) {
  const steps = operation(syncIo);
  let step = steps.next();
  while (step.done !== true) step = steps.next(step.value);
  return step.value;
}

/** @type {<T>(operation: (io: ZipIo) => ZipSteps<T>) => Promise<T>} */
async function runAsync(operation) {
  const steps = operation(asyncIo);
  let step = steps.next();
  while (step.done !== true) {
    step = await Promise.resolve(step.value).then(
      (value) => steps.next(value),
      (error) => steps.throw(error),
    );
  }
  return step.value;
}

/** The descriptor of a ZipFile. It outlives the reads in progress, which could otherwise reach another file. */
class ArchiveHandle {
  isClosed = false;
  #referenceCount = 1;

  /** @param {number} fd */
  constructor(fd) {
    this.fd = fd;
  }

  /** @type {(io: ZipIo) => ZipSteps<void>} */
  *#release(io) {
    if (--this.#referenceCount === 0) yield io.callFs('close', this.fd);
  }

  /** @type {(io: ZipIo) => ZipSteps<void>} */
  *close(io) {
    if (this.isClosed) return;
    this.isClosed = true;
    yield* this.#release(io);
  }

  /** @type {(io: ZipIo, position: number, length: number) => ZipSteps<ZipBytes>} */
  *read(io, position, length) {
    if (this.isClosed) {
      throw createCodedError('ERR_INVALID_STATE', 'cannot read a ZipEntry after its backing ZipFile has been closed');
    }
    const bytes = Buffer.allocUnsafeSlow(length);
    this.#referenceCount++;
    try {
      for (let offset = 0; offset < length;) {
        const count = yield io.callFs('read', this.fd, bytes, offset, length - offset, position + offset);
        if (count === 0) throw createCodedError('ERR_ZIP_INVALID_ARCHIVE', 'unexpected end of file');
        offset += count;
      }
    } finally {
      yield* this.#release(io);
    }
    return bytes;
  }

  /** @type {(io: ZipIo, position: number, bytes: Uint8Array) => ZipSteps<void>} */
  *write(io, position, bytes) {
    for (let offset = 0; offset < bytes.length;) {
      offset += yield io.callFs('write', this.fd, bytes, offset, bytes.length - offset, position + offset);
    }
  }
}

module.exports = { ArchiveHandle, runSync, runAsync };
