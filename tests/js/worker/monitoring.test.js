const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { createHistogram, performance } = require('node:perf_hooks');
const { Worker, postMessageToThread } = require('node:worker_threads');
const { test } = require('../harness');

const start = (source, options) =>
  new Worker(`const threads = require('worker_threads'), { parentPort } = threads; ${source}`, {
    eval: true,
    ...options,
  });

test('a busy worker reports its processor time, heap and utilization', async () => {
  const worker = start('globalThis.kept = Array(1e6).fill(0.5); parentPort.postMessage(0); for (;;);');
  await once(worker, 'message');
  const { user, system } = await worker.cpuUsage();
  assert.ok(user + system > 0);
  assert.ok((await worker.getHeapStatistics()).used_heap_size > 4e6);
  const before = worker.performance.eventLoopUtilization();
  assert.equal(worker.performance.eventLoopUtilization(before).idle, 0);
  await worker.terminate();
  await assert.rejects(worker.cpuUsage(), { code: 'ERR_WORKER_NOT_RUNNING' });
});

test('any thread can post to any other, and hears how that went', async () => {
  const worker = start(`
    process.on('workerMessage', (value, source) => threads.postMessageToThread(source, value.length + 1));
    parentPort.on('message', () => process.removeAllListeners('workerMessage') && parentPort.postMessage(0));`);
  const [answer] = await Promise.all([once(process, 'workerMessage'), postMessageToThread(worker.threadId, 'abc')]);
  assert.deepEqual(answer, [4, worker.threadId]);
  await assert.rejects(postMessageToThread(worker.threadId, null), { code: 'ERR_WORKER_MESSAGING_ERRORED' });
  worker.postMessage(0);
  await once(worker, 'message');
  await assert.rejects(postMessageToThread(worker.threadId, ''), { code: 'ERR_WORKER_MESSAGING_FAILED' });
  const { threadId } = worker;
  await worker.terminate();
  await assert.rejects(postMessageToThread(threadId, ''), { code: 'ERR_WORKER_MESSAGING_FAILED' });
});

test("a worker's files are closed when it is terminated", async () => {
  const worker = start(`parentPort.postMessage(require('fs').openSync(threads.workerData)); for (;;);`, {
    workerData: __filename,
  });
  const [fd] = await once(worker, 'message');
  assert.ok(fs.fstatSync(fd).isFile());
  await worker.terminate();
  assert.throws(() => fs.fstatSync(fd), { code: 'EBADF' });
});

test('a worker takes options from its own NODE_OPTIONS', async () => {
  const worker = start('parentPort.postMessage(process.noDeprecation)', { env: { NODE_OPTIONS: '--no-deprecation' } });
  assert.deepEqual(await once(worker, 'message'), [true]);
  assert.throws(() => start('', { env: { NODE_OPTIONS: '--unheard-of' } }), { code: 'ERR_WORKER_INVALID_EXEC_ARGV' });
});

test('a histogram keeps three figures, and is shared with its clones', async () => {
  const histogram = createHistogram({ highest: 1e6 });
  histogram.record(5);
  await once(
    start('for (const n of [5001, 123456, 1e7]) threads.workerData.record(n)', { workerData: histogram }),
    'exit',
  );
  const { count, exceeds, min, max } = histogram;
  assert.deepEqual([count, exceeds, min, max, histogram.percentile(60)], [3, 1, 5, 123519, 5003]);
});

test('the milestones are in order, and threads share a time origin', async () => {
  const { nodeStart, v8Start, environment, bootstrapComplete, loopStart, loopExit } = performance.nodeTiming;
  assert.ok(nodeStart <= v8Start && v8Start <= environment && environment < bootstrapComplete);
  assert.ok(bootstrapComplete < loopStart && loopExit === -1);
  assert.deepEqual(await once(start('parentPort.postMessage(performance.timeOrigin)'), 'message'), [
    performance.timeOrigin,
  ]);
});
