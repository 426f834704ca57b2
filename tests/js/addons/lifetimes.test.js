// requires: dynamic native npm c++
const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const { test, spawnRuntimeSync } = require('../harness');

const file = require('./compile')('fixtures/lifetimes.cc');
const addon = require(file);
const load = `const addon = require(${JSON.stringify(file)});`;
const print = (code) => spawnRuntimeSync(['--expose-gc', '-e', load + code]).stdout;

async function waitForFinalizer() {
  while (addon.finalizedCount() === 0) await new Promise(setImmediate);
}

test('finalizes what is collected, and nothing else', () => {
  const code = `
    (() => {
      const cyclic = {}, unwrapped = {};
      cyclic.self = cyclic;
      addon.wrap(cyclic), addon.watch(cyclic), addon.external(), console.log(addon.externalBuffer() + '');
      addon.wrap(unwrapped), addon.removeWrap(unwrapped), addon.wrap(globalThis.kept = {});
    })();
    setTimeout(() => (gc(), gc(), setTimeout(() => console.log(addon.finalizedCount()), 20)));`;
  assert.equal(print(code), 'lent\n4\n');
});

test('holds a value only while its reference is counted', () => {
  const code = `
    addon.hold({ a: 1 }), gc(), console.log(addon.held().a), addon.unref();
    setTimeout(() => (gc(), console.log(addon.held())));`;
  assert.equal(print(code), '1\nundefined\n');
});

test('runs async work, and cancels what has not started', async () => {
  addon.pause(1);
  const squares = [1, 2, 3, 4, 5, 6].map((number) => addon.square(number));
  const cancelled = addon.square(7);
  addon.cancelLast();
  addon.pause(0);
  await assert.rejects(cancelled, (status) => status === 11);
  assert.deepEqual(await Promise.all(squares), [1, 4, 9, 16, 25, 36]);
});

test("delivers another thread's calls in order, in their async context", async () => {
  const storage = new AsyncLocalStorage();
  const seen = [];
  storage.run('n', () => addon.countUp(50, (number) => seen.push(storage.getStore() + number)));
  await waitForFinalizer();
  assert.deepEqual(
    seen,
    Array.from({ length: 50 }, (_, number) => `n${number}`),
  );
});

test('refuses calls to a full or aborted queue', async () => {
  assert.deepEqual(addon.overfill(assert.fail), [0, 15, 16]);
  await waitForFinalizer();
});

test('stays alive for a referenced queue only, and reports what its function throws', () => {
  const code = `
    process.on('uncaughtException', (error) => console.log(error));
    addon.idleQueue(() => {}), addon.countUp(2, (number) => { throw number; });`;
  assert.equal(print(code), '0\n1\n');
});

test('cleans up when the program ends, newest hook first', () => {
  assert.equal(print('addon.sayAtEnd()'), 'second hook\nfirst hook\ninstance data\n');
  assert.equal(print('addon.sayAtEnd(), process.exit()'), '');
});

test('cleans up when a busy worker is terminated', async () => {
  const code = `
    addon.wrap(globalThis.kept = {}), addon.square(2);
    addon.countUp(1e9, () => { require('node:worker_threads').parentPort.postMessage(0); for (;;); });`;
  const worker = new Worker(load + code, { eval: true });
  await once(worker, 'message');
  assert.equal(await worker.terminate(), 1);
  assert.equal(addon.finalizedCount(), 2);
});
