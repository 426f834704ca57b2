// requires: tools
const assert = require('node:assert/strict');
const vm = require('node:vm');
const { test, spawnRuntimeSync } = require('../harness');

const { SourceTextModule, SyntheticModule } = vm;

if (!process.execArgv.includes('--experimental-vm-modules')) {
  test('the classes come only with their option', () => {
    assert.equal(SourceTextModule, undefined);
    const { status, stderr } = spawnRuntimeSync([
      '--experimental-vm-modules',
      '--no-warnings',
      '--expose-gc',
      __filename,
    ]);
    assert.deepEqual([status, stderr], [0, '']);
  });
} else {
  test('cached data that is not valid is rejected', () => {
    const options = { cachedData: Buffer.alloc(3) };
    assert.throws(() => new SourceTextModule('', options), { code: 'ERR_VM_MODULE_CACHED_DATA_REJECTED' });
  });

  test('a graph with a cycle runs in its context', async () => {
    const context = vm.createContext({ base: 40 });
    const sources = {
      a: 'import { b } from "b"; import n from "n"; export const a = () => base; export const sum = b() + n',
      b: 'import { a } from "a"; export const b = () => a() + 1; export const list = []; await null',
    };
    const all = { n: new SyntheticModule(['default'], () => all.n.setExport('default', 1), { context }) };
    for (const name in sources) all[name] = new SourceTextModule(sources[name], { context, identifier: name });
    await all.a.link(async (specifier) => all[specifier]);
    assert.equal(all.b.status, 'linked');
    await all.a.evaluate();
    assert.deepEqual([all.a.namespace.sum, all.b.status], [42, 'evaluated']);
    assert.ok(all.b.namespace.list instanceof vm.runInContext('Array', context));
  });

  test('two graphs may link a shared module at once', async () => {
    const all = { leaf: new SourceTextModule('export default 7') };
    all.shared = new SourceTextModule('export { default } from "leaf"');
    const roots = [1, 2].map(() => new SourceTextModule('export { default } from "shared"'));
    await Promise.all(roots.map((root) => root.link((name) => new Promise((done) => setTimeout(done, 1, all[name])))));
    await roots[1].evaluate();
    assert.equal(roots[1].namespace.default, 7);
  });

  test('import.meta and import() ask the program', async () => {
    const other = new SyntheticModule(['x'], () => other.setExport('x', 5));
    await other.evaluate();
    const importModuleDynamically = () => other;
    const initializeImportMeta = (meta) => Object.assign(meta, { url: 'here' });
    const source = 'export default import.meta.url + (await import("other")).x';
    const main = new SourceTextModule(source, { importModuleDynamically, initializeImportMeta });
    await main.link(() => {});
    await main.evaluate();
    assert.equal(main.namespace.default, 'here5');
    assert.equal((await vm.runInNewContext('import("other")', {}, { importModuleDynamically })).x, 5);
  });

  test('what is out of order or broken is refused', async () => {
    const waiting = new SourceTextModule('import "missing"');
    assert.throws(() => waiting.instantiate(), { code: 'ERR_VM_MODULE_LINK_FAILURE' });
    await assert.rejects(waiting.evaluate(), { code: 'ERR_VM_MODULE_STATUS' });
    const foreign = new SourceTextModule('', { context: vm.createContext() });
    await assert.rejects(
      waiting.link(() => foreign),
      { code: 'ERR_VM_MODULE_DIFFERENT_CONTEXT' },
    );
    const lacking = new SourceTextModule('import { no } from "empty"');
    await assert.rejects(
      lacking.link(() => new SourceTextModule('')),
      SyntaxError,
    );
    const failing = new SourceTextModule('throw 3');
    failing.instantiate();
    await assert.rejects(failing.evaluate(), (thrown) => thrown === 3);
    assert.deepEqual([failing.status, failing.error], ['errored', 3]);
  });

  test('a context goes with its modules, but not before what they export', async () => {
    const make = async () => {
      const context = vm.createContext({});
      const source = 'export const get = () => [typeof globalThis, "import"][0]';
      const made = new SourceTextModule(source, { context, importModuleDynamically: () => context });
      made.instantiate();
      await made.evaluate();
      return { weak: new WeakRef(context), namespace: made.namespace };
    };
    const kept = await make();
    const collect = () => new Promise((resolve) => setTimeout(() => resolve([gc(), gc()]), 1));
    await collect();
    assert.equal(kept.namespace.get(), 'object');
    kept.namespace = undefined;
    // The engine's caches may hold on to the latest context.
    await make();
    await collect();
    assert.equal(kept.weak.deref(), undefined);
  });

  test('default identifiers count in each context, and inspect shows them', () => {
    const vmModule = new SourceTextModule('', { context: vm.createContext() });
    assert.match(
      require('node:util').inspect(vmModule),
      /^SourceTextModule \{\s+status: 'unlinked',\s+identifier: 'vm:module\(0\)'/,
    );
  });

  test('evaluate drains the microtask queue of its context', async () => {
    const context = vm.createContext({}, { microtaskMode: 'afterEvaluate' });
    const vmModule = new SourceTextModule('await null; globalThis.isDone = true', { context });
    vmModule.linkRequests([]);
    vmModule.instantiate();
    await vmModule.evaluate();
    assert.equal(context.isDone, true);
  });
}
