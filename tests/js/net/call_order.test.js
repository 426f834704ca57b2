// Calls on one socket or server in unusual orders. tests/sequences/subjects/socket.js generates more of them.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test, mustCall, mustNotCall, createTempDirectory } = require('../harness');

const HOST = '127.0.0.1';

const waitForEvent = (emitter, name) => new Promise((resolve) => emitter.once(name, resolve));
const createUnixAddress = () => ({ path: `${createTempDirectory()}/test.sock` });

/** Starts an echo server, and returns the options for `connect`. */
async function startEchoServer(address = { host: HOST, port: 0 }) {
  const server = net.createServer((peer) => peer.on('error', () => {}).pipe(peer));
  await once(server.listen(address).unref(), 'listening');
  return address.path ? address : { host: HOST, port: server.address().port };
}

async function createPair() {
  const server = net.createServer().listen(0, HOST);
  await once(server, 'listening');
  const client = net.connect(server.address().port, HOST);
  const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  server.close();
  return [client, peer];
}

function recordEvents(socket, names) {
  const events = [];
  for (const name of names) socket.on(name, (value) => events.push(value?.code ?? name));
  return events;
}

test('a second connect during an attempt fails with EALREADY', async () => {
  const address = await startEchoServer();
  const socket = net.connect(address).connect(address);
  const events = recordEvents(socket, ['connect', 'connectionAttemptFailed', 'error', 'close']);
  await waitForEvent(socket, 'close');
  assert.deepEqual(events, ['EALREADY', 'close']);
  assert.match(socket.errored.message, /^connect EALREADY 127\.0\.0\.1:\d+ - Local \(127\.0\.0\.1:\d+\)$/);
});

test('a Unix socket reports its attempt', async () => {
  const { path } = createUnixAddress();
  const socket = new net.Socket();
  const attempts = [];
  for (const name of ['connectionAttempt', 'connectionAttemptFailed']) {
    socket.on(name, (address, port, family, error) => attempts.push([address, port, family, error?.code]));
  }
  await once(socket.connect(path), 'error');
  assert.deepEqual(attempts, [
    [path, undefined, undefined, undefined],
    [path, undefined, undefined, 'ENOENT'],
  ]);
});

test('a lookup that fails after destroy is not reported', async () => {
  let answer;
  const socket = net.connect({
    host: 'peer.test',
    port: 1,
    lookup: (_host, _options, callback) => (answer = callback),
  });
  socket.on('lookup', mustNotCall()).destroy();
  answer(new Error('unknown name'));
  await once(socket, 'close');
});

test('connect resets a socket that was ended without a connection', async () => {
  const address = await startEchoServer();
  const socket = new net.Socket();
  await once(socket.end(), 'finish');
  assert.equal(await text(socket.connect(address).end('hello')), 'hello');
});

test("a socket that connects before its 'error' event still reads", async () => {
  const address = await startEchoServer();
  const socket = new net.Socket().on('error', mustCall());
  await once(socket.end(), 'finish');
  socket.write('late', () => socket.connect(address));
  await waitForEvent(socket, 'connect');
  socket.write('hello');
  while (socket.bytesRead === 0) await new Promise(setImmediate);
  assert.equal(socket.bytesRead, 5);
  socket.destroy();
});

test("'close' has no argument if the socket has no handle", async () => {
  const socket = new net.Socket().on('error', mustCall());
  assert.equal(await waitForEvent(socket.destroy(new Error('injected')), 'close'), undefined);
});

test('a shutdown completes after the tick queue, and destroy cancels it', async () => {
  const [client, peer] = await createPair();
  client.on('prefinish', mustNotCall()).on('finish', mustNotCall());
  const result = new Promise((resolve) => client.end(resolve));
  process.nextTick(() => client.destroy());
  assert.equal((await result).code, 'ERR_STREAM_DESTROYED');
  peer.destroy();
});

test("an end() after a reconnection outlasts the previous connection's 'close'", async () => {
  const address = await startEchoServer();
  const socket = net.connect(address);
  await once(socket, 'connect');
  const events = recordEvents(socket, ['close', 'connect', 'finish']);
  const lookup = (_host, _options, callback) => socket.once('close', () => callback(null, HOST, 4));
  socket.destroy();
  await new Promise(process.nextTick);
  await once(socket.connect({ ...address, host: 'peer.test', family: 4, lookup }).end(), 'finish');
  assert.deepEqual(events, ['close', 'connect', 'finish']);
  socket.destroy();
});

test('an empty write reports a reset, and a failed string is not counted', async () => {
  for (const [data, encoding] of [
    ['', 'utf8'],
    ['hello', 'utf8'],
    ['hello', 'utf16le'],
  ]) {
    const [client, peer] = await createPair();
    peer.resetAndDestroy();
    assert.equal(client.write(data, encoding), false);
    const [error] = await once(client, 'error');
    assert.deepEqual([error.code, error.syscall, client.bytesWritten], ['ECONNRESET', 'write', 0]);
  }
});

test('a write that fails after its first bytes does so asynchronously', async () => {
  const [client, peer] = await createPair();
  peer.destroy();
  client.write(Buffer.alloc(8 << 20));
  assert.equal(client.errored, null);
  assert.equal((await once(client, 'error'))[0].code, 'EPIPE');
});

