// One connection of a server: it reads requests, hands them to the program, and sends the responses in order.

const { methods, now } = internalBinding('http');
const { drain } = internalBinding('tasks');
const { hasPendingTicks } = require('bootstrap/tasks');
const context = require('internal/async_context');
const { createCodedError } = require('internal/errors');
const { Queue } = require('internal/queue');
const { takeInput, returnInput, copyOf } = require('node/net/direct');
const { Reader, phases, headBits, parseError, connectionReset } = require('node/http/reader');
const { finish } = require('node/http/outgoing');
const { LAST, FLUSHED, CLOSED } = require('node/http/flags');
const { activeChannels } = require('internal/active_channels');
const { observers } = require('node/net/observers');

const { BETWEEN, IN_BODY } = phases;
const { KEEPS_ALIVE, UPGRADES, OTHER_VERSION, LACKS_HOST, HAS_EXPECT, DECLARES_BODY } = headBits;
const VERSION_AND_PERSISTENCE = OTHER_VERSION | KEEPS_ALIVE;
const TO_VET = LACKS_HOST | HAS_EXPECT;
const { emit } = require('node/events/emitter').prototype;

const kConnection = Symbol('kConnection');
const FINISH_CHANNEL = 'http.server.response.finish';

const REFUSALS = {
  __proto__: null,
  HPE_HEADER_OVERFLOW: '431 Request Header Fields Too Large',
  HPE_CHUNK_EXTENSIONS_OVERFLOW: '413 Payload Too Large',
  ERR_HTTP_REQUEST_TIMEOUT: '408 Request Timeout',
};

