// A worker's standard streams, which run over its control port. The reader acknowledges what it has taken, so that a
// slow one holds the writer back.

const { send } = require('web/messaging/port');

/** How many bytes may be on their way. */
const WINDOW = 256 * 1024;

/**
 * The sending end. Until something touches its stream, text goes straight out.
 */
class Sender {
  #control;
  #fd;
  #onWaiting;
  #unacknowledged = 0;
  #resume;

  /**
   * @param {PortHandle} control
   * @param {number} fd
   * @param {(isWaiting: boolean) => void} onWaiting
   */
  constructor(control, fd, onWaiting) {
    this.#control = control;
    this.#fd = fd;
    this.#onWaiting = onWaiting;
  }

  /** @param {string | Uint8Array | null} chunk null ends the stream */
  push(chunk) {
    this.#unacknowledged += chunk?.length ?? 0;
    send(this.#control, {
      type: 'data',
      fd: this.#fd,
      chunk: ArrayBuffer.isView(chunk) ? new Uint8Array(chunk) : chunk,
    });
  }

  /** @param {number} length */
  acknowledge(length) {
    this.#unacknowledged -= length;
    const resume = this.#resume;
    if (resume === undefined || this.#unacknowledged > WINDOW) return;
    this.#resume = undefined;
    this.#onWaiting(false);
    resume();
  }

  open() {
    const write = (chunk, _, done) => {
      this.push(chunk);
      if (this.#unacknowledged <= WINDOW) return done();
      this.#resume = done;
      this.#onWaiting(true);
    };
    const final = (done) => {
      this.push(null);
      done();
    };
    return new (require('node/stream').Writable)({ write, final });
  }
}

/** The receiving end. */
class Receiver {
  #control;
  #fd;
  #taken = 0;
  /** @type {any} */
  stream;

  /**
   * @param {PortHandle} control
   * @param {number} fd
   */
  constructor(control, fd) {
    this.#control = control;
    this.#fd = fd;
  }

  /** @param {() => void} [onRead] */
  open(onRead) {
    const read = () => {
      onRead?.();
      this.#acknowledge();
    };
    this.stream ??= new (require('node/stream').Readable)({ read });
    return this.stream;
  }

  #acknowledge() {
    if (this.#taken < WINDOW / 4) return;
    send(this.#control, { type: 'taken', fd: this.#fd, length: this.#taken });
    this.#taken = 0;
  }

  /** @param {string | Uint8Array | null} chunk without a stream, it goes to our own descriptor */
  accept(chunk) {
    this.#taken += chunk?.length ?? 0;
    if (this.stream !== undefined) {
      if (!this.stream._readableState.ended) this.stream.push(chunk);
      return;
    }
    if (chunk !== null) require('internal/stdio').print(/** @type {1 | 2} */ (this.#fd), chunk);
    this.#acknowledge();
  }
}

module.exports = { Sender, Receiver };
