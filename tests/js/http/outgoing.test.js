const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test, mustCall, mustNotCall } = require('../harness');
const { withServer, sendRawRequest } = require('./support');

const GET = 'GET / HTTP/1.1\r\nHost: a\r\n\r\n';
const LAST_GET = 'GET /last HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n';

/** Resolves to the bytes that `handler` sends for `text`, as Latin-1. */
async function serve(handler, text = LAST_GET) {
  let output;
  await withServer({}, handler, async (_origin, server) => {
    output = await sendRawRequest(server, text);
  });
  return output;
}

const getBody = (output) => output.slice(output.indexOf('\r\n\r\n') + 4);
const encodeUtf8 = (text) => Buffer.from(text).toString('latin1');

test('the head is UTF-8 before an unframed string, and otherwise Latin-1', async () => {
  for (const [send, expected] of [
    [(response) => response.end('x'), encodeUtf8('é')],
    [(response) => response.end(), 'é'],
    [(response) => response.end(Buffer.from('x')), 'é'],
    [(response) => response.writeHead(200).end('x'), 'é'],
  ]) {
    assert.equal(/A: (.*)/.exec(await serve((_, response) => send(response.setHeader('A', 'é'))))[1], expected);
  }
  const disposition = encodeUtf8('attachment; filename="é"');
  assert.ok(
    (await serve((_, response) => response.setHeader('Content-Disposition', disposition).end('x'))).includes(
      disposition,
    ),
  );
});

test('the writes of one tick share a chunk', async () => {
  const output = await serve((_, response) => {
    response.write('é', mustCall());
    response.write('6162', 'hex');
    response.write('', mustCall());
    assert.equal(response.writableCorked, 1);
    setImmediate(() => {
      response.write('\ud83d');
      response.end('\ude00');
    });
  });
  assert.equal(getBody(output), encodeUtf8('4\r\néab\r\n6\r\n\ufffd\ufffd\r\n0\r\n\r\n'));
});

test("the callbacks of end get null, before 'finish' and with writableFinished", async () => {
  const entries = [];
  await serve((_, response) => {
    const record = (...args) => entries.push([...args, response.writableFinished]);
    response.on('finish', () => record('finish'));
    response.end('x', record).end(record);
    record('returned');
  });
  assert.deepEqual(entries, [
    ['returned', false],
    [null, true],
    [null, true],
    ['finish', true],
  ]);
});

test('destroy fails the corked writes, and a lost body does not finish', async () => {
  const error = new Error('destroyed');
  const output = await serve((_, response) => {
    response.on('finish', mustNotCall()).cork();
    response.write(
      'x',
      mustCall((actual) => assert.equal(actual, error)),
    );
    response.destroy(error);
    assert.equal(response.writableCorked, 0);
    response.end('y');
  });
  assert.equal(output, '');
});

test('the callback of end gets the error that destroyed the socket', () =>
  serve((request, response) => {
    const error = new Error('destroyed');
    response.on('finish', mustNotCall()).end(
      'x',
      mustCall((actual) => assert.equal(actual, error)),
    );
    request.socket.destroy(error);
  }));

test('a cork after end does not hold back the next response', async () => {
  const output = await serve(
    ({ url }, response) => (url === '/' ? response.end().cork() : response.end(url)),
    GET + LAST_GET,
  );
  assert.match(output, /\/last$/);
});

test('a queued response that was destroyed after its end is still sent', async () => {
  const handler = (request, response) =>
    request.url === '/' ? setImmediate(() => response.end()) : response.end('last').destroy();
  assert.match(await serve(handler, GET + LAST_GET), /last$/);
});

test('a queued response is destroyed with its connection', async () => {
  const handler = (request, response) => {
    if (request.url === '/') return;
    response.on(
      'close',
      mustCall(() => assert.equal(response.errored.code, 'ECONNRESET')),
    );
    request.socket.destroy();
  };
  await serve(handler, GET + LAST_GET);
});

test("a response closes after the socket's earlier 'close' listeners", () =>
  withServer({}, undefined, async (_origin, server) => {
    const entries = [];
    server.on('connection', (socket) => socket.on('close', () => entries.push('socket')));
    sendRawRequest(server, GET);
    const [, response] = await once(server, 'request');
    await once(response.on('close', () => entries.push('response')).destroy(), 'close');
    assert.deepEqual(entries, ['socket', 'response']);
  }));

test('a queued 100 Continue precedes its head, and an unmatched uncork is ignored, unlike in Node', async () => {
  if (!process.versions.mote) return;
  const handler = (request, response) => {
    response.uncork();
    if (request.url === '/') return void response.write('first', () => response.end());
    response.writeContinue();
    response.end(Buffer.from('last'));
  };
  assert.match(await serve(handler, GET + LAST_GET), /first.*100 Continue\r\n\r\nHTTP\/1.1 200 .*last$/s);
});

test("a corked write over the high-water mark is followed by 'drain'", async () => {
  const output = await serve(async (_, response) => {
    for (let index = 0; index < 3; index++) {
      assert.equal(response.write(Buffer.alloc(response.writableHighWaterMark, 'x')), false);
      await once(response, 'drain');
    }
    response.end('last');
  });
  assert.match(output, /x\r\n4\r\nlast\r\n0\r\n\r\n$/);
});
