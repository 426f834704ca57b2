// A server's connections, and their time limits.
//
// A request sets no timer of its own. A connection only notes since when it has been idle or receiving, and two timers
// for the whole server look through them. Each runs only while there is something for it to find.

const { now } = internalBinding('http');
const { setTimeout, clearTimeout } = require('node/timers');

const LONGEST_DELAY = 2 ** 31 - 1;

class Watch {
  constructor(server) {
    this.server = server;
    /** @type {Set<any>} */
    this.connections = new Set();
    this.idleTimer = null;
    /** How long an idle connection was to be kept when `idleTimer` was set. */
    this.idleLimit = 0;
    this.requestTimer = null;
  }

  /** Makes sure that a connection that has just turned idle is looked at within `limit`. */
  expectIdle(limit, delay = limit) {
    clearTimeout(this.idleTimer);
    this.idleLimit = limit;
    this.idleTimer = setTimeout(() => this.sweepIdle(), Math.min(delay, LONGEST_DELAY)).unref();
  }

  sweepIdle() {
    const limit = this.idleLimit;
    const time = now();
    let earliest = Infinity;
    this.idleTimer = null;
    this.idleLimit = 0;
    const expired = [];
    for (const connection of this.connections) {
      const since = connection.idleSince;
      if (since === 0) continue;
      if (time - since >= limit) expired.push(connection);
      else if (since < earliest) earliest = since;
    }
    // Connections that expire close together share one sweep.
    if (earliest < Infinity) this.expectIdle(limit, Math.max(earliest + limit - time + 1, limit / 16));
    for (const connection of expired) connection.onIdleTimeout();
  }

  /** Makes sure that a connection that is waiting for the rest of a request is looked at. */
  expectRequest() {
    const { headersTimeout, requestTimeout, connectionsCheckingInterval } = this.server;
    if (this.requestTimer !== null || !(headersTimeout > 0 || requestTimeout > 0)) return;
    const delay = Math.min(connectionsCheckingInterval || 30000, LONGEST_DELAY);
    this.requestTimer = setTimeout(() => this.sweepRequests(), delay).unref();
  }

  sweepRequests() {
    const requestLimit = this.server.requestTimeout || Infinity;
    const headLimit = Math.min(this.server.headersTimeout || Infinity, requestLimit);
    const time = now();
    this.requestTimer = null;
    const expired = [];
    for (const connection of this.connections) {
      const since = connection.receivingSince;
      if (since === 0) continue;
      if (time - since > (connection.isInBody() ? requestLimit : headLimit)) expired.push(connection);
      else this.expectRequest();
    }
    for (const connection of expired) connection.onRequestTimeout();
  }

  remove(connection) {
    this.connections.delete(connection);
    if (this.connections.size > 0) return;
    clearTimeout(this.idleTimer);
    clearTimeout(this.requestTimer);
    this.idleTimer = this.requestTimer = null;
    this.idleLimit = 0;
  }
}

module.exports = { Watch };
