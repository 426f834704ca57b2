// Checks the mote that an app is built on.

const fs = require('node/fs');
const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { slot } = internalBinding('modules').buildTools();

// The slot is a marker, the version and engine as padded text, and the numbers that the builder fills in.
const MARKER_BYTES = 16;
const HEAD_BYTES = 128;
const ELF = 0x7f454c46;
const PROCESSORS = { 40: 'arm', 62: 'x86_64', 183: 'aarch64', 243: 'riscv64' };

/** @typedef {{ bytes: any, numbersAt: number, processor: string }} Runtime */

/** @param {string} file */
function isExecutable(file) {
  const start = Buffer.alloc(4);
  const fd = fs.openSync(file, 'r');
  fs.readSync(fd, start);
  fs.closeSync(fd);
  return start.readUInt32BE() === ELF;
}

/** The table of sections is the last thing in an ELF file. */
function expectedLength(bytes) {
  const [startAt, entrySizeAt] = bytes[4] === 2 ? [40, 58] : [32, 46];
  return bytes.readUInt32LE(startAt) + bytes.readUInt16LE(entrySizeAt) * bytes.readUInt16LE(entrySizeAt + 2);
}

const identityIn = (head) => head.latin1Slice(MARKER_BYTES, HEAD_BYTES).replaceAll('\0', '').split(' ');

/**
 * @param {string} file
 * @returns {Runtime}
 */
function readRuntime(file) {
  const refuse = (reason) => createCodedError('ERR_BUILD', `the runtime ${file} ${reason}`);
  if (!fs.statSync(file).isFile() || !isExecutable(file)) throw refuse('is not a mote executable');
  const bytes = fs.readFileSync(file);
  if (bytes.length < 64 || bytes.length < expectedLength(bytes)) throw refuse('is truncated');
  const ours = slot();
  const at = bytes.indexOf(ours.subarray(0, MARKER_BYTES));
  if (at === -1) throw refuse('is not a mote executable');
  const [version, engine] = identityIn(bytes.subarray(at, at + HEAD_BYTES));
  const [ourVersion, ourEngine] = identityIn(ours);
  if (version !== ourVersion) throw refuse(`is mote ${version}, and this is ${ourVersion}; the versions must match`);
  if (engine !== ourEngine) throw refuse(`has another engine than this mote ${version}; take both from one release`);
  if (bytes.readUInt32LE(at + HEAD_BYTES) !== 0) throw refuse('already holds an app');
  return { bytes, numbersAt: at + HEAD_BYTES, processor: PROCESSORS[bytes.readUInt16LE(18)] ?? 'another processor' };
}

module.exports = { readRuntime, isExecutable };
