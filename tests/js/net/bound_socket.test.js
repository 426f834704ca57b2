const assert = require('node:assert/strict');
const fs = require('node:fs');
const net = require('node:net');
const { once } = require('node:events');
const { test, createTempDirectory } = require('../harness');

const host = '127.0.0.1';

test('a server and a client adopt bound sockets', async () => {
  const [serverSocket, clientSocket] = [new net.BoundSocket({ host }), new net.BoundSocket()];
  const [{ port }, { port: localPort }] = [serverSocket.address(), clientSocket.address()];
  await using server = net.createServer((socket) => socket.end(`${socket.remotePort}`)).listen(serverSocket);
  assert.equal(server.address().port, port);
  assert.throws(() => serverSocket.fd(), { code: 'ERR_SOCKET_HANDLE_ADOPTED' });
  assert.throws(() => new net.BoundSocket({ host, port }), { code: 'EADDRINUSE', syscall: 'bind' });

  const client = new net.Socket({ handle: clientSocket });
  assert.throws(() => client.connect({ host, port, localPort: 0 }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.equal(client.connect(port, host).localAddress, host);
  assert.equal((await client.toArray()).join(''), `${localPort}`);
});

test('a bound path exists until the socket or its server closes', async () => {
  const path = `${createTempDirectory()}/socket`;
  {
    using unused = new net.BoundSocket({ path });
    assert.deepEqual([unused.isPipe, unused.address(), fs.existsSync(path)], [true, path, true]);
  }
  const server = net.createServer((socket) => socket.end()).listen({ handle: new net.BoundSocket({ path }) });
  assert.equal(server.address(), path);
  const client = net.connect({ path, handle: new net.BoundSocket({ path: `${path}.client` }) });
  await once(client, 'connect');
  assert.equal(client.localAddress, `${path}.client`);
  await once(client.resume(), 'close');
  await once(server.close(), 'close');
  assert.equal(fs.existsSync(path), false);
});

test('invalid options throw', () => {
  assert.throws(() => new net.BoundSocket({ host: 'localhost' }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => new net.BoundSocket({ path: 'a', port: 0 }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => new net.BoundSocket({ port: 65536 }), { code: 'ERR_SOCKET_BAD_PORT' });
});
