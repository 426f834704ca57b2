// `Stream`, the base class of every stream.

const EventEmitter = require('node/events/emitter');

/**
 * @this {any}
 * @param {object} [options]
 */
function Stream(options) {
  EventEmitter.init.call(this, options);
}
Object.setPrototypeOf(Stream.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Stream, EventEmitter);

Stream.prototype.pipe = function pipe(destination, options) {
  return require('node/stream/pipe').pipeLegacy(this, destination, options);
};

const OWN_EVENTS = ['close', 'error', 'prefinish', 'finish', 'drain', 'data', 'end', 'readable'];

/** @this {any} As in Node, the events of streams come first, in a fixed order. */
Stream.prototype.eventNames = function eventNames() {
  const names = EventEmitter.prototype.eventNames.call(this);
  return [...new Set([...OWN_EVENTS.filter((name) => names.includes(name)), ...names])];
};

module.exports = /** @type {any} */ (Stream);
