// Asks about files: the `stat` family and its result classes, `access` and `exists`.

const { createAbortError, throwIfAborted } = require('internal/errors');
const { SYNC, call, checkCallback, toPath, toFd, toThreeBits } = require('node/fs/arguments');
const binding = internalBinding('fs');

/** @typedef {import('node/fs/arguments').Done} Done */

const TYPE_BITS = 0o170000;
const TYPES = {
  isDirectory: 0o040000,
  isFile: 0o100000,
  isBlockDevice: 0o060000,
  isCharacterDevice: 0o020000,
  isSymbolicLink: 0o120000,
  isFIFO: 0o010000,
  isSocket: 0o140000,
};
// In the order of the binding's array, where seconds and nanoseconds for each time follow, then the inode's halves.
const FIELDS = ['dev', 'mode', 'nlink', 'uid', 'gid', 'rdev', 'blksize', 'ino', 'size', 'blocks'];
const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'];

const common = {};
for (const name in TYPES) {
  const type = TYPES[name];
  common[name] = function () {
    return (Number(this.mode) & TYPE_BITS) === type;
  };
}
for (const name of TIMES) {
  const keep = (stats, value) => {
    Reflect.defineProperty(stats, name, { value, writable: true, enumerable: true, configurable: true });
    return value;
  };
  Object.defineProperty(common, name, {
    enumerable: true,
    configurable: true,
    get() {
      const time = this[`${name}Ms`];
      return time === undefined ? undefined : keep(this, new Date(Math.round(Number(time))));
    },
    set(value) {
      keep(this, value);
    },
  });
}

function Stats(dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks, atimeMs, mtimeMs, ctimeMs, birthtimeMs) {
  this.dev = dev;
  this.mode = mode;
  this.nlink = nlink;
  this.uid = uid;
  this.gid = gid;
  this.rdev = rdev;
  this.blksize = blksize;
  this.ino = ino;
  this.size = size;
  this.blocks = blocks;
  this.atimeMs = atimeMs;
  this.mtimeMs = mtimeMs;
  this.ctimeMs = ctimeMs;
  this.birthtimeMs = birthtimeMs;
}
Object.setPrototypeOf(Stats.prototype, common);
binding.setStatsModel(new Stats());

function BigIntStats(numbers) {
  const values = numbers.map(BigInt);
  values[7] = (values[18] << 32n) + values[19];
  FIELDS.forEach((name, i) => (this[name] = values[i]));
  const nanoseconds = TIMES.map((_, i) => values[10 + 2 * i] * 1000000000n + values[11 + 2 * i]);
  TIMES.forEach((name, i) => (this[`${name}Ms`] = nanoseconds[i] / 1000000n));
  TIMES.forEach((name, i) => (this[`${name}Ns`] = nanoseconds[i]));
}
Object.setPrototypeOf(BigIntStats.prototype, common);

const toBigIntStats = (numbers) => numbers && new BigIntStats(numbers);

/** @type {(options: any) => (numbers: number[]) => any} */
const converterFor = (options) => (options?.bigint ? toBigIntStats : binding.toStats);

/** The system call cannot be interrupted, so `options.signal` is checked before and after it. */
function statUnlessAborted(done, file, follow, mustExist, options) {
  const { signal } = options;
  checkCallback(done);
  require('internal/validators').validateAbortSignal(signal, 'options.signal');
  if (signal.aborted) return process.nextTick(done, createAbortError(signal));
  call(done, binding.stat, [file, follow, mustExist, true], (numbers) => {
    throwIfAborted(signal);
    return numbers && converterFor(options)(numbers);
  });
}

function ask(done, file, follow, mustExist, options) {
  if (done !== SYNC && options?.signal !== undefined) return statUnlessAborted(done, file, follow, mustExist, options);
  if (options?.bigint) return call(done, binding.stat, [file, follow, mustExist, true], toBigIntStats);
  if (done === SYNC) return binding.stat(file, follow, mustExist, false);
  return call(done, binding.stat, [file, follow, mustExist, false]);
}

/** @type {(done: Done, path: any, options?: any) => any} */
function stat(done, path, options) {
  if (options === undefined && done === SYNC) return binding.stat(toPath(path), true, true, false);
  return ask(done, toPath(path), true, options?.throwIfNoEntry !== false, options);
}

/** @type {(done: Done, path: any, options?: any) => any} */
const lstat = (done, path, options) =>
  ask(done, toPath(path), false, done !== SYNC || options?.throwIfNoEntry !== false, options);

/** @type {(done: Done, fd: any, options?: any) => any} */
const fstat = (done, fd, options) => ask(done, toFd(fd), true, true, options);

function StatFs(numbers) {
  const names = ['type', 'bsize', 'frsize', 'blocks', 'bfree', 'bavail', 'files', 'ffree'];
  names.forEach((name, i) => (this[name] = numbers[i]));
}

/** @type {(done: Done, path: any, options?: any) => any} */
const statfs = (done, path, options) =>
  call(done, binding.statfs, [toPath(path)], (numbers) => new StatFs(options?.bigint ? numbers.map(BigInt) : numbers));

/** @type {(done: Done, path: any, mode?: any) => any} */
const access = (done, path, mode) => call(done, binding.access, [toPath(path), toThreeBits(mode)]);

let warnedOfType = false;

/** @type {(done: Done, path: any) => any} Never fails, and calls back with the answer alone. */
function exists(done, path) {
  checkCallback(done);
  try {
    path = toPath(path);
  } catch (error) {
    if (done !== SYNC) return done(false);
    if (error.code === 'ERR_INVALID_ARG_TYPE' && !warnedOfType) {
      warnedOfType = true;
      const message = 'Passing invalid argument types to fs.existsSync is deprecated';
      process.emitWarning(message, 'DeprecationWarning', 'DEP0187');
    }
    return false;
  }
  return done === SYNC ? binding.exists(path) : binding.exists(path, (_, found) => done(found));
}

module.exports = { Stats, converterFor, stat, lstat, fstat, statfs, access, exists };
