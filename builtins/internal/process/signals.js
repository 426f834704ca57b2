// Signals as events on `process`, and process.kill.

const { createCodedError, createSystemError } = require('internal/errors');
const binding = internalBinding('process');
const { signals } = internalBinding('constants').os;

const watchers = { __proto__: null };
const isWatched = { __proto__: null };

process.on('removeListener', (name) => {
  if (!isWatched[name] || process.listenerCount(name) > 0) return;
  binding.unwatchSignal(watchers[name]);
  isWatched[name] = false;
});

/**
 * Starts to emit `name`, if that is a signal, until its last listener is removed.
 * @param {string} name
 */
function watch(name) {
  const number = signals[name];
  if (number === undefined || isWatched[name]) return;
  watchers[name] = binding.watchSignal(number, () => process.emit(name, name, number), watchers[name]);
  isWatched[name] = true;
}

/**
 * @param {any} pid
 * @param {string | number} [signal]
 */
function kill(pid, signal) {
  // A string of digits is allowed.
  if (pid != (pid | 0)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'pid', 'number', pid);
  const number = Number.isInteger(signal) ? signal : signals[signal || 'SIGTERM'];
  if (number === undefined) throw createCodedError('ERR_UNKNOWN_SIGNAL', signal);
  const errno = process._kill(pid, number);
  if (errno) throw createSystemError(errno, 'kill', { brief: true });
  return true;
}

module.exports = { watch, kill, _kill: (pid, signal) => binding.kill(pid | 0, signal | 0) };
