// Searches an emitter's long list of listeners natively, which is possible unless a wrapper stands for the listener.

const { call } = primordials;
const { lastIndexOf, toSpliced } = Array.prototype;

/** Every function that was the `listener` property of an entry in a long list. */
const wrappedListeners = new WeakSet();
/** For each list, how many leading entries `wrappedListeners` accounts for. A list only grows in place. */
const scannedCounts = new WeakMap();

/**
 * Returns a copy of `list` without the last entry that is or wraps `listener`, or undefined if there is none.
 * @param {(Function & { listener?: Function })[]} list
 * @param {Function} listener
 * @returns {Function[] | undefined}
 */
exports.copyWithoutListener = (list, listener) => {
  for (let i = scannedCounts.get(list) ?? 0; i < list.length; i++) {
    if (typeof list[i].listener === 'function') wrappedListeners.add(list[i].listener);
  }
  scannedCounts.set(list, list.length);
  let index = wrappedListeners.has(listener) ? list.length - 1 : call(lastIndexOf, list, listener);
  while (index >= 0 && list[index] !== listener && list[index].listener !== listener) index--;
  if (index < 0) return undefined;
  const copy = call(toSpliced, list, index, 1);
  scannedCounts.set(copy, copy.length);
  return copy;
};
