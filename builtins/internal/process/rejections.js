// Promises that are still rejected with no handler once the ticks and promise jobs have run.

const { createCodedError } = require('internal/errors');
const { handle } = require('internal/process/uncaught');
const { enterContext } = internalBinding('tasks');

const mode = require('internal/options').unhandledRejections ?? 'throw';
/** The number given to each promise that has been reported. */
const reported = new WeakMap();
let count = 0;

const isErrorLike = (reason) => typeof reason === 'object' && reason !== null && primordials.hasOwn(reason, 'stack');

/** Describes a reason without running the program's code. */
function nameOf(reason) {
  if (typeof reason === 'function') return Function.prototype.toString.call(reason);
  if (typeof reason !== 'object' || reason === null) return String(reason);
  return Array.isArray(reason) ? '[object Array]' : '#<Object>';
}

function asError(reason) {
  if (isErrorLike(reason)) return reason;
  const error = createCodedError('ERR_UNHANDLED_REJECTION', nameOf(reason));
  // Unlike other coded errors, this one does not show its code after its name.
  delete error.toString;
  error.stack = error.stack.replace(` [${error.code}]`, '');
  return error;
}

function warn(reason, id) {
  const type = 'UnhandledPromiseRejectionWarning';
  process.emitWarning(isErrorLike(reason) ? `${reason.stack}` : nameOf(reason), type);
  const advice =
    'Unhandled promise rejection. This error originated either by throwing inside of an async function without a ' +
    'catch block, or by rejecting a promise which was not handled with .catch(). To terminate the node process on ' +
    `unhandled promise rejection, use the CLI flag \`--unhandled-rejections=strict\`. (rejection id: ${id})`;
  process.emitWarning(advice, type);
}

function reportUnhandled(promise, reason) {
  const id = ++count;
  reported.set(promise, id);
  if (mode === 'strict') handle(asError(reason), true);
  const wasHeard = process.emit('unhandledRejection', reason, promise);
  if (mode === 'none' || (wasHeard && mode !== 'warn')) return;
  if (mode === 'throw') return handle(asError(reason), true);
  warn(reason, id);
  if (mode === 'warn-with-error-code') process.exitCode = 1;
}

function reportHandledLate(promise) {
  const id = reported.get(promise);
  if (id === undefined || process.emit('rejectionHandled', promise)) return;
  const message = `Promise rejection was handled asynchronously (rejection id: ${id})`;
  process.emitWarning(message, 'PromiseRejectionHandledWarning');
}

function guarded(report, promise, reason) {
  try {
    report(promise, reason);
  } catch (error) {
    handle(error);
  }
}

/** @param {[promise: Promise<unknown>, reason: unknown, isHandled: boolean, context: unknown][]} events in order */
function review(events) {
  const unhandled = new Map();
  for (let i = 0; i < events.length; i++) {
    const event = events[i];
    if (!event[2]) unhandled.set(event[0], event);
    else if (!unhandled.delete(event[0])) guarded(reportHandledLate, event[0]);
  }
  unhandled.forEach((event) => {
    enterContext(event[3]);
    guarded(reportUnhandled, event[0], event[1]);
  });
}

module.exports = { review };
