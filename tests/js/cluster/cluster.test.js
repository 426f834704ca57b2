const assert = require('node:assert/strict');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const PROGRAM = `
const cluster = require('node:cluster');
const net = require('node:net');
const { text } = require('node:stream/consumers');
if (cluster.isWorker) {
  net.createServer((socket) => socket.end(cluster.worker.id + ':' + process.env.NODE_UNIQUE_ID)).listen(0, '127.0.0.1');
} else {
  const ports = [];
  cluster.on('exit', (worker, code) => console.log('exit', code, worker.exitedAfterDisconnect));
  cluster.on('listening', async (_worker, { port }) => {
    if (ports.push(port) < 2) return;
    const answers = new Set();
    for (let i = 0; i < 6; i++) answers.add(await text(net.connect(port, '127.0.0.1')));
    console.log(ports[0] === ports[1], [...answers].sort().join());
    cluster.disconnect();
  });
  cluster.fork();
  cluster.fork();
}`;

const main = `${createTempDirectory({ 'main.js': PROGRAM })}/main.js`;

test('workers take turns on one port and leave gracefully', () => {
  assert.equal(spawnRuntimeSync([main]).stdout, 'true 1:undefined,2:undefined\nexit 0 true\nexit 0 true\n');
});

test('workers can accept on the shared socket themselves', () => {
  const { stdout } = spawnRuntimeSync([main], { env: { NODE_CLUSTER_SCHED_POLICY: 'none' } });
  assert.match(stdout, /^true [12]:undefined.*\nexit 0 true\nexit 0 true\n$/);
});
