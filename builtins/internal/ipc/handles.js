// Sends sockets and servers over a channel. The descriptor travels with a message that says what to make of it.

const { createCodedError } = require('internal/errors');
const net = require('node/net');
const { Handle } = require('node/net/handle');

function describe(sent) {
  if (sent instanceof net.Socket) return { type: 'net.Socket' };
  if (sent instanceof net.Server) return { type: 'net.Server' };
  if (sent instanceof Handle) return { type: 'net.Native' };
  if (sent instanceof require('node/dgram').Socket)
    return { type: 'dgram.Socket', dgramType: /** @type {any} */ (sent).type };
  throw createCodedError('ERR_INVALID_HANDLE_TYPE');
}

module.exports = class HandlePassing {
  #channel;
  /** A server goes on counting a connection that it has sent, until the other side says that it has closed. */
  #lent = new Map();
  #loans = 0;
  /** The same, seen from the other side: what to call when a received socket leaves this process. */
  static #returns = new WeakMap();

  /** @param {any} channel */
  constructor(channel) {
    this.#channel = channel;
  }

  /** @type {(message: any, sent: any, options: any, done: (status: number) => void) => boolean} */
  send(message, sent, options, done) {
    const description = describe(sent);
    const handle = sent instanceof Handle ? sent : sent._handle;
    if (!(handle?.fd >= 0)) return this.#channel.write(message, undefined, done);
    const isMoved = description.type === 'net.Socket' && !options?.keepOpen;
    const loan = isMoved && sent._server ? ++this.#loans : undefined;
    const hasRoom = this.#channel.write({ cmd: 'NODE_HANDLE', ...description, loan, msg: message }, handle.fd, done);
    if (loan) this.#lend(loan, sent._server);
    if (isMoved) {
      sent.setTimeout(0);
      sent._handle = sent._server = null;
      handle.close();
      HandlePassing.#returns.get(sent)?.();
    }
    return hasRoom;
  }

  /** @param {any} envelope */
  receive({ cmd, type, dgramType, loan, msg }) {
    if (cmd === 'NODE_HANDLE_CLOSED') return this.#release(loan);
    if (cmd !== 'NODE_HANDLE') return;
    const fd = this.#channel.handle.takeFd();
    // Node waits for this before it sends more.
    this.#channel.write({ cmd: 'NODE_HANDLE_ACK' });
    const deliver = (received) => this.#channel.deliver(msg, received);
    // The kernel drops the descriptor if this process has no room for it.
    if (fd < 0) return deliver(undefined);
    const handle = Handle.open(fd);
    if (type === 'net.Socket') deliver(this.#borrow(new net.Socket({ handle, readable: true, writable: true }), loan));
    else if (type === 'net.Server') deliver(new net.Server().listen(handle));
    else if (type === 'dgram.Socket') deliver(new (require('node/dgram').Socket)(dgramType).bind(handle));
    else deliver(handle);
  }

  #borrow(socket, loan) {
    if (!loan) return socket;
    const giveBack = () => this.#channel.target.connected && this.#channel.write({ cmd: 'NODE_HANDLE_CLOSED', loan });
    HandlePassing.#returns.set(socket, giveBack);
    return socket.once('close', giveBack);
  }

  /** A server's `_workers` has the holder of each connection that it has sent. */
  #lend(loan, server) {
    this.#lent.set(loan, server);
    (server._workers ??= []).push(this.#channel.target);
  }

  #release(loan) {
    const server = this.#lent.get(loan);
    if (!this.#lent.delete(loan)) return;
    server._workers.splice(server._workers.indexOf(this.#channel.target), 1);
    server._connections--;
    server._emitCloseIfDrained();
  }

  close() {
    for (const loan of this.#lent.keys()) this.#release(loan);
  }
};
