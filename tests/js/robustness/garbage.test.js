// What a program drops is freed. `make soak` checks the same at length.
const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');

/** Prints whether what `make` resolves to gets collected, and how many descriptors that leaves open. */
async function check(make) {
  const countOpen = () => require('node:fs').readdirSync('/proc/self/fd').length;
  await require('node:fs/promises').stat('.');
  const before = countOpen();
  const reference = new WeakRef(await make());
  for (let round = 0; round < 200 && (reference.deref() || countOpen() > before); round++) {
    await new Promise((resolve) => setTimeout(resolve, 5));
    gc();
  }
  console.log(reference.deref() === undefined, countOpen() - before);
}

for (const expression of [
  'structuredClone(new Error("a"))',
  'v8.deserialize(v8.serialize([new Error("a")]))',
  // Collecting an open FileHandle is an uncaught ERR_INVALID_STATE.
  '(process.once("uncaughtException", (e) => assert.equal(e.code, "ERR_INVALID_STATE")), fs.promises.open("/dev/null"))',
  'fs.opendirSync(".")',
  '{ const it = {}; (globalThis.kept = new FinalizationRegistry(() => {})).register(it, 1, it); return it }',
  '{ const it = {}; (globalThis.kept = new WeakMap()).set(it, { it }); return it }',
  'zlib.createGzip()',
]) {
  test(`${expression} is collected`, () => {
    assert.equal(spawnRuntimeSync(['--expose-gc', '-e', `(${check})(() => ${expression})`]).stdout, 'true 0\n');
  });
}

test('a target that is its own token can be unregistered', () => {
  const [registry, target] = [new FinalizationRegistry(() => {}), {}];
  registry.register(target, 1, target);
  assert.deepEqual(
    [registry.unregister({}), registry.unregister(target), registry.unregister(target)],
    [false, true, false],
  );
});

test('shared buffers bring on the collection of the cycles that hold them', () => {
  const source = `let freed = 0;
    const registry = new FinalizationRegistry(() => freed++);
    for (let i = 0; i < 50; i++) {
      const ring = { load: new SharedArrayBuffer(1e6) };
      registry.register((ring.self = ring), i);
    }
    setImmediate(() => console.log(freed > 25))`;
  assert.equal(spawnRuntimeSync(['-e', source]).stdout, 'true\n');
});
