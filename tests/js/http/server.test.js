const assert = require('node:assert/strict');
const http = require('node:http');
const { once } = require('node:events');
const { duplexPair } = require('node:stream');
const { finished } = require('node:stream/promises');
const { test, spawnRuntimeSync } = require('../harness');
const { withServer, sendRawRequest, describe } = require('./support');

const get = (path, fields = '') => `GET ${path} HTTP/1.1\r\nHost: h\r\n${fields}\r\n`;
const CLOSE = 'Connection: close\r\n';

test('frames a body by its length in bytes', () =>
  withServer(
    {},
    (_, response) => response.end('é€'),
    async (_, server) => {
      const head = `HTTP/1.1 200 OK\r\n${CLOSE}Content-Length: 5\r\n\r\n`;
      assert.equal(await sendRawRequest(server, get('/', CLOSE)), head + Buffer.from('é€').toString('latin1'));
    },
  ));

test('answers pipelined requests in order', () => {
  const answer = (request, response) =>
    request.url === '/slow' ? setTimeout(() => response.end('/slow'), 20) : response.end(request.url);
  return withServer({}, answer, async (_, server) => {
    const text = await sendRawRequest(server, get('/a') + get('/slow') + get('/b') + get('/c', CLOSE));
    assert.deepEqual(text.match(/(?<=\r\n\r\n)\/[a-z]+/g), ['/a', '/slow', '/b', '/c']);
  });
});

test('reads a request from any stream, however it is cut', async () => {
  const [client, socket] = duplexPair();
  http.createServer(describe).emit('connection', socket);
  const fields = 'A: 1\r\na: 2\r\nCookie: x\r\nCookie: y\r\nHost: ignored\r\nTransfer-Encoding: chunked\r\n';
  for (const char of `${get('/p', fields)}2;ext\r\nhe\r\n3\r\nllo\r\n0\r\nSum: 5\r\n\r\n`) client.write(char);
  const [answer] = await once(client, 'data');
  const { headers, trailers, body } = JSON.parse(`${answer}`.split('\r\n\r\n')[1]);
  assert.deepEqual([headers.a, headers.cookie, headers.host, trailers.sum, body], ['1, 2', 'x; y', 'h', '5', 'hello']);
  socket.destroy();
});

test('refuses malformed and ambiguous requests', () =>
  withServer({}, describe, async (_, server) => {
    const chunked = get('/', 'Transfer-Encoding: chunked\r\n');
    const refusals = [
      [400, get('/', 'Content-Length: 1\r\nTransfer-Encoding: chunked\r\n')],
      [400, get('/', 'Transfer-Encoding: chunked\r\nContent-Length: 1\r\n')],
      [400, get('/', 'Content-Length: 1\r\nContent-Length: 1\r\n')],
      [400, get('/', 'Content-Length: +1\r\n')],
      [400, get('/', 'Content-Length: 99999999999999999999\r\n')],
      [400, get('/', 'Transfer-Encoding: chunked, gzip\r\n')],
      [400, get('/', 'A : 1\r\n')],
      [400, get('/', 'A: 1\nB: 2\r\n')],
      [400, get('/', 'A: 1\r\n folded\r\n')],
      [400, 'GET / HTTP/1.1\r\n\r\n'],
      [400, 'hello'],
      [400, `${chunked}\r\n`],
      [400, `${chunked}1\r\nab\r\n`],
      [400, `${chunked}1\na\r\n`],
      [413, `${chunked}1;${'e'.repeat(17000)}`],
      [431, get('/', `A: ${'a'.repeat(16384)}\r\n`)],
    ];
    for (const [status, text] of refusals) {
      assert.equal((await sendRawRequest(server, text)).slice(0, 12), `HTTP/1.1 ${status}`, text.slice(0, 90));
    }
  }));

test('refuses to write a line break into a head', () => {
  const response = () => new http.ServerResponse({ method: 'GET' });
  const code = 'ERR_INVALID_CHAR';
  assert.throws(() => response().setHeader('A', 'x\r\nB: y'), { code });
  assert.throws(() => response().writeHead(200, { A: ['x', 'y\n'] }), { code });
  assert.throws(() => response().writeHead(200, 'OK\r\nB: y'), { code });
  assert.throws(() => response().writeHead(200, { A: Array(2 ** 32 - 1) }), { code: 'ERR_HTTP_INVALID_HEADER_VALUE' });
  assert.throws(() => response().addTrailers({ A: '\n' }), { code });
  assert.throws(() => response().setHeader('A\n', 'x'), { code: 'ERR_INVALID_HTTP_TOKEN' });
});

