// Servers, clients and other programs on 127.0.0.1.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const tls = require('node:tls');

const host = '127.0.0.1';

/** Runs `use(port, server)` while the server listens. */
async function listening(server, use) {
  await once(server.listen(0, host), 'listening');
  try {
    return await use(server.address().port, server);
  } finally {
    server.close();
  }
}

const greet = (socket) =>
  socket
    .on('error', () => {})
    .end('hello')
    .resume();

const serving = (options, use, onSocket = greet) => listening(tls.createServer(options, onSocket), use);

/** Everything that a stream gives, as text. */
async function textOf(stream) {
  let text = '';
  for await (const chunk of stream.setEncoding('utf8')) text += chunk;
  return text;
}

/** What a client reads from a server, or else its error. */
const exchange = (serverOptions, clientOptions) =>
  serving(serverOptions, (port) => textOf(tls.connect({ host, port, ...clientOptions })).catch((error) => error));

/** Runs a program to its end, without blocking this one's servers. */
async function output(command, args, { input, env } = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...env } });
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    textOf(child.stdout),
    textOf(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, status };
}

const freePort = () => listening(net.createServer(), (port) => port);

/** Runs `use()` while a daemon, started here, accepts connections on `port`. */
async function withDaemon(command, args, port, use) {
  const child = spawn(command, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
  });
  const [log, closed] = [textOf(child.stderr), once(child, 'close')];
  try {
    for (let isUp = false; !isUp;) {
      if (child.exitCode !== null) throw new Error(`${command} did not start: ${await log}`);
      await new Promise((resolve) => setTimeout(resolve, 30));
      const probe = net.connect(port, host);
      isUp = await once(probe, 'connect').then(Boolean, () => false);
      probe.destroy();
    }
    return await use();
  } finally {
    child.kill();
    await closed;
  }
}

module.exports = { host, listening, serving, textOf, exchange, output, freePort, withDaemon };
