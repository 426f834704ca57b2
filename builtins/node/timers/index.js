// The timer functions, for the globals and the built-ins. Programs get `node/timers/public`.

const { Timeout, clearTimeout } = require('node/timers/timeout');
const { Immediate, clearImmediate } = require('node/timers/immediate');

/** @type {(callback: Function, delay?: number, ...args: unknown[]) => InstanceType<typeof Timeout>} */
const setTimeout = (callback, delay, ...args) => new Timeout(callback, delay, args, false);
/** @type {(callback: Function, delay?: number, ...args: unknown[]) => InstanceType<typeof Timeout>} */
const setInterval = (callback, delay, ...args) => new Timeout(callback, delay, args, true);
/** @type {(callback: Function, ...args: unknown[]) => InstanceType<typeof Immediate>} */
const setImmediate = (callback, ...args) => new Immediate(callback, args);
/** @param {any} timer */
const clearInterval = (timer) => clearTimeout(timer);

function promisifyAs(target) {
  const get = () => require('node/timers/promises')[target.name];
  primordials.defineProperty(target, Symbol.for('nodejs.util.promisify.custom'), { enumerable: true, get });
}
promisifyAs(setTimeout);
promisifyAs(setImmediate);

module.exports = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval };
