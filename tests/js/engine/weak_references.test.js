// The lifetimes that WeakRef and FinalizationRegistry show.
const assert = require('node:assert');
const { test, spawnRuntimeSync } = require('../harness');

/** Runs the async function `body` in a process with `gc`, and returns the lines that it prints. */
function runWithCollector(body) {
  const source = `(${body})(async () => {
    for (let round = 0; round < 4; round++) await new Promise((resolve) => setTimeout(resolve, 1)).then(() => gc());
  })`;
  const { stdout, stderr, status } = spawnRuntimeSync(['--expose-gc', '-e', source]);
  assert.deepStrictEqual({ stderr, status }, { stderr: '', status: 0 });
  return stdout.trimEnd().split('\n');
}

test('a WeakRef keeps its target for the job that made or read it, and no longer', () => {
  const lines = runWithCollector(async (collect) => {
    const references = [new WeakRef({}), new WeakRef(Symbol('target'))];
    globalThis.gc();
    await null;
    console.log(references.map((reference) => typeof reference.deref()).join());
    const owner = { target: {} };
    references.push(new WeakRef(owner.target));
    await collect();
    references[2].deref();
    owner.target = null;
    globalThis.gc();
    console.log(references.map((reference) => typeof reference.deref()).join());
    await collect();
    console.log(typeof references[2].deref());
  });
  assert.deepStrictEqual(lines, ['object,symbol', 'undefined,undefined,object', 'undefined']);
});

test('cleanup callbacks run as a task, and can be unregistered until then', () => {
  const lines = runWithCollector(async (collect) => {
    const heldValues = [];
    const token = {};
    const registry = (globalThis.registry = new FinalizationRegistry((value) => heldValues.push(value)));
    (() => {
      const cycle = {};
      cycle.self = cycle;
      registry.register({}, 'plain');
      registry.register(cycle, 'cycle');
      registry.register({}, 'unregistered', token);
    })();
    globalThis.gc();
    await new Promise(process.nextTick);
    console.log(heldValues.length, registry.unregister(token), registry.unregister(token));
    await collect();
    console.log(heldValues.sort().join());
  });
  assert.deepStrictEqual(lines, ['0 true false', 'cycle,plain']);
});

test('an unregister token keeps nothing alive', () => {
  const lines = runWithCollector(async (collect) => {
    const heldValues = [];
    const registry = (globalThis.registry = new FinalizationRegistry((value) => heldValues.push(value)));
    const tokenReference = (() => {
      const [first, second, token] = [{}, {}, {}];
      registry.register(first, 'is the target', first);
      registry.register(second, 'refers to the target', { second });
      registry.register(globalThis, 'alive', token);
      return new WeakRef(token);
    })();
    await collect();
    console.log(heldValues.sort().join(), tokenReference.deref());
  });
  assert.deepStrictEqual(lines, ['is the target,refers to the target undefined']);
});

test('a registry in a cycle with its targets and held values is freed', () => {
  const lines = runWithCollector(async (collect) => {
    const reference = (() => {
      const target = {};
      target.registry = new FinalizationRegistry(() => console.log('called', target));
      target.registry.register(target, { target }, target);
      target.registry.register(target.registry, 1);
      return new WeakRef(target);
    })();
    await collect();
    console.log(reference.deref());
  });
  assert.deepStrictEqual(lines, ['undefined']);
});

test('an exception in a cleanup callback is uncaught', () => {
  const lines = runWithCollector(async (collect) => {
    process.on('uncaughtException', (error) => console.log(error.message));
    globalThis.registry = new FinalizationRegistry((message) => {
      throw new Error(message);
    });
    (() => globalThis.registry.register({}, 'from the callback'))();
    await collect();
  });
  assert.deepStrictEqual(lines, ['from the callback']);
});

test('a callback that registers more garbage lets the process end', () => {
  const lines = runWithCollector(async (collect) => {
    let callCount = 0;
    const registerGarbage = () => globalThis.registry.register({}, callCount++);
    globalThis.registry = new FinalizationRegistry(registerGarbage);
    registerGarbage();
    await collect();
    console.log(callCount > 1 && callCount < 100);
  });
  assert.deepStrictEqual(lines, ['true']);
});

test('unregister removes only the registrations of its own registry', () => {
  const [first, second] = [new FinalizationRegistry(() => {}), new FinalizationRegistry(() => {})];
  const token = Symbol('token');
  first.register(globalThis, 1, token);
  first.register(globalThis, 2, token);
  assert.deepStrictEqual(
    [second, first, first].map((registry) => registry.unregister(token)),
    [false, true, false],
  );
});
