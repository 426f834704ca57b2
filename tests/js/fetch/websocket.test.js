// requires: crypto
const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const { on, once } = require('node:events');
const { test, spawnRuntimeSync } = require('../harness');
const { withServer } = require('../http/support');

const frame = (first, payload) => Buffer.concat([Buffer.from([first, payload.length]), Buffer.from(payload)]);

/** Runs `body(webSocket, serverSocket)` against a server that sends `greeting` with its half of the handshake. */
function connect(greeting, body, answerTo = (key) => key) {
  return withServer({}, assert.fail, async (origin, server) => {
    const client = new WebSocket(origin);
    const [request, socket] = await once(server, 'upgrade');
    const key = answerTo(request.headers['sec-websocket-key']);
    const accept = createHash('sha1').update(`${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
    const head = `HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`;
    socket.on('error', () => {}).on('end', () => socket.end());
    socket.write(Buffer.concat([Buffer.from(head), ...greeting]));
    try {
      await body(client, socket);
    } finally {
      socket.destroy();
    }
  });
}

async function nextFrame(socket) {
  const [bytes] = await once(socket, 'data');
  return [
    bytes[0],
    bytes
      .subarray(6)
      .map((byte, at) => byte ^ bytes[2 + (at % 4)])
      .toString('latin1'),
  ];
}

test('joins fragments, answers a ping, masks what it sends and closes cleanly', () =>
  connect(
    [frame(0x01, [0xc3]), frame(0x89, 'ping'), frame(0x80, [0xa9]), frame(0x82, [1, 2])],
    async (client, socket) => {
      client.binaryType = 'arraybuffer';
      const pong = nextFrame(socket);
      const messages = on(client, 'message');
      assert.equal((await messages.next()).value[0].data, 'é');
      assert.deepEqual([...new Uint8Array((await messages.next()).value[0].data)], [1, 2]);
      assert.deepEqual(await pong, [0x8a, 'ping']);
      client.send('hello');
      assert.deepEqual(await nextFrame(socket), [0x81, 'hello']);
      client.close(3000, 'bye');
      assert.deepEqual(await nextFrame(socket), [0x88, '\x0b\xb8bye']);
      socket.end(frame(0x88, [0x0b, 0xb8]));
      const [{ code, wasClean }] = await once(client, 'close');
      assert.deepEqual([code, wasClean, client.readyState], [3000, true, WebSocket.CLOSED]);
    },
  ));

test('fails on a wrong handshake or a bad frame', async () => {
  const expectFailure = async (client, socket) => {
    socket.resume();
    client.onmessage = assert.fail;
    const { code } = await new Promise((resolve) => client.addEventListener('close', resolve));
    assert.equal(code, 1006);
  };
  await connect([frame(0x81, 'x')], expectFailure, () => 'another key');
  for (const bad of [
    frame(0x81, [0xff]),
    frame(0x80, 'x'),
    frame(0xc1, 'x'),
    Buffer.from('827f7fffffffffffffff', 'hex'),
  ]) {
    await connect([bad], expectFailure);
  }
});

test('answers a ping after sending Close', () =>
  connect([], async (client, socket) => {
    await once(client, 'open');
    client.close(1000);
    assert.equal((await nextFrame(socket))[0], 0x88);
    socket.write(frame(0x89, 'late'));
    assert.deepEqual(await nextFrame(socket), [0x8a, 'late']);
  }));

test('reads frames that arrive byte by byte', () =>
  connect([], async (client, socket) => {
    const messages = [];
    client.onmessage = ({ data }) => messages.push(data);
    const closed = once(client, 'close');
    const text = 'x'.repeat(126);
    const frames = [
      Buffer.of(0x01, 126, 0, 126),
      Buffer.from(text),
      frame(0x89, ''),
      frame(0x80, '!'),
      frame(0x81, ''),
    ];
    for (const byte of Buffer.concat(frames)) {
      socket.setNoDelay().write(Buffer.of(byte));
      await new Promise(setImmediate);
    }
    socket.resume().end(frame(0x88, '\x0c\x00bye'));
    const [{ code, reason }] = await closed;
    assert.deepEqual([messages, code, reason], [[`${text}!`, ''], 3072, 'bye']);
  }));

// Node sends the credentials only after a 401 response, and does not decode them.
if (process.versions.mote) {
  test('decodes credentials that are not valid percent-encoded UTF-8', () =>
    withServer({}, assert.fail, async (origin, server) => {
      new WebSocket(`${origin.replace('//', '//user%:%41%ff@')}/path?`);
      const [{ headers, url }, socket] = await once(server, 'upgrade');
      socket.destroy();
      assert.deepEqual([headers.authorization, url], [`Basic ${btoa('user%:A\xff')}`, '/path?']);
    }));

  test('a message that does not fit the heap fails only its connection', () => {
    const receiveMessage = (opcode, frameCount, frameMebibytes, binaryType) => {
      const fixture = require.resolve('./large_message.js');
      const args = [opcode, frameCount, frameMebibytes, binaryType];
      const { stdout, stderr, status } = spawnRuntimeSync(['--max-old-space-size=24', fixture, ...args]);
      assert.equal(status, 0, stderr);
      return stdout;
    };
    const refused = 'error\n';
    assert.equal(receiveMessage(2, 1, 100, 'arraybuffer'), refused);
    assert.equal(receiveMessage(2, 40, 1, 'arraybuffer'), refused);
    // These fit once, but not together with the string or the Blob.
    assert.equal(receiveMessage(1, 1, 14, 'blob'), refused);
    assert.equal(receiveMessage(2, 1, 14, 'blob'), refused);
    assert.equal(receiveMessage(2, 1, 14, 'arraybuffer'), `message ${14 * 2 ** 20}\n`);
  });
}
