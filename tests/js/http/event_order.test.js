const assert = require('node:assert/strict');
const http = require('node:http');
const net = require('node:net');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test, mustCall, mustNotCall } = require('../harness');
const { withServer, sendRawRequest } = require('./support');

const GET = 'GET / HTTP/1.1\r\nHost: a\r\n\r\n';
const LAST_GET = 'GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n';
const LAST_POST = 'POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: 2\r\n\r\n';

/** Resolves to the entries that `handler(request, response, record)` records for the input `input`. */
async function trace(input, handler) {
  const entries = [];
  const record = (entry) => () => entries.push(entry);
  await withServer(
    {},
    (request, response) => handler(request, response, record),
    (_, server) => sendRawRequest(server, input),
  );
  return entries;
}

test('an unread empty request ends without flowing, before its response closes', async () => {
  const listen = (request, record) => ['resume', 'end', 'close'].map((event) => request.on(event, record(event)));
  for (const isLate of [false, true]) {
    const entries = await trace(LAST_GET, (request, response, record) => {
      if (isLate) response.on('finish', () => listen(request, record));
      else listen(request, record);
      response.on('close', record('response close'));
      setImmediate(() => response.end());
    });
    assert.deepEqual(entries, ['end', 'response close', 'close']);
  }
});

test("a request emits 'close' to a listener that its response's 'close' adds", async () => {
  const entries = await trace(LAST_GET, (request, response, record) =>
    response.on('close', () => request.on('close', record('close'))).end(),
  );
  assert.deepEqual(entries, ['close']);
});

test("a late listener gets 'readable' for an empty request", async () => {
  const entries = await trace(LAST_GET, (request, response, record) =>
    setImmediate(() => request.once('readable', record('readable')).on('end', () => response.end())),
  );
  assert.deepEqual(entries, ['readable']);
});

test('a body that is read after the end of the response is not discarded', async () => {
  const entries = await trace(`${LAST_POST}ab`, (request, response, record) => {
    response.end();
    request.on('data', (chunk) => record(`${chunk} ${request.complete}`)());
  });
  assert.deepEqual(entries, ['ab false']);
});

test('nothing is dispatched from a destroyed socket', async () => {
  const entries = await trace(GET + GET, (request, _response, record) => record('request')(request.socket.destroy()));
  assert.deepEqual(entries, ['request']);
});

test('the end of a request resumes a paused socket', () =>
  withServer({}, undefined, async (_origin, server) => {
    server.on('request', (request, response) => request.socket.pause() && response.end());
    const client = net.connect(server.address().port, '127.0.0.1');
    client.write(GET);
    await once(client, 'data');
    client.write(LAST_GET);
    assert.match(await text(client), /^HTTP\/1.1 200/);
  }));

test('destroying a request after its complete response keeps the socket and emits no error', () =>
  withServer(
    {},
    (_, response) => response.end('ab'),
    async (origin) => {
      const agent = new http.Agent({ keepAlive: true });
      const request = http.get(origin, { agent }).on('error', mustNotCall());
      const [response] = await once(request, 'response');
      while (!response.complete) await new Promise(setImmediate);
      await once(request.destroy(new Error('late')), 'close');
      assert.deepEqual([request.socket.destroyed, request.errored], [false, null]);
      if (process.versions.mote) assert.equal(response.setTimeout(1000), response);
      agent.destroy();
    },
  ));

test('a reset ends a body that has no length, and is reported on the request', async () => {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const request = http.get({ host: '127.0.0.1', port: server.address().port, agent: false });
  request.on(
    'error',
    mustCall((error) => assert.equal(error.code, 'ECONNRESET')),
  );
  const [socket] = await once(server, 'connection');
  socket.write('HTTP/1.0 200 OK\r\n\r\nall');
  const [response] = await once(request, 'response');
  socket.resetAndDestroy();
  server.close();
  assert.equal(await text(response), 'all');
});

test('a request whose socket is destroyed before it is assigned reports a reset', async () => {
  const socket = new net.Socket();
  const request = http.request({ createConnection: () => socket }).destroy(new Error('unused'));
  socket.destroy();
  assert.equal((await once(request, 'error'))[0].code, 'ECONNRESET');
});

test("listeners that the handler's own tick adds get the events of a response that has ended", async () => {
  const entries = await trace(LAST_GET, (request, response, record) => {
    process.nextTick(() => {
      response.on('finish', record('finish')).on('close', record('response close'));
      request.on('close', record('request close'));
    });
    response.end('ok');
  });
  assert.deepEqual(entries, ['finish', 'response close', 'request close']);
});

test("a request that ends after its response is not yet destroyed in an earlier 'finish' listener", async () => {
  const server = net.createServer((socket) => {
    socket.once('data', () => socket.write('HTTP/1.1 200 OK\r\nConnection: keep-alive\r\nContent-Length: 0\r\n\r\n'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const agent = new http.Agent({ keepAlive: true });
  const request = http.request({ host: '127.0.0.1', port: server.address().port, method: 'POST', agent });
  request.on(
    'finish',
    mustCall(() => assert.equal(request.destroyed, false)),
  );
  request.on('response', (response) => response.pipe(request)).flushHeaders();
  await once(request, 'close');
  assert.equal(request.destroyed, true);
  agent.destroy();
  server.close();
});
