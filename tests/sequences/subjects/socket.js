// net.Socket, as a client and as an accepted socket, and net.Server, on TCP and on Unix sockets.
//
// The other end of each connection is a passive socket in the same process, which acts only in steps. The kernel
// delivers a small loopback write before the system call returns, so the order of events depends on no clock.

const { once } = require('node:events');
const net = require('node:net');
const { setImmediate: waitForImmediate, setTimeout: sleep } = require('node:timers/promises');
const { crc32 } = require('node:zlib');
const { addGaps, argument, call, listen, listenToSome, pick } = require('../steps');
const { createStepGenerator, getStreamState } = require('../streams');

const HOST = '127.0.0.1';
/** More than the kernel buffers for a peer that does not read. */
const LARGE_WRITE_SIZE = 6 << 20;
const LONG_TIMEOUT_MS = 1_000_000;
const SETTLE_TURN_COUNT = 3;
const SOCKET_STATE = ['connecting', 'pending', 'readyState', 'bytesRead', 'bufferSize', 'timeout'];

const withQuietGap = (step) => ({ ...step, gap: 'quiet' });

function generateSocketSequence(random, role) {
  const generateCallback = () => (random.chance(0.4) ? [argument.callback()] : []);
  const generateConnect = () => {
    const destination = random.weighted([
      [8, 'listening'],
      [2, 'refusing'],
      [2, 'name'],
      [0.5, 'unknownName'],
    ]);
    return call('socket', 'connectTo', destination, ...generateCallback());
  };
  const extraChoices = [
    [role === 'client' ? 2.5 : 0.3, generateConnect],
    [1, call('socket', 'reset')],
    [0.7, call('socket', 'destroySoon')],
    [1, () => call('socket', random.pick(['ref', 'unref']))],
    [0.5, () => call('socket', 'setKeepAlive', random.chance(0.5), 60_000)],
    [1, () => call('socket', 'setTimeout', random.pick([0, LONG_TIMEOUT_MS]), ...generateCallback())],
  ];
  const generateStep = createStepGenerator(random, 'socket', { readable: true, writable: true, extraChoices });
  const generateTopLevelStep = () =>
    random.weighted([
      [12, () => addGaps(random, [generateStep()])],
      [3, () => addGaps(random, [call('peer', 'write', random.pick(['a', 'bcd', 'é€', '0123456789']))])],
      [2.5, () => addGaps(random, [call('peer', random.pick(['end', 'end', 'destroy', 'reset']))])],
      [0.7, () => addGaps(random, [listen('socket', random.pick(['connect', 'timeout', 'close']), [generateStep()])])],
      [role === 'client' ? 0.3 : 0, () => [call('socket', 'once', 'close', argument.callback([generateConnect()]))]],
      [0.3, () => addGaps(random, [call('socket', 'writeLarge', ...generateCallback())])],
      [0.3, () => [withQuietGap(call('peer', 'resume'))]],
      [0.4, () => [withQuietGap(call('socket', 'expireTimeout'))]],
    ]);
  const steps = [
    ...generateStep.generateListeners(),
    ...listenToSome(random, 'socket', ['connect', 'ready', 'timeout', 'data'], 0.5),
    ...(role === 'client' && random.chance(0.85)
      ? addGaps(random, [generateConnect()], ['none', 'tick', 'immediate', 'quiet', 'quiet'])
      : []),
    ...random.repeat(2, 12, generateTopLevelStep).flat(),
  ];
  const socketOptions = random.options({ allowHalfOpen: [true], highWaterMark: [1, 4, 16] }, 0.4);
  if (role === 'accepted' && random.chance(0.2)) socketOptions.pauseOnConnect = true;
  if (role === 'client' && random.chance(0.15)) socketOptions.onread = random.pick(['continue', 'pause']);
  return { options: socketOptions, steps };
}