test('gives up on a slow head, and closes an idle connection', () => {
  const limits = {
    headersTimeout: 30,
    connectionsCheckingInterval: 10,
    keepAliveTimeout: 20,
    keepAliveTimeoutBuffer: 0,
  };
  return withServer(
    limits,
    (_, response) => response.end(),
    async (_, server) => {
      assert.match(await sendRawRequest(server, 'GET / HTTP/1.1\r\n'), /^HTTP\/1.1 408/);
      server.headersTimeout = 0;
      assert.match(await sendRawRequest(server, get('/')), /^HTTP\/1.1 200 OK\r\nConnection: keep-alive/);
    },
  );
});

test('a request and a response that nobody touched have ended as streams', async () => {
  let seen;
  const answer = (...pair) => (seen = pair)[1].end();
  await withServer({}, answer, (_, server) => sendRawRequest(server, get('/', CLOSE)));
  assert.deepEqual([seen[0].complete, seen[0].readableEnded, seen[1].writableFinished], [true, true, true]);
  await Promise.all(seen.map((stream) => finished(stream)));
});

test('a message made by hand takes its body when it is read', async () => {
  const request = Object.assign(new http.IncomingMessage({}), { complete: true });
  request._read = () => request.push('body') && request.push(null);
  assert.equal(`${await request.toArray()}`, 'body');
});

test('hands an upgraded socket over with the bytes after the head', () =>
  withServer({}, assert.fail, async (_, server) => {
    server.on('upgrade', (request, socket, rest) => socket.end(`${request.headers.upgrade} ${rest}`));
    assert.equal(
      await sendRawRequest(server, `${get('/', 'Connection: Upgrade\r\nUpgrade: echo\r\n')}early`),
      'echo early',
    );
  }));

test('finds and checks a header however the engine holds its text', () => {
  const response = new http.ServerResponse({ method: 'GET' });
  const wide = (text) => `${text}東`.slice(0, -1);
  const joined = 'X-Long'.padEnd(600, 'a') + 'b'.repeat(600);
  response.setHeader(wide('X-Wide'), wide('é')).setHeader(joined, 1).setHeader('x-WIDE', wide('ü'));
  assert.deepEqual({ ...response.getHeaders() }, { 'x-wide': 'ü', [joined.toLowerCase()]: 1 });
  assert.deepEqual([response.getHeader(wide('x-wide')), response.hasHeader(joined.toUpperCase())], ['ü', true]);
  for (let at = 0; at < 20; at++) {
    const withByte = (byte) => 'v'.repeat(at) + String.fromCharCode(byte) + 'v'.repeat(19 - at);
    for (const byte of [0, 10, 13, 31, 127, 256])
      assert.throws(() => response.setHeader('a', withByte(byte)), { code: 'ERR_INVALID_CHAR' });
    for (const byte of [9, 32, 126, 128, 255]) response.setHeader('a', withByte(byte));
  }
});

test('writes a head whose values change its fields meanwhile', () => {
  const response = new http.ServerResponse({ method: 'GET' });
  let isWriting = false;
  const meddler = {
    toString() {
      if (isWriting) for (const name of ['First', 'Second']) response.removeHeader(name);
      return 'one';
    },
  };
  response.setHeader('First', [meddler, 'two']).setHeader('Second', 'gone');
  isWriting = true;
  assert.match(response.writeHead(200)._header, /^HTTP\/1.1 200 OK\r\nFirst: one\r\nFirst: two\r\nDate: /);
});

test('keeps the other headers when one is removed, even if arrays have lost their short cuts', () => {
  const script = `
    Object.setPrototypeOf(Array.prototype, {});
    const response = new http.ServerResponse({ method: 'GET' });
    response.setHeader('a', 1).setHeader('b', 2).removeHeader('a');
    response.setHeader('c', 3).writeHead(200)._header`;
  assert.match(spawnRuntimeSync(['-p', script]).stdout, /^HTTP\/1.1 200 OK\r\nb: 2\r\nc: 3\r\n/);
});

test('bytesParsed points at the byte where a method went wrong', () =>
  withServer({}, describe, async (_, server) => {
    const offsets = [];
    server.on('clientError', (error, socket) => offsets.push(error.bytesParsed) && socket.destroy());
    for (const text of ['POSX / HTTP/1.1\r\n\r\n', '\r\nGETS /', '?']) await sendRawRequest(server, text);
    assert.deepEqual(offsets, [3, 5, 0]);
  }));
