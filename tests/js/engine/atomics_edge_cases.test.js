const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');

test('notified waits resolve before the process exits, and others do not delay the exit', () => {
  const source = `const array = new Int32Array(new SharedArrayBuffer(4));
    let resolvedCount = 0;
    for (let i = 0; i < 1500; i++) Atomics.waitAsync(array, 0, 0).value.then(() => resolvedCount++);
    Atomics.notify(array, 0, 1499);
    process.on('exit', () => console.log(String(resolvedCount)));`;
  assert.equal(spawnRuntimeSync(['-e', source]).stdout, '1499\n');
});

if (ArrayBuffer.prototype.transferToImmutable) {
  test('Atomics reads an immutable buffer and refuses to write to it', () => {
    const array = new Int32Array(Int32Array.of(7).buffer.transferToImmutable());
    for (const name of ['add', 'and', 'compareExchange', 'exchange', 'or', 'store', 'sub', 'xor'])
      assert.throws(() => Atomics[name](array, 0, 7, 1), TypeError, name);
    assert.deepEqual([Atomics.load(array, 0), Atomics.notify(array, 0)], [7, 0]);
  });
}