function generateServerSequence(random) {
  const generateCallback = (isNested) =>
    random.chance(0.6) ? [argument.callback(isNested || random.chance(0.7) ? undefined : [generateStep(true)])] : [];
  const generateStep = (isNested) =>
    random.weighted([
      [4, () => call('server', 'listenOn', random.pick(['free', 'free', 'used']), ...generateCallback(isNested))],
      [3, () => call('server', 'close', ...generateCallback(isNested))],
      [1.5, () => call('server', 'getConnections', argument.callback())],
      [1, () => call('server', random.pick(['ref', 'unref']))],
      [0.7, () => call('server', 'setMaxConnections', random.integer(0, 2))],
      [0.5, call('server', 'abort')],
      [0.5, call('server', 'dispose')],
      [1.5, () => call('server', 'callAccepted', random.pick(['destroy', 'end', 'resume']))],
    ]);
  const generateTopLevelStep = () =>
    random.weighted([
      [10, () => addGaps(random, [generateStep()])],
      [1, () => [listen('server', random.pick(['listening', 'connection', 'close']), [generateStep(true)])]],
      [4, () => [withQuietGap(call('peer', 'connect'))]],
      [2, () => [withQuietGap(call('peer', random.pick(['end', 'destroy', 'reset'])))]],
    ]);
  const steps = [
    ...listenToSome(random, 'server', ['error'], 0.9),
    ...listenToSome(random, 'server', ['listening', 'connection', 'close']),
    ...(random.chance(0.7) ? addGaps(random, [call('server', 'listenOn', 'free')]) : []),
    ...random.repeat(2, 12, generateTopLevelStep).flat(),
  ];
  return { options: random.options({ allowHalfOpen: [true], pauseOnConnect: [true] }), steps };
}

function generate(random) {
  const role = random.pick(['client', 'client', 'client', 'accepted', 'accepted', 'server']);
  const { options, steps } = role === 'server' ? generateServerSequence(random) : generateSocketSequence(random, role);
  return { options: { ...options, role, isUnix: random.chance(0.35) }, steps };
}

/** The other ends of the subject's connections. Steps act on the newest. */
class Peers {
  sockets = [];
  isStalled = false;
  #checksums = new Map();

  add(socket) {
    this.sockets.push(socket);
    socket.on('error', () => {});
    socket.on('data', (chunk) => this.#checksums.set(socket, crc32(chunk, this.#checksums.get(socket))));
    if (this.isStalled) socket.pause();
  }

  get #newest() {
    return this.sockets.at(-1);
  }

