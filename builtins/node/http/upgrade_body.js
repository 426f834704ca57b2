// An upgrade request that has a body. The body goes to the request, and the new protocol starts after it.

const { parse } = internalBinding('http');
const Duplex = require('node/stream/duplex');
const { Buffer } = require('node/buffer');
const { copyOf } = require('node/net/direct');
const { events, phases, parseError, connectionReset } = require('node/http/reader');

const { EVENT, PHASE, FAULT } = events;

/** Stands in for the socket in an 'upgrade' event that is emitted before the body is complete. */
class UpgradeStream extends /** @type {any} */ (Duplex) {
  #socket;
  #request;

  constructor(socket, request) {
    super({ allowHalfOpen: socket.allowHalfOpen });
    this.#socket = socket;
    this.#request = request;
    socket.on('error', (error) => this.destroy(error));
    socket.on('close', () => {
      if (!request.complete) request.destroy(connectionReset('aborted'));
      // After a clean end of input, buffered data stays readable.
      if (request.complete && socket.readableEnded && !this.readableEnded) this.once('end', () => this.destroy());
      else this.destroy();
    });
    socket.on('end', () => {
      this.push(null);
      if (!request.complete) socket.end();
    });
  }

  _read() {
    // A body that the program does not read would block the new protocol.
    if (this.#request.complete) this.#socket.resume();
    else this.#request.resume();
  }

  _write(chunk, encoding, callback) {
    this.#socket.write(chunk, encoding, callback);
  }

  _final(callback) {
    this.#socket.end(() => callback());
  }

  _destroy(error, callback) {
    this.#socket.destroy();
    callback(error);
  }
}

/**
 * Takes over the input of `connection` after the head of an accepted upgrade request, and emits 'upgrade'.
 * @param {any} connection
 * @param {Uint8Array} rest the input that followed the head
 */
function readUpgradeBody(connection, rest) {
  const { native: parser, incoming: request, server, socket } = connection;
  let isFailed = false;

  /** Returns the input after the body, or undefined while the body is incomplete. */
  function parseBody(bytes, length) {
    let remainder;
    const onStep = (bits, start, text, lines, _bytes, end) => {
      connection.phase = bits & PHASE;
      if ((bits & EVENT) === FAULT) connection.onFault(parseError(text, lines, end));
      else connection.onRest(bits & EVENT, start, text, lines, bytes, end, length);
      if (connection.phase === phases.BETWEEN) remainder = copyOf(bytes, end, length);
      return remainder === undefined;
    };
    if (!isFailed) parse(parser, bytes, length, onStep);
    return remainder;
  }

  connection.awaitRest();
  // This stops the parse loop that delivered the head.
  connection.native = null;
  connection.isInputLent = true;
  // The default handler would write an HTTP response into the new protocol.
  connection.onFault = (error) => {
    isFailed = true;
    if (!server.emit('clientError', error, socket)) socket.destroy();
  };
  const head = parseBody(rest, rest.length);
  if (head !== undefined) return connection.completeUpgrade(head);
  if (isFailed) return;
  if (server.listenerCount('upgrade') === 0) return void socket.destroy();

  connection.removeListeners(['end', 'error', 'drain']);
  const stream = new UpgradeStream(socket, request);
  const forward = (chunk) => stream.push(chunk) || socket.pause();
  connection.read = (bytes, length) => {
    const remainder = parseBody(bytes, length);
    if (remainder === undefined) return;
    request.complete = true;
    if (request._streamState !== null) request.push(null);
    connection.releaseSocket();
    socket.on('data', forward).resume();
    if (remainder.length > 0) forward(remainder);
  };
  server.emit('upgrade', request, stream, Buffer.alloc(0));
}

module.exports = { readUpgradeBody };
