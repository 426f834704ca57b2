const assert = require('node:assert/strict');
const { Worker } = require('node:worker_threads');
const { test } = require('../harness');

test('Atomics.waitAsync is woken from another thread, or times out', async () => {
  const alive = setInterval(() => {}, 1000);
  const cells = new Int32Array(new SharedArrayBuffer(8));
  assert.deepEqual(Atomics.waitAsync(cells, 1, 5), { async: false, value: 'not-equal' });
  assert.deepEqual(Atomics.waitAsync(cells, 1, 0, 0), { async: false, value: 'timed-out' });
  assert.equal(await Atomics.waitAsync(cells, 1, 0, 5).value, 'timed-out');
  assert.equal(Atomics.notify(cells, 1), 0);

  const { value } = Atomics.waitAsync(cells, 1, 0);
  new Worker('Atomics.notify(require("worker_threads").workerData, 1)', { eval: true, workerData: cells });
  assert.equal(await value, 'ok');
  clearInterval(alive);
});
