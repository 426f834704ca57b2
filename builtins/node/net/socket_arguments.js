// Validates the descriptor, the timeout and the stream options of a net.Socket.

const { createCodedError } = require('internal/errors');
const { validateInt32, validateNumber } = require('internal/validators');

/** @param {any} options */
function refuseObjectMode(options) {
  const key = ['objectMode', 'readableObjectMode', 'writableObjectMode'].find((name) => options[name]);
  throw createCodedError('ERR_INVALID_ARG_VALUE', `options.${key}`, options[key], 'is not supported');
}

/** @param {any} fd */
function openDescriptor(fd) {
  validateInt32(fd, 'fd', 0);
  try {
    return require('node/net/handle').Handle.open(fd);
  } catch (error) {
    if (error.code === 'EINVAL') throw createCodedError('ERR_INVALID_FD_TYPE', 'FILE');
    throw error.code === 'EBADF' ? createCodedError('ERR_INVALID_FD_TYPE', 'UNKNOWN') : error;
  }
}

/** @param {any} milliseconds */
function clampTimeout(milliseconds) {
  validateNumber(milliseconds, 'msecs');
  if (milliseconds < 0 || !Number.isFinite(milliseconds)) {
    throw createCodedError('ERR_OUT_OF_RANGE', 'msecs', 'a non-negative finite number', milliseconds);
  }
  const most = 2 ** 31 - 1;
  const message = `${milliseconds} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${most}.`;
  process.emitWarning(message, 'TimeoutOverflowWarning');
  return most;
}

module.exports = { refuseObjectMode, openDescriptor, clampTimeout };
