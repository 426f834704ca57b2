// The operations of a FileHandle, as functions of its descriptor that return promises. Their arguments differ in
// places from those of the callback functions.

const { validateArrayBufferView, validateBoolean, validateInteger, validateObject } = require('internal/validators');
const { createCodedError, createSystemError, throwIfAborted } = require('internal/errors');
const { rejectWithAsyncStack } = require('internal/errors/async_stack');
const { Buffer } = require('node/buffer');
const { toOptions } = require('node/fs/arguments');
const descriptors = require('node/fs/descriptors');
const { markLastRequest } = internalBinding('tasks');

const DEFAULT_READ_SIZE = 16384;
const EINVAL = -22;

const loadReadWriteFile = () => require('node/fs/read_write_file');

/**
 * @param {number} fd
 * @param {Function} operation takes `(done, fd, ...args)`
 * @param {unknown[]} args
 * @param {[string, string]} [resultKeys] for an operation whose result is a byte count and `args[0]`
 * @returns {Promise<any>}
 */
const callOperation = (fd, operation, args, resultKeys) =>
  new Promise((resolve) => {
    const done = (error, result) => {
      if (error) resolve(rejectWithAsyncStack(error));
      else resolve(resultKeys ? { __proto__: null, [resultKeys[0]]: result, [resultKeys[1]]: args[0] } : result);
    };
    markLastRequest(false);
    // An empty transfer returns 0, and would call back only after the pending promise jobs.
    if (operation(done, fd, ...args) === 0) done(null, 0);
    markLastRequest(true);
  });

/** @typedef {(fd: number, ...args: any[]) => Promise<any>} Operation */

/** @type {Operation} */
function read(fd, buffer, offset, length, position) {
  try {
    if (!ArrayBuffer.isView(buffer)) {
      if (buffer != null) validateObject(buffer, 'options');
      ({ buffer = Buffer.alloc(DEFAULT_READ_SIZE), offset, length, position } = buffer ?? {});
      validateArrayBufferView(buffer, 'buffer');
    }
    if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);
    if (offset != null) validateInteger(offset, 'offset', 0);
  } catch (error) {
    return Promise.reject(error);
  }
  length ??= buffer.byteLength - (offset ?? 0);
  return callOperation(fd, descriptors.read, [buffer, offset, length, position], ['bytesRead', 'buffer']);
}

const failWithInvalidArgument = (done) => done(createSystemError(EINVAL, 'read'));

/** @type {Operation} */
function readv(fd, buffers, position) {
  const operation = Array.isArray(buffers) && buffers.length === 0 ? failWithInvalidArgument : descriptors.readv;
  return callOperation(fd, operation, [buffers, position], ['bytesRead', 'buffers']);
}

/** @type {Operation} */
function write(fd, data, offset, length, position) {
  // An `offset` of null is an empty options object.
  if (offset === null && typeof data !== 'string') offset = {};
  const operation = data?.byteLength === 0 ? () => 0 : descriptors.write;
  return callOperation(fd, operation, [data, offset, length, position], ['bytesWritten', 'buffer']);
}

/** @type {Operation} */
async function stat(fd, options = {}) {
  validateObject(options, 'options');
  return callOperation(fd, require('node/fs/stats').fstat, [options]);
}

/** @type {Operation} */
async function readFile(fd, options) {
  throwIfAborted(toOptions(options).signal);
  return callOperation(fd, loadReadWriteFile().readFile, [options]);
}

/** @type {Operation} */
async function writeFile(fd, data, options) {
  const store = (chunk, chunkOptions) => callOperation(fd, loadReadWriteFile().writeFile, [chunk, chunkOptions]);
  const { encoding, flush, signal } = toOptions(options);
  validateBoolean(flush ?? false, 'options.flush');
  const isWhole = typeof data === 'string' || ArrayBuffer.isView(data);
  if (!isWhole && !data?.[Symbol.iterator] && !data?.[Symbol.asyncIterator]) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
  throwIfAborted(signal);
  if (isWhole) return store(data, options);
  for await (const chunk of data) {
    throwIfAborted(signal);
    await store(ArrayBuffer.isView(chunk) ? chunk : Buffer.from(chunk, encoding || 'utf8'));
  }
  throwIfAborted(signal);
  if (flush) await callOperation(fd, descriptors.fsync, []);
}

module.exports = { callOperation, read, readFile, readv, stat, write, writeFile };
