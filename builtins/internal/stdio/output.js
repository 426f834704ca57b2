// Makes standard output and standard error real streams.

const { createSystemError } = require('internal/errors');
const Writable = require('node/stream/writable');
const binding = internalBinding('tty');

/** @this {any} */
function SyncWriteStream() {
  Writable.call(this, { autoDestroy: true });
  Object.assign(this, { readable: false });
}
Object.setPrototypeOf(SyncWriteStream, Writable);
Object.setPrototypeOf(SyncWriteStream.prototype, Writable.prototype);

/** @this {any} */
SyncWriteStream.prototype._write = function (chunk, _encoding, done) {
  const status = binding.writeBytes(this.fd, chunk);
  done(status >= 0 || this._type === 'unknown' ? undefined : createSystemError(status, 'write'));
};

/** Others still write to the descriptor, so the stream reports its end and then comes back to life. */
function survive(error, done) {
  done(error);
  this._undestroy();
  if (!this._writableState.emitClose) process.nextTick(() => this.emit('close'));
}

/**
 * Turns `stream` into an instance of the class that suits its descriptor, and returns that class's prototype.
 * @param {any} stream
 * @param {number} fd
 * @param {string} kind
 */
module.exports = function becomeOutput(stream, fd, kind) {
  const become = (Class, argument) => {
    Object.setPrototypeOf(stream, Class.prototype);
    Class.call(stream, argument);
  };
  if (kind === 'tty') {
    become(require('node/tty/streams').WriteStream, fd);
    process.on('SIGWINCH', () => stream._refreshSize());
  } else if (kind === 'pipe') {
    const handle = new (require('internal/stdio/blocking_output'))(fd);
    become(require('node/net').Socket, { handle, readable: false, writable: true });
    Object.setPrototypeOf(stream, require('internal/stdio/backpressure')(stream, handle));
  } else become(SyncWriteStream);
  stream.destroySoon = stream.destroy;
  stream._destroy = survive;
  return Object.getPrototypeOf(stream);
};
