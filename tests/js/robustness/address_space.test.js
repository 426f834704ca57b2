// requires: native prlimit unsanitized
// The kernel refuses memory before the heap's own limit is reached.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('../harness');

const runCapped = (source) =>
  spawnSync('prlimit', [`--as=${200 * 2 ** 20}`, '--core=0', process.execPath, '-e', source], { encoding: 'utf8' });

for (const expression of [
  'Buffer.alloc(large.length)',
  'large.toString("hex")',
  'fs.writevSync(1, [large, large])',
  'fs.readFileSync("/dev/zero")',
  'structuredClone(large)',
  'zlib.gunzipSync(Buffer.concat(Array(500).fill(zlib.gzipSync(large.subarray(0, 1e6)))))',
]) {
  test(`${expression} throws`, () => {
    const { stdout, stderr } = runCapped(`const large = Buffer.alloc(120e6);
      try { ${expression} } catch (error) { console.log(error.message) }`);
    assert.match(stdout, /memory|alloc/i, stderr);
  });
}

test('running out bit by bit ends the process with a message', () => {
  const { status, stderr } = runCapped('for (const all = []; ; ) all.push(new ArrayBuffer(1e5))');
  assert.equal(status, 134);
  assert.match(stderr, /out of memory/);
});