  write(text) {
    if (this.#newest?.writable) this.#newest.write(text);
  }

  end() {
    this.#newest?.end();
  }

  destroy() {
    this.#newest?.destroy();
  }

  reset() {
    if (this.#newest?.localPort && this.#newest.writable) this.#newest.resetAndDestroy();
    else this.destroy();
  }

  stall() {
    this.isStalled = true;
    for (const socket of this.sockets) socket.pause();
  }

  resume() {
    this.isStalled = false;
    for (const socket of this.sockets) socket.resume();
  }

  /** How much of an interrupted large write arrives depends on the kernel's buffer sizes. */
  describe() {
    return this.sockets.map((socket) => {
      const isPartial = socket.bytesRead > 1000 && socket.bytesRead < LARGE_WRITE_SIZE;
      const input = isPartial ? 'partial' : `${socket.bytesRead} bytes, crc ${this.#checksums.get(socket)}`;
      return `${input}, ${socket.errored?.code ?? socket.readyState}`;
    });
  }
}

let pathCount = 0;
let largeChunk;
/** Holds a port on which nothing listens. */
let refusingSocket;

const createAddress = (isUnix, directory) =>
  isUnix ? { path: `${directory}/${++pathCount}.sock` } : { host: HOST, port: 0 };

const getAddress = (server, address = server.address()) =>
  typeof address === 'string' ? { path: address } : { host: HOST, port: address.port };

async function startServer(options, isUnix, directory) {
  const server = net.createServer({ ...options, noDelay: true }).listen(createAddress(isUnix, directory));
  await once(server, 'listening');
  return server;
}

const connectPeer = (server) => net.connect({ ...getAddress(server), allowHalfOpen: true, noDelay: true });

async function waitForTurns() {
  for (let index = 0; index < SETTLE_TURN_COUNT; index++) await waitForImmediate();
}

/** Ports and paths differ between processes. */
const describeError = (error) =>
  error && `${error.syscall}: ${error.message.replace(/:\d+/g, ':PORT').replace(/\/\S+\.sock/, 'PATH')}`;

async function setUpSocket({ role = 'client', isUnix, onread, ...options }, { directory, record }) {
  const peers = new Peers();
  const peerServer = await startServer({ allowHalfOpen: true }, isUnix, directory);
  peerServer.on('connection', (peer) => peers.add(peer));
  const servers = [peerServer];
  let socket;
  if (role === 'accepted') {
    servers.push(await startServer(options, isUnix, directory));
    peers.add(connectPeer(servers[1]));
    [[socket]] = await Promise.all([once(servers[1], 'connection'), once(peers.sockets[0], 'connect')]);
  } else {
    const callback = (length, buffer) => {
      record('socket', 'onread', buffer.subarray(0, length));
      return onread !== 'pause';
    };
    socket = new net.Socket({ ...options, noDelay: true, onread: onread && { buffer: Buffer.alloc(256), callback } });
  }
  await waitForTurns();

  for (const event of ['lookup', 'connectionAttempt', 'connectionAttemptFailed']) {
    socket.on(event, (...values) =>
      record(
        'socket',
        event,
        values.find((value) => value instanceof Error),
      ),
    );
  }
  // A step is skipped where Node has a defect that mote does not share. See tests/js/net/call_order.test.js.
  let pendingAttemptCount = 0;
  let isOutputPending = false;
  let isResetPending = false;
  for (const name of ['_write', '_writev', '_final']) {
    const method = socket[name];
    socket[name] = (...values) => {
      isOutputPending ||= socket.connecting;
      if (name !== '_final' || !isResetPending) method.apply(socket, values);
    };
  }
  socket.on('connectionAttemptFailed', () => pendingAttemptCount--);
  socket.on('connect', () => {
    pendingAttemptCount--;
    isOutputPending = false;
  });
  const isShuttingDown = () => socket.writableEnded && !socket.writableFinished;
  const { end, pause } = socket;
  let isTimeoutRequested = false;
  let isFailing = false;
  Object.assign(socket, {
    // Node calls the callback of a corked write twice.
    end: (...values) => (socket.errored && socket.writableCorked ? 'skipped' : end.apply(socket, values)),
    // Node calls `onread` although the socket is paused.
    pause: () => (onread && socket.connecting ? 'skipped' : pause.call(socket)),
    reset() {
      // During a shutdown, Node fails with EINVAL and never closes the descriptor.
      if (isShuttingDown()) return 'skipped';
      isResetPending ||= this.connecting;
      return this.resetAndDestroy();
    },
    connectTo(destination, ...rest) {
      // Node applies an abandoned attempt, or the output that waited for it, to the next connection.
      if (this.destroyed && (pendingAttemptCount > 0 || isOutputPending)) return 'skipped';
      // Node loses the request of the first attempt, and may fail an assertion.
      if (isUnix && pendingAttemptCount > 0) return 'skipped';
      // Node never completes the shutdown.
      if (!this.pending && isShuttingDown()) return 'skipped';
      pendingAttemptCount++;
      const address = getAddress(peerServer);
      if (destination === 'refusing' && isUnix) {
        address.path = `${directory}/missing.sock`;
      } else if (destination === 'refusing') {
        address.port = (refusingSocket ??= new net.BoundSocket({ host: HOST, port: 0 })).address().port;
      } else if (destination !== 'listening' && !isUnix) {
        const error = destination === 'name' ? null : Object.assign(new Error('unknown'), { code: 'ENOTFOUND' });
        address.host = 'peer.test';
        address.lookup = (_host, _options, callback) => setImmediate(callback, error, [{ address: HOST, family: 4 }]);
      }
      return this.connect(address, ...rest);
    },
    writeLarge(...rest) {
      peers.stall();
      return this.write((largeChunk ??= Buffer.alloc(LARGE_WRITE_SIZE, 'large')), ...rest);
    },
    expireTimeout() {
      isTimeoutRequested = true;
    },
  });

  /** Whether a peer has yet to observe bytes that the socket has dispatched, or that it has closed. */
  function isInTransit(peer, index) {
    if (peers.isStalled || !peer.readable) return false;
    const isOpen = index === peers.sockets.length - 1 && !socket.pending;
    return isOpen ? peer.bytesRead < socket._bytesDispatched : !socket.connecting;
  }

  let observations;
  return {
    targets: { socket, peer: peers },
    getState: () => ({
      socket: {
        ...getStreamState(socket),
        ...pick(socket, SOCKET_STATE),
        // Node still counts the discarded writes while it calls their callbacks.
        bytesWritten: (isFailing ||= socket.destroyed || Boolean(socket.errored))
          ? socket._bytesDispatched
          : socket.bytesWritten,
        // Node keeps the empty address that it reads before the descriptor exists.
        hasLocalPort: !socket.connecting && socket.localPort > 0,
        hasRemotePort: socket.remotePort > 0,
        error: describeError(socket.errored),
      },
      peer: { observations },
    }),
    async waitUntilIdle() {
      do await waitForTurns();
      while (peers.sockets.some(isInTransit));
      // The timer is armed only while nothing else happens. A stalled write would postpone it.
      if (isTimeoutRequested && !peers.isStalled) {
        socket.prependOnceListener('timeout', () => socket.setTimeout(0)).setTimeout(1);
        await sleep(2);
      }
      isTimeoutRequested = isFailing = false;
      if (!socket.connecting) pendingAttemptCount = 0;
      observations = peers.describe();
    },
    tearDown() {
      for (const open of [socket, ...peers.sockets]) open.on('error', () => {}).destroy();
      for (const server of servers) server.close();
    },
  };
}

async function setUpServer({ isUnix, ...options }, { directory, record }) {
  const otherServer = await startServer({}, isUnix, directory);
  const server = net.createServer(options);
  const controller = new AbortController();
  const accepted = [];
  const peers = Object.assign(new Peers(), {
    connect() {
      if (server.listening) this.add(connectPeer(server));
    },
  });
  server.on('drop', (details) => record('server', 'drop', details && Object.keys(details).sort()));
  server.on('connection', (socket) => {
    const name = `accepted${accepted.push(socket)}`;
    for (const event of ['end', 'error', 'close']) socket.on(event, (value) => record('server', name, event, value));
  });
  Object.assign(server, {
    listenOn(destination, ...rest) {
      const address = destination === 'used' ? getAddress(otherServer) : createAddress(isUnix, directory);
      return this.listen({ ...address, signal: controller.signal }, ...rest);
    },
    setMaxConnections(count) {
      this.maxConnections = count;
    },
    abort: () => controller.abort(),
    dispose: () => server[Symbol.asyncDispose](),
    callAccepted: (method) => void accepted.at(-1)?.[method](),
  });
  let observations;
  return {
    targets: { server, peer: peers },
    getState: () => ({
      server: { listening: server.listening, addressType: server.address() && typeof server.address() },
      peer: { observations },
    }),
    async waitUntilIdle() {
      await waitForTurns();
      observations = peers.describe();
    },
    tearDown() {
      for (const socket of [...accepted, ...peers.sockets]) socket.destroy();
      server.close();
      otherServer.close();
    },
  };
}

const setUp = (options, context) => (options.role === 'server' ? setUpServer : setUpSocket)(options, context);

module.exports = { generate, setUp };
