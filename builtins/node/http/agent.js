// http.Agent: a pool of connections, kept by the name of the place that they lead to.

const EventEmitter = require('node/events/emitter');
const { now } = internalBinding('http');
const { hasInput } = internalBinding('socket');
const net = require('node/net');
const { kReceiver, copyOf } = require('node/net/flow');
const { validateNumber, validateOneOf, validateString } = require('internal/validators');
const context = require('internal/async_context');

/** The options and the async context of a request that waits for a connection. */
const kWaiting = Symbol('kWaiting');
/** The time from which a socket may carry a second request; undefined until its first response has ended. */
const kReusableAt = Symbol('kReusableAt');

/**
 * Some devices close after each response without sending `Connection: close`. Unless the first response on a connection
 * has a Connection header, the second request waits this many milliseconds for the end of input.
 */
const CLOSE_GRACE_PERIOD = 10;

/**
 * @this {any}
 * @param {any} [options]
 */
function Agent(options) {
  if (!(this instanceof Agent)) return new /** @type {any} */ (Agent)(options);
  const self = /** @type {any} */ (this);
  EventEmitter.call(self);
  // To net.connect(), a path would name a Unix socket.
  const own = (self.options = { __proto__: null, ...options, noDelay: options?.noDelay ?? true, path: null });
  const margin = own.agentKeepAliveTimeoutBuffer;
  // Subclasses define some of these as accessors, so they are assigned.
  Object.assign(self, {
    defaultPort: own.defaultPort || 80,
    protocol: own.protocol || 'http:',
    requests: { __proto__: null },
    sockets: { __proto__: null },
    freeSockets: { __proto__: null },
    keepAliveMsecs: own.keepAliveMsecs || 1000,
    keepAlive: own.keepAlive || false,
    maxSockets: own.maxSockets || Agent.defaultMaxSockets,
    maxFreeSockets: own.maxFreeSockets || 256,
    scheduling: own.scheduling || 'lifo',
    maxTotalSockets: own.maxTotalSockets === undefined ? Infinity : own.maxTotalSockets,
    totalSocketCount: 0,
    agentKeepAliveTimeoutBuffer: Number.isFinite(margin) && margin >= 0 ? margin : 1000,
  });
  validateOneOf(self.scheduling, 'scheduling', ['fifo', 'lifo']);
  validateNumber(self.maxTotalSockets, 'maxTotalSockets', 1);
  self.on('free', onFree);
  self.on('newListener', onNewListener);
}
Object.setPrototypeOf(Agent.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Agent, EventEmitter);
Agent.defaultMaxSockets = Infinity;

function removeFrom(table, name, item) {
  const list = table[name];
  const at = list?.indexOf(item) ?? -1;
  if (at < 0) return;
  if (list.length > 1) list.splice(at, 1);
  else delete table[name];
}

/** The name to ask a TLS server for: that in the Host header, unless it is an address. */
function serverNameFor(request, options) {
  const header = request.getHeader('host');
  if (header) validateString(header, 'options.headers.host');
  const name = header ? (/^\[(.*)\]/.exec(header)?.[1] ?? header.split(':', 1)[0]) : options.host;
  return net.isIP(name) ? '' : name;
}

function completeOptions(agent, request, given) {
  const options = { ...given, ...agent.options };
  if (options.socketPath) options.path = options.socketPath;
  if (!options.servername && options.servername !== '') options.servername = serverNameFor(request, options);
  return options;
}

function handOver(agent, request, socket) {
  if (socket[kReceiver] === onIdleInput) socket[kReceiver] = null;
  request.onSocket(socket);
  const { timeout } = request;
  if (timeout !== undefined && timeout !== (agent.options.timeout || 0)) socket.setTimeout(timeout);
}

/**
 * Whether the kernel holds no data, end of input or error for an idle socket. The loop may not have polled since the
 * server closed the connection, and a request cannot be repeated safely once it is written.
 */
function isQuiescent(socket) {
  const fd = socket._handle?.fd;
  return !(fd >= 0 && hasInput(fd));
}

const isInGracePeriod = (socket) => socket[kReusableAt] > 0 && socket[kReusableAt] > now();

