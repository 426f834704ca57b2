const assert = require('node:assert/strict');
const http = require('node:http');
const net = require('node:net');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test, mustNotCall } = require('../harness');
const { withServer } = require('./support');

const REQUEST = 'GET / HTTP/1.1\r\nHost: a\r\n\r\n';
const connectTo = (server) => net.connect(server.address().port, '127.0.0.1');

test('request.signal aborts only if the client leaves before the response', () =>
  withServer({}, undefined, async (_origin, server) => {
    const client = connectTo(server).resume();
    client.write(REQUEST);
    const [{ signal }, response] = await once(server, 'request');
    await once(response.end(), 'close');
    client.write(REQUEST);
    const [request] = await once(server, 'request');
    await once(request.resume(), 'close');
    assert.equal(request.signal.aborted, false);
    client.destroy();
    await once(request.signal, 'abort');
    assert.equal(signal.aborted, false);
  }));

test('a request without listeners can be resumed before its body arrives', () =>
  withServer({}, undefined, async (_origin, server) => {
    const client = connectTo(server);
    client.write('POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: 2\r\n\r\n');
    const [request, response] = await once(server, 'request');
    request.resume();
    await new Promise(setImmediate);
    client.write('ab');
    while (!request.complete) await new Promise(setImmediate);
    response.end('done');
    assert.match(await text(client), /done$/);
  }));

test('closeIdleConnections closes a connection that has sent nothing', () =>
  withServer({}, mustNotCall(), async (_origin, server) => {
    const client = connectTo(server).resume();
    await once(server, 'connection');
    server.closeIdleConnections();
    await once(client, 'close');
    assert.equal(client.bytesRead, 0);
  }));

test("a failed write goes to the callback of end, without 'finish'", () =>
  withServer({}, undefined, async (_origin, server) => {
    const client = connectTo(server);
    client.once('data', () => client.resetAndDestroy()).write(REQUEST);
    const [, response] = await once(server, 'request');
    response.on('finish', mustNotCall());
    const error = await new Promise((resolve) => response.end(Buffer.alloc(16 << 20), resolve));
    assert.ok(error instanceof Error);
    assert.equal(response.writableFinished, false);
  }));

test("a message without a socket emits 'close' when it is destroyed", async () => {
  const message = new http.OutgoingMessage();
  await once(message.destroy(), 'close');
  assert.equal(message.closed, true);
});

test('an agent destroys an idle socket that receives data', () =>
  withServer({ keepAliveTimeout: 0 }, undefined, async (origin, server) => {
    const clientRequest = http.get(origin, { agent: new http.Agent({ keepAlive: true }) }, (reply) => reply.resume());
    const [{ socket }, response] = await once(server, 'request');
    response.end();
    await once(clientRequest.socket, 'free');
    socket.write('HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n');
    await once(clientRequest.socket, 'close');
    assert.deepEqual(Object.keys(clientRequest.agent.freeSockets), []);
  }));
