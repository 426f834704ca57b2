// `readFile` with `options.buffer`, which reads into memory that the caller supplies.

const { createCodedError, throwIfAborted } = require('internal/errors');
const { Buffer } = require('node/buffer');
const { CHUNK_BYTES } = require('node/fs/abortable');
const { read } = require('node/fs/descriptors');
const { fstat } = require('node/fs/stats');

const VIEW_TYPES = ['Buffer', 'TypedArray', 'DataView'];

/** @typedef {{ buffer: ArrayBufferView | ((size: number) => ArrayBufferView), encoding?: string, signal?: { aborted: boolean } }} Options */

/**
 * @param {number} fd
 * @param {Options} options
 */
function* readDescriptor(fd, { buffer, encoding, signal }) {
  const stats = yield (done) => fstat(done, fd);
  const fileSize = stats.isFile() ? stats.size : 0;
  const isFactory = typeof buffer === 'function';
  const name = isFactory ? 'options.buffer()' : 'options.buffer';
  const view = isFactory ? buffer(fileSize) : buffer;
  if (!ArrayBuffer.isView(view)) throw createCodedError('ERR_INVALID_ARG_TYPE', name, VIEW_TYPES, view);
  const capacity = view.byteLength;
  const createSizeError = (reason) => createCodedError('ERR_INVALID_ARG_VALUE', `${name}.byteLength`, capacity, reason);
  if (fileSize > capacity) throw createSizeError(`is smaller than the file size of ${fileSize} bytes`);

  // A `fileSize` of 0 is unknown, as for a pipe or a file in /proc.
  const limit = fileSize || capacity;
  let length = 0;
  let readCount = -1;
  while (readCount !== 0 && length < limit) {
    readCount = yield (done) => read(done, fd, view, length, Math.min(limit - length, CHUNK_BYTES), -1);
    length += readCount;
    throwIfAborted(signal);
  }
  if (fileSize === 0 && readCount !== 0 && (yield (done) => read(done, fd, new Uint8Array(1), 0, 1, -1)) > 0) {
    throw createSizeError('is too small to contain the entire file');
  }
  const content = Buffer.from(view.buffer, view.byteOffset, length);
  return encoding ? content.toString(encoding) : content;
}

/** @type {(options: Options) => (fd: number) => Generator} Validates `options`, and returns the steps for a descriptor. */
module.exports = function prepareRead(options) {
  const { buffer } = options;
  if (typeof buffer !== 'function' && !ArrayBuffer.isView(buffer)) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.buffer', ['function', ...VIEW_TYPES], buffer);
  }
  return (fd) => readDescriptor(fd, options);
};
