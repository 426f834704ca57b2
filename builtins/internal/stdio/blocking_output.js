const binding = internalBinding('tty');

/**
 * A socket's handle whose writes are complete or in the native queue when they return, so that none is lost at exit. It
 * leaves the descriptor's flags alone, since other processes share them.
 */
module.exports = class BlockingOutput {
  bytesWritten = 0;
  writeQueueSize = 0;
  /** @type {(() => void) | undefined} Called after each write that leaves output in the queue. */
  onQueued;

  /** @param {number} fd */
  constructor(fd) {
    this.fd = fd;
  }

  /** @type {(data: any, latin1?: boolean) => number} */
  write(data, latin1) {
    if (typeof data === 'string') {
      const { Buffer } = require('node/buffer');
      if (latin1) return this.write(Buffer.from(data, 'latin1'));
      this.bytesWritten += Buffer.byteLength(data);
      return this.#finishWrite(binding.writeText(this.fd, data));
    }
    this.bytesWritten += data.byteLength;
    return this.#finishWrite(binding.writeBytes(this.fd, data));
  }

  /** @param {number} status */
  #finishWrite(status) {
    if (status <= 0) return status;
    this.onQueued?.();
    return 0;
  }

  /** @param {any[]} chunks */
  writev(chunks) {
    let status = 0;
    for (let i = 0; i < chunks.length && status === 0; i += 2) status = this.write(chunks[i], chunks[i + 1]);
    return status;
  }

  /** @param {(status: number) => void} done */
  shutdown(done) {
    const finish = () => {
      binding.endOutput(this.fd);
      done(0);
    };
    // An empty write reports whether output is queued.
    if (binding.writeText(this.fd, '') > 0) binding.waitForDrain(this.fd, finish);
    else finish();
  }

  /** @param {() => void} [done] */
  close(done) {
    if (this.fd > 2) internalBinding('fs').close(this.fd);
    if (done) process.nextTick(done);
  }

  // It only writes.
  readStart() {}
  readStop() {}
  setBlocking() {
    return 0;
  }
};
