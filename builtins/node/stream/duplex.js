const EventEmitter = require('node/events/emitter');
const Readable = require('node/stream/readable');
const Writable = require('node/stream/writable');
const { WritableState, adoptMethods } = require('node/stream/drain');
const { start } = require('node/stream/lifecycle');
const { defineMethods } = require('internal/util');

const { ReadableState } = Readable;

/**
 * @this {any}
 * @param {any} [options]
 */
function Duplex(options) {
  if (!(this instanceof Duplex)) return new /** @type {any} */ (Duplex)(options);
  const self = /** @type {any} */ (this);
  const input = (self._readableState = new ReadableState(options, self, true));
  const output = (self._writableState = new WritableState(options, self, true));
  self.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options) {
    if (options.readable === false) {
      input.readable = false;
      input.reopen();
    }
    if (options.writable === false) {
      output.writable = false;
      output.reopen();
    }
    if (typeof options.read === 'function') self._read = options.read;
    adoptMethods(self, options);
  }
  EventEmitter.init.call(self, options);
  start(self, options);
}
Object.setPrototypeOf(Duplex.prototype, Readable.prototype);
Object.setPrototypeOf(Duplex, Readable);
module.exports = /** @type {any} */ (Duplex);

for (const name of Object.getOwnPropertyNames(Writable.prototype)) {
  // Node's Duplex has no `writableAborted`.
  if ((name in Readable.prototype && name !== 'destroy') || name === 'writableAborted') continue;
  Object.defineProperty(Duplex.prototype, name, Object.getOwnPropertyDescriptor(Writable.prototype, name));
}

defineMethods(Duplex.prototype, {
  get destroyed() {
    return !!(this._readableState?.destroyed && this._writableState?.destroyed);
  },
  set destroyed(value) {
    if (this._readableState && this._writableState)
      this._readableState.destroyed = this._writableState.destroyed = value;
  },
});

Duplex.from = (body) => require('node/stream/duplex_from').duplexFrom(body, 'body');
Duplex.fromWeb = (pair, options) => require('node/stream/from_web').duplex(pair, options);
Duplex.toWeb = (stream, options) => require('node/stream/to_web').duplex(stream, options);
