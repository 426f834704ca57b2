// What happens to an exception that nothing caught.

const { createCodedError } = require('internal/errors');
const options = require('internal/options');
const binding = internalBinding('process');

let capture = null;
/** Those of `addUncaughtExceptionCaptureCallback`, the latest first. */
let addedCaptures = [];

/** @param {(error: unknown) => unknown} callback returns `true` if it has handled the error */
function addUncaughtExceptionCaptureCallback(callback) {
  require('internal/validators').validateFunction(callback, 'fn');
  addedCaptures = [callback, ...addedCaptures];
}

/** @param {((error: unknown) => void) | null} callback */
function setUncaughtExceptionCaptureCallback(callback) {
  if (callback !== null) {
    if (typeof callback !== 'function')
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'fn', ['Function', 'null'], callback);
    if (capture !== null) throw createCodedError('ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET');
  }
  capture = callback;
}

/**
 * Offers the error to the program. Programs replace this, as `process._fatalException`.
 * @param {unknown} error
 * @param {boolean} [isRejection]
 * @returns {boolean} whether the process goes on
 */
function _fatalException(error, isRejection) {
  const origin = isRejection ? 'unhandledRejection' : 'uncaughtException';
  process.emit('uncaughtExceptionMonitor', error, origin);
  if (capture !== null) {
    capture(error);
    return true;
  }
  for (let callbacks = addedCaptures, i = 0; i < callbacks.length; i++) {
    if (primordials.apply(callbacks[i], undefined, [error]) === true) return true;
  }
  if (process.emit('uncaughtException', error, origin)) return true;
  if (!process._exiting) {
    process._exiting = true;
    process.exitCode = 1;
    try {
      process.emit('exit', 1);
    } catch {
      // The first error is the one to report.
    }
  }
  return false;
}

function report(error, site) {
  const worker = require('bootstrap/loader').ifLoaded('node/worker_threads/setup');
  if (worker !== undefined) worker.reportFailure(error);
  else require('internal/process/fatal_error').print(error, site);
}

const isHeardByDomain = () =>
  require('bootstrap/loader')
    .ifLoaded('node/domain')
    ?._stack.some((domain) => domain.listenerCount('error') > 0);

const hasUncaughtExceptionCaptureCallback = () => capture !== null || isHeardByDomain() === true;

/**
 * Returns if the program handles the error, and ends the process if not.
 * @param {unknown} error
 * @param {boolean} [isRejection]
 */
function handle(error, isRejection = false) {
  // The engine remembers only the last throw, and the listeners may throw too.
  let site = internalBinding('stack').throwSite(error);
  const isCaptured = hasUncaughtExceptionCaptureCallback() || addedCaptures.length > 0;
  if (options.abortOnUncaughtException && !isCaptured && !binding.isWorker) {
    report(error, site);
    binding.abort();
  }
  let code = 6;
  if (typeof process._fatalException === 'function') {
    try {
      if (process._fatalException(error, isRejection)) return;
      code = process.exitCode ?? 1;
    } catch (failure) {
      error = failure;
      site = internalBinding('stack').throwSite(error);
      code = binding.isWorker ? 1 : 7;
    }
  }
  // A worker tells its parent through that function, so without it there is only the code.
  if (typeof process._fatalException === 'function' || !binding.isWorker) report(error, site);
  binding.exit(code);
}

module.exports = {
  handle,
  _fatalException,
  setUncaughtExceptionCaptureCallback,
  addUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback,
};
