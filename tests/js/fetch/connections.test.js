const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { setTimeout } = require('node:timers/promises');
const { test } = require('../harness');
const { formatResponse, withRawServer, fetchText } = require('./support');

const getText = async (url, agent) => text((await once(http.get(url, { agent }), 'response'))[0]);
const countConnections = (requests) => new Set(requests.map(({ socket }) => socket)).size;

for (const headerLines of ['', 'Connection: keep-alive\r\n']) {
  const respondAndClose = (socket) => {
    socket.write(formatResponse(200, headerLines));
    socket.destroy();
  };

  test(`fetch does not reuse a connection that closed after ${JSON.stringify(headerLines)}`, () =>
    withRawServer(respondAndClose, async (origin, requests) => {
      for (let index = 0; index < 6; index++) assert.equal(await fetchText(origin, { method: 'POST' }), 'ok');
      assert.equal(requests.length, 6);
    }));

  // In Node this is a race.
  if (!process.versions.mote) continue;
  test(`an agent does not reuse a connection that closed after ${JSON.stringify(headerLines)}`, () =>
    withRawServer(respondAndClose, async (origin, requests) => {
      const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
      for (const path of ['/0', '/1']) await getText(origin + path, agent);
      await Promise.all(['/2', '/3', '/4'].map((path) => getText(origin + path, agent)));
      assert.equal(requests.map(({ line }) => line[5]).join(''), '01234');
    }));
}

test('a persistent connection without a Connection header is reused', () =>
  withRawServer(
    (socket) => socket.write(formatResponse()),
    async (origin, requests) => {
      const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
      for (let index = 0; index < 3; index++) await getText(origin, agent);
      await Promise.all([getText(origin, agent), getText(origin, agent)]);
      assert.equal(countConnections(requests), 1);
    },
  ));

test('a request that the server received is not repeated', async () => {
  const respondOnce = (socket) => (socket.bytesWritten ? socket.destroy() : socket.write(formatResponse()));
  for (const send of [fetchText, getText]) {
    await withRawServer(respondOnce, async (origin, requests) => {
      await send(origin);
      await setTimeout(20);
      await assert.rejects(send(origin));
      assert.equal(requests.length, 2);
    });
  }
});

test('a connection is not reused after HEAD or Connection: close', () =>
  withRawServer(
    (socket) => socket.write(formatResponse()),
    async (origin, requests) => {
      for (const options of [{ method: 'HEAD' }, { headers: { connection: 'Close' } }, {}]) {
        await fetchText(origin, options);
        await setTimeout(20);
      }
      assert.deepEqual(
        requests.map(({ headers }) => headers.get('connection')),
        ['close', 'close', 'keep-alive'],
      );
      assert.equal(countConnections(requests), 3);
    },
  ));

test('surplus bytes do not affect a complete response', async () => {
  const chunked = 'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n';
  for (const response of [formatResponse(), formatResponse(200, 'Connection: close\r\n'), chunked]) {
    for (const surplus of ['\0', ' text', '0\r\n\r\n', response]) {
      await withRawServer(
        (socket) => socket.end(response + surplus),
        async (origin) => assert.equal(await fetchText(origin), 'ok'),
      );
    }
  }
  await withRawServer(
    (socket) => socket.end(formatResponse(204)),
    async (origin) => assert.equal((await fetch(origin)).status, 204),
  );
});

test('a request notices the end of a reused socket that is paused before the request starts', () =>
  withRawServer(
    (socket) => socket.write(formatResponse(200, 'Connection: keep-alive\r\n')),
    async (origin, requests) => {
      const agent = new http.Agent({ keepAlive: true });
      const [[socket]] = await Promise.all([once(agent, 'free'), getText(origin, agent)]);
      const request = http.request(origin, { agent });
      socket.pause();
      requests[0].socket.end();
      assert.equal((await once(request, 'error'))[0].code, 'ECONNRESET');
    },
  ));
