// What the operations share: how arguments are read, and how one call serves every form.

const { createCodedError } = require('internal/errors');

/** @typedef {null | undefined | ((error: any, ...results: any[]) => void)} Done */

/** Stands in for `done` in an operation's synchronous form. */
const SYNC = null;

// The same on every architecture that mote runs on.
const WRITE = 1;
const BOTH = 2;
const CREATE = 0o100;
const EXCLUSIVE = 0o200;
const TRUNCATE = 0o1000;
const APPEND = 0o2000;
const SYNCED = 0o4010000;
const FLAG_NAME = /^(?:r|rs|sr|w|wx|xw|a|ax|xa|as|sa)\+?$/;

const loadValidators = () => require('internal/validators');

/**
 * Calls a blocking function of the binding: at once if `done` is SYNC, and otherwise on the pool.
 * @param {Done} done
 * @param {Function} native
 * @param {unknown[]} args
 * @param {(result: any) => unknown} [convert] shapes the result, and may throw
 */
function call(done, native, args, convert) {
  if (done === SYNC) {
    const result = primordials.apply(native, undefined, args);
    return convert ? convert(result) : result;
  }
  checkCallback(done);
  args[args.length] = (error, result) => {
    if (error) return done(error);
    try {
      if (convert) result = convert(result);
    } catch (failure) {
      return done(failure);
    }
    if (result === undefined) done(null);
    else done(null, result);
  };
  primordials.apply(native, undefined, args);
}

/** @param {unknown} done */
function checkCallback(done) {
  if (done !== SYNC && typeof done !== 'function') loadValidators().validateFunction(done, 'cb');
}

/** @type {(path: any, name?: string) => string | Uint8Array} */
function toPath(path, name = 'path') {
  if (typeof path !== 'string' && !(ArrayBuffer.isView(path) && path[Symbol.toStringTag] === 'Uint8Array')) {
    const isUrl = path?.href && path.protocol && path.auth === undefined && path.path === undefined;
    if (!isUrl) throw createCodedError('ERR_INVALID_ARG_TYPE', name, ['string', 'Buffer', 'URL'], path);
    path = require('node/url').fileURLToPath(path);
  }
  if (!path.includes(typeof path === 'string' ? '\0' : 0)) return path;
  throw createCodedError(
    'ERR_INVALID_ARG_VALUE',
    name,
    path,
    'must be a string, Uint8Array, or URL without null bytes',
  );
}

/** @type {(path: string | Uint8Array) => string} */
const pathText = (path) => (typeof path === 'string' ? path : require('node/buffer').Buffer.from(path).toString());

/** @type {(fd: any) => number} */
function toFd(fd) {
  if (typeof fd !== 'number' || (fd & 0x7fffffff) !== fd) loadValidators().validateInt32(fd, 'fd', 0);
  return fd | 0;
}

/** @type {(flags: any, name?: string) => number} */
function toFlags(flags, name = 'flags') {
  if (flags === undefined || flags === null || flags === 'r') return 0;
  if (typeof flags === 'number') {
    loadValidators().validateInt32(flags, name);
    return flags | 0;
  }
  if (typeof flags !== 'string' || !FLAG_NAME.test(flags))
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'flags', flags);
  const bit = (letter, value) => (flags.includes(letter) ? value : 0);
  const access = bit('+', BOTH) || bit('w', WRITE) || bit('a', WRITE);
  return access | bit('w', CREATE | TRUNCATE) | bit('a', CREATE | APPEND) | bit('x', EXCLUSIVE) | bit('s', SYNCED);
}

/** @type {(mode: any, fallback?: number, name?: string) => number} */
function toMode(mode, fallback, name = 'mode') {
  mode ??= fallback;
  if (typeof mode === 'string') {
    const rule = 'must be a 32-bit unsigned integer or an octal string';
    if (!/^[0-7]+$/.test(mode)) throw createCodedError('ERR_INVALID_ARG_VALUE', name, mode, rule);
    mode = Number.parseInt(mode, 8);
  }
  if (typeof mode !== 'number' || mode >>> 0 !== mode) loadValidators().validateUint32(mode, name);
  return mode & 0o7777;
}

/** @type {(mode: any) => number} For the three bits that `access` and `copyFile` take. */
function toThreeBits(mode) {
  if (mode === undefined || mode === null) return 0;
  loadValidators().validateNumber(mode, 'mode', 0, 7);
  return mode | 0;
}

const NO_OPTIONS = { __proto__: null };

/** @type {(encoding: any) => boolean} */
const isUtf8 = (encoding) => !encoding || encoding === 'utf8' || encoding === 'utf-8';

/** @type {(options: any) => any} Reads options that may be just an encoding. The result must not be changed. */
function toOptions(options) {
  if (options === undefined || options === null || typeof options === 'function') return NO_OPTIONS;
  if (typeof options === 'string') options = { __proto__: null, encoding: options };
  if (typeof options !== 'object')
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'options', ['string', 'Object'], options);
  const { encoding, signal } = options;
  if (!isUtf8(encoding) && encoding !== 'buffer' && !require('node/buffer').Buffer.isEncoding(encoding)) {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'encoding', encoding, 'is invalid encoding');
  }
  if (signal !== undefined) loadValidators().validateAbortSignal(signal, 'options.signal');
  return options;
}

/** @type {(name: any, encoding: any) => any} Finishes a name that the binding gave raw, unless `isUtf8(encoding)`. */
const decode = (name, encoding) => (typeof name === 'string' || encoding === 'buffer' ? name : name.toString(encoding));

module.exports = {
  SYNC,
  call,
  checkCallback,
  toPath,
  pathText,
  toFd,
  toFlags,
  toMode,
  toThreeBits,
  toOptions,
  isUtf8,
  decode,
};
