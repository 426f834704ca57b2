const Transform = require('node/stream/transform');

/**
 * @this {any}
 * @param {any} [options]
 */
function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new /** @type {any} */ (PassThrough)(options);
  Transform.call(this, options);
}
Object.setPrototypeOf(PassThrough.prototype, Transform.prototype);
Object.setPrototypeOf(PassThrough, Transform);

PassThrough.prototype._transform = (chunk, _encoding, callback) => callback(null, chunk);

module.exports = /** @type {any} */ (PassThrough);
