// What the HTTP subjects share: random calls on messages and their socket, and a peer that acts only when a step says so.

const { Writable } = require('node:stream');
const { addGaps, argument, call, listen, listenToSome, pick } = require('./steps');
const { getStreamState } = require('./streams');

/** Never expires: `control.expireTimeout` stands for the timer. */
const TIMEOUT_MS = 3_600_000;

const INCOMING_EVENTS = ['end', 'close', 'aborted', 'error', 'timeout', 'pause', 'resume'];
const OUTGOING_EVENTS = ['finish', 'prefinish', 'close', 'drain', 'error', 'timeout', 'socket'];
const SOCKET_EVENTS = ['end', 'finish', 'close', 'error', 'timeout'];
const OUTGOING_STATE = ['headersSent', 'destroyed', 'closed', 'errored', 'socket', 'shouldKeepAlive'].concat(
  ['Ended', 'Finished', 'Corked', 'NeedDrain', 'Length'].map((suffix) => `writable${suffix}`),
);
const HEADERS = [
  ['X-Name', 'value'],
  ['X-Name', ['a', 'b']],
  ['X-Accent', 'é'],
  ['Content-Length', 3],
  ['Transfer-Encoding', 'chunked'],
  ['Connection', 'close'],
  ['Connection', 'keep-alive'],
];

const generateHeaders = (random) => Object.fromEntries(random.repeat(0, 2, () => random.pick(HEADERS)));

const generateChunkArguments = (random) =>
  random.weighted([
    [8, () => [random.pick(['abc', 'abc', 'é€', '0123456789abcdefghij'])]],
    [4, [argument.buffer('xyz')]],
    [0.5, [argument.buffer('0123456789', 7000)]],
    [1, () => [random.pick(['', argument.buffer(''), argument.uint8array('typed')])]],
    [1, () => ['616263', random.pick(['hex', 'latin1', 'utf8', 'utf-8'])]],
  ]);

/**
 * Returns `generateStep()` for a pair of messages, which `incoming` and `outgoing` name. `getExtraChoices` returns
 * further `[weight, value]` pairs.
 */
function createStepGenerator(random, incoming, outgoing, getExtraChoices) {
  let depth = 0;
  function generateNestedSteps() {
    if (depth > 0 || !random.chance(0.4)) return undefined;
    depth++;
    const steps = random.repeat(1, 2, generateStep);
    depth--;
    return steps;
  }
  const generateCallback = () => (random.chance(0.4) ? [argument.callback(generateNestedSteps())] : []);
  const generateError = () => (random.chance(0.5) ? [argument.error('destroy')] : []);
  const choices = [
    [2, () => call(incoming, 'resume')],
    [1, () => call(incoming, 'pause')],
    [1.5, () => call(incoming, 'read', ...random.pick([[], [], [0], [2]]))],
    [2, () => listen(incoming, random.pick(['data', 'data', 'readable']), generateNestedSteps())],
    [2, () => listen(incoming, random.pick(['end', ...INCOMING_EVENTS]), generateNestedSteps())],
    [1, () => call(incoming, 'pipe', argument.target(random.pick(['sink', outgoing])))],
    [0.2, () => call(incoming, 'unpipe')],
    [0.5, () => call(incoming, 'setEncoding', random.pick(['utf8', 'hex']))],
    [0.5, () => call(incoming, 'destroy', ...generateError())],
    [0.5, () => call(random.pick([incoming, outgoing]), 'setTimeout', TIMEOUT_MS, ...generateCallback())],
    [4, () => call(outgoing, 'write', ...generateChunkArguments(random), ...generateCallback())],
    [2, () => call(outgoing, 'end', ...generateCallback())],
    [3, () => call(outgoing, 'end', ...generateChunkArguments(random), ...generateCallback())],
    [1.5, () => call(outgoing, 'setHeader', ...random.pick(HEADERS))],
    [0.4, () => call(outgoing, 'removeHeader', random.pick(HEADERS)[0])],
    [0.2, () => call(outgoing, 'setHeader', 'X-Invalid', 'a\nb')],
    [0.2, () => call(outgoing, 'write', random.pick([null, 7]))],
    [1, () => call(outgoing, 'flushHeaders')],
    [0.8, () => call(outgoing, 'cork')],
    [0.8, () => call('control', 'uncork', outgoing)],
    [0.5, () => call(outgoing, 'addTrailers', { 'X-Sum': random.pick(['1', 'é']) })],
    [2, () => listen(outgoing, random.pick(OUTGOING_EVENTS), generateNestedSteps())],
    // Node's server keeps reading if its socket is paused while a 'resume' event is pending, as in most listeners.
    [0.8, () => call('socket', random.pick([depth > 0 ? 'end' : 'pause', 'resume', 'end', 'destroy']))],
    [0.1, () => call('socket', 'destroy', argument.error('socket'))],
    [0.6, () => listen('socket', random.pick(SOCKET_EVENTS))],
    ...getExtraChoices(generateCallback, generateError),
  ];
  const generateStep = () => random.weighted(choices);
  generateStep.generateListeners = (target, events) =>
    listenToSome(random, target, events, random.pick([0, 0, 0.7, 1]));
  return generateStep;
}

/**
 * Merges `calls` with `peerSteps`, keeping the order of each. The process is quiet before and after a step of the
 * peer, so that the order in which the kernel reports sockets does not matter.
 */
