const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const { once } = require('node:events');
const { test, mustCall, mustNotCall } = require('../harness');

const address = '127.0.0.1';

test('bindSync and connectSync take effect at once, and emit their events later', async () => {
  await using receiver = dgram.createSocket('udp4');
  await using sender = dgram.createSocket('udp4');
  const endpoint = receiver.bindSync({ address });
  sender.connectSync(endpoint.port);
  assert.deepEqual(sender.remoteAddress(), endpoint);
  receiver.on('listening', mustCall());
  sender.on('connect', mustCall()).send('ping');
  assert.equal(`${(await once(receiver, 'message'))[0]}`, 'ping');
});

test('a failure throws and leaves the socket usable', async () => {
  await using first = dgram.createSocket('udp4');
  const second = dgram.createSocket('udp4').on('listening', mustNotCall());
  const endpoint = first.bindSync({ address });
  assert.throws(() => second.bindSync(endpoint), { code: 'EADDRINUSE', syscall: 'bind' });
  assert.throws(() => second.connectSync(endpoint.port, 'localhost'), { code: 'ERR_INVALID_ARG_VALUE' });
  second.bindSync({ address });
  assert.throws(() => second.bindSync(), { code: 'ERR_SOCKET_ALREADY_BOUND' });
  second.close();
});
