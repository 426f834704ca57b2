const Duplex = require('node/stream/duplex');
const { createCodedError } = require('internal/errors');
const { defineMethods } = require('internal/util');

/** The callback of the last write, held back until the readable side wants more. */
const kHeldCallback = Symbol('kCallback');

/**
 * @this {any}
 * @param {any} [options]
 */
function Transform(options) {
  if (!(this instanceof Transform)) return new /** @type {any} */ (Transform)(options);
  const self = /** @type {any} */ (this);
  Duplex.call(self, options);
  self._readableState.sync = false;
  self[kHeldCallback] = null;
  if (options) {
    // A readable mark of zero asks for no buffering at all.
    if (self._readableState.highWaterMark === 0) self._writableState.highWaterMark = options.writableHighWaterMark || 0;
    if (typeof options.transform === 'function') self._transform = options.transform;
    if (typeof options.flush === 'function') self._flush = options.flush;
  }
  self.on('prefinish', flushAfterOwnFinal);
}
Object.setPrototypeOf(Transform.prototype, Duplex.prototype);
Object.setPrototypeOf(Transform, Duplex);
module.exports = /** @type {any} */ (Transform);

/** @this {any} A subclass that replaces `_final` still has to be flushed and ended. */
function flushAfterOwnFinal() {
  if (this._final !== flushAndEnd) flushAndEnd.call(this);
}

/** @this {any} */
function flushAndEnd(callback) {
  const flushed = (error, data) => {
    if (error) return void (callback ? callback(error) : this.destroy(error));
    if (data != null) this.push(data);
    this.push(null);
    callback?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(flushed);
  else flushed();
}

defineMethods(Transform.prototype, {
  _final: flushAndEnd,

  _transform() {
    throw createCodedError('ERR_METHOD_NOT_IMPLEMENTED', '_transform()');
  },

  _write(chunk, encoding, callback) {
    const input = this._readableState;
    const before = input.length;
    this._transform(chunk, encoding, (error, data) => {
      if (error) return void callback(error);
      if (data != null) this.push(data);
      // After `push(null)`, the end must get out before further writes come in.
      if (input.ended) process.nextTick(callback);
      else if (input.length === before || input.length < input.highWaterMark || this._writableState.ended) callback();
      else this[kHeldCallback] = callback;
    });
  },

  _read() {
    const callback = this[kHeldCallback];
    if (!callback) return;
    this[kHeldCallback] = null;
    callback();
  },
});
