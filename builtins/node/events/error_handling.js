// What an emitter does when something goes wrong: unheard errors, rejected listeners, too many listeners.

const { createCodedError } = require('internal/errors');

const inspect = (value, options) => require('internal/inspect').inspect(value, options);

/** @type {WeakMap<Error, { emitter: string, stack: string }>} */
const origins = new WeakMap();

/**
 * What to throw for an 'error' event that nobody listens to.
 * @param {any} emitter
 * @param {unknown} value
 * @param {Function} emit
 */
function unhandled(emitter, value, emit) {
  if (value instanceof Error) {
    const origin = { emitter: emitter.constructor?.name, stack: '' };
    primordials.captureStackTrace(origin, emit);
    origins.set(value, origin);
    return value;
  }
  let shown;
  try {
    shown = inspect(value);
  } catch {
    shown = value;
  }
  const error = createCodedError('ERR_UNHANDLED_ERROR', shown);
  error.context = value;
  return error;
}

/**
 * Adds to the stack of an unheard error, for the crash report, where it was emitted.
 * @param {any} error
 */
function noteWhereEmitted(error) {
  const origin = origins.get(error);
  if (origin === undefined) return;
  const on = origin.emitter === 'EventEmitter' ? '' : ` on ${origin.emitter} instance`;
  Reflect.set(
    error,
    'stack',
    `${error.stack}\nEmitted 'error' event${on} at:${String(origin.stack).replace(/^.*/, '')}`,
  );
}

/**
 * Turns the rejection of a listener's result into an error on the emitter.
 * @param {any} emitter
 * @param {any} result
 * @param {string | symbol} type
 * @param {unknown[]} args
 * @param {symbol} kCapture
 */
function catchRejection(emitter, result, type, args, kCapture) {
  const report = (error) => {
    const handler = emitter[Symbol.for('nodejs.rejection')];
    if (typeof handler === 'function') return void handler.call(emitter, error, type, ...args);
    // A rejecting 'error' listener would otherwise loop.
    const capturing = emitter[kCapture];
    emitter[kCapture] = false;
    try {
      emitter.emit('error', error);
    } finally {
      emitter[kCapture] = capturing;
    }
  };
  try {
    const then = result?.then;
    if (typeof then === 'function') then.call(result, undefined, (error) => process.nextTick(report, error));
  } catch (error) {
    emitter.emit('error', error);
  }
}

/**
 * @param {object} source an emitter, or an EventTarget
 * @param {string | symbol} type
 * @param {number} count
 * @param {number} limit
 * @param {boolean} [isTarget]
 */
function warnOfLeak(source, type, count, limit, isTarget = false) {
  const [kind, holder, field] = isTarget ? ['EventTarget', 'events', 'target'] : ['EventEmitter', 'emitter', 'emitter'];
  const warning = new Error(
    `Possible ${kind} memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${inspect(source, { depth: -1 })}. MaxListeners is ${limit}. Use ${holder}.setMaxListeners() to increase limit`,
  );
  process.emitWarning(Object.assign(warning, { name: 'MaxListenersExceededWarning', [field]: source, type, count }));
}

module.exports = { unhandled, noteWhereEmitted, catchRejection, warnOfLeak };
