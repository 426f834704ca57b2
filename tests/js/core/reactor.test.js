const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { setTimeout: pause } = require('node:timers/promises');
const { test } = require('../harness');

async function connectedPair() {
  const server = net.createServer({ pauseOnConnect: true });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  server.close();
  return [client, peer];
}

/** How much of a pause the loop spends waiting. A descriptor that stays ready would keep it turning. */
async function idleShare() {
  const before = performance.eventLoopUtilization();
  await pause(200);
  return 1 - performance.eventLoopUtilization(before).utilization;
}

test('a socket that is ready but not read lets the loop sleep, and loses nothing', async () => {
  const [client, peer] = await connectedPair();
  const sent = Buffer.alloc(8e6, 'abcdefg');
  client.end(sent);
  await once(peer, 'readable');
  await pause(100);
  assert.ok((await idleShare()) > 0.8);
  assert.ok(Buffer.concat(await peer.toArray()).equals(sent));
  client.destroy();
});

test('the pool wakes a loop that waits for a socket', async () => {
  const [client, peer] = await connectedPair();
  for (let i = 0; i < 200; i++) assert.ok((await fs.promises.stat(__dirname)).isDirectory());
  client.destroy();
  peer.destroy();
});
