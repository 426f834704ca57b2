// Reads and writes whole files, in one call to the binding unless an option needs more.

const { createCodedError } = require('internal/errors');
const shared = require('node/fs/arguments');
const { SYNC, call, toPath, toFd, toFlags, toMode, toOptions, isUtf8 } = shared;
const binding = internalBinding('fs');

/** @typedef {import('node/fs/arguments').Done} Done */

/** The binding takes a path or a descriptor. */
const toFile = (file) => (typeof file === 'number' && (file | 0) === file ? toFd(file) : toPath(file));

const loadAbortable = () => require('node/fs/abortable');

/**
 * Runs the steps that `createSteps` returns for the descriptor of `file`. A path is open only during them.
 * @type {(done: Done, openArgs: [FsFile, number, number], signal: { aborted: boolean } | undefined, createSteps: (fd: number) => Generator) => any}
 */
function runWithDescriptor(done, [file, flags, mode], signal, createSteps) {
  function* openAndRun() {
    if (signal) yield* loadAbortable().checkBeforeOpen(signal);
    const fd = typeof file === 'number' ? file : yield (done) => call(done, binding.open, [file, flags, mode]);
    try {
      return yield* createSteps(fd);
    } finally {
      if (fd !== file) yield (done) => call(done, binding.close, [fd]);
    }
  }
  shared.checkCallback(done);
  return require('node/fs/steps')(done, openAndRun());
}

/** @type {(done: Done, file: any, options?: any) => any} */
function readFile(done, file, options) {
  const { encoding, flag, signal, buffer } = toOptions(options);
  if (buffer !== undefined || (signal && done !== SYNC)) return readInSteps(done, toFile(file), toFlags(flag), options);
  const asText = Boolean(encoding) && isUtf8(encoding);
  const decode = (content) => (asText || !encoding ? content : content.toString(encoding));
  return call(done, binding.readFile, [toFile(file), toFlags(flag), !asText], decode);
}

function readInSteps(done, file, flags, options) {
  const { buffer, encoding } = options;
  const signal = done === SYNC ? undefined : options.signal;
  shared.checkCallback(done);
  const createSteps =
    buffer === undefined
      ? (fd) => loadAbortable().readChunks(fd, signal, encoding)
      : require('node/fs/read_into_buffer')({ buffer, encoding, signal });
  return runWithDescriptor(done, [file, flags, 0o666], signal, createSteps);
}

function store(done, file, data, options, usualFlag) {
  const { encoding, flag, mode, flush, signal } = toOptions(options);
  if (flush !== undefined && flush !== null) require('internal/validators').validateBoolean(flush, 'options.flush');
  const isView = ArrayBuffer.isView(data);
  if (!isView && typeof data !== 'string') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
  if (!isView && !isUtf8(encoding)) data = require('node/buffer').Buffer.from(data, encoding);
  /** @type {[FsFile, string | ArrayBufferView, number, number]} */
  const args = [toFile(file), data, toFlags(flag || usualFlag), toMode(mode, 0o666)];
  const native = isView && done === SYNC ? binding.writeFileFrom : binding.writeFile;
  const activeSignal = done === SYNC ? undefined : signal;
  if (!flush && !activeSignal) return call(done, native, args);
  return runWithDescriptor(done, [args[0], args[2], args[3]], activeSignal, function* (fd) {
    if (activeSignal) yield* loadAbortable().writeChunks(fd, data, activeSignal);
    else yield (done) => call(done, native, [fd, data, 0, 0]);
    // The flush goes through the public `fs`, where programs watch it or turn it off.
    if (flush) yield (done) => (done === SYNC ? require('node/fs').fsyncSync(fd) : require('node/fs').fsync(fd, done));
  });
}

/** @type {(done: Done, file: any, data: any, options?: any) => any} */
const writeFile = (done, file, data, options) => store(done, file, data, options, 'w');

/** @type {(done: Done, file: any, data: any, options?: any) => any} */
const appendFile = (done, file, data, options) => store(done, file, data, options, 'a');

module.exports = { readFile, writeFile, appendFile };