/** Frees a busy socket after its grace period. If it closes instead, `serveWaiting` opens another connection. */
function deferFree(socket) {
  socket.once('error', onIdleError);
  require('node/timers').setTimeout(
    () => {
      socket[kReusableAt] = 0;
      if (!socket.destroyed) socket.off('error', onIdleError).emit('free');
    },
    Math.max(socket[kReusableAt] - now(), 1),
  );
}

function enqueueRequest(agent, name, request, options) {
  request[kWaiting] = { options, context: context.current() };
  (agent.requests[name] ??= []).push(request);
}

function takeFreeSocket(agent, name) {
  const free = agent.freeSockets[name];
  if (free === undefined) return undefined;
  let socket;
  do {
    socket = agent.scheduling === 'fifo' ? free.shift() : free.pop();
    if (socket && !socket.destroyed && !(socket.writable && isQuiescent(socket))) socket.destroy();
  } while (socket?.destroyed);
  if (free.length === 0) delete agent.freeSockets[name];
  return socket;
}

/** @this {any} */
function onIdleError(error) {
  this.destroy();
  this.emit('agentRemove', error);
}

/** Data on an idle socket answers no request, and would otherwise be parsed as the response to the next one. */
function onIdleInput(socket, length, bytes) {
  if (!socket._httpMessage && socket.listenerCount('data') === 0) return void socket.destroy();
  // The program has taken the socket from the pool.
  socket[kReceiver] = null;
  if (!socket.push(copyOf(bytes, 0, length))) socket._handle?.readStop();
}

/** @this {any} A request is done with its socket. */
function onFree(socket, options) {
  if (!socket.writable || socket.readableLength > 0) return void socket.destroy();
  const name = this.getName(options);
  const next = this.requests[name]?.[0];
  const previous = socket._httpMessage;
  const hasCarriedRequest = socket[kReusableAt] !== undefined || !!previous?.res;
  if (hasCarriedRequest) socket[kReusableAt] ??= previous.res.headers.connection ? 0 : now() + CLOSE_GRACE_PERIOD;
  if (next) {
    if (isInGracePeriod(socket)) return deferFree(socket);
    // The 'close' event then opens a connection for the waiting request.
    if (hasCarriedRequest && !isQuiescent(socket)) return void socket.destroy();
    removeFrom(this.requests, name, next);
    if (!hasCarriedRequest) next.reusedSocket = false;
    return handOver(this, next, socket);
  }
  const freeCount = this.freeSockets[name]?.length ?? 0;
  const hasRoom =
    freeCount < this.maxFreeSockets &&
    freeCount + (this.sockets[name]?.length ?? 0) <= this.maxSockets &&
    this.totalSocketCount <= this.maxTotalSockets;
  const isWanted = this.keepAlive && (previous ? previous.shouldKeepAlive : hasCarriedRequest) && hasRoom;
  if (!isWanted || !this.keepSocketAlive(socket)) return void socket.destroy();
  socket._httpMessage = null;
  this.removeSocket(socket, options);
  socket.once('error', onIdleError);
  if (socket[kReceiver] === null) socket[kReceiver] = onIdleInput;
  (this.freeSockets[name] ??= []).push(socket);
}

function forwardKeyLog(agent, socket) {
  socket.on('keylog', (line) => agent.emit('keylog', line, socket));
}

/** @this {any} */
function onNewListener(type) {
  if (type !== 'keylog' || this.listenerCount(type) > 0) return;
  for (const socket of Object.values(this.sockets).flat()) forwardKeyLog(this, socket);
}

