// One request of a client on its socket: it reads the response, and then frees the socket or reports how it failed.

const active = require('internal/active_handles');
const context = require('internal/async_context');
const { activeChannels } = require('internal/active_channels');
const { Reader, phases, headBits, connectionReset } = require('node/http/reader');
const { IncomingMessage } = require('node/http/incoming');

const { IN_HEAD, UNTIL_CLOSE } = phases;
const { KEEPS_ALIVE, UPGRADES } = headBits;

const kExchange = Symbol('kExchange');

/** @type {(request: any, error: Error) => void} */
function reportError(request, error) {
  activeChannels['http.client.request.error']?.publish({ request, error });
  request.emit('error', error);
}

class Exchange extends Reader {
  /**
   * @param {any} request
   * @param {any} socket any Duplex
   */
  constructor(request, socket) {
    super(socket, request.method === 'HEAD' ? 2 : request.method === 'CONNECT' ? 3 : 1, request);
    this.request = request;
    this.isReleased = false;
    socket[kExchange] = socket.parser = request.parser = request._carrier = this;
    request._takeSocket(socket);
    for (const type in LISTENERS) socket.on(type, LISTENERS[type]);
  }

  /** Returns true to leave HTTP for another protocol. */
  onHead(bits, status, reason, fieldLines) {
    const { request, socket } = this;
    if (request.res) {
      // A second response answers no request.
      this.free();
      socket.destroy();
      return false;
    }
    const response = this.begin(IncomingMessage, bits, fieldLines);
    response.statusCode = status;
    response.statusMessage = reason;
    response.upgrade = (bits & UPGRADES) !== 0;
    if (request.joinDuplicateHeaders) response.joinDuplicateHeaders = true;
    if (status >= 100 && status < 200 && status !== 101 && !response.upgrade) return this.onInterim(response);
    request.res = response;
    if (response.upgrade) return true;

    if ((bits & KEEPS_ALIVE) === 0) request.shouldKeepAlive = false;
    activeChannels['http.client.response.finish']?.publish({ request, response });
    request._endTiming?.(response);
    response.req = request;
    response.on('end', onResponseEnd);
    if (!request.writableFinished) request.on('finish', onRequestFinish);
    socket.on('timeout', onResponseTimeout);
    // The stream must exist to end, even if the program never touches it.
    response._readableState;
    if (request.aborted || !request.emit('response', response)) response._dump();
    return false;
  }

  onInterim(response) {
    if (response.statusCode === 100) this.request.emit('continue');
    const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } =
      response;
    const information = {
      statusCode,
      statusMessage,
      httpVersion,
      httpVersionMajor,
      httpVersionMinor,
      headers,
      rawHeaders,
    };
    this.request.emit('information', information);
    return false;
  }

  onEnd() {}

  onQueued() {}

  onSent() {}

  onFault(error) {
    this.free();
    this.socket.destroy();
    this.fail(error);
  }

  fail(error) {
    this.socket._hadError = true;
    reportError(this.request, error);
  }

  onUpgrade(response, rest) {
    const { request, socket } = this;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    this.free();
    if (request.listenerCount(event) === 0) return socket.destroy();
    this.detach();
    socket.removeListener('error', onSocketError);
    request.upgradeOrConnect = true;
    socket.emit('agentRemove');
    socket._httpMessage = socket.readableFlowing = null;
    request.emit(event, response, socket, rest);
    request._close();
  }

  /** Stops reading. */
  free() {
    const { socket } = this;
    this.native = socket.parser = this.request.parser = null;
    for (const type of ['data', 'end']) socket.removeListener(type, LISTENERS[type]);
  }

  detach() {
    const { request, socket } = this;
    for (const type of ['close', 'drain']) socket.removeListener(type, LISTENERS[type]);
    socket.removeListener('timeout', onResponseTimeout);
    if (request.timeoutCb) socket.removeListener('timeout', request.timeoutCb);
    socket[kExchange] = undefined;
  }

  /** Gives the socket back to the agent, once the request has gone and the response has been read. */
  release() {
    if (this.isReleased) return;
    this.isReleased = true;
    const { request, socket } = this;
    this.free();
    this.detach();
    if (request.timeoutCb) socket.setTimeout?.(0);
    request.timeoutCb = request.res.socket = null;
    request.destroyed = true;
    process.nextTick(() => {
      socket.removeListener('error', onSocketError);
      request._close();
      socket.emit('free');
    });
  }

  /** Ends a body that runs until the connection closes. */
  endInput() {
    if (this.native !== null && this.phase === UNTIL_CLOSE) this.endMessage();
    this.free();
  }
}

/** Runs `body` in the context in which the request was made, as its socket may stem from another. */
function inContext(exchange, body, argument) {
  const outer = context.enter(exchange.request._asyncContext);
  try {
    const handle = active.observer && exchange.request._asyncHandle;
    if (handle === undefined) body(exchange, argument);
    else active.observer.run(handle, () => body(exchange, argument));
  } finally {
    context.enter(outer);
  }
}

/** @this {any} A request whose response came first. The `finish` listeners added before that see it undestroyed. */
function onRequestFinish() {
  if (this.res.readableEnded && this.shouldKeepAlive && !this.destroyed) this._carrier.release();
}

/** @this {any} */
function onResponseEnd() {
  const request = this.req;
  const { socket, _carrier: exchange } = request;
  if (request.timeoutCb) socket.removeListener('timeout', request.timeoutCb);
  socket.removeListener('timeout', onResponseTimeout);
  if (request.shouldKeepAlive) {
    if (request.writableFinished && !this.aborted) exchange.release();
  } else if (socket.writable) {
    if (socket.destroySoon) socket.destroySoon();
    else socket.end();
  }
}

/** @this {any} */
function onResponseTimeout() {
  this._httpMessage?.res?.emit('timeout');
}

/** @this {any} It stands on the socket from the moment that a request has it. */
function onSocketError(error) {
  const request = this._httpMessage;
  this._hadError = true;
  if (!request || request._closed) return;
  const exchange = this[kExchange];
  if (!exchange) return reportError(request, error);
  inContext(exchange, () => {
    reportError(request, error);
    exchange.endInput();
  });
}

function onData(exchange, chunk) {
  const { request } = exchange;
  if (typeof chunk === 'string') chunk = require('node/buffer').Buffer.from(chunk, exchange.socket.readableEncoding);
  exchange.read(chunk, chunk.length, false);
  if (!request.res?.complete || exchange.native === null) return;
  // The start of a second response would be taken for the answer to the next request.
  if (exchange.phase === IN_HEAD) request.shouldKeepAlive = false;
  exchange.free();
}

function onEnd(exchange) {
  const { request, socket } = exchange;
  exchange.endInput();
  if (!request.res && !socket._hadError) exchange.fail(connectionReset('socket hang up'));
  socket.destroy();
}

function onClose(exchange) {
  const { request, socket } = exchange;
  const response = request.res;
  request.destroyed = true;
  if (response && !response.complete) response.destroy(connectionReset('aborted'));
  if (!response && !socket._hadError) exchange.fail(connectionReset('socket hang up'));
  request._outputQueue = null;
  request._close();
  exchange.endInput();
}

/** @type {ThisType<any> & Record<string, Function>} */
const LISTENERS = {
  data(chunk) {
    inContext(this[kExchange], onData, chunk);
  },
  end() {
    inContext(this[kExchange], onEnd);
  },
  close() {
    if (this[kExchange]) inContext(this[kExchange], onClose);
  },
  drain() {
    this._httpMessage?._onSocketDrain();
  },
};

module.exports = { Exchange, onSocketError, reportError };
