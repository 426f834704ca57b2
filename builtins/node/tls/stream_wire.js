// Gives a socket or any Duplex that a program already has the shape of a SocketHandle, for TLS to run over.

const { Buffer } = require('node/buffer');
const { Socket } = require('node/net/socket');
const { takeInput } = require('node/net/direct');
const { kBytesRead } = require('node/net/flow');

class StreamWire {
  onread = null;
  ondrain = null;
  #stream;
  #isSocket;
  /** A socket's own handle, once taken over: the socket then sees no data, end or error. */
  #handle;
  #queued = 0;
  #hasEnded = false;
  #isClosed = false;

  /**
   * @param {any} stream
   * @param {any} secureSocket gets the stream's errors, and closes with it
   */
  constructor(stream, secureSocket) {
    this.#stream = stream;
    this.#isSocket = stream instanceof Socket;
    stream.on('error', (error) => secureSocket.destroy(error));
    stream.on('close', () => {
      // What was decrypted is still there for the program to read.
      if (this.#hasEnded && secureSocket.readableLength > 0) secureSocket.once('end', () => secureSocket.destroy());
      else secureSocket.destroy();
    });
    if (stream.destroyed) process.nextTick(() => secureSocket.destroy());
  }

  #deliver(length, bytes) {
    if (length <= 0) this.#hasEnded = true;
    if (!this.#isClosed) this.onread(length, bytes);
  }

  #receive = (chunk) => {
    if (ArrayBuffer.isView(chunk)) return chunk.byteLength > 0 && this.#deliver(chunk.byteLength, chunk);
    const error = new Error('Stream has StringDecoder set or is in objectMode');
    this.#stream.destroy(Object.assign(error, { code: 'ERR_STREAM_WRAP' }));
  };

  /** Takes the input over, with what the stream has buffered. */
  attach() {
    const stream = this.#stream;
    // TLS has its last words to say after the peer's.
    stream.allowHalfOpen = true;
    stream.on('end', () => this.#deliver(0));
    if (!this.#isSocket) return void stream.on('data', this.#receive);

    // STARTTLS often follows a text protocol.
    stream._readableState.decoder = stream._readableState.encoding = null;
    const early = [];
    while (stream.readableLength > 0) early.push(Buffer.from(stream.read()));
    if (early.length > 0) process.nextTick(this.#receive, Buffer.concat(early));
    if (!takeInput(stream, (_, length, bytes) => this.#deliver(length, bytes))) stream.on('data', this.#receive);
    else if (stream.writableLength === 0) this.#takeHandle(stream);
  }

  #takeHandle(socket) {
    this.#handle = socket._handle;
    this.#handle.ondrain = (outcome) => this.ondrain(outcome);
    this.#handle.onread = (length, bytes) => {
      if (length > 0) socket[kBytesRead] += length;
      socket._unrefTimer();
      this.#deliver(length, bytes);
    };
  }

  /** The handle, while the socket has not closed it. */
  get #direct() {
    return this.#handle && this.#stream._handle;
  }

  readStart() {
    if (this.#direct) this.#handle.readStart();
    else this.#stream.resume();
  }

  readStop() {
    if (this.#direct) this.#handle.readStop();
    else this.#stream.pause();
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    if (this.#direct) {
      this.#stream._unrefTimer();
      return this.#handle.write(bytes);
    }
    this.#queued += bytes.length;
    this.#stream.write(bytes, (error) => {
      this.#queued -= bytes.length;
      // A failure comes as the stream's 'error' or 'close'.
      if (!error && this.#queued === 0 && !this.#isClosed) this.ondrain(0);
    });
    return this.#queued;
  }

  get writeQueueSize() {
    return this.#direct?.writeQueueSize ?? this.#queued;
  }

  shutdown(done) {
    if (this.#direct) this.#handle.shutdown(done);
    else this.#stream.end(() => done(0));
  }

  close(done) {
    this.#isClosed = true;
    const stream = this.#stream;
    if (done && this.#isSocket && !stream.destroyed) stream.once('close', () => done());
    else if (done) require('node/timers').setImmediate(done);
    stream.destroy();
  }

  get stream() {
    return this.#stream;
  }

  get fd() {
    return this.#stream._handle?.fd ?? -1;
  }

  get kind() {
    return this.#stream._handle?.kind;
  }

  ref() {
    this.#stream.ref?.();
  }

  unref() {
    this.#stream.unref?.();
  }

  localName() {
    return this.#stream._handle?.localName?.();
  }

  peerName() {
    return this.#stream._handle?.peerName?.();
  }

  setNoDelay(on) {
    this.#stream.setNoDelay?.(on);
    return 0;
  }

  setKeepAlive(on, delay, interval, count) {
    this.#stream.setKeepAlive?.(on, delay * 1000, interval && interval * 1000, count);
    return 0;
  }

  typeOfService(value) {
    return this.#stream._handle?.typeOfService?.(value);
  }
}

module.exports = { StreamWire };
