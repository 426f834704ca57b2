// One question to the name servers: each in turn over UDP, for several rounds, and over TCP if the answer is cut short.

const { encodeQuery, decodeResponse } = internalBinding('dns');
const { ipVersion } = internalBinding('socket');
const { Buffer } = require('node/buffer');
const { setTimeout, clearTimeout } = require('node/timers');

/** By the response's code. */
const FAILURES = [undefined, 'EFORMERR', 'ESERVFAIL', 'ENOTFOUND', 'ENOTIMP', 'EREFUSED'];
const SHORTEST_WAIT = 250;

/**
 * @typedef {{ address: string, port: number }} Server
 * @typedef {{ servers: Server[], local: Record<number, string>, timeout: number, maxTimeout: number, tries: number }} Channel
 */

class Query {
  #attempts = 0;
  /** Ends the exchange that is under way. */
  #hangUp = () => {};

  /**
   * @param {Channel} channel
   * @param {string} name in ASCII
   * @param {number} type
   * @param {(failure: string | undefined, records?: any[]) => void} done called once, never by the constructor
   */
  constructor(channel, name, type, done) {
    this.channel = channel;
    this.name = name;
    this.type = type;
    this.done = done;
    // RFC 7686: these names must not leak to DNS.
    if (/(^|\.)onion\.?$/i.test(name)) this.finish('ENOTFOUND');
    else if (channel.servers.length === 0) this.finish('ENOSERVER');
    else this.#ask(false);
  }

  /** @type {(failure: string | undefined, records?: any[]) => void} */
  finish(failure, records) {
    this.#hangUp();
    if (this.done) process.nextTick(this.done, failure, records);
    this.done = null;
  }

  #retry(failure) {
    const { servers, tries } = this.channel;
    if (++this.#attempts < servers.length * tries) this.#ask(false);
    else this.finish(failure);
  }

  #ask(overTcp) {
    this.#hangUp();
    const query = encodeQuery(this.name, this.type);
    if (!query) return this.finish('EBADNAME');
    const { servers, local, timeout, maxTimeout } = this.channel;
    const server = servers[this.#attempts % servers.length];
    const round = Math.floor(this.#attempts / servers.length);
    const wait = Math.min(Math.max(timeout, SHORTEST_WAIT) * 2 ** round, maxTimeout || Math.max(timeout, 5000));

    let isOver = false;
    const onResponse = (bytes) => {
      const response = isOver ? undefined : decodeResponse(bytes, query);
      if (response) this.#consider(response, overTcp);
    };
    const onFailure = () => isOver || this.#retry('ECONNREFUSED');
    const exchange = overTcp ? exchangeOverTcp : exchangeOverUdp;
    const close = exchange(server, local[ipVersion(server.address)], query, onResponse, onFailure);
    const timer = setTimeout(() => this.#retry('ETIMEOUT'), wait);
    this.#hangUp = () => {
      if (!isOver) close();
      isOver = true;
      clearTimeout(timer);
    };
  }

  #consider({ code, truncated, records = undefined }, overTcp) {
    const failure = code === 0 ? undefined : (FAILURES[code] ?? 'EBADRESP');
    if (truncated && !overTcp) return this.#ask(true);
    if (failure === 'ESERVFAIL' || failure === 'ENOTIMP' || failure === 'EREFUSED') this.#retry(failure);
    else this.finish(failure ?? (records ? undefined : 'EBADRESP'), records);
  }
}

/** Each exchange has a socket of its own, so that its port is as hard to guess as its id. */
function exchangeOverUdp({ address, port }, localAddress, query, onResponse, onFailure) {
  const udp = internalBinding('udp');
  const isIpv6 = ipVersion(address) === 6;
  const socket = udp.create(isIpv6);
  const status =
    udp.bind(socket, localAddress ?? (isIpv6 ? '::' : '0.0.0.0'), 0, false, false, false) ||
    udp.connect(socket, address, port) ||
    udp.send(socket, query);
  if (status < 0) process.nextTick(onFailure);
  else udp.receive(socket, (message) => (typeof message === 'number' ? onFailure() : onResponse(message)));
  return () => udp.close(socket);
}

function exchangeOverTcp({ address, port }, localAddress, query, onResponse, onFailure) {
  const socket = require('node/net').connect({ host: address, port, localAddress });
  let received = Buffer.alloc(0);
  socket.on('error', onFailure).on('end', onFailure);
  socket.on('data', (chunk) => {
    received = Buffer.concat([received, chunk]);
    if (received.length < 2 || received.length < 2 + received.readUInt16BE(0)) return;
    onResponse(received.subarray(2, 2 + received.readUInt16BE(0)));
    onFailure();
  });
  socket.write(Buffer.concat([Buffer.of(query.length >> 8, query.length), query]));
  return () => socket.destroy();
}

module.exports = { Query };
