// process.memoryUsage() reports true sizes, and the resident size follows them.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const v8 = require('node:v8');
const { Worker } = require('node:worker_threads');
const { IS_INSTRUMENTED, test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const SIZE = 4e6;

function assertNear(actual, expected) {
  assert.ok(Math.abs(actual - expected) < SIZE / 4, `${actual} is not near ${expected}`);
}

test('loading modules does not count as array buffers', () => {
  const file = `${createTempDirectory({ 'module.js': `exports.text = '${'a'.repeat(20000)}';` })}/module.js`;
  const before = process.memoryUsage();
  for (let index = 0; index < 300; index++) {
    require(file);
    delete require.cache[file];
    module.children.length = 0;
  }
  const after = process.memoryUsage();
  assertNear(after.arrayBuffers, before.arrayBuffers);
  assert.ok(after.heapUsed > 0 && after.heapUsed <= after.heapTotal);
  assert.ok(v8.getHeapStatistics().used_heap_size > 0);
});

test('each kind of buffer counts in arrayBuffers and not in heapUsed, until it is freed', () => {
  const file = `${createTempDirectory({ data: Buffer.alloc(SIZE) })}/data`;
  const creators = [
    () => Buffer.alloc(SIZE),
    () => fs.readFileSync(file),
    () => new SharedArrayBuffer(SIZE),
    () => fs.readFileSync(file).buffer.transfer(SIZE + 1),
    () => new ArrayBuffer(1).transfer(SIZE),
    () => new Blob([new Uint8Array(SIZE)]),
  ];
  for (const createBuffer of creators) {
    const before = process.memoryUsage();
    const retained = [createBuffer()];
    const during = process.memoryUsage();
    assertNear(during.arrayBuffers, before.arrayBuffers + SIZE);
    assertNear(during.external, before.external + SIZE);
    assertNear(during.heapUsed, before.heapUsed);
    retained.pop();
    assertNear(process.memoryUsage().arrayBuffers, before.arrayBuffers);
    assertNear(process.memoryUsage().external, before.external);
  }
});

test("a worker's heap statistics count its buffers", async () => {
  const source = `globalThis.retained = Buffer.alloc(${SIZE}); require('worker_threads').parentPort.on('message', () => {}).postMessage(0)`;
  const worker = new Worker(source, { eval: true });
  await once(worker, 'message');
  const statistics = await worker.getHeapStatistics();
  await worker.terminate();
  assertNear(statistics.external_memory, SIZE);
  assert.ok(statistics.used_heap_size > 0);
});

test('clones of a Blob or a File share its bytes', async () => {
  const blob = new Blob([new Uint8Array(SIZE).fill(1), 'end'], { type: 'a/b' });
  const originals = [blob, blob.slice(SIZE / 2), new File(['start', blob], 'name', { lastModified: 5 })];
  const { port1, port2 } = new MessageChannel();
  const before = process.memoryUsage().external;
  const clones = originals.map((original) => structuredClone(original));
  port1.postMessage(originals);
  clones.push(...(await once(port2, 'message'))[0]);
  port1.close();
  assertNear(process.memoryUsage().external, before);
  for (const [index, clone] of clones.entries()) {
    const original = originals[index % originals.length];
    for (const key of ['constructor', 'size', 'type', 'name', 'lastModified']) assert.equal(clone[key], original[key]);
    assert.equal(await clone.slice(-4).text(), '\x01end');
    assert.ok((await clone.slice(0, 2000).arrayBuffer()) instanceof ArrayBuffer);
  }
});

test('free pages between live blocks return to the system after a burst', () => {
  if (IS_INSTRUMENTED) return;
  const source = `const initialRss = process.memoryUsage.rss(), getGrowth = () => (process.memoryUsage.rss() - initialRss) >> 20;
    let buffers = Array.from({ length: 1000 }, (_, index) => Buffer.alloc(5e4, index));
    const peakGrowth = getGrowth();
    buffers = buffers.filter((_, index) => index % 50 === 49);
    const timer = setInterval(() => {
      if (getGrowth() > 12) return;
      console.log(peakGrowth > 40, buffers.every((buffer, index) => buffer.equals(Buffer.alloc(5e4, index * 50 + 49))));
      clearInterval(timer);
    }, 100);`;
  assert.equal(spawnRuntimeSync(['-e', source], { timeout: 50_000 }).stdout, 'true true\n');
});

test('the pages of a worker that has ended return to the system', () => {
  if (IS_INSTRUMENTED) return;
  const body = `globalThis.retained = Array.from({ length: 1000 }, (_, index) => {
    if (index % 50 === 49) require('worker_threads').parentPort.postMessage(new SharedArrayBuffer(5e4));
    return Buffer.alloc(5e4, 1);
  })`;
  const source = `const initialRss = process.memoryUsage.rss(), retained = [];
    const worker = new worker_threads.Worker(${JSON.stringify(body)}, { eval: true });
    worker.on('message', (buffer) => retained.push(buffer)).on('exit', () => {
      const timer = setInterval(() => {
        if (process.memoryUsage.rss() - initialRss > 12e6) return;
        console.log(retained.length);
        clearInterval(timer);
      }, 100);
    });`;
  assert.equal(spawnRuntimeSync(['-e', source], { timeout: 50_000 }).stdout, '20\n');
});
