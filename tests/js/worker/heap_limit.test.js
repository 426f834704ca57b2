// A worker that exceeds its heap limit ends with an error, and the process continues.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const { test } = require('../harness');

const startWorker = (source, limitMib, options) =>
  new Worker(source, { eval: true, resourceLimits: { maxOldGenerationSizeMb: limitMib }, ...options });

const ALLOCATIONS = [
  'Buffer.alloc(4e6, 1)',
  'Buffer.from("a".repeat(1e6))',
  'Buffer.from("YWJj".repeat(1e5), "base64")',
  '"a".repeat(1e6).toUpperCase()',
  'new Array(1e5).fill(0)',
  '"a,".repeat(1e6).split(",").map(Object)',
  'JSON.parse(`[${"{},".repeat(1e6)}0]`)',
];

for (const allocation of ALLOCATIONS) {
  test(`retaining ${allocation} ends the worker near its limit`, async () => {
    const counts = new Int32Array(new SharedArrayBuffer(8));
    const source = `const counts = require('worker_threads').workerData, retained = [];
      while (counts[0]++ < 200) try { retained.push(${allocation}) } catch { Atomics.add(counts, 1, 1) }`;
    const [error] = await once(startWorker(source, 16, { workerData: counts }), 'error');
    assert.equal(error.code, 'ERR_WORKER_OUT_OF_MEMORY');
    assert.ok(counts[0] < 70, `${counts[0]} iterations`);
    assert.ok(counts[1] <= 1, `${counts[1]} caught errors`);
  });
}

test('a limit too small for the engine or its bootstrap ends only the worker', async () => {
  for (const limitMib of [0.001, 0.05, 0.2, 0.3]) {
    const [error] = await once(startWorker('Buffer.alloc(1e6)', limitMib), 'error');
    assert.equal(error.code, 'ERR_WORKER_OUT_OF_MEMORY');
  }
});

test('a worker that floods its parent is refused, and its messages still arrive', async () => {
  const source = `const { parentPort, workerData } = require('worker_threads');
    try {
      for (; workerData[0] < 2000; workerData[0]++) parentPort.postMessage('a'.repeat(3e4));
    } finally {
      Atomics.store(workerData, 1, 1);
      Atomics.notify(workerData, 1);
    }`;
  const state = new Int32Array(new SharedArrayBuffer(8));
  const worker = startWorker(source, 16, { workerData: state });
  let receivedCount = 0;
  worker.on('message', () => receivedCount++);
  Atomics.wait(state, 1, 0, 50_000);
  const [error] = await once(worker, 'error');
  assert.equal(error.code, 'ERR_MEMORY_ALLOCATION_FAILED');
  assert.ok(state[0] > 100 && state[0] < 560, `${state[0]} messages`);
  assert.equal(receivedCount, state[0]);
});

test('a shared buffer counts against its creator, not its receiver', async () => {
  const source = `const { parentPort, workerData } = require('worker_threads'); parentPort.postMessage(workerData.byteLength)`;
  const worker = startWorker(source, 16, { workerData: new SharedArrayBuffer(20e6) });
  assert.deepEqual(await once(worker, 'message'), [20e6]);
});

test("a worker's pool jobs count against its own limit", async () => {
  const [error] = await once(startWorker('require("fs").promises.readFile("/dev/zero")', 16), 'error');
  assert.equal(error.code, 'ENOMEM');
});
