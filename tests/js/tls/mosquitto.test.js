// requires: crypto openssl npm mosquitto
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { userInfo } = require('node:os');
const mqtt = require('mqtt');
const { test, createTempDirectory } = require('../harness');
const { host, freePort, withDaemon } = require('./loopback');
const { issue, authority } = require('./pki');

test('the mqtt package talks to mosquitto with a client certificate', async () => {
  const root = authority('Root');
  const broker = issue({ issuer: root, type: 'rsa' });
  const { key, cert } = issue({ name: 'sensor', issuer: root, extensions: ['extendedKeyUsage=clientAuth'] });
  const port = await freePort();
  const settings = [
    `user ${userInfo().username}`,
    `listener ${port} ${host}`,
    `cafile ${root.certFile}`,
    `certfile ${broker.certFile}`,
    `keyfile ${broker.keyFile}`,
    'require_certificate true',
    'use_identity_as_username true',
  ];
  const folder = createTempDirectory({ 'mosquitto.conf': `${settings.join('\n')}\n` });
  const connect = (options) => mqtt.connectAsync(`mqtts://${host}:${port}`, { reconnectPeriod: 0, ...options }, false);

  await withDaemon('mosquitto', ['-c', `${folder}/mosquitto.conf`], port, async () => {
    const client = await connect({ ca: root.cert, key, cert });
    await client.subscribeAsync('room/#', { qos: 1 });
    const arrival = once(client, 'message');
    await client.publishAsync('room/temperature', '21.5', { qos: 1 });
    const [topic, payload] = await arrival;
    assert.deepEqual([topic, `${payload}`], ['room/temperature', '21.5']);
    await client.endAsync();

    await assert.rejects(connect({ ca: root.cert }));
    await assert.rejects(connect({ key, cert }), { code: 'SELF_SIGNED_CERT_IN_CHAIN' });
  });
});
