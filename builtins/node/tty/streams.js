// The two sides of a terminal.

const { createCodedError, createSystemError } = require('internal/errors');
const { Socket } = require('node/net');
const BlockingOutput = require('internal/stdio/blocking_output');
const { TTY, UV_TTY_MODE_IO } = require('node/tty/terminal');
const binding = internalBinding('tty');

const EINVAL = -22;

/** @type {WeakMap<object, InstanceType<typeof TTY>>} */
const terminals = new WeakMap();

function checkDescriptor(fd) {
  if (fd >> 0 !== fd || fd < 0) throw createCodedError('ERR_INVALID_FD', fd);
  const kind = binding.kind(fd);
  if (kind !== 'tty' && kind !== 'pipe')
    throw createCodedError('ERR_TTY_INIT_FAILED', { errno: EINVAL, syscall: 'uv_tty_init' });
}

function inherit(Class, methods) {
  Object.setPrototypeOf(Class, Socket);
  Object.setPrototypeOf(Class.prototype, Socket.prototype);
  Object.assign(Class.prototype, methods);
}

/**
 * @this {any}
 * @param {number} fd
 * @param {object} [options]
 */
function ReadStream(fd, options) {
  if (!(this instanceof /** @type {any} */ (ReadStream))) return Reflect.construct(ReadStream, [fd, options]);
  checkDescriptor(fd);
  binding.reopen(fd);
  const handle = require('node/net/handle').Handle.open(fd);
  // Nothing is read ahead, so a paused program leaves the keys for its children.
  Socket.call(this, { readableHighWaterMark: 0, handle, manualStart: true, ...options });
  const terminal = new TTY(fd);
  terminals.set(this, terminal);
  // Prompt packages call this on `process.stdin._handle`.
  Object.assign(handle, { setRawMode: terminal.setRawMode.bind(terminal) });
  Object.assign(this, { isRaw: false, rawMode: false, isTTY: true });
}

inherit(ReadStream, {
  /**
   * @this {any}
   * @param {boolean | 'raw' | 'io'} mode
   */
  setRawMode(mode) {
    if (typeof mode === 'string' && mode !== 'raw' && mode !== 'io')
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'mode', mode, "must be true, false, 'raw', or 'io'");
    const rawMode = mode === 'io' ? mode : mode ? 'raw' : false;
    const status = terminals.get(this).setRawMode(rawMode === 'io' ? UV_TTY_MODE_IO : Boolean(rawMode));
    if (status === 0) Object.assign(this, { isRaw: Boolean(mode), rawMode });
    else this.emit('error', createSystemError(status, 'setRawMode', { brief: true }));
    return this;
  },
});

/**
 * @this {any}
 * @param {number} fd
 */
function WriteStream(fd) {
  if (!(this instanceof /** @type {any} */ (WriteStream))) return Reflect.construct(WriteStream, [fd]);
  checkDescriptor(fd);
  Socket.call(this, { handle: new BlockingOutput(fd), readable: false, manualStart: true });
  terminals.set(this, new TTY(fd));
  const size = binding.windowSize(fd);
  if (size) Object.assign(this, { columns: size[0], rows: size[1] });
}

const readline = () => require('node/readline');

inherit(WriteStream, {
  isTTY: true,
  ...require('node/tty/colors'),

  /** @this {any} */
  _refreshSize() {
    const size = binding.windowSize(terminals.get(this).fd);
    if (!size || (size[0] === this.columns && size[1] === this.rows)) return;
    [this.columns, this.rows] = size;
    this.emit('resize');
  },

  /** @this {any} */
  getWindowSize() {
    return [this.columns, this.rows];
  },

  cursorTo(x, y, callback) {
    return readline().cursorTo(this, x, y, callback);
  },

  moveCursor(right, down, callback) {
    return readline().moveCursor(this, right, down, callback);
  },

  clearLine(direction, callback) {
    return readline().clearLine(this, direction, callback);
  },

  clearScreenDown(callback) {
    return readline().clearScreenDown(this, callback);
  },
});

/** @type {Record<string, any>} */
module.exports = { ReadStream, WriteStream };
