const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { buffer, text } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');
const { test, createTempDirectory } = require('../harness');

const HOST = '127.0.0.1';

async function serve(listener, options = {}) {
  const server = net.createServer(options, listener).listen(0, HOST).unref();
  await once(server, 'listening');
  return server.address().port;
}

const echo = (socket) => socket.pipe(socket);

test('writes made before the connection arrive in order, in every encoding', async () => {
  const client = net.connect(await serve(echo), HOST);
  client.write('é');
  client.write('é', 'latin1');
  client.write('0aff', 'hex');
  client.write('');
  client.end(Uint8Array.of(1));
  assert.equal(client.bytesWritten, 6);
  assert.equal((await buffer(client)).toString('hex'), 'c3a9e90aff01');
});

test('a slow reader holds the writer back and loses nothing', async () => {
  const payload = Buffer.alloc(24 << 20, 'abcdefg');
  let writer;
  const client = net.connect(await serve((socket) => (writer = socket).end(payload)), HOST);
  await once(client, 'readable');
  await sleep(30);
  assert.ok(client.readableLength <= 256 << 10);
  assert.ok(writer.writableLength > 0);
  assert.ok((await buffer(client)).equals(payload));
});

test('a half-open server answers after the client has ended', async () => {
  const port = await serve((socket) => socket.resume().on('end', () => setImmediate(() => socket.end('late'))), {
    allowHalfOpen: true,
  });
  assert.equal(await text(net.connect(port, HOST).end()), 'late');
});

test('a Unix socket file lives as long as its server', async () => {
  const path = `${createTempDirectory()}/é.sock`;
  const server = net.createServer((socket) => socket.end('hi')).listen(path);
  assert.equal(await text(net.connect(path)), 'hi');
  server.close();
  assert.equal(fs.existsSync(path), false);
  assert.equal((await once(net.connect(path), 'error'))[0].code, 'ENOENT');
});

test('a taken port, a reset and idleness are reported', async () => {
  const port = await serve((socket) => socket.on('data', () => socket.resetAndDestroy()));
  const [taken] = await once(net.createServer().listen(port, HOST), 'error');
  assert.equal(taken.message, `listen EADDRINUSE: address already in use ${HOST}:${port}`);
  const client = net.connect({ port, host: HOST, timeout: 20 });
  await once(client, 'timeout');
  client.write('x');
  assert.equal((await once(client, 'error'))[0].code, 'ECONNRESET');
});

test('the next address is tried when one refuses', async () => {
  const port = await serve((socket) => socket.end('found'));
  const addresses = ['127.0.0.2', HOST].map((address) => ({ address, family: 4 }));
  const client = net.connect({ port, host: 'board', lookup: (_host, _options, done) => done(null, addresses) });
  assert.equal(await text(client), 'found');
  assert.deepEqual(client.autoSelectFamilyAttemptedAddresses, [`127.0.0.2:${port}`, `${HOST}:${port}`]);
});

test('onread fills a small buffer again and again', async () => {
  let received = '';
  const onread = {
    buffer: Buffer.alloc(3),
    callback: (size, bytes) => void (received += bytes.toString('utf8', 0, size)),
  };
  await once(net.connect({ port: await serve((socket) => socket.end('abcdefgh')), host: HOST, onread }), 'close');
  assert.equal(received, 'abcdefgh');
});

test('a server outlives a shortage of descriptors', async () => {
  const program = `
    const server = require('net').createServer((socket) => socket.on('error', () => {}).pipe(socket));
    server.listen(0, '${HOST}', () => console.log('' + server.address().port));`;
  const child = spawn('sh', ['-c', 'ulimit -n 40; exec "$0" -e "$1"', process.execPath, program]);
  try {
    const port = Number((await once(child.stdout, 'data'))[0]);
    const crowd = Array.from({ length: 60 }, () => net.connect(port, HOST).on('error', () => {}));
    await Promise.all(crowd.map((client) => once(client, 'connect')));
    await sleep(100);
    for (const client of crowd) client.destroy();
    await sleep(100);
    assert.equal(await text(net.connect(port, HOST).end('alive')), 'alive');
  } finally {
    child.kill();
  }
});