/** Follows a socket for as long as it belongs to the agent. */
function adopt(agent, socket, options) {
  const name = agent.getName(options);
  (agent.sockets[name] ??= []).push(socket);
  agent.totalSocketCount++;
  const leave = () => {
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  const listeners = {
    free: () => agent.emit('free', socket, options),
    close: leave,
    timeout: () => agent.freeSockets[name]?.includes(socket) && socket.destroy(),
    agentRemove() {
      for (const type in listeners) socket.removeListener(type, listeners[type]);
      leave();
    },
  };
  for (const type in listeners) socket.on(type, listeners[type]);
  if (agent.listenerCount('keylog') > 0) forwardKeyLog(agent, socket);
}

/** Opens a connection for a waiting request, now that there is room: for this name if one waits, else for another. */
function serveWaiting(agent, name, options) {
  if (!agent.requests[name]?.length) {
    name = Object.keys(agent.requests).find((other) => !agent.sockets[other]?.length);
    if (name === undefined) return;
    options = agent.requests[name][0][kWaiting].options;
  }
  const request = agent.requests[name][0];
  const outer = context.enter(request[kWaiting]?.context);
  try {
    agent.createSocket(request, options, (error, socket) => {
      if (!error) return socket.emit('free');
      removeFrom(agent.requests, name, request);
      request.onSocket(socket, error);
    });
  } finally {
    context.enter(outer);
  }
}

/** @type {ThisType<any> & object} */
const methods = {
  createConnection: (...args) => net.createConnection(...args),

  getName({ host, port, localAddress, family, socketPath } = /** @type {any} */ ({})) {
    const name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    return name + (family === 4 || family === 6 ? `:${family}` : '') + (socketPath ? `:${socketPath}` : '');
  },

  addRequest(request, given, port, localAddress) {
    const options = completeOptions(
      this,
      request,
      typeof given === 'string' ? { host: given, port, localAddress } : given,
    );
    const { proxyEnv } = this.options;
    const proxyError = proxyEnv && require('node/http/proxy_env').findProxyError(proxyEnv, this.protocol, options);
    if (proxyError) return request.onSocket(undefined, proxyError);
    const name = this.getName(options);
    const busy = (this.sockets[name] ??= []);
    const socket = takeFreeSocket(this, name);
    if (socket) {
      this.reuseSocket(socket, request);
      busy.push(socket);
      if (!isInGracePeriod(socket)) return handOver(this, request, socket);
      enqueueRequest(this, name, request, options);
      deferFree(socket);
    } else if (busy.length < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      this.createSocket(request, options, (error, created) => {
        if (error) request.onSocket(created, error);
        else handOver(this, request, created);
      });
    } else {
      if (busy.length === 0) delete this.sockets[name];
      enqueueRequest(this, name, request, options);
    }
  },

  createSocket(request, given, callback) {
    const options = completeOptions(this, request, given);
    options._agentKey = this.getName(options);
    options.encoding = null;
    if (this.keepAlive)
      Object.assign(options, { keepAlive: this.keepAlive, keepAliveInitialDelay: this.keepAliveMsecs });
    let isAnswered = false;
    const answer = (error, socket) => {
      if (isAnswered) return;
      isAnswered = true;
      if (error) return callback(error);
      adopt(this, socket, options);
      callback(null, socket);
    };
    const socket = this.createConnection(options, answer);
    if (socket) answer(null, socket);
  },

  removeSocket(socket, options) {
    const name = this.getName(options);
    removeFrom(this.sockets, name, socket);
    if (!socket.writable) removeFrom(this.freeSockets, name, socket);
    serveWaiting(this, name, options);
  },

  keepSocketAlive(socket) {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    let timeout = this.options.timeout || 0;
    const hint = /^timeout=(\d+)/.exec(socket._httpMessage?.res?.headers['keep-alive'] ?? '');
    // Leaving before the server does avoids sending a request into a connection that it is closing.
    const serverTimeout = hint ? +hint[1] * 1000 - this.agentKeepAliveTimeoutBuffer : Infinity;
    if (serverTimeout <= 0) return false;
    timeout = Math.min(timeout, serverTimeout);
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return true;
  },

  reuseSocket(socket, request) {
    socket.removeListener('error', onIdleError);
    socket.ref?.();
    request.reusedSocket = true;
  },

  destroy() {
    for (const socket of [...Object.values(this.freeSockets), ...Object.values(this.sockets)].flat()) socket.destroy();
  },
};
Object.assign(Agent.prototype, methods);

/** @type {{ keepAlive: boolean, scheduling: string, timeout: number, proxyEnv?: Record<string, string> }} */
const GLOBAL_OPTIONS = { keepAlive: true, scheduling: 'lifo', timeout: 5000 };
if (process.env.NODE_USE_ENV_PROXY === '1') GLOBAL_OPTIONS.proxyEnv = { ...process.env };

module.exports = { Agent, globalAgent: new /** @type {any} */ (Agent)(GLOBAL_OPTIONS), GLOBAL_OPTIONS };
