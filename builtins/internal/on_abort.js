/** The listener option that makes a listener run even after `stopImmediatePropagation()`. */
const kUnstoppable = Symbol('kUnstoppable');

/**
 * Calls `listener` when a signal that has not yet aborted does, whatever its other listeners do.
 * @param {any} signal
 * @param {Function} listener
 * @returns {() => void} stops listening
 */
function onAbort(signal, listener) {
  signal.addEventListener('abort', listener, { once: true, [kUnstoppable]: true });
  return () => signal.removeEventListener('abort', listener);
}

module.exports = { onAbort, kUnstoppable };
