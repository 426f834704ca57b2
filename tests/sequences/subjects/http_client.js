// ClientRequest and its response, for one request or two that share an agent, against a scripted peer.

const http = require('node:http');
const net = require('node:net');
const { once } = require('node:events');
const messages = require('../http_messages');
const { call, listenToSome } = require('../steps');

const REQUEST_EVENTS = [...messages.OUTGOING_EVENTS, 'abort', 'continue', 'information', 'upgrade'];

function generateResponse(random, method) {
  const interim = random.chance(0.15) ? [`HTTP/1.1 ${random.pick(['100 Continue', '102 Processing'])}\r\n\r\n`] : [];
  // Without a Connection field, mote's agent waits for a timer before it reuses the socket.
  const start = `HTTP/1.1 200 OK\r\nConnection: ${random.chance(0.2) ? 'close' : 'keep-alive'}\r\n`;
  const [fields, ...body] = messages.generateFraming(random);
  const parts = random.weighted([
    [12, [start + fields, ...(method === 'HEAD' ? [] : body)]],
    [1, ['HTTP/1.1 204 No Content\r\nConnection: keep-alive\r\n\r\n']],
    [1, ['HTTP/1.0 200 OK\r\n\r\n', 'until ', 'close']],
    [0.5, ['HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: test\r\n\r\n', 'frame']],
    [0.5, ['HTTP/1.1 2', 'invalid\r\n']],
  ]);
  return [...interim, ...parts];
}

function generate(random) {
  const steps = [];
  const handlers = [];
  for (let index = 0, requestCount = random.pick([1, 1, 2]); index < requestCount; index++) {
    const [request, response] = [`request${index}`, `response${index}`];
    const generateStep = messages.createStepGenerator(random, response, request, (_generateCallback, generateError) => [
      [0.5, () => call(request, 'destroy', ...generateError())],
      [0.4, () => call(request, 'abort')],
      [0.2, () => call(request, 'setNoDelay', true)],
    ]);
    const method = random.pick(['GET', 'GET', 'POST', 'POST', 'HEAD']);
    const headers = random.chance(0.1) ? { Expect: '100-continue' } : messages.generateHeaders(random);
    const handlerSteps = [
      ...generateStep.generateListeners(response, messages.INCOMING_EVENTS),
      ...random.repeat(0, 3, generateStep),
      ...(random.chance(0.4) ? [call(response, 'resume')] : []),
    ];
    handlers.push({ steps: handlerSteps });
    const peerSteps = messages.generatePeerSteps(random, generateResponse(random, method));
    steps.push(
      call('client', 'request', index, { method, headers, ...random.options({ timeout: [messages.TIMEOUT_MS] }, 0.1) }),
      ...(random.chance(0.9) ? [call('client', 'listenForResponse', index)] : []),
      ...listenToSome(random, request, ['error'], 0.95),
      ...generateStep.generateListeners(request, REQUEST_EVENTS),
      // An 'immediate' gap would race with the connection.
      ...random.repeat(0, 3, () => ({ ...generateStep(), gap: random.pick(['none', 'none', 'tick', 'quiet']) })),
      ...(random.chance(0.6) ? [call(request, 'end')] : []),
      messages.createQuietStep(),
      ...generateStep.generateListeners('socket', ['data', ...messages.SOCKET_EVENTS]),
      ...messages.interleaveSteps(random, random.repeat(0, 5, generateStep), peerSteps),
    );
  }
  const options = {
    handlers,
    ...random.options({ observeStreams: [true], keepAlive: [true] }, 0.5),
    ...random.options({ highWaterMark: [4, 200], maxSockets: [1] }, 0.2),
  };
  return { options, steps };
}

async function setUp(options, context) {
  const { handlers = [], keepAlive, maxSockets, highWaterMark } = options;
  const server = net.createServer({ allowHalfOpen: true }, (connection) => targets.peer.attach(connection));
  const instance = messages.createInstance(options, context, server);
  const { targets } = instance;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const agent = new http.Agent({ keepAlive, maxSockets });
  let socket;
  agent.createConnection = (settings) => (socket = net.connect(settings));
  // A socket in the pool, or on its way there, is no target: it concerns the agent, not a request.
  const isPooled = () =>
    socket?._httpMessage?.res?.socket === null || Object.values(agent.freeSockets).flat().includes(socket);
  Object.defineProperty(targets, 'socket', { enumerable: true, get: () => (isPooled() ? undefined : socket) });
  targets.peer.isEnabled = () => !isPooled();
  const common = { agent, highWaterMark, host: '127.0.0.1', port: server.address().port, setHost: false };
  targets.client = {
    request(index, settings) {
      const request = (targets[`request${index}`] = http.request({ ...common, ...settings }));
      // A deliberate difference: Node repeats 'close' if the response is read after its socket has closed.
      const { emit } = request;
      request.once('close', () => (request.emit = (...args) => args[0] !== 'close' && emit.apply(request, args)));
      // A deliberate difference: after a complete response Node emits no 'drain', which stalls an upload. Writes that
      // could need one are skipped once the response has begun, or if a cork could delay them until then.
      const { write } = request;
      request.write = (chunk, ...rest) =>
        (request.res || request.writableCorked > 0) && (highWaterMark || chunk?.length > 1000)
          ? 'skipped'
          : write.call(request, chunk, ...rest);
    },
    listenForResponse(index) {
      targets[`request${index}`]?.on('response', (response) => {
        targets[`response${index}`] = response;
        context.record(`request${index}`, 'response', response.statusCode, response.httpVersion);
        context.runSteps(handlers[index]?.steps ?? []);
      });
    },
  };
  return {
    ...instance,
    tearDown() {
      for (const request of [targets.request0, targets.request1]) request?.on('error', () => {}).destroy();
      agent.destroy();
      instance.tearDown();
    },
  };
}

module.exports = { generate, setUp };
