// Makes Node's errors. Nearly every module imports this one, so the work is in files that load on the first error.

/**
 * Makes the error that `internal/errors/codes` defines for `code`.
 * @param {string} code
 * @param {...any} args what the code's message takes
 * @returns {Error & Record<string, any>}
 */
function createCodedError(code, ...args) {
  return require('internal/errors/coded').create(code, args, createCodedError);
}

/**
 * Makes the error for a failed system call. With `details.path` (and `dest`), or with no details, it reads
 * "ENOENT: no such file or directory, open 'a'". With `details.address` (and `port`), or with `{ brief: true }`, it
 * reads "connect ECONNREFUSED 127.0.0.1:80" or "read EPIPE".
 * @param {number} errno of either sign
 * @param {string} syscall
 * @param {{ path?: string, dest?: string, address?: string | null, port?: number, brief?: boolean }} [details]
 * @returns {Error & Record<string, any>}
 */
function createSystemError(errno, syscall, details) {
  return require('internal/errors/system').create(errno, syscall, details, createSystemError);
}

/**
 * The same as `createCodedError`, for the places where Node throws a code under another class than its usual one.
 * @param {ErrorConstructor} Class
 * @param {string} code
 * @param {...any} args
 * @returns {Error & Record<string, any>}
 */
function createCodedErrorAs(Class, code, ...args) {
  return require('internal/errors/coded').create(code, args, createCodedErrorAs, Class);
}

/**
 * Makes an error as Node's native code does: its code is a property only, and is absent from its stack and its string.
 * @param {string} code selects the class in `internal/errors/codes`; a code that is not listed there gives an `Error`
 * @param {string} [message] replaces the listed message
 * @param {ErrorConstructor} [Class] replaces the listed class
 * @returns {Error & { code: string } & Record<string, any>}
 */
function createNativeError(code, message, Class) {
  return require('internal/errors/coded').createNative(code, message, createNativeError, Class);
}

/**
 * Throws the error for a feature that mote does not implement.
 * @param {string} feature
 * @returns {never}
 */
function throwNotSupported(feature) {
  throw require('internal/errors/coded').create('ERR_NOT_SUPPORTED', [feature], throwNotSupported);
}

/** What an operation rejects with when its signal aborts. */
class AbortError extends Error {
  /**
   * @param {string} [message]
   * @param {{ cause?: unknown }} [options]
   */
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

/**
 * The error for an operation that `signal` has aborted.
 * @param {{ reason?: unknown }} signal
 */
function createAbortError(signal) {
  return new AbortError(undefined, { cause: signal.reason });
}

/** @param {any} signal */
function throwIfAborted(signal) {
  if (signal?.aborted) throw createAbortError(signal);
}

module.exports = {
  createCodedError,
  createCodedErrorAs,
  createNativeError,
  throwNotSupported,
  createSystemError,
  AbortError,
  createAbortError,
  throwIfAborted,
};
