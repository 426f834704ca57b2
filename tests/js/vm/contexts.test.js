const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');

function evaluate(body, ...options) {
  const { stdout, stderr } = spawnRuntimeSync([
    ...options,
    '-e',
    `(${body})().then((x) => console.log(JSON.stringify(x)))`,
  ]);
  assert.notEqual(stdout, '', stderr);
  return JSON.parse(stdout);
}

test('the heap statistics count live contexts', () => {
  const countContexts = async () => {
    const getCount = () => require('node:v8').getHeapStatistics().number_of_native_contexts;
    const counts = [getCount()];
    const contexts = [1, 2, 3].map(() => require('node:vm').createContext());
    counts.push(getCount());
    contexts.length = 0;
    for (let round = 0; round < 3; round++)
      await new Promise((resolve) => setImmediate(() => resolve(globalThis.gc())));
    return [...counts, getCount()];
  };
  assert.deepEqual(evaluate(countContexts, '--expose-gc'), [1, 4, 1]);
});

test('the heap statistics count handles, also in a worker', async () => {
  const { Worker } = require('node:worker_threads');
  const before = require('node:v8').getHeapStatistics();
  const channels = Array.from({ length: 50 }, () => new MessageChannel());
  const after = require('node:v8').getHeapStatistics();
  assert.ok(after.used_global_handles_size > before.used_global_handles_size);
  assert.ok(after.total_global_handles_size >= after.used_global_handles_size);
  for (const { port1 } of channels) port1.close();

  const source =
    'globalThis.kept = require("vm").createContext(); require("worker_threads").parentPort.on("message", () => {}).postMessage(0)';
  const worker = new Worker(source, { eval: true });
  await require('node:events').once(worker, 'message');
  assert.equal((await worker.getHeapStatistics()).number_of_native_contexts, 2);
  await worker.terminate();
});

test('measureMemory gives each context its own size', () => {
  const measureContexts = async () => {
    const vm = require('node:vm');
    globalThis.contexts = [vm.createContext(), vm.createContext()];
    vm.runInContext('globalThis.rows = Array.from({ length: 20000 }, (_, id) => ({ id }))', globalThis.contexts[1]);
    return vm.measureMemory({ mode: 'detailed', execution: 'eager' });
  };
  const { total, current, other } = evaluate(measureContexts);
  const [small, large] = other.map((size) => size.jsMemoryEstimate).sort((a, b) => a - b);
  assert.equal(other.length, 2);
  assert.ok(small > 0 && large - small > 20000 * 16);
  assert.ok(current.jsMemoryEstimate > 0 && current.jsMemoryEstimate + small + large <= total.jsMemoryEstimate);
});

test('each module of a graph that failed has its own status', () => {
  const evaluateGraph = async () => {
    const sources = {
      root: 'import "before"; import "parent"; import "after"',
      before: '',
      parent: 'import "failing"',
      failing: 'throw 7',
      after: '',
    };
    const { SourceTextModule } = require('node:vm');
    const modules = new Map(Object.entries(sources).map(([name, source]) => [name, new SourceTextModule(source)]));
    await modules.get('root').link((name) => modules.get(name));
    await modules
      .get('root')
      .evaluate()
      .catch(() => {});
    return [...modules.values()].map((module) => (module.status === 'errored' ? module.error : module.status));
  };
  assert.deepEqual(evaluate(evaluateGraph, '--experimental-vm-modules'), [7, 'evaluated', 7, 7, 'linked']);
});

test('modules that share an identifier each have their own import.meta', () => {
  const readEachMeta = async () => {
    const ids = [];
    for (const id of [1, 2]) {
      const options = { identifier: 'same.js', initializeImportMeta: (meta) => (meta.id = id) };
      const module = new (require('node:vm').SourceTextModule)('export default import.meta.id', options);
      await module.link(() => {});
      await module.evaluate();
      ids.push(module.namespace.default);
    }
    return ids;
  };
  assert.deepEqual(evaluate(readEachMeta, '--experimental-vm-modules'), [1, 2]);
});

test('scripts and modules that share a file name each keep their own importer', () => {
  const importFromEach = async () => {
    const vm = require('node:vm');
    const createOptions = (id) => ({
      filename: 'same.js',
      identifier: 'same.js',
      importModuleDynamically: () => Promise.reject(id),
    });
    const module = new vm.SourceTextModule('export default () => import("x")', createOptions('module'));
    await module.link(() => {});
    await module.evaluate();
    const functions = [
      module.namespace.default,
      vm.runInThisContext('() => import("x")', createOptions('first')),
      vm.runInNewContext('() => import("x")', {}, createOptions('second')),
      vm.runInThisContext('() => eval("imp" + "ort(0)")', createOptions('eval')),
      vm.compileFunction('return import("x")', [], createOptions('function')),
      vm.runInThisContext('() => import("x")', 'same.js'),
    ];
    return Promise.all(functions.map((load) => load().catch((reason) => reason.code ?? reason)));
  };
  const expected = ['module', 'first', 'second', 'eval', 'function', 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING'];
  assert.deepEqual(evaluate(importFromEach, '--experimental-vm-modules'), expected);
});