test("the promise jobs of a cancelled write run before 'close'", async () => {
  const [client, peer] = await createPair();
  const events = recordEvents(client, ['close']);
  new Promise((resolve) => client.write(Buffer.alloc(16 << 20), resolve)).then((error) => events.push(error.code));
  await once(client.destroy(), 'close');
  assert.deepEqual(events, ['ECANCELED', 'close']);
  peer.destroy();
});

test("sockets that close in one turn emit 'close' in reverse order", async () => {
  const sockets = await createPair();
  const indexes = [];
  await Promise.all(sockets.map((socket, index) => once(socket.destroy(), 'close').then(() => indexes.push(index))));
  assert.deepEqual(indexes, [1, 0]);
});

test("each listen emits 'listening' if the server is listening by then", async () => {
  const address = createUnixAddress();
  const server = net.createServer().on('listening', mustCall(undefined, 2));
  await once(server.listen(address).close().listen(address), 'listening');
  server.close();
});

test("onread delivers despite a 'readable' listener, and read restarts it after the callback returns false", async () => {
  const pieces = [];
  const callback = (length, buffer) => {
    pieces.push(buffer.toString('utf8', 0, length));
    setImmediate(() => socket.read());
    return false;
  };
  const socket = net.connect({ ...(await startEchoServer()), onread: { buffer: Buffer.alloc(2), callback } });
  socket.on('connect', () => socket.on('readable', () => {}).end('hello')).on('pause', mustNotCall());
  await once(socket, 'close');
  assert.deepEqual(pieces, ['he', 'll', 'o']);
});

test("a socket that connects in its 'end' listener emits no second 'end'", async () => {
  const address = await startEchoServer();
  const [client, peer] = await createPair();
  client.resume().once('end', () => client.destroy().connect(address));
  peer.end();
  await once(client, 'connect');
  assert.equal(client.readableEnded, false);
  client.destroy();
});

test("a reset during an attempt applies even if an earlier 'connect' listener connects again", async () => {
  const server = net.createServer().listen(0, HOST);
  await once(server, 'listening');
  const peerError = once(server, 'connection').then(([peer]) => once(peer.resume(), 'error'));
  const socket = net.connect(server.address().port, HOST);
  socket.once('connect', () => socket.connect({ host: 'peer.test', port: 1, lookup() {} }));
  await once(socket.resetAndDestroy(), 'ready');
  assert.equal(socket.destroyed, true);
  assert.equal((await peerError)[0].code, 'ECONNRESET');
  server.close();
});

// Node has a defect in each of these.
if (process.versions.mote) {
  test('a second connect on a Unix socket fails with EISCONN', async () => {
    const address = await startEchoServer(createUnixAddress());
    const socket = net.connect(address).connect(address);
    const events = recordEvents(socket, ['connect', 'error', 'close']);
    await waitForEvent(socket, 'close');
    assert.deepEqual(events, ['EISCONN', 'close']);
  });

  test('pause during an attempt holds back onread', async () => {
    const onread = { buffer: Buffer.alloc(8), callback: mustCall(() => assert.equal(socket.isPaused(), false)) };
    const socket = net.connect({ ...(await startEchoServer()), onread });
    socket.read(0);
    await once(socket.pause().end('hello'), 'finish');
    for (let index = 0; index < 5; index++) await new Promise(setImmediate);
    await once(socket.resume(), 'close');
  });

  test('an abandoned attempt does not affect the next connection', async () => {
    const address = await startEchoServer();
    const socket = net.connect(address).destroy().connect(address);
    await once(socket, 'connect');
    socket.write('hello');
    assert.equal(String((await once(socket, 'data'))[0]), 'hello');
    socket.destroy();
  });

  test('output that waited for a failed attempt does not affect the next connection', async () => {
    const address = await startEchoServer();
    for (const method of ['write', 'end']) {
      const socket = net.connect(createUnixAddress()).on('error', mustCall());
      socket[method](method === 'write' ? 'stale' : undefined);
      await waitForEvent(socket, 'close');
      await once(socket.connect(address), 'connect');
      socket.write('hello');
      assert.equal(String((await once(socket, 'data'))[0]), 'hello');
      assert.equal(await text(socket.pause().end('again')), 'again');
    }
  });

  test('a reset during a shutdown closes the connection', async () => {
    const [client, peer] = await createPair();
    client.end().resetAndDestroy();
    assert.equal((await once(peer, 'error'))[0].code, 'ECONNRESET');
  });

  test('a connect during a shutdown does not cancel it', async () => {
    const [client, peer] = await createPair();
    client.end().connect(peer.localPort, HOST);
    await Promise.all([once(client, 'finish'), once(peer, 'end')]);
  });
}

test('a write that has failed keeps its error when the socket is destroyed in the same tick', async () => {
  const [client, peer] = await createPair();
  peer.destroy();
  const outcome = new Promise((resolve) => client.write(Buffer.alloc(8 << 20), resolve));
  client.destroy();
  assert.equal((await outcome).code, 'EPIPE');
});
