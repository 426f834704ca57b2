// The `_handle` of a TLSSocket: a SocketHandle that encrypts, over another one, the wire.
//
// No application data passes either way until the socket has had its chance to refuse the peer.

const { Buffer } = require('node/buffer');

const binding = internalBinding('tls');
const { receive, send, status } = binding;

// The bits of `status`, as in src/bindings/tls/connection.rs.
const HAS_OUTPUT = 1;
const GREETED = 2;
const ESTABLISHED = 4;
const PEER_CLOSED = 8;
const FAILED = 16;

/**
 * What the handle tells its socket.
 * @typedef {object} Listener
 * @property {(socket: any) => void} connected the wire has connected
 * @property {(socket: any) => void} greeted a client's hello awaits `accept`
 * @property {(socket: any) => void} established the socket now calls `release`, or refuses the peer by destroying itself
 * @property {(socket: any) => void} progressed there may be new secrets or tickets
 * @property {(socket: any) => void} cutShort the input ended during the handshake
 */

// Session tickets follow the handshake closely.
const READS_TO_WATCH = 4;

const toBytes = (data, latin1) => (typeof data === 'string' ? Buffer.from(data, latin1 ? 'latin1' : 'utf8') : data);

class TlsHandle {
  owner = null;
  onread = null;
  ondrain = null;
  bytesWritten = 0;
  recordSize = 16384;
  /** @type {NativeTls | undefined} */
  native;
  isEstablished = false;

  #listener;
  #isOpen = false;
  #isClosed = false;
  #isGreeted = false;
  #hasEnded = false;
  #wantsInput = false;
  #awaitsDrain = false;
  #readsToWatch = READS_TO_WATCH;
  /** Writes, and the shutdown, that came before the connection was open. */
  #held = [];
  #heldShutdown;

  /**
   * @param {any} wire
   * @param {Listener} listener
   */
  constructor(wire, listener) {
    this.wire = wire;
    this.#listener = listener;
    wire.onread = (length, bytes) => this.#onWireRead(length, bytes);
    wire.ondrain = (outcome) => this.#onWireDrain(outcome);
  }

  /** @param {NativeTls} native a client's or a server's new connection */
  start(native) {
    this.native = native;
    this.wire.attach?.();
    this.wire.readStart();
    this.advance();
  }

  #onWireRead(length, bytes) {
    if (length > 0) return this.advance(receive(this.native, bytes, length));
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    if (length === 0 && !this.#isOpen) this.#listener.cutShort(this.owner);
    else this.onread(length);
  }

  #onWireDrain(outcome) {
    if (!this.#awaitsDrain || (outcome === 0 && !this.#isOpen)) return;
    this.#awaitsDrain = false;
    this.ondrain(outcome);
  }

