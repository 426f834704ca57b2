// The waiting of Atomics.waitAsync. As in Node, a wait does not keep the process alive.

const { startWait, endWait } = internalBinding('worker');

const MAX_DELAY = 2 ** 31 - 1;

/**
 * Waits for a notification at `array[index]`. The engine has validated and converted the arguments.
 * @param {Int32Array | BigInt64Array} array
 * @param {number} index
 * @param {number | bigint} value
 * @param {number} timeout
 * @param {(outcome: string) => void} resolve
 * @returns {string | undefined} the outcome, if there is no need to wait
 */
function startAsyncWait(array, index, value, timeout, resolve) {
  const expected = typeof value === 'bigint' ? BigInt64Array.of(value) : Int32Array.of(value);
  let timer;
  const end = () => {
    timer?.close();
    resolve(endWait(wait) ? 'ok' : 'timed-out');
    wait = undefined;
  };
  if (timeout <= 0) return Atomics.load(/** @type {any} */ (array), index) === expected[0] ? 'timed-out' : 'not-equal';
  let wait = startWait(array.subarray(index, index + 1), expected, () => wait && end());
  if (wait === undefined) return 'not-equal';
  if (timeout <= MAX_DELAY) timer = require('node/timers').setTimeout(end, timeout).unref();
}

module.exports = { startAsyncWait };
