const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test, spawnRuntimeSync } = require('../harness');

const count = (name) => process.getActiveResourcesInfo().filter((other) => other === name).length;

test('sockets are active while they are open and referenced', async () => {
  const net = require('node:net');
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  const [accepted] = await once(server, 'connection');
  const udp = require('node:dgram').createSocket('udp4').bind(0, '127.0.0.1');
  await once(udp, 'listening');
  const counts = () => ['TCPServerWrap', 'TCPSocketWrap', 'UDPWrap'].map(count);
  assert.deepEqual(counts(), [1, 2, 1]);
  assert.ok([server, client, accepted, udp].every((item) => process._getActiveHandles().includes(item)));
  client.unref();
  assert.deepEqual(counts(), [1, 1, 1]);
  client.destroy().ref();
  accepted.destroy();
  server.close();
  udp.close();
  assert.deepEqual(counts(), [0, 0, 0]);
});

test('a request is active until it calls back, and a child until it exits', async () => {
  const done = require('node:fs').promises.stat('.');
  assert.equal(process._getActiveRequests().length, 1);
  await done;
  assert.equal(count('FSReqCallback'), 0);
  const child = require('node:child_process').spawn(process.execPath, ['-e', '0'], { stdio: 'ignore' });
  assert.equal(count('ProcessWrap'), 1);
  await once(child, 'exit');
  assert.equal(count('ProcessWrap'), 0);
});

test('a server that opens and closes in beforeExit revives the loop', () => {
  const source = `let n = 0; process.on('exit', () => console.log(n));
    process.on('beforeExit', () => n++ || net.createServer().listen(0, '127.0.0.1', function () { this.close() }))`;
  assert.equal(spawnRuntimeSync(['-e', source]).stdout, '2\n');
});

test('pool jobs, watchers and ports are listed under their own names', async () => {
  const fs = require('node:fs');
  const { promisify } = require('node:util');
  const jobs = [fs.promises.stat('.'), promisify(fs.stat)('.'), require('node:dns').promises.lookup('localhost')];
  const names = process._getActiveRequests().map((request) => request.constructor.name);
  assert.deepEqual(names.sort(), ['FSReqCallback', 'FSReqPromise', 'GetAddrInfoReqWrap']);
  assert.deepEqual(names.map(count), [1, 1, 1]);
  await Promise.allSettled(jobs);
  const file = await fs.promises.open(__filename);
  const pendingStat = file.stat();
  assert.equal(count('FSReqPromise'), 1);
  await pendingStat;
  await file.close();

  const watcher = fs.watch(__dirname);
  const statWatcher = fs.watchFile(__filename, () => {});
  const { port1 } = new MessageChannel();
  port1.on('message', () => {});
  const getCounts = () => ['FSEventWrap', 'StatWatcher', 'MessagePort'].map(count);
  assert.deepEqual(getCounts(), [1, 1, 1]);
  assert.ok([watcher, statWatcher, port1].every((item) => process._getActiveHandles().includes(item)));
  for (const item of [watcher, statWatcher, port1]) item.unref();
  assert.deepEqual(getCounts(), [0, 0, 0]);
  watcher.close();
  fs.unwatchFile(__filename);
  port1.close();
});

test('a worker is listed through the port on which the program listens', async () => {
  const worker = new (require('node:worker_threads').Worker)('setInterval(() => {}, 1e6)', { eval: true });
  worker.on('message', () => {});
  const counts = [count('MessagePort')];
  worker.unref();
  counts.push(count('MessagePort'));
  worker.ref();
  counts.push(count('MessagePort'));
  await worker.terminate();
  assert.deepEqual(counts.map(Boolean), [true, false, true]);
});

test('a pending connect and a queued write are listed as requests', async () => {
  const net = require('node:net');
  const server = net.createServer({ pauseOnConnect: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  await new Promise(process.nextTick);
  assert.equal(count('ConnectWrap'), 1);
  const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  client.write(Buffer.alloc(16 << 20));
  assert.equal(count('SimpleWriteWrap'), 1);
  await once(client.destroy(), 'close');
  assert.equal(count('ConnectWrap') + count('SimpleWriteWrap'), 0);
  peer.destroy();
  server.close();
});

test('watchFile adds no timer to the list', () => {
  const source = `fs.watchFile('/missing/file', () => {
    console.log(process.getActiveResourcesInfo().join());
    fs.unwatchFile('/missing/file');
  })`;
  assert.equal(spawnRuntimeSync(['-e', source]).stdout, 'StatWatcher\n');
});
