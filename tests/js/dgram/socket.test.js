const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const { once } = require('node:events');
const { test } = require('../harness');

const HOST = '127.0.0.1';

async function bound(options) {
  const socket = dgram.createSocket({ type: 'udp4', ...options }).bind(0, HOST);
  await once(socket, 'listening');
  return socket;
}

test('datagrams keep their bounds and name their sender', async () => {
  const [server, client] = [await bound(), await bound()];
  for (const [sent, expected] of [
    [['a', Uint8Array.of(98)], 'ab'],
    ['', ''],
    ['x'.repeat(60000), 'x'.repeat(60000)],
  ]) {
    client.send(sent, server.address().port, HOST);
    const [message, sender] = await once(server, 'message');
    assert.equal(message.toString(), expected);
    assert.deepEqual(sender, { ...client.address(), size: expected.length });
  }
  server.close();
  client.close();
});

test('a send that is followed at once by close still goes out', async () => {
  const server = await bound();
  const client = await bound();
  client.connect(server.address().port, HOST);
  await once(client, 'connect');
  client.send('last words', 5, 5);
  client.close();
  assert.equal((await once(server, 'message'))[0].toString(), 'words');
  server.close();
});

test('failures carry their code', async () => {
  const socket = await bound();
  const { port } = socket.address();
  const error = await new Promise((resolve) => socket.send(Buffer.alloc(70000), port, HOST, resolve));
  assert.equal(error.message, `send EMSGSIZE ${HOST}:${port}`);
  assert.throws(() => socket.setTTL(0), { code: 'EINVAL' });
  assert.throws(() => socket.addMembership('nonsense'), { code: 'EINVAL' });
  socket.close();
  assert.throws(() => socket.address(), { code: 'ERR_SOCKET_DGRAM_NOT_RUNNING' });
});
