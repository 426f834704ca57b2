// IncomingMessage and ServerResponse, in a handler and after it, for up to three requests on one connection.

const http = require('node:http');
const net = require('node:net');
const { once } = require('node:events');
const messages = require('../http_messages');
const { call, listen } = require('../steps');

// Only the first response is given 1xx statuses: in the queue, Node can put one between a head and its body.
function generateRequest(random, isFirst, isLast) {
  const method = random.pick(['GET', 'GET', 'POST', 'POST', 'POST', 'HEAD']);
  const field = random.weighted([
    [8, ''],
    [isFirst ? 2 : 0, 'Expect: 100-continue\r\n'],
    [0.2, 'Expect: other\r\n'],
    [isLast ? 2 : 0, 'Connection: close\r\n'],
  ]);
  // Input after the last request of a connection is left out: Node answers it with 400, against RFC 9112.
  const isOld = isLast && random.chance(0.1);
  // After trailers, Node runs ticks before each later request of the connection, so only the last one has them.
  const [fields, ...body] = method === 'POST' && !isOld ? messages.generateFraming(random, isLast) : ['\r\n'];
  const keepAlive = isOld && random.chance(0.5) ? 'Connection: keep-alive\r\n' : '';
  return [`${method} / HTTP/1.${isOld ? 0 : 1}\r\nHost: a\r\n${keepAlive || field}${fields}`, ...body];
}

function generate(random) {
  const requestCount = random.pick([1, 1, 2, 2, 3]);
  const [generators, handlers, parts] = [[], [], []];
  for (let index = 0; index < requestCount; index++) {
    const [request, response] = [`request${index}`, `response${index}`];
    const generateStep = messages.createStepGenerator(random, request, response, (generateCallback, generateError) => [
      [2, () => call(response, 'writeHead', random.pick([200, 200, 404, 204, 304]), messages.generateHeaders(random))],
      [0.5, () => call('control', 'destroyResponse', response, ...generateError())],
      [
        index === 0 ? 0.8 : 0,
        () => call(response, random.pick(['writeContinue', 'writeProcessing']), ...generateCallback()),
      ],
    ]);
    const steps = [
      ...generateStep.generateListeners(request, messages.INCOMING_EVENTS),
      ...generateStep.generateListeners(response, messages.OUTGOING_EVENTS),
      ...(index === 0 ? generateStep.generateListeners('socket', messages.SOCKET_EVENTS) : []),
      ...(index === 0 && random.chance(0.08) ? [listen('socket', 'data')] : []),
      ...random.repeat(0, 4, generateStep),
      ...(random.chance(0.3) ? [call(response, 'end', 'abc')] : []),
    ];
    generators.push(generateStep);
    handlers.push({ steps });
    parts.push(...generateRequest(random, index === 0, index === requestCount - 1));
  }
  const [first, ...peerSteps] = messages.generatePeerSteps(random, parts);
  const calls = random.repeat(0, 7, () => random.pick(generators)());
  const options = {
    handlers,
    ...random.options({ observeStreams: [true] }, 0.4),
    ...random.options({ events: [['checkContinue'], ['clientError'], ['timeout']] }, 0.2),
    // With a small mark, which pipelined request pauses the socket depends on the size of each write to it.
    ...random.options({ highWaterMark: requestCount === 1 ? [4, 200] : [2000] }, 0.25),
    ...random.options({ httpAllowHalfOpen: [true], maxRequestsPerSocket: [1, 2] }, 0.05),
  };
  return { options, steps: [{ ...first, gap: 'quiet' }, ...messages.interleaveSteps(random, calls, peerSteps)] };
}

async function setUp(options, context) {
  const { handlers = [], events = [], highWaterMark, httpAllowHalfOpen = false, maxRequestsPerSocket = 0 } = options;
  class ServerResponse extends http.ServerResponse {
    constructor(...args) {
      super(...args);
      // A deliberate difference: mote closes a response that has no listener before it dispatches a request from the
      // same read, where Node does so a tick later. That doubles the pipelined throughput.
      if (targets.peer.lastText.split(' / HTTP/').length > 2) this.on('unused', () => {});
    }
  }
  const server = http.createServer({ ServerResponse, highWaterMark, keepAliveTimeout: messages.TIMEOUT_MS });
  Object.assign(server, { httpAllowHalfOpen, maxRequestsPerSocket });
  const instance = messages.createInstance(options, context, server);
  const { targets } = instance;
  // A deliberate difference: an incomplete, destroyed response in the queue blocks Node's connection, and closes mote's.
  targets.control.destroyResponse = (name, error) => {
    if (targets[name]?.socket || targets[name]?.writableEnded) targets[name].destroy(error);
  };
  let requestCount = 0;
  for (const event of ['request', ...events]) {
    server.on(event, (...values) => {
      if (!(values[0] instanceof http.IncomingMessage)) return context.record('server', event, ...values);
      const index = requestCount++;
      [targets[`request${index}`], targets[`response${index}`]] = values;
      context.record('server', event, values[0].method, values[0].httpVersion);
      context.runSteps(handlers[index]?.steps ?? []);
    });
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = net.connect({ port: server.address().port, host: '127.0.0.1', allowHalfOpen: true });
  targets.peer.attach(client);
  [[targets.socket]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  return instance;
}

module.exports = { generate, setUp };