class Connection extends Reader {
  /**
   * @param {any} server
   * @param {any} socket any Duplex
   * @param {any} setup the server's watch, its classes and its options for responses
   */
  constructor(server, socket, setup) {
    super(socket, 0, server);
    this.server = server;
    this.setup = setup;
    /** @type {any} The response whose turn it is. */
    this.response = null;
    /** @type {any} The responses to pipelined requests, and how much output they hold. */
    this.waiting = null;
    this.waitingBytes = 0;
    /** Null, or while the program is being called, false or a response that it has sent whole and left to us. */
    this.sentEarly = null;
    this.requestCount = 0;
    /** Whether a request has been refused with `Connection: close`, so that later ones get no response. */
    this.isClosing = false;
    this.idleSince = 0;
    this.receivingSince = now();
    /** Whether the socket's own timer is measuring the keep-alive timeout. */
    this.borrowsTimer = false;

    socket[kConnection] = socket.parser = this;
    socket.server = server;
    socket._httpMessage = null;
    socket._paused = false;
    socket.setEncoding = refuseEncoding;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const type in LISTENERS) socket.on(type, LISTENERS[type]);
    this.closeListenerCount = 0;
    this.appendCloseListener();
    takeInput(socket, receive);
    setup.watch.connections.add(this);
    setup.watch.expectRequest();
  }

  /** A response closes after the socket's 'close' listeners that precede it, and before those that follow. */
  appendCloseListener() {
    const { socket } = this;
    this.closeListenerCount = socket.off('close', closeResponse).on('close', closeResponse).listenerCount('close');
  }

  /** Starts the clock for a request that has not come whole. */
  awaitRest() {
    if (this.native === null) return;
    if (this.idleSince !== 0) this.idleSince = now();
    if (this.receivingSince !== 0) return;
    this.receivingSince = now();
    this.setup.watch.expectRequest();
  }

  isInBody() {
    return this.phase >= IN_BODY;
  }

  isIdle() {
    return (
      this.phase === BETWEEN &&
      (this.response === null || (this.response.finished && this.response.writableLength === 0))
    );
  }

  /** Returns true to leave HTTP for another protocol. */
  onHead(bits, method, url, fieldLines) {
    const server = this.server;
    const socket = this.socket;
    const setup = this.setup;
    const request = this.begin(setup.Request, bits, fieldLines);
    request.method = methods[method];
    request.url = url;
    request.upgrade = false;
    if (server.joinDuplicateHeaders) request.joinDuplicateHeaders = true;
    this.idleSince = 0;
    if (this.borrowsTimer) {
      this.borrowsTimer = false;
      socket.setTimeout(server.timeout || 0);
    }
    if (bits & UPGRADES) {
      request.upgrade = request.method === 'CONNECT' || !!server.shouldUpgradeCallback(request);
      if (request.upgrade) return true;
    }

    if (this.isClosing) return void this.close();

    const response = new setup.Response(request, setup.responseOptions);
    response._carrier = this;
    response._keepAliveTimeout = +server.keepAliveTimeout;
    if ((bits & VERSION_AND_PERSISTENCE) !== KEEPS_ALIVE) response.shouldKeepAlive = bits & KEEPS_ALIVE;
    if (setup.uniqueKeys !== null) response._uniqueKeys = setup.uniqueKeys;
    activeChannels['http.server.request.start']?.publish({ request, response, socket, server });
    if (observers.time !== undefined) require('node/http/timing').timeResponse(request, response);
    if (setup.skipsEmptyBodies && (bits & DECLARES_BODY) === 0) request._dumped = request._isSpent = true;

    if (this.response === null) {
      this.response = response;
      socket._httpMessage = response;
      response.socket = socket;
      if (socket._events.close?.[this.closeListenerCount] !== undefined) this.appendCloseListener();
    } else {
      (this.waiting ??= new Queue()).push(response);
      this.regulate();
    }

    this.sentEarly = false;
    try {
      if (
        !(bits & TO_VET || server.maxRequestsPerSocket > 0) ||
        bits & OTHER_VERSION ||
        this.vet(request, response, bits)
      )
        server.emit('request', request, response);
    } finally {
      const sent = this.sentEarly;
      this.sentEarly = null;
      if (sent) this.finishEarly(sent);
    }
    return false;
  }

  /** Answers a request that the program is not to see as a 'request', and returns whether it is to. */
  vet(request, response, bits) {
    const { server } = this;
    const refuse = (status, headers) => void response.writeHead(status, headers).end();
    if (bits & LACKS_HOST && server.requireHostHeader) {
      this.isClosing = true;
      return refuse(400, ['Connection', 'close']);
    }
    const limit = server.maxRequestsPerSocket;
    if (typeof limit === 'number' && limit > 0) {
      response._maxRequestsPerSocket = limit;
      response.maxRequestsOnConnectionReached = ++this.requestCount >= limit;
      if (this.requestCount > limit) {
        server.emit('dropRequest', request, this.socket);
        return refuse(503);
      }
    }
    if ((bits & HAS_EXPECT) === 0) return true;
    const asksToContinue = /(?:^|\W)100-continue(?:\W|$)/i.test(request.headers.expect);
    const event = asksToContinue ? 'checkContinue' : 'checkExpectation';
    response._expect_continue = asksToContinue;
    if (server.listenerCount(event) > 0) return void server.emit(event, request, response);
    if (!asksToContinue) return refuse(417);
    response.writeContinue();
    return true;
  }

  /** When nobody can hear the events that end an exchange, they need no ticks, and the request needs no stream. */
  finishEarly(response) {
    const request = response.req;
    if (response._events !== undefined || response.emit !== emit || activeChannels[FINISH_CHANNEL])
      return process.nextTick(finish, response);
    if (request !== this.incoming || request._events !== undefined || request._streamState !== null || this.phase)
      return process.nextTick(finish, response);
    const state = this.socket._readableState;
    // A tick of the program could still add a listener.
    if (state.paused || state.destroyed || hasPendingTicks()) return process.nextTick(finish, response);
    request._isSpent = true;
    response._headFlags |= FLUSHED | CLOSED;
    response.destroyed = true;
    // All that `endMessage` would do for such a request.
    request.complete = true;
    this.incoming = null;
    this.receivingSince = 0;
    this.advance(response);
  }

  /** Rules out `finishEarly` for this request, so that 'finish' keeps its order among the caller's ticks. */
  cancelEarlyFinish() {
    if (this.sentEarly) process.nextTick(finish, this.sentEarly);
    this.sentEarly = null;
  }

  onSent(response) {
    if (response !== this.response) return;
    const request = response.req;
    activeChannels[FINISH_CHANNEL]?.publish({ request, response, socket: this.socket, server: this.server });
    if (request.complete && request._streamState === null && request._events === undefined) {
      request._dumped = true;
      process.nextTick(closeQuietly, response, request);
    } else {
      dumpIfUnread(request);
      process.nextTick(close, response);
    }
    if (request === this.incoming && request.complete) this.forget(request);
    // A `cork` after `end` must not hold back the next response.
    for (let corks = response._corks; corks > 0; corks--) this.socket.uncork();
    this.advance(response);
  }

  /** Lets go of a request that has been read and answered, so that an idle connection holds little. */
  forget(request) {
    if (request._streamState === null || request.readableEnded) this.incoming = null;
    else
      request.prependOnceListener('end', () =>
        process.nextTick(() => this.incoming === request && (this.incoming = null)),
      );
  }

  /** Moves on from a response that has been sent. */
  advance(response) {
    const socket = this.socket;
    this.response = null;
    socket._httpMessage = null;
    response.socket = null;
    if (response._headFlags & LAST) return socket.destroySoon ? socket.destroySoon() : socket.end();
    if (this.waiting !== null && this.waiting.length > 0) {
      const next = (this.response = this.waiting.shift());
      next._takeSocket(socket);
      this.appendCloseListener();
      next.emit('socket', socket);
      next._flush();
      return socket._paused && this.regulate();
    }
    if (socket._paused) this.regulate();
    const { keepAliveTimeout: timeout, keepAliveTimeoutBuffer } = this.server;
    if (timeout > 0 && timeout + keepAliveTimeoutBuffer === this.setup.watch.idleLimit && !socket.timeout)
      this.idleSince = now();
    else this.startIdleTimeout();
  }

  startIdleTimeout() {
    const { socket, server } = this;
    if (!(server.keepAliveTimeout > 0) || this.native === null) return;
    const margin = server.keepAliveTimeoutBuffer;
    const limit = +server.keepAliveTimeout + (margin >= 0 && margin < Infinity ? +margin : 1000);
    if (socket.timeout) {
      this.borrowsTimer = true;
      socket.setTimeout(limit);
    } else {
      this.idleSince = now();
      const watch = this.setup.watch;
      if (watch.idleLimit !== limit) watch.expectIdle(limit);
    }
  }

  deliver(chunk) {
    super.deliver(chunk);
    // As in Node, ticks run before the end of the request is parsed, but only if the loop itself has called `receive`.
    if (!this.isInputLent || this.native === null || this.socket.encrypted) return;
    const outer = context.current();
    drain();
    context.enter(outer);
  }

  onEnd(request) {
    this.receivingSince = 0;
    if (this.response === null) {
      if (request._streamState === null) this.incoming = null;
      else this.forget(request);
    }
  }

  onQueued(change) {
    this.waitingBytes += change;
  }

  /** Stops reading requests from a client that does not read the responses. */
  regulate() {
    const { socket } = this;
    const isBehind =
      this.response !== null && (socket.writableNeedDrain || this.waitingBytes > socket.writableHighWaterMark);
    // The request that is being answered may need the rest of its body first.
    const mustWait = isBehind && this.waiting?.length > 0;
    if (mustWait === socket._paused || this.native === null) return;
    socket._paused = mustWait;
    if (mustWait) socket.pause();
    else socket.resume();
  }

  onFault(error) {
    // Input after the last request is ignored, so that its response is still sent (RFC 9112, section 9.6).
    if (error.code === 'HPE_CLOSED_CONNECTION') return this.close();
    const { socket } = this;
    socket.removeListener('error', LISTENERS.error);
    if (socket.listenerCount('error', ignore) === 0) socket.on('error', ignore);
    if (this.server.emit('clientError', error, socket)) return;
    if (socket.writable && !this.response?._headerSent) {
      socket.write(`HTTP/1.1 ${REFUSALS[error.code] ?? '400 Bad Request'}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  onRequestTimeout() {
    this.receivingSince = 0;
    this.onFault(createCodedError('ERR_HTTP_REQUEST_TIMEOUT'));
  }

  onIdleTimeout() {
    this.idleSince = 0;
    this.socket.emit('timeout');
  }

  upgrade(rest) {
    if (this.phase !== BETWEEN && hasDelimitedBody(this.incoming)) {
      require('node/http/upgrade_body').readUpgradeBody(this, rest);
    } else {
      this.completeUpgrade(rest);
    }
  }

  completeUpgrade(rest) {
    super.upgrade(rest);
  }

  onUpgrade(request, rest) {
    const { server, socket } = this;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    this.releaseSocket();
    if (server.listenerCount(event) === 0) socket.destroy();
    else server.emit(event, request, socket, rest);
  }

  /** Leaves the socket neither flowing nor paused, and without this connection's listeners. */
  releaseSocket() {
    const { socket } = this;
    this.free();
    this.removeListeners(Object.keys(LISTENERS));
    socket.off('close', closeResponse);
    delete socket.setEncoding;
    returnInput(socket);
    socket.readableFlowing = null;
  }

  removeListeners(types) {
    for (const type of types) this.socket.removeListener(type, LISTENERS[type]);
  }

  /** Stops reading. Packages know it as `socket.parser.free()`. */
  free() {
    this.native = this.incoming = this.socket.parser = null;
    this.setup.watch.remove(this);
  }

  /** Discards all further input. */
  close() {
    this.native = null;
    this.phase = BETWEEN;
  }
}

function ignore() {}

/** Without one, all input after the head of an upgrade request belongs to the new protocol. */
function hasDelimitedBody({ method, headers }) {
  return method !== 'CONNECT' && /(?:^|,)\s*chunked$/i.test(headers['transfer-encoding'] || 'chunked');
}

function refuseEncoding() {
  throw createCodedError('ERR_HTTP_SOCKET_ENCODING');
}

function close(response) {
  response._close();
}

/** @this {any} */
function closeResponse() {
  this[kConnection].response?._close();
}

function dumpIfUnread(request) {
  if (!request._consuming && !request._readableState.resumeScheduled) request._dump();
}

/** Closes `response` after ending `request`, which needs no stream unless a listener of `response` has used it. */
function closeQuietly(response, request) {
  if (request._streamState !== null || request._events !== undefined) {
    // This is the tick in which the stream would have ended, had it existed at 'finish'.
    const state = request._readableState;
    if (!state.endEmitted && !state.errored && state.length === 0) {
      state.endEmitted = true;
      request.emit('end');
      request.destroy();
    }
    return response._close();
  }
  request._isSpent = true;
  response._close();
  if (request._events !== undefined) process.nextTick(emitClose, request);
}

function emitClose(request) {
  request.emit('close');
}

/** Takes input straight from a net.Socket. */
function receive(socket, length, bytes) {
  if (socket._events.data !== onData) {
    // The program listens too.
    socket.push(copyOf(bytes, 0, length));
    return;
  }
  const connection = socket[kConnection];
  connection.read(bytes, length, true);
  if (connection.phase !== BETWEEN) connection.awaitRest();
}

/** @this {any} */
function onData(chunk) {
  const connection = this[kConnection];
  connection.read(chunk, chunk.length, false);
  if (connection.phase !== BETWEEN) connection.awaitRest();
}

/** @type {ThisType<any> & Record<string, Function>} Shared by all sockets, so that a connection needs no closures. */
const LISTENERS = {
  data: onData,

  end() {
    const connection = this[kConnection];
    if (connection.phase !== BETWEEN)
      return connection.onFault(parseError('HPE_INVALID_EOF_STATE', 'Invalid EOF state', 0));
    const { waiting, response, server } = connection;
    const last = waiting?.length > 0 ? waiting.items[waiting.head + waiting.length - 1] : response;
    if (server.httpAllowHalfOpen && last) last._last = true;
    else this.end();
  },

  error(error) {
    this[kConnection].onFault(error);
  },

  drain() {
    const connection = this[kConnection];
    if (this._paused) connection.regulate();
    this._httpMessage?._onSocketDrain();
  },

  timeout() {
    const { incoming, server } = this[kConnection];
    const listeners = [incoming?.complete === false && incoming, this._httpMessage, server];
    if (listeners.filter((emitter) => emitter && emitter.emit('timeout', this)).length === 0) this.destroy();
  },

  close() {
    const connection = this[kConnection];
    const { response, waiting } = connection;
    const responses = response === null ? [] : [response];
    while (waiting?.length > 0) responses.push(waiting.shift());
    connection.free();
    for (const response of responses) {
      if (!response.writableFinished) response.req._abortSignal?.();
      response.req.destroy(connectionReset('aborted'));
    }
    for (const queued of responses) if (queued !== response) queued.destroy(connectionReset('aborted'));
  },
};

module.exports = { Connection };
