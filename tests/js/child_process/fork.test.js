const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { test, createTempDirectory } = require('../harness');

const dir = createTempDirectory({
  'echo.js': `process.on('message', (message, socket) => socket ? socket.end(message) : process.send(message));`,
  'late.js': `setTimeout(() => process.once('message', (text) => process.send([text, 'NODE_CHANNEL_FD' in process.env])), 50);`,
});

async function roundTrip(message, options) {
  const child = fork(`${dir}/echo.js`, options);
  child.send(message);
  const [answer] = await once(child, 'message');
  child.disconnect();
  assert.deepEqual(await once(child, 'exit'), [0, null]);
  return answer;
}

test('a large message arrives whole', async () => {
  const message = { text: 'é\n'.repeat(200_000) };
  assert.deepEqual(await roundTrip(message), message);
});

test('advanced serialization keeps types', async () => {
  const message = new Map([[1n, Buffer.from('a')]]);
  assert.deepEqual(await roundTrip(message, { serialization: 'advanced' }), message);
});

test('a message waits for a listener', async () => {
  const child = fork(`${dir}/late.js`);
  child.send('early');
  assert.deepEqual((await once(child, 'message'))[0], ['early', false]);
  await once(child, 'close');
  const error = await new Promise((resolve) => child.send('late', resolve));
  assert.equal(error.code, 'ERR_IPC_CHANNEL_CLOSED');
});

test('a connection moves to the child, and its server waits for it', async () => {
  const child = fork(`${dir}/echo.js`);
  const server = net.createServer((socket) => {
    child.send('from the child', socket);
    server.close();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const closed = once(server, 'close');
  assert.equal((await net.connect(server.address().port, '127.0.0.1').toArray()).join(''), 'from the child');
  await closed;
  child.disconnect();
});
