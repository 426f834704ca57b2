// Operations on file descriptors. The pool never touches JavaScript's memory: it works on copies.

const { validateArrayBufferView, validateInt32, validateInteger, validateObject } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { SYNC, call, checkCallback, toPath, toFd, toFlags, toMode, isUtf8 } = require('node/fs/arguments');
const binding = internalBinding('fs');

/** @typedef {import('node/fs/arguments').Done} Done */

const CURRENT_POSITION = -1;
const USUAL_READ_SIZE = 16384;

const bytesOf = (view, offset = 0, length = view.byteLength) =>
  new Uint8Array(view.buffer, view.byteOffset + offset, length);
const buffers = () => require('node/buffer').Buffer;
const isIndex = (value) => typeof value === 'number' && value >>> 0 === value;

/** Reads and writes call back with a count and the caller's own data. */
function withData(done, data) {
  if (done === SYNC) return done;
  checkCallback(done);
  return (error, count) => done(error, count ?? 0, data);
}

function nothingMoved(done, data) {
  checkCallback(done);
  if (done !== SYNC) process.nextTick(done, null, 0, data);
  return 0;
}

function readPosition(position, length) {
  if (position === undefined || position === null) return CURRENT_POSITION;
  if (typeof position === 'bigint') {
    const max = 2n ** 63n - 1n - BigInt(length);
    if (position < -1n || position > max)
      throw createCodedError('ERR_OUT_OF_RANGE', 'position', `>= -1 && <= ${max}`, position);
  } else if (typeof position !== 'number') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'position', ['bigint', 'integer'], position);
  } else if (!isIndex(position)) validateInteger(position, 'position', -1);
  return Number(position);
}

const loosePosition = (position) =>
  Number.isSafeInteger(position) || typeof position === 'bigint' ? Number(position) : CURRENT_POSITION;

function checkLength(length, room) {
  if (length < 0 || length > room) {
    throw createCodedError('ERR_OUT_OF_RANGE', 'length', length < 0 ? '>= 0' : `<= ${room}`, length);
  }
}

function checkViews(views) {
  if (Array.isArray(views) && views.every(ArrayBuffer.isView)) return;
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'buffers', 'ArrayBufferView[]', views);
}

/** @type {(done: Done, path: any, flags?: any, mode?: any) => any} */
exports.open = (done, path, flags, mode) =>
  call(done, binding.open, [toPath(path), toFlags(flags), toMode(mode, 0o666)]);

function throwIfFailed(error) {
  if (error) throw error;
}

/** @type {(done: Done, fd: any, notCallback?: any) => any} */
exports.close = (done, fd, notCallback) =>
  call(done === undefined && notCallback === undefined ? throwIfFailed : done, binding.close, [toFd(fd)]);

/** @type {(done: Done, fd: any, buffer?: any, offset?: any, length?: any, position?: any) => any} */
exports.read = (done, fd, buffer, offset, length, position) => {
  fd = toFd(fd);
  if ((length === undefined && position === undefined) || (typeof offset === 'object' && offset !== null)) {
    let options = offset;
    if (done !== SYNC && offset === undefined && !ArrayBuffer.isView(buffer)) {
      options = buffer;
      buffer = options?.buffer === undefined ? buffers().alloc(USUAL_READ_SIZE) : options.buffer;
    }
    if (options !== undefined && options !== null) validateObject(options, 'options');
    validateArrayBufferView(buffer, 'buffer');
    ({ offset, length, position } = options ?? {});
    length ??= buffer.byteLength - (offset ?? 0);
  } else if (!ArrayBuffer.isView(buffer)) validateArrayBufferView(buffer, 'buffer');

  offset ??= 0;
  if (!isIndex(offset)) validateInteger(offset, 'offset', 0);
  length |= 0;
  position = readPosition(position, length);
  if (length === 0) return nothingMoved(done, buffer);
  const size = buffer.byteLength;
  if (size === 0) throw createCodedError('ERR_INVALID_ARG_VALUE', 'buffer', buffer, 'is empty and cannot be written');
  checkLength(length, size - offset);

  if (done === SYNC) return binding.readInto(fd, buffer, offset, length, position);
  call(withData(done, buffer), binding.read, [fd, length, position], (bytes) => {
    bytesOf(buffer, offset, length).set(bytes);
    return bytes.length;
  });
};

/** @type {(done: Done, fd: any, views: any, position?: any) => any} */
exports.readv = (done, fd, views, position) => {
  fd = toFd(fd);
  checkViews(views);
  const length = views.reduce((sum, view) => sum + view.byteLength, 0);
  return call(withData(done, views), binding.read, [fd, length, loosePosition(position)], (bytes) => {
    let at = 0;
    for (const view of views) bytesOf(view).set(bytes.subarray(at, (at += view.byteLength)));
    return bytes.length;
  });
};

function writeText(done, fd, text, position, encoding) {
  let data = text;
  if (!isUtf8(encoding) && buffers().isEncoding(encoding)) {
    if (text.length % 2 === 1 && encoding.toLowerCase() === 'hex') {
      throw createCodedError(
        'ERR_INVALID_ARG_VALUE',
        'encoding',
        encoding,
        `is invalid for data of length ${text.length}`,
      );
    }
    data = buffers().from(text, encoding);
  }
  return call(withData(done, text), binding.write, [fd, data, loosePosition(position)]);
}

/** @type {(done: Done, fd: any, buffer: any, offset?: any, length?: any, position?: any) => any} */
exports.write = (done, fd, buffer, offset, length, position) => {
  fd = toFd(fd);
  if (typeof buffer === 'string') return writeText(done, fd, buffer, offset, length);
  if (!ArrayBuffer.isView(buffer)) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'buffer', ['string', 'Buffer', 'TypedArray', 'DataView'], buffer);
  }
  if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);
  offset ??= 0;
  if (!isIndex(offset)) validateInteger(offset, 'offset', 0);
  const size = buffer.byteLength;
  if (offset > size) throw createCodedError('ERR_OUT_OF_RANGE', 'offset', `<= ${size}`, offset);
  if (typeof length !== 'number') length = size - offset;
  checkLength(length, size - offset);
  if (!isIndex(length)) validateInt32(length, 'length', 0);

  position = loosePosition(position);
  if (done === SYNC) return binding.writeFrom(fd, buffer, offset, length, position);
  call(withData(done, buffer), binding.write, [fd, bytesOf(buffer, offset, length), position]);
};

/** @type {(done: Done, fd: any, views: any, position?: any) => any} */
exports.writev = (done, fd, views, position) => {
  fd = toFd(fd);
  checkViews(views);
  if (views.length === 0) return nothingMoved(done, views);
  return call(withData(done, views), binding.writev, [fd, views, loosePosition(position)]);
};

/** @type {(done: Done, fd: any) => any} */
exports.fsync = (done, fd) => call(done, binding.fsync, [toFd(fd)]);

/** @type {(done: Done, fd: any) => any} */
exports.fdatasync = (done, fd) => call(done, binding.fdatasync, [toFd(fd)]);

function toLength(length = 0) {
  validateInteger(length, 'len');
  return Math.max(length, 0);
}

/** @type {(done: Done, fd: any, length?: any) => any} */
exports.ftruncate = (done, fd, length) => {
  length = toLength(length);
  return call(done, binding.truncate, [toFd(fd), length]);
};

/** @type {(done: Done, path: any, length?: any) => any} */
exports.truncate = (done, path, length) => {
  length = toLength(length);
  return call(done, binding.truncate, [toPath(path), length]);
};
