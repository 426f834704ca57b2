const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');

const HARNESS = JSON.stringify(require.resolve('../harness'));

function runTestFile(source) {
  return spawnRuntimeSync(['-e', `const { test, mustCall, mustNotCall } = require(${HARNESS}); ${source}`]);
}

test('a test waits for its mustCall callbacks before the next one starts', () => {
  const { status, stdout } = runTestFile(`
    test('first', () => void setTimeout(mustCall(() => setImmediate(mustCall(() => console.log('called')))), 5));
    test('second', () => console.log('next'));`);
  assert.deepEqual([status, stdout], [0, 'called\nnext\n']);
});

for (const [description, source, expected] of [
  ['a callback that never runs', `test('a', () => void mustCall())`, /FAILED: a\n expected 1 calls, got 0/],
  ['a call too many', `test('a', () => [1, 2].forEach(mustCall()))`, /FAILED: a\n expected 1 calls, got 2/],
  ['a forbidden call', `test('a', () => void setImmediate(mustNotCall()))`, /FAILED: a\n expected 0 calls, got 1/],
  ['a promise that never settles', `test('a', () => new Promise(() => {}))`, /FAILED: a\n never finished/],
  ['an exit before the first test', `test('a', () => {}); process.exit(0)`, /FAILED: a\n never started/],
  [
    'a callback that never runs while the loop is alive',
    `test('a', () => { setInterval(() => {}, 5); mustCall() }, { timeout: 20 })`,
    /FAILED: a\n exceeded the timeout of \d+ ms/,
  ],
]) {
  test(`${description} fails its test`, () => {
    const { status, stderr } = runTestFile(source);
    assert.equal(status, 1);
    assert.match(stderr, expected);
  });
}
