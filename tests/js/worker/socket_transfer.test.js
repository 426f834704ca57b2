const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { Worker } = require('node:worker_threads');
const { test } = require('../harness');

const NOT_TRANSFERABLE = { code: 'ERR_WORKER_HANDLE_NOT_TRANSFERABLE' };
const transfer = (value) => structuredClone(value, { transfer: [value] });
const connect = (port) => net.connect(port, '127.0.0.1');

async function startServer(options) {
  const server = net.createServer(options).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, port: server.address().port };
}

test('transfers an accepted socket to a worker', async () => {
  const source = `require('node:worker_threads').parentPort.once('message', ([socket, alias]) => {
    socket.write([socket === alias, socket.allowHalfOpen, ''].join());
    socket.pipe(socket);
  });`;
  const worker = new Worker(source, { eval: true });
  const { server, port } = await startServer({ allowHalfOpen: true });
  const client = connect(port).end('echo');
  const [socket] = await once(server, 'connection');
  worker.postMessage([socket, socket], [socket]);
  assert.equal(socket.destroyed, true);
  assert.equal(await text(client), 'true,true,echo');
  await server[Symbol.asyncDispose]();
});

test('transfers a listening server to a worker', async () => {
  const source = `const { workerData: server } = require('node:worker_threads');
    server.on('connection', (socket) => {
      socket.end([server.noDelay, server.highWaterMark].join());
      server.close();
    });`;
  const { server, port } = await startServer({ noDelay: true, highWaterMark: 77 });
  new Worker(source, { eval: true, workerData: server, transferList: [server] });
  assert.equal(server.listening, false);
  assert.equal(await text(connect(port)), 'true,77');
});

test('a socket that is never received closes with its message', async () => {
  const { server, port } = await startServer();
  const client = connect(port);
  const [socket] = await once(server, 'connection');
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(socket, [socket]);
  port2.close();
  assert.equal(await text(client), '');
  server.close();
});

test('refuses handles that are not open or have been used, and leaves them usable', async () => {
  assert.throws(() => transfer(new net.Socket()), NOT_TRANSFERABLE);
  assert.throws(() => transfer(net.createServer()), NOT_TRANSFERABLE);
  const { server, port } = await startServer();
  const client = connect(port);
  assert.throws(() => transfer(client), NOT_TRANSFERABLE);
  const [socket] = await once(server, 'connection');
  assert.throws(() => structuredClone(socket), { name: 'DataCloneError' });
  assert.throws(() => structuredClone([socket, () => {}], { transfer: [socket] }), { name: 'DataCloneError' });
  client.write('data');
  await once(socket, 'readable');
  assert.throws(() => transfer(socket), NOT_TRANSFERABLE);
  assert.throws(() => transfer(client), NOT_TRANSFERABLE);
  client.end();
  assert.equal(await text(socket), 'data');
  server.close();
});
