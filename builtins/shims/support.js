// What the shims of the hardware packages share: errors as their addons word them, and calls in two forms.

const { getErrnoName } = require('internal/hardware');

/** glibc's wording where it is not Node's with a capital letter. Programs match these messages. */
const DESCRIPTIONS = {
  EBADMSG: 'Bad message',
  EBUSY: 'Device or resource busy',
  EEXIST: 'File exists',
  EIO: 'Input/output error',
  EISDIR: 'Is a directory',
  ENOMEM: 'Cannot allocate memory',
  ENOTSUP: 'Operation not supported',
};

/** From linux/eventpoll.h. */
const EPOLL_EVENTS = {
  EPOLLIN: 1,
  EPOLLOUT: 4,
  EPOLLRDHUP: 0x2000,
  EPOLLPRI: 2,
  EPOLLERR: 8,
  EPOLLHUP: 16,
  EPOLLET: 1 << 31,
  EPOLLONESHOT: 1 << 30,
};
const EPOLL_CTL = { ADD: 1, DEL: 2, MOD: 3 };

/** @type {(errno: number) => string} What glibc's `strerror` gives, for `errno` of either sign. */
function describeErrno(errno) {
  const description = internalBinding('errno').describe(errno)?.[1] ?? `Unknown error ${Math.abs(errno)}`;
  return DESCRIPTIONS[getErrnoName(errno)] ?? description[0].toUpperCase() + description.slice(1);
}

/**
 * Makes the error that an addon gets from Node's `ErrnoException`, whose `errno` is positive.
 * @param {number | string} errno a number of either sign, or a name such as "EINVAL"
 * @param {string} syscall
 * @param {string} [message] replaces the description of `errno`
 * @returns {HardwareError}
 */
function createErrnoException(errno, syscall, message) {
  const number = Math.abs(typeof errno === 'string' ? internalBinding('constants').os.errno[errno] : errno);
  const code = getErrnoName(number) ?? '';
  return Object.assign(new Error(`${code}, ${message ?? describeErrno(number)}`), { errno: number, code, syscall });
}

/** @type {(error: HardwareError, syscall: string) => Error} */
const convertError = (error, syscall) => (error.errno ? createErrnoException(error.errno, syscall) : error);

/**
 * A call of the `hardware` binding, and a function that turns its result into the arguments that follow a callback's
 * `error`. The first of those is the result of the synchronous form.
 * @typedef {[call: Function, args: unknown[], decode?: (result: any) => unknown[]]} Request
 */

/** @type {(syscall: string, request: Request) => any} */
function runSync(syscall, [call, args, decode]) {
  let result;
  try {
    result = call(...args);
  } catch (error) {
    throw convertError(error, syscall);
  }
  return decode?.(result)[0];
}

/** @type {(syscall: string, request: Request, callback: Function) => void} Runs `request` on the blocking pool. */
function runAsync(syscall, [call, args, decode], callback) {
  const finish = (error, result) => {
    if (error) return callback(convertError(error, syscall));
    let results;
    try {
      results = decode?.(result) ?? [];
    } catch (decodeError) {
      return callback(decodeError);
    }
    callback(null, ...results);
  };
  try {
    call(...args, finish);
  } catch (error) {
    process.nextTick(finish, error);
  }
}

module.exports = { EPOLL_EVENTS, EPOLL_CTL, describeErrno, createErrnoException, runSync, runAsync };
