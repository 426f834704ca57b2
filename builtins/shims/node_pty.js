// The addon of node-pty and its prebuilt forks. The package wraps the master descriptor in a stream of its own.

const { Buffer } = require('node/buffer');
const fs = require('node/fs');
const activeHandles = require('internal/active_handles');
const { createSystemError } = require('internal/errors');
const { validateArray, validateFunction, validateNumber, validateString } = require('internal/validators');
const binding = internalBinding('child');

const READ_SIZE = 4096;
/** Exceeds what the kernel buffers for a terminal, and ends `flushOutput` if a background process keeps writing. */
const MAX_FLUSH_READS = 64;
const MAX_DIMENSION = 0xffff;

/** @type {Map<number, number>} The id of the latest child on each master descriptor, until it exits. */
const pidsByMaster = new Map();

/** @type {(columns: number, rows: number, pixelWidth?: number, pixelHeight?: number) => TerminalSize} */
function toSize(columns, rows, pixelWidth = 0, pixelHeight = 0) {
  const size = Object.entries({ cols: columns, rows, pixelWidth, pixelHeight }).map(([name, value]) => {
    validateNumber(value, name);
    return Math.min(Math.max(Math.trunc(value) || 0, 0), MAX_DIMENSION);
  });
  return /** @type {TerminalSize} */ (size);
}

/**
 * Emits the unread output of the terminal `master`, even if its stream is paused. The package destroys the stream
 * 200 ms after the child's exit, which would drop the output that a slow consumer has not read by then.
 * @param {number} master
 */
function flushOutput(master) {
  const stream = activeHandles.values().find((handle) => handle.fd === master && handle.kind === 'tty')?.owner;
  if (!stream) return;
  for (let readCount = 0; readCount < MAX_FLUSH_READS && !stream.destroyed; readCount++) {
    const chunk = Buffer.allocUnsafe(READ_SIZE);
    let length = 0;
    try {
      length = fs.readSync(master, chunk);
    } catch {
      // EAGAIN and EIO both mean that no output is left. The stream reports any other error at its next read.
    }
    if (length === 0) break;
    stream.push(chunk.subarray(0, length));
  }
  while (!stream.destroyed && stream.readableLength > 0 && stream.read() !== null);
}

/**
 * @param {string} file
 * @param {string[]} args
 * @param {string[]} env
 * @param {string} cwd
 * @param {number} columns
 * @param {number} rows
 * @param {number} uid -1 leaves it unchanged
 * @param {number} gid -1 leaves it unchanged
 * @param {boolean} isUtf8
 * @param {...unknown} rest the exit callback and options for macOS, in an order that depends on the version
 * @returns {{ fd: number, pid: number, pty: string }}
 */
function fork(file, args, env, cwd, columns, rows, uid, gid, isUtf8, ...rest) {
  const onExit = /** @type {(status: number, signal: number) => void} */ (
    rest.find((argument) => typeof argument === 'function')
  );
  validateString(file, 'file');
  validateArray(args, 'args');
  validateArray(env, 'env');
  validateString(cwd, 'cwd');
  validateNumber(uid, 'uid');
  validateNumber(gid, 'gid');
  validateFunction(onExit, 'onexit');
  const toId = (/** @type {number} */ id) => (id === -1 ? undefined : id | 0);
  /** @type {ChildCommand} */
  const command = [file, [file, ...args].map(String), env, cwd || undefined, [], true, toId(uid), toId(gid)];
  const [fd, pid, pty] = binding.spawnInTerminal(command, toSize(columns, rows), Boolean(isUtf8), (status, signal) => {
    try {
      if (pidsByMaster.get(fd) === pid && pidsByMaster.delete(fd)) flushOutput(fd);
    } finally {
      onExit(status, signal);
    }
  });
  pidsByMaster.set(fd, pid);
  return { fd, pid, pty };
}

/** @type {(columns: number, rows: number) => { master: number, slave: number, pty: string }} */
function open(columns, rows) {
  const [master, slave, pty] = binding.openTerminal(toSize(columns, rows));
  pidsByMaster.delete(master);
  pidsByMaster.delete(slave);
  return { master, slave, pty };
}

/** @type {(fd: number, columns: number, rows: number, pixelWidth?: number, pixelHeight?: number) => void} */
function resize(fd, columns, rows, pixelWidth, pixelHeight) {
  validateNumber(fd, 'fd');
  const status = binding.resizeTerminal(fd, toSize(columns, rows, pixelWidth, pixelHeight));
  if (status === 0) return;
  // Programs that resize after the exit match this message.
  const error = createSystemError(status, 'ioctl');
  throw Object.assign(error, { message: `ioctl(2) failed, ${error.code}` });
}

/** @type {(fd: number) => string | undefined} `argv[0]` of the leader of the foreground process group. */
function getProcessName(fd) {
  validateNumber(fd, 'fd');
  const group = binding.getForegroundGroup(fd);
  try {
    return (group && fs.readFileSync(`/proc/${group}/cmdline`, 'utf8').split('\0', 1)[0]) || undefined;
  } catch {
    return undefined;
  }
}

/** @returns {{ fork: typeof fork, open: typeof open, resize: typeof resize, process: typeof getProcessName }} */
const createBinding = () => ({ fork, open, resize, process: getProcessName });

module.exports = { createBinding };
