// Puts examples/gateway through its day, on a pseudo-terminal or on the emulated board.
const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { setTimeout: sleep } = require('node:timers/promises');

/** A broker that only records what is published. */
async function startBroker(packets) {
  const messages = [];
  packets.writeToStream.cacheNumbers = false;
  const server = net.createServer((socket) => {
    const parser = packets.parser().on('packet', ({ cmd, topic, payload, messageId }) => {
      if (cmd === 'connect') socket.write(packets.generate({ cmd: 'connack', returnCode: 0 }));
      if (cmd !== 'publish') return;
      messages.push(`${topic} ${payload}`);
      socket.write(packets.generate({ cmd: 'puback', messageId }));
    });
    socket.on('data', (data) => parser.parse(data)).on('error', () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, messages, url: `mqtt://127.0.0.1:${server.address().port}` };
}

async function statusWhen(port, isReached) {
  for (;;) {
    const [response] = await once(http.get({ host: '127.0.0.1', port }), 'response');
    const status = JSON.parse(Buffer.concat(await response.toArray()));
    if (isReached(status)) return status;
    await sleep(200);
  }
}

/** `far` is the sensor's end of the cable, `packets` is mqtt-packet, and `whileBusy` gets the gateway's process. */
async function tryGateway({ path, far, packets, env, whileBusy }) {
  const broker = await startBroker(packets);
  const script = require.resolve('../../../examples/gateway/gateway.js');
  const gateway = fork(script, [path, broker.url, '0'], {
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    env: { ...process.env, ...env, HOST: '127.0.0.1' },
  });
  try {
    const port = /port (\d+)/.exec(await once(gateway.stdout, 'data'))[1];
    await statusWhen(port, (status) => status.serial === 'open' && status.broker === 'connected');
    const counts = Array.from({ length: 100 }, (_, count) => count);
    await far.send(`temperature=21.5\r\nnoise\r\n${counts.map((count) => `count=${count}\n`).join('')}`);
    const status = await statusWhen(port, ({ published }) => published === 101);
    assert.deepEqual(broker.messages, ['sensors/temperature 21.5', ...counts.map((count) => `sensors/count ${count}`)]);
    assert.deepEqual([status.latest, status.unreadable], [{ temperature: 21.5, count: 99 }, 1]);
    whileBusy?.(gateway);
    await far.unplug();
    await statusWhen(port, (status) => status.serial !== 'open');
    if (!far.plug) return;
    await far.plug();
    await statusWhen(port, (status) => status.serial === 'open');
    await far.send('temperature=-3\n');
    await statusWhen(port, ({ latest }) => latest.temperature === -3);
  } finally {
    gateway.kill();
    broker.server.close();
  }
}

module.exports = { tryGateway };
