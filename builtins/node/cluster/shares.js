// The sockets that a primary holds for its workers. A worker is known here by its Link.

const { Buffer } = require('node/buffer');
const { bindPlace, DEFAULT_BACKLOG } = require('node/net/listen');

/** The room for a socket's path. A longer one may fit if it is relative. */
const MAX_PATH = 107;

/** @type {Map<string, Share>} */
const shares = new Map();

/** A bound socket of which every worker gets a copy. */
class Share {
  members = new Set();

  constructor(key, handle, data) {
    this.key = key;
    this.handle = handle;
    /** What the first server gave for the others to start from, such as TLS ticket keys. */
    this.data = data;
  }

  /** @returns {object} the reply's fields */
  add(link) {
    this.members.add(link);
    return { handle: this.handle };
  }

  remove(link) {
    if (!this.members.delete(link) || this.members.size > 0) return;
    shares.delete(this.key);
    this.handle.close();
  }
}

/** A listening socket whose connections the primary deals out, one at a time to each worker. */
class Rota extends Share {
  idle = [];
  waiting = [];
  /** The connection that each worker has yet to take or refuse. */
  offered = new Map();

  add(link) {
    this.members.add(link);
    this.idle.push(link);
    // The reply must reach the worker before any connection does.
    process.nextTick(() => this.deal());
    return { name: this.handle.localName() };
  }

  remove(link) {
    this.idle = this.idle.filter((other) => other !== link);
    super.remove(link);
    // A worker that is gone will never answer.
    if (!link.peer.connected) this.settle(link, true);
    this.deal();
  }

  deal(client) {
    if (client) this.waiting.push(client);
    if (this.members.size === 0) for (const orphan of this.waiting.splice(0)) orphan.close();
    while (this.waiting.length > 0 && this.idle.length > 0) {
      const link = this.idle.shift();
      if (!link.peer.connected) continue;
      this.offered.set(link, this.waiting.shift());
      rotasAwaiting(link).add(this);
      link.send({ act: 'newconn', key: this.key }, this.offered.get(link), ({ accepted }) => {
        this.settle(link, accepted);
        if (this.members.has(link)) this.idle.push(link);
        this.deal();
      });
    }
  }

  settle(link, accepted) {
    const client = this.offered.get(link);
    if (!this.offered.delete(link)) return;
    rotasAwaiting(link).delete(this);
    if (accepted) client.close();
    else this.waiting.unshift(client);
  }
}

const awaiting = new WeakMap();

/** The rotas that wait for a worker's answer, including those that it has left. */
function rotasAwaiting(link) {
  if (!awaiting.has(link)) awaiting.set(link, new Set());
  return awaiting.get(link);
}

function open(key, place, roundRobin) {
  if (place.addressType === -1 && place.address[0] === '/' && Buffer.byteLength(place.address) > MAX_PATH) {
    place.address = require('node/path').relative('', place.address);
  }
  const isUdp = place.addressType === 'udp4' || place.addressType === 'udp6';
  const handle = isUdp ? require('node/dgram/handle').bindShared(place) : bindPlace(place);
  if (typeof handle === 'number') return handle;
  if (isUdp || !roundRobin) return new Share(key, handle, place.data);
  const rota = new Rota(key, handle, place.data);
  const status = handle.listen(place.backlog ?? DEFAULT_BACKLOG, (_status, client) => rota.deal(client));
  if (status === 0) return rota;
  handle.close();
  return status;
}

/** @type {(link: any, place: any, roundRobin: boolean) => any} Returns the fields of the reply. */
function join(link, place, roundRobin) {
  const { address, port, addressType, fd, index } = place;
  let key = `${address}:${port}:${addressType}:${fd}`;
  // Workers share the nth port that each leaves to chance. One that binds a place twice gets the system's answer.
  if (port === 0 || shares.get(key)?.members.has(link)) key += `:${index}`;
  const share = shares.get(key) ?? open(key, place, roundRobin);
  if (typeof share === 'number') return { errno: share };
  shares.set(key, share);
  return { errno: 0, key, data: share.data, ...share.add(link) };
}

/** @type {(link: any, key: string) => void} */
const leave = (link, key) => shares.get(key)?.remove(link);

/** @param {any} link */
function leaveAll(link) {
  for (const share of [...shares.values(), ...rotasAwaiting(link)]) share.remove(link);
}

module.exports = { join, leave, leaveAll };
