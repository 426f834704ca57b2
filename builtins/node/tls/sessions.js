// A client's sessions. rustls cannot write one out, so the Buffer that a program gets only names one that is kept here.

const { Buffer } = require('node/buffer');

const binding = internalBinding('tls');

const MAX_KEPT = 100;
const NAME_LENGTH = 16;

/** @type {Map<string, Session>} Least recently used first. */
const kept = new Map();

class Session {
  native = binding.sessionNew();
  /** The number of the first ticket since the last full handshake. */
  origin = 0;
  /** @type {string | undefined} */
  name;

  get ticketCount() {
    return binding.sessionCount(this.native);
  }

  /** @param {number} ticket its number, or -1 before the first, which tells the Buffers apart */
  toBuffer(ticket) {
    this.name ??= require('node/crypto/random').randomBytes(NAME_LENGTH).toString('hex');
    kept.delete(this.name);
    kept.set(this.name, this);
    if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value);
    return Buffer.from(this.name + (ticket + 1).toString(16).padStart(8, '0'), 'hex');
  }
}

/** @type {(buffer?: any) => Session} One that is unknown leads to a full handshake. */
const sessionFor = (buffer) =>
  (buffer && kept.get(Buffer.from(buffer).toString('hex', 0, NAME_LENGTH))) || new Session();

module.exports = { sessionFor };
