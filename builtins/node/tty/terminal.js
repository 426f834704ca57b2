// A terminal's mode and size, in the form of `process.binding('tty_wrap')`, which prompt packages use directly.

const binding = internalBinding('tty');

const ENOTTY = -25;
const UV_TTY_MODE_NORMAL = 0;
const UV_TTY_MODE_IO = 2;
const UV_TTY_MODE_RAW_VT = 3;

class TTY {
  /** @type {Native<'modes'> | undefined} the modes from before raw mode, while that lasts */
  #originalModes;

  /** @param {number} fd */
  constructor(fd) {
    this.fd = fd;
  }

  /**
   * @param {number | boolean} mode one of the `UV_TTY_MODE_…` numbers; `true` is raw mode
   * @returns {number} zero or a negative errno
   */
  setRawMode(mode) {
    if (!mode && this.#originalModes === undefined) return 0;
    const modes = this.#originalModes ?? binding.modes(this.fd);
    const status = modes ? binding.setModes(this.fd, modes, Boolean(mode), mode === UV_TTY_MODE_IO) : ENOTTY;
    if (status === 0) this.#originalModes = mode ? modes : undefined;
    return status;
  }

  /**
   * @param {number[]} size receives the column count and the row count
   * @returns {number} zero or a negative errno
   */
  getWindowSize(size) {
    const measured = binding.windowSize(this.fd);
    Object.assign(size, measured);
    return measured ? 0 : ENOTTY;
  }
}

module.exports = {
  isTTY: internalBinding('process').isTerminal,
  UV_TTY_MODE_NORMAL,
  UV_TTY_MODE_IO,
  UV_TTY_MODE_RAW_VT,
  TTY,
};