  /**
   * Acts on the connection's state after it was given something.
   * @param {any[]} [records] data that it gave back
   */
  advance(records = []) {
    const state = status(this.native);
    if (state & GREETED && !this.#isGreeted) {
      this.#isGreeted = true;
      return this.#listener.greeted(this.owner);
    }
    try {
      if (state & ESTABLISHED && !this.isEstablished) {
        this.isEstablished = true;
        this.#listener.established(this.owner);
      }
      if (this.#readsToWatch > 0 && !this.#isClosed) {
        if (this.#isOpen) this.#readsToWatch--;
        this.#listener.progressed(this.owner);
      }
    } finally {
      // A listener that throws must not cost the data that came with the handshake.
      this.#deliver(state, records);
    }
  }

  #deliver(state, records) {
    // Only now, so that a server that was refused gets neither our certificate (in TLS 1.3) nor a finished handshake.
    if (state & HAS_OUTPUT && !this.#isClosed) this.#flush();
    // A paused stream emits one 'readable' for this batch, and `read()` returns only one chunk.
    if (records.length > 1 && this.owner.readableFlowing !== true) records = [Buffer.concat(records)];
    for (let i = 0; i < records.length && this.#isOpen && !this.#isClosed; i++)
      this.onread(records[i].length, records[i]);
    if (this.#isClosed) return;
    if (state & FAILED) this.#fail();
    else if (state & PEER_CLOSED) this.#endInput(records.length > 0);
  }

  /** Promise jobs that the last data resolved must run before the end of input can destroy the socket. */
  #endInput(isAfterData) {
    if (!isAfterData || !this.#isOpen || this.#hasEnded) return this.#onWireRead(0);
    this.#hasEnded = true;
    require('node/timers').setImmediate(() => this.#isClosed || this.onread(0));
  }

  #flush() {
    const output = binding.output(this.native);
    return output.length > 0 ? this.wire.write(output) : 0;
  }

  #fail() {
    const [reason, detail] = binding.failure(this.native);
    this.owner.destroy(require('node/tls/errors').sslError(reason, detail));
  }

  /** The socket's word that the peer is accepted. */
  release() {
    if (this.#isClosed || this.#isOpen) return;
    this.#isOpen = true;
    if (!this.#wantsInput) this.wire.readStop();
    if (this.#awaitsDrain) {
      const outcome = this.wire.write(send(this.native, Buffer.concat(this.#held.splice(0)), this.recordSize));
      if (outcome <= 0) process.nextTick(() => this.#isClosed || this.#onWireDrain(outcome));
    }
    if (this.#heldShutdown) this.shutdown(this.#heldShutdown);
  }

  readStart() {
    if (this.#isOpen && !this.#hasEnded) this.wire.readStart();
    this.#wantsInput = true;
  }

  readStop() {
    if (this.#isOpen) this.wire.readStop();
    this.#wantsInput = false;
  }

  write(data, latin1) {
    const bytes = toBytes(data, latin1);
    this.bytesWritten += bytes.byteLength;
    let outcome = 1;
    if (!this.#isOpen) this.#held.push(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength));
    else outcome = bytes.byteLength > 0 ? this.wire.write(send(this.native, bytes, this.recordSize)) : 0;
    if (outcome > 0) this.#awaitsDrain = true;
    if (!this.native) this.owner._start();
    return outcome;
  }

  writev(chunks) {
    const pieces = [];
    for (let i = 0; i < chunks.length; i += 2) pieces.push(toBytes(chunks[i], chunks[i + 1]));
    return this.write(Buffer.concat(pieces));
  }

  get writeQueueSize() {
    return this.#held.reduce((size, { length }) => size + length, this.wire.writeQueueSize);
  }

  shutdown(done) {
    this.#heldShutdown = this.#isOpen ? undefined : done;
    if (!this.#isOpen) return;
    binding.close(this.native);
    if (this.#flush() <= 0) return this.wire.shutdown(done);
    this.wire.ondrain = () => this.wire.shutdown(done);
  }

  close(done) {
    this.#isClosed = true;
    this.#held = [];
    this.wire.close(done);
  }

  /** @type {(address: string, port: number, onconnect: (outcome: Status) => void) => Status} */
  connect(address, port, onconnect) {
    return this.wire.connect(address, port, (outcome) => {
      onconnect(outcome);
      if (outcome === 0 && !this.#isClosed) this.#listener.connected(this.owner);
    });
  }

  get fd() {
    return this.wire.fd;
  }

  get kind() {
    return this.wire.kind;
  }

  /** The stream that TLS runs over. http2-wrapper, and so got, reads this as it loads. */
  get _parentWrap() {
    return this.wire.stream;
  }

  /** For sockets that are made with `new TLSSocket()`, which verify nothing by themselves. */
  verifyError() {
    return this.owner._verifyPeer();
  }
}

for (const name of 'create bind ref unref localName peerName setNoDelay setKeepAlive typeOfService'.split(' ')) {
  TlsHandle.prototype[name] = function (...args) {
    return this.wire[name](...args);
  };
}

module.exports = { TlsHandle };
