// `readFile` and `writeFile` with a signal. A job on the pool cannot be interrupted, so they work in chunks.

const { createCodedError, throwIfAborted } = require('internal/errors');
const { Buffer } = require('node/buffer');
const { call } = require('node/fs/arguments');
const { fstat } = require('node/fs/stats');
const binding = internalBinding('fs');

const CHUNK_BYTES = 512 * 1024;
const UNKNOWN_SIZE_CHUNK_BYTES = 64 * 1024;
const MAX_FILE_BYTES = 2 ** 31 - 1;

/** @typedef {{ aborted: boolean }} Signal */
/** @typedef {Generator<(done: import('node/fs/arguments').Done) => unknown, Uint8Array | string | void, any>} Steps */

/** @type {(signal: Signal) => Steps} Waits one loop iteration, so that an immediate abort leaves the file intact. */
function* checkBeforeOpen(signal) {
  yield (done) => require('node/timers').setImmediate(done);
  throwIfAborted(signal);
}

/** @type {(fd: number, signal: Signal, encoding?: string) => Steps} */
function* readChunks(fd, signal, encoding) {
  throwIfAborted(signal);
  const stats = yield (done) => fstat(done, fd);
  // A size of 0 is unknown, as for a pipe or a file in /proc.
  const size = stats.isFile() ? stats.size : 0;
  if (size > MAX_FILE_BYTES) throw createCodedError('ERR_FS_FILE_TOO_LARGE', size);
  const content = Buffer.alloc(size);
  const chunks = [];
  let length = 0;
  while (size === 0 || length < size) {
    throwIfAborted(signal);
    const limit = size === 0 ? UNKNOWN_SIZE_CHUNK_BYTES : Math.min(CHUNK_BYTES, size - length);
    const chunk = yield (done) => call(done, binding.read, [fd, limit, -1]);
    if (chunk.length === 0) break;
    if (size === 0) chunks.push(chunk);
    else content.set(chunk, length);
    length += chunk.length;
    if (length > MAX_FILE_BYTES) throw createCodedError('ERR_FS_FILE_TOO_LARGE', length);
  }
  throwIfAborted(signal);
  const result = size === 0 ? Buffer.concat(chunks, length) : content.subarray(0, length);
  return encoding ? result.toString(encoding) : result;
}

/** @type {(fd: number, data: string | ArrayBufferView, signal: Signal) => Steps} */
function* writeChunks(fd, data, signal) {
  const bytes =
    typeof data === 'string' ? Buffer.from(data) : Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const { length } = bytes;
  for (let offset = 0; offset < length; offset += CHUNK_BYTES) {
    throwIfAborted(signal);
    yield (done) => call(done, binding.writeFile, [fd, bytes.subarray(offset, offset + CHUNK_BYTES), 0, 0]);
  }
  throwIfAborted(signal);
}

module.exports = { CHUNK_BYTES, checkBeforeOpen, readChunks, writeChunks };
