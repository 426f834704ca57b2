// Each job's `start` sets up what it needs on loopback, and gives the step that is repeated `count` times.
const assert = require('node:assert/strict');
const { once } = require('node:events');

const host = '127.0.0.1';

async function listen(server) {
  await once(server.listen(0, host), 'listening');
  return server.address().port;
}

function textOf(stream) {
  return new Promise((resolve, reject) => {
    let text = '';
    stream.on('data', (chunk) => (text += chunk));
    stream.on('end', () => resolve(text)).on('error', reject);
  });
}

async function requests() {
  const http = require('node:http');
  const port = await listen(
    http.createServer(async (request, response) => response.end(request.url + (await textOf(request)))),
  );
  const agent = new http.Agent({ keepAlive: true, maxFreeSockets: 1 });
  return async (number) => {
    const path = `/${number}`;
    if (number % 50 === 0) {
      const response = await fetch(`http://${host}:${port}${path}`, { headers: { connection: 'close' } });
      return assert.equal(await response.text(), path);
    }
    const [method, body] = number % 4 === 0 ? ['POST', 'body'] : ['GET', ''];
    const headers = {
      [`x-${number}`]: 'a name that is never used again',
      connection: number % 100 === 1 ? 'close' : 'keep-alive',
    };
    const [response] = await once(http.request({ host, port, path, method, headers, agent }).end(body), 'response');
    assert.equal(await textOf(response), path + body);
  };
}

async function tlsConnections() {
  const tls = require('node:tls');
  const { key, cert } = require('../js/tls/pki').issue();
  const port = await listen(tls.createServer({ key, cert }, (peer) => peer.on('error', () => {}).pipe(peer)));
  return async (number) => {
    const socket = tls.connect({ host, port, ca: cert, servername: 'localhost' });
    await once(socket, 'secureConnect');
    if (number % 10 === 0) socket.destroy();
    else assert.equal(await textOf(socket.end('hello')), 'hello');
  };
}

function spawns() {
  const { spawn, spawnSync } = require('node:child_process');
  return async (number) => {
    if (number % 10 === 0) return assert.equal(`${spawnSync('cat', { input: 'a' }).stdout}`, 'a');
    if (number % 10 === 1) return assert.equal((await once(spawn('/no/such/program'), 'error'))[0].code, 'ENOENT');
    const child = spawn('cat');
    child.stdin.end('a');
    assert.deepEqual(await Promise.all([textOf(child.stdout), once(child, 'close')]), ['a', [0, null]]);
  };
}

/** The worker ends by itself, by `exit`, by an error or by `terminate`, the last three with handles open. */
async function insideWorker() {
  const { parentPort, workerData: ending } = require('node:worker_threads');
  await import('node:path');
  await require('node:fs/promises').stat('.');
  if (ending > 0) {
    const server = require('node:net').createServer().listen(0, '127.0.0.1');
    await require('node:events').once(server, 'listening');
    require('node:dgram').createSocket('udp4').bind(0, '127.0.0.1');
    require('node:zlib').gzip(Buffer.alloc(1e5), () => {});
    setInterval(() => {}, 1000);
  }
  parentPort.postMessage(new SharedArrayBuffer(1e5));
  if (ending === 1) process.exit(1);
  if (ending === 2) throw new Error('on purpose');
}

function workers() {
  const { Worker } = require('node:worker_threads');
  return async (number) => {
    const ending = number % 4;
    const worker = new Worker(`(${insideWorker})()`, { eval: true, workerData: ending });
    worker.on('error', (error) => assert.equal(error.message, 'on purpose'));
    worker.on('message', () => ending === 3 && worker.terminate());
    assert.equal(await new Promise((resolve) => worker.on('exit', resolve)), Math.sign(ending));
  };
}

/** A step sets ten timers: most fire, and some are cancelled, with a delay that no other has. */
function timers() {
  return (number) =>
    new Promise((resolve) => {
      let waiting = 7;
      const fire = () => --waiting === 0 && resolve();
      for (let count = 0; count < 5; count++) setTimeout(fire, count % 2);
      setImmediate(fire);
      const interval = setInterval(() => fire(clearInterval(interval)), 1);
      clearTimeout(setTimeout(assert.fail, 1e6 + number));
      clearTimeout(+setTimeout(assert.fail, 1e6).unref());
      clearImmediate(setImmediate(assert.fail));
    });
}

module.exports = {
  requests: { count: 1_000_000, atOnce: 8, start: requests },
  'tls-connections': { count: 50_000, atOnce: 4, start: tlsConnections },
  spawns: { count: 10_000, atOnce: 4, start: spawns },
  workers: { count: 1000, atOnce: 2, start: workers },
  'tens-of-timers': { count: 1_000_000, atOnce: 200, start: timers },
};
