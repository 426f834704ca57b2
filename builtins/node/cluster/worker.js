// cluster.Worker, and the messages between a worker and its primary. Each side adds `disconnect` and `destroy`.

const EventEmitter = require('node/events');

/**
 * @this {any}
 * @param {{ id?: number, state?: string, process?: any }} [options]
 */
function Worker(options) {
  if (!(this instanceof Worker)) return new /** @type {any} */ (Worker)(options);
  const self = /** @type {any} */ (this);
  EventEmitter.call(self);
  self.exitedAfterDisconnect = undefined;
  self.state = options?.state || 'none';
  self.id = options?.id | 0;
  if (!options?.process) return;
  self.process = options.process;
  for (const event of ['error', 'message']) self.process.on(event, (...args) => self.emit(event, ...args));
}
Object.setPrototypeOf(Worker.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Worker, EventEmitter);

Object.assign(
  Worker.prototype,
  /** @type {ThisType<any>} */ ({
    kill(signal) {
      this.destroy(signal);
    },
    send(...args) {
      return this.process.send(...args);
    },
    isDead() {
      return this.process.exitCode != null || this.process.signalCode != null;
    },
    isConnected() {
      return this.process.connected;
    },
  }),
);

/** Requests and replies over the IPC channel of `peer`: `process`, or a ChildProcess. */
class Link {
  #waiting = new Map();
  #sent = 0;

  /**
   * @param {any} peer
   * @param {Record<string, (message: any, handle: any) => void>} actions by a message's `act`
   */
  constructor(peer, actions) {
    this.peer = peer;
    peer.on('internalMessage', (message, handle) => {
      if (message.cmd !== 'NODE_CLUSTER') return;
      const onReply = this.#waiting.get(message.ack);
      this.#waiting.delete(message.ack);
      if (onReply) onReply(message, handle);
      else if (Object.hasOwn(actions, message.act)) actions[message.act](message, handle);
    });
  }

  /** @type {(message: object, handle?: any, onReply?: (message: any, handle: any) => void) => void} */
  send(message, handle, onReply) {
    if (!this.peer.connected) return;
    const seq = this.#sent++;
    if (onReply) this.#waiting.set(seq, onReply);
    // A peer that has just gone is no error: 'disconnect' follows.
    this.peer.send({ cmd: 'NODE_CLUSTER', ...message, seq }, handle, undefined, () => {});
  }
}

/** @type {(isPrimary: boolean) => any} */
function createCluster(isPrimary) {
  const roles = { isWorker: !isPrimary, isMaster: isPrimary, isPrimary };
  return Object.assign(new EventEmitter(), roles, { Worker });
}

module.exports = { Worker: /** @type {any} */ (Worker), Link, createCluster };
