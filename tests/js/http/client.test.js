const assert = require('node:assert/strict');
const http = require('node:http');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const { duplexPair } = require('node:stream');
const { text, json } = require('node:stream/consumers');
const { test } = require('../harness');
const { withServer, describe } = require('./support');

const responseTo = async (request) => (await once(request, 'response'))[0];

/** A request whose server sends `answer` and closes. */
function answeredWith(answer) {
  const [socket, server] = duplexPair();
  server.resume().end(answer);
  return http.get({ createConnection: () => socket });
}

test('streams a body with trailers after 100 Continue', () =>
  withServer({}, describe, async (origin) => {
    const request = http.request(origin, { method: 'PUT', headers: { expect: '100-continue' }, auth: 'a:b' });
    await once(request, 'continue');
    request.write('é');
    request.addTrailers({ Done: 'yes' });
    const { body, trailers, headers } = await json(await responseTo(request.end(Buffer.from('!'))));
    assert.deepEqual([body, trailers.done, headers.authorization], ['é!', 'yes', 'Basic YTpi']);
  }));

test('queued requests share a connection, each in its own async context', () =>
  withServer(
    {},
    (request, response) => response.end(`${request.socket.remotePort}`),
    async (origin) => {
      const agent = new http.Agent({ maxSockets: 1 });
      const storage = new AsyncLocalStorage();
      const ask = () =>
        new Promise((resolve) =>
          http.get(origin, { agent }, async (response) => resolve([storage.getStore(), await text(response)])),
        );
      const answers = await Promise.all([1, 2, 3].map((id) => storage.run(id, ask)));
      assert.deepEqual(
        answers,
        [1, 2, 3].map((id) => [id, answers[0][1]]),
      );
    },
  ));

test('tells a body that ends with the connection from one that is cut short', async () => {
  assert.equal(await text(await responseTo(answeredWith('HTTP/1.0 200 OK\r\n\r\nall'))), 'all');
  const cut = await responseTo(answeredWith('HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nall'));
  await assert.rejects(text(cut), { code: 'ECONNRESET' });
  await assert.rejects(responseTo(answeredWith('')), { message: 'socket hang up' });
  await assert.rejects(responseTo(answeredWith('SSH-2.0\r\n')), { code: 'HPE_INVALID_CONSTANT' });
});

test('refuses a path or a method that would break the request line', () => {
  assert.throws(() => http.get({ host: '127.0.0.1', path: '/a b' }), { code: 'ERR_UNESCAPED_CHARACTERS' });
  assert.throws(() => http.get({ host: '127.0.0.1', method: 'GET /' }), { code: 'ERR_INVALID_HTTP_TOKEN' });
});

test('a signal aborts a request', () =>
  withServer(
    {},
    () => {},
    async (origin, server) => {
      const controller = new AbortController();
      server.on('request', () => controller.abort());
      await assert.rejects(responseTo(http.get(origin, { signal: controller.signal })), { name: 'AbortError' });
    },
  ));
