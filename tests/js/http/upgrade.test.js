const assert = require('node:assert/strict');
const net = require('node:net');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test, mustNotCall } = require('../harness');
const { withServer } = require('./support');

const HEAD = 'POST / HTTP/1.1\r\nHost: a\r\nConnection: upgrade\r\nUpgrade: x\r\n';

/** Sends `input`, and calls `body` with the client and the arguments of the 'upgrade' event. */
function withUpgrade(input, body) {
  return withServer({}, mustNotCall(), async (_origin, server) => {
    const client = net.connect(server.address().port, '127.0.0.1');
    client.write(HEAD + input);
    const [request, stream, head] = await once(server, 'upgrade');
    try {
      await body({ client, request, stream, head });
    } finally {
      stream.destroy();
      client.destroy();
    }
  });
}

test('a body that arrives with the head goes to the request', () =>
  withUpgrade('Content-Length: 4\r\n\r\nbodyrest', async ({ request, stream, head }) => {
    assert.equal(stream, request.socket);
    assert.deepEqual([await text(request), `${head}`], ['body', 'rest']);
  }));

test('the upgraded stream starts after a body that arrives later', () =>
  withUpgrade('Transfer-Encoding: chunked\r\n\r\n2\r\nbo\r\n', async ({ client, request, stream, head }) => {
    client.write('2\r\ndy\r\n0\r\nSum: 1\r\n\r\nrest');
    assert.deepEqual([await text(request), request.trailers.sum, head.length], ['body', '1', 0]);
    stream.pipe(stream);
    assert.equal(`${await once(client, 'data')}`, 'rest');
  }));

test('reading the upgraded stream discards an unread body', () =>
  withUpgrade('Content-Length: 300000\r\n\r\n', async ({ client, stream }) => {
    client.write(`${'x'.repeat(300000)}rest`);
    assert.equal(`${await once(stream, 'data')}`, 'rest');
  }));

test('a truncated body closes the upgraded stream', () =>
  withUpgrade('Content-Length: 4\r\n\r\nbo', async ({ client, request, stream }) => {
    client.end();
    await once(stream.resume(), 'close');
    assert.equal(request.complete, false);
  }));