function interleaveSteps(random, calls, peerSteps) {
  const queues = [addGaps(random, calls), [...peerSteps]];
  const steps = [];
  while (queues[0].length + queues[1].length > 0) {
    if (!random.chance(queues[1].length / (queues[0].length + queues[1].length))) steps.push(queues[0].shift());
    else steps.push(createQuietStep(), { ...queues[1].shift(), gap: 'quiet' });
  }
  return [...steps, createQuietStep(), call('control', 'observeStreams')];
}

/** Its target does not exist, so it only waits. */
const createQuietStep = () => ({ ...call('none', 'wait'), gap: 'quiet' });

/** Steps that send `parts`, some of them joined, and may be interrupted by a timeout or a disconnection. */
function generatePeerSteps(random, parts) {
  const texts = [];
  for (const part of parts) texts.push(texts.length > 0 && random.chance(0.5) ? texts.pop() + part : part);
  const steps = texts.map((text) => call('peer', 'send', text));
  if (random.chance(0.15)) steps.splice(random.integer(0, steps.length), 0, call('control', 'expireTimeout'));
  if (random.chance(0.35)) {
    steps.splice(random.integer(0, steps.length), Infinity, call('peer', random.pick(['end', 'end', 'reset'])));
  }
  return steps;
}

/** The parts of a message that follow its start line, with a random framing. */
const generateFraming = (random, allowsTrailers = true) =>
  random.weighted([
    [1, ['Content-Length: 0\r\n\r\n']],
    [4, ['Content-Length: 8\r\n\r\n', 'body', 'text']],
    [2, ['Transfer-Encoding: chunked\r\n\r\n', '2\r\nab\r\n', '6\r\ncdefgh\r\n', '0\r\n\r\n']],
    [allowsTrailers ? 1 : 0, ['Transfer-Encoding: chunked\r\n\r\n', '2\r\nab\r\n', '0\r\nX-Sum: 2\r\n\r\n']],
    [0.3, ['Transfer-Encoding: chunked\r\n\r\n', '2\r\nab\r\n', 'invalid\r\n']],
  ]);

/** The other end of the connections. What it has received enters the trace only when the process is quiet. */
class Peer {
  connections = [];
  snapshot = {};
  lastText = '';
  isEnabled = () => true;

  attach(socket) {
    const connection = { socket, text: '', isClosed: false };
    const markClosed = () => (connection.isClosed = true);
    socket.setNoDelay().setEncoding('latin1').on('end', markClosed).on('error', markClosed);
    socket.on('data', (text) => (connection.text += text));
    this.connections.push(connection);
  }

  send(text) {
    this.lastText = text;
    if (this.isEnabled()) this.connections.at(-1)?.socket.write(text, 'latin1');
  }

  end() {
    if (this.isEnabled()) this.connections.at(-1)?.socket.end();
  }

  reset() {
    if (this.isEnabled()) this.connections.at(-1)?.socket.resetAndDestroy();
  }

  takeSnapshot() {
    for (const [index, { text, isClosed }] of this.connections.entries()) {
      // In pieces, because the trace abbreviates long text.
      const pieces = text.replace(/^Date: .*/gm, 'Date').replace(/(?:0123456789){100,}/g, (run) => `<${run.length}>`);
      this.snapshot[`received${index}`] = pieces.match(/[^]{1,60}/g);
      this.snapshot[`isClosed${index}`] = isClosed;
    }
  }
}

function getMessageState(message, observesStreams) {
  if (message.setHeader) return pick(message, [...OUTGOING_STATE, 'aborted', 'reusedSocket']);
  const state = pick(message, ['complete', 'aborted', 'socket', 'rawTrailers']);
  return observesStreams ? { ...state, ...getStreamState(message) } : state;
}

/**
 * The instance of a subject, to whose `targets` it adds the socket and the messages. Reading the state of a stream is
 * itself a use of it, so that starts only with the option or the step `observeStreams`.
 */
function createInstance({ observeStreams = false }, context, server) {
  const peer = new Peer();
  const sink = new Writable({
    highWaterMark: 4,
    write(chunk, _encoding, callback) {
      context.record('sink', 'write', chunk);
      process.nextTick(callback);
    },
  }).on('finish', () => context.record('sink', 'finish'));
  const control = {
    observeStreams: () => void (observeStreams = true),
    // A deliberate difference: an unmatched `uncork` makes Node withhold later writes, and mote ignores it.
    uncork: (name) => void (targets[name]?.writableCorked > 0 && targets[name].uncork()),
    expireTimeout: () => void (targets.socket?.destroyed === false && targets.socket.emit('timeout')),
  };
  const targets = { peer, sink, control };
  return {
    targets,
    getState() {
      const state = { peer: peer.snapshot, socket: pick(targets.socket, ['destroyed', 'writableEnded']) };
      for (const name in targets) {
        if (/^re(?:quest|sponse)/.test(name)) state[name] = getMessageState(targets[name], observeStreams);
      }
      return state;
    },
    waitUntilIdle: () => peer.takeSnapshot(),
    tearDown() {
      for (const { socket } of peer.connections) socket.destroy();
      targets.socket?.destroy();
      server.close();
    },
  };
}

module.exports = {
  INCOMING_EVENTS,
  OUTGOING_EVENTS,
  SOCKET_EVENTS,
  TIMEOUT_MS,
  createInstance,
  createQuietStep,
  createStepGenerator,
  generateFraming,
  generateHeaders,
  generatePeerSteps,
  interleaveSteps,
};
