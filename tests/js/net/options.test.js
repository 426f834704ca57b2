const assert = require('node:assert/strict');
const dns = require('node:dns');
const net = require('node:net');
const { once } = require('node:events');
const { test, mustNotCall } = require('../harness');

test('setKeepAlive passes the interval and the count to the handle', async () => {
  await using server = net.createServer((socket) => socket.resume());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  await once(client, 'connect');
  const calls = [];
  const { setKeepAlive } = client._handle;
  client._handle.setKeepAlive = (...args) => calls.push([...args, setKeepAlive.apply(client._handle, args)]);
  client.setKeepAlive(true, 5000, 2500, 3).setKeepAlive({ enable: true, initialDelay: 5000, count: 4 });
  client.destroy();
  assert.deepEqual(calls, [
    [true, 5, 2, 3, 0],
    [true, 5, undefined, 4, 0],
  ]);
});

test('a connection attempt has a default timeout of 500 ms', () => {
  assert.equal(net.getDefaultAutoSelectFamilyAttemptTimeout(), 500);
});

test('an empty host name, or one with a null byte, is rejected', async () => {
  const expected = { code: 'ERR_INVALID_ARG_VALUE' };
  assert.throws(() => dns.lookup('', mustNotCall()), expected);
  await assert.rejects(dns.promises.lookup(null), expected);
  assert.throws(() => net.connect({ host: 'localhost\0', port: 1, lookup: mustNotCall() }), expected);
});
