// Makes, moves and removes directory entries.

const { validateBoolean, validateInt32, validateObject, validateUint32 } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const shared = require('node/fs/arguments');
const { SYNC, call, toPath, pathText, toMode, toThreeBits, toOptions, isUtf8, decode } = shared;
const binding = internalBinding('fs');

/** @typedef {(done: import('node/fs/arguments').Done, path: any, second?: any, third?: any) => any} Operation */

const EISDIR = 21;
const WORTH_RETRYING = ['EBUSY', 'EMFILE', 'ENFILE', 'ENOTEMPTY', 'EPERM'];

/** @type {Operation} */
exports.copyFile = (done, source, target, mode) =>
  call(done, binding.copyFile, [toPath(source, 'src'), toPath(target, 'dest'), toThreeBits(mode)]);

/** @type {Operation} */
exports.rename = (done, from, to) => call(done, binding.rename, [toPath(from, 'oldPath'), toPath(to, 'newPath')]);

/** @type {Operation} */
exports.unlink = (done, path) => call(done, binding.unlink, [toPath(path)]);

/** @type {Operation} */
exports.mkdir = (done, path, options) => {
  const isMode = typeof options === 'number' || typeof options === 'string';
  const { recursive = false, mode } = isMode ? { mode: options } : (options ?? {});
  path = toPath(path);
  validateBoolean(recursive, 'options.recursive');
  return call(done, binding.mkdir, [path, toMode(mode, 0o777, isMode ? 'mode' : 'options.mode'), recursive]);
};

let hasWarnedOfTemplate = false;

function toPrefix(prefix) {
  prefix = toPath(prefix, 'prefix');
  if (!hasWarnedOfTemplate && pathText(prefix).endsWith('X')) {
    hasWarnedOfTemplate = true;
    process.emitWarning(
      'mkdtemp() and mkstemp() templates ending with X are not portable. For details see: https://nodejs.org/api/fs.html',
    );
  }
  return prefix;
}

/** @type {Operation} */
exports.mkdtemp = (done, prefix, options) => {
  const { encoding } = toOptions(options);
  return call(done, binding.mkdtemp, [toPrefix(prefix), !isUtf8(encoding)], (path) => decode(path, encoding));
};

/** @type {Operation} */
exports.mkstemp = (done, prefix, options) => {
  let { encoding } = toOptions(options);
  prefix = toPrefix(prefix);
  if (typeof prefix !== 'string') encoding = 'buffer';
  return call(done, binding.mkstemp, [prefix, !isUtf8(encoding)], ([path, fd]) => {
    // In a worker with `trackUnmanagedFds`, `close` expects it.
    if (require('bootstrap/loader').ifLoaded('node/worker_threads/descriptors')) {
      internalBinding('worker').trackDescriptor(fd, true);
    }
    return { path: decode(path, encoding), fd };
  });
};

/** @type {(prefix: any, options?: any) => object} */
exports.mkdtempDisposableSync = (prefix, options) => {
  const path = exports.mkdtemp(SYNC, prefix, options);
  const absolute = require('node/path').resolve(pathText(path));
  const remove = () => exports.rm(SYNC, absolute, { recursive: true, force: true });
  return { path, remove, [Symbol.dispose]: remove };
};

function readRemoval(options = {}) {
  validateObject(options, 'options');
  const removal = { recursive: false, force: false, retryDelay: 100, maxRetries: 0, ...options };
  validateBoolean(removal.recursive, 'options.recursive');
  validateInt32(removal.retryDelay, 'options.retryDelay', 0);
  validateUint32(removal.maxRetries, 'options.maxRetries');
  return removal;
}

function remove(done, path, removal, tries = 0) {
  const { recursive, force, maxRetries, retryDelay } = removal;
  const mayRetry = (error) => recursive && tries < maxRetries && WORTH_RETRYING.includes(error?.code);
  const retry = () => remove(done, path, removal, tries + 1);
  const delay = retryDelay * (tries + 1);
  const attempt = (then) =>
    call(then, binding.remove, [path, recursive, force], (removed) => {
      if (!removed)
        throw createCodedError('ERR_FS_EISDIR', {
          errno: EISDIR,
          syscall: 'rm',
          path: pathText(path),
          message: 'is a directory',
        });
    });
  if (done !== SYNC) {
    shared.checkCallback(done);
    return attempt((error) => (mayRetry(error) ? require('node/timers').setTimeout(retry, delay) : done(error)));
  }
  try {
    attempt(SYNC);
  } catch (error) {
    if (!mayRetry(error)) throw error;
    binding.sleep(delay);
    retry();
  }
}

/** @type {Operation} */
exports.rm = (done, path, options) => {
  path = toPath(path);
  const removal = readRemoval(options);
  validateBoolean(removal.force, 'options.force');
  return remove(done, path, removal);
};

/** @type {Operation} */
exports.rmdir = (done, path, options = {}) => {
  path = toPath(path);
  validateObject(options, 'options');
  if (options.recursive !== undefined) {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.recursive', options.recursive, 'is no longer supported');
  }
  return call(done, binding.rmdir, [path]);
};
