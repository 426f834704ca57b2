// requires: hardware npm
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { createSocket } = require('unix-dgram');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const IS_MOTE = 'mote' in process.versions;
const directory = createTempDirectory();

// The addon's callbacks do not run promise jobs, so on Node.js a timer has to.
if (!IS_MOTE) setInterval(() => {}, 5).unref();

function createBoundSocket(path) {
  const socket = createSocket('unix_dgram');
  socket.bind(path);
  return socket;
}

/** Resolves to the error of the send, or undefined. */
const sendTo = (socket, buffer, path) => new Promise((resolve) => socket.send(buffer, 0, buffer.length, path, resolve));

test('delivers a slice, an empty datagram and the path of the sender', async () => {
  const [serverPath, clientPath] = [`${directory}/é server`, `${directory}/client`.padEnd(107, '_')];
  const [server, client, unbound] = [
    createBoundSocket(serverPath),
    createBoundSocket(clientPath),
    createSocket('unix_dgram'),
  ];
  client.send(Buffer.from('__abcdef').subarray(2), 1, 3, serverPath);
  assert.deepEqual(await once(server, 'message'), [Buffer.from('bcd'), { size: 3, address: {}, path: clientPath }]);
  assert.equal(await sendTo(unbound, Buffer.alloc(0), serverPath), undefined);
  assert.deepEqual(await once(server, 'message'), [Buffer.alloc(0), { size: 0, address: {}, path: null }]);
  for (const socket of [server, client, unbound]) socket.close();
});

test('reports errors by their negative errno', async () => {
  const path = `${directory}/errors`;
  const [server, client] = [createBoundSocket(path), createSocket('unix_dgram')];
  assert.throws(() => client.bind(path), { code: -98, syscall: 'bind' });
  assert.throws(() => client.connect(`${directory}/missing`), { code: -2, syscall: 'connect' });
  assert.equal((await sendTo(client, Buffer.alloc(2 ** 24), path)).code, -90);
  server.close();
  assert.equal((await sendTo(client, Buffer.from('x'), path)).code, -111);
  client.close();
  assert.equal((await sendTo(client, Buffer.from('x'), path)).code, -9);
});

test('a full queue is congestion, and writable follows with no datagram lost', async () => {
  const path = `${directory}/congestion`;
  const [server, client] = [createBoundSocket(path), createSocket('unix_dgram')];
  client.connect(path);
  const [sent, received] = [[], []];
  server.on('message', (message) => received.push(Number(message)));
  for (let round = 0; round < 2; round++) {
    let error;
    const recordResult = (result) => (error = result) ?? sent.push(sent.length);
    while (!error) client.send(Buffer.from(`${sent.length}`), recordResult);
    assert.deepEqual([error.code, error.message], [1, 'congestion']);
    await once(client, 'writable');
    while (received.length < sent.length) await once(server, 'message');
  }
  assert.deepEqual(received, sent);
  server.close();
  client.close();
});

test('an open socket keeps the process alive, and close frees its descriptor', () => {
  const source = `const socket = require('unix-dgram').createSocket('unix_dgram');
    setTimeout(() => { socket.close(); console.log('closed'); }, 50).unref();`;
  assert.equal(spawnRuntimeSync(['-e', source]).stdout, 'closed\n');
  const socket = createSocket('unix_dgram');
  const { fd } = socket;
  assert.ok(fs.fstatSync(fd).isSocket());
  socket.close();
  assert.throws(() => fs.fstatSync(fd), { code: 'EBADF' });
});

// The addon truncates in these cases, or aborts.
if (IS_MOTE) {
  test('a leading NUL makes an abstract address', async () => {
    const [serverName, clientName] = [`\0${directory}/server`, `\0${directory}/client`];
    const [server, client] = [createBoundSocket(serverName), createBoundSocket(clientName)];
    client.connect(serverName);
    client.send(Buffer.from('request'));
    const [, { path }] = await once(server, 'message');
    assert.equal(path, clientName);
    await sendTo(server, Buffer.from('reply'), path);
    assert.equal(`${(await once(client, 'message'))[0]}`, 'reply');
    server.close();
    client.close();
  });

  test('the value of NOTIFY_SOCKET is abstract if it starts with @', async () => {
    const server = createBoundSocket(`\0${directory}/notify`);
    const source = `const socket = require('unix-dgram').createSocket('unix_dgram');
      socket.send(Buffer.from('READY=1'), 0, 7, process.env.NOTIFY_SOCKET);
      socket.close();`;
    assert.equal(spawnRuntimeSync(['-e', source], { env: { NOTIFY_SOCKET: `@${directory}/notify` } }).status, 0);
    assert.equal(`${(await once(server, 'message'))[0]}`, 'READY=1');
    server.close();
  });

  test('a datagram over 64 KiB arrives whole', async () => {
    const path = `${directory}/large`;
    const socket = createBoundSocket(path);
    const expected = Buffer.alloc(150_000, 'abcdefg');
    await sendTo(socket, expected, path);
    assert.deepEqual((await once(socket, 'message'))[0], expected);
    socket.close();
  });

  test('bad arguments are errors', () => {
    const socket = createSocket('unix_dgram');
    assert.throws(() => socket.bind(`${directory}/${'x'.repeat(200)}`), { code: -36 });
    assert.throws(() => socket.send('text', 0, 4, `${directory}/missing`), { code: 'ERR_INVALID_ARG_TYPE' });
    assert.throws(() => socket.send(Buffer.alloc(4), 2, 3, `${directory}/missing`), {
      code: 'ERR_BUFFER_OUT_OF_BOUNDS',
    });
    socket.close();
    assert.throws(() => socket.close(), { code: -9 });
  });
}
