// requires: native node
// A short run of tests/sequences, over every subject.

const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');

test(
  'seeded call sequences give the traces that Node gives',
  () => {
    const { status, stdout, stderr } = spawnRuntimeSync([require.resolve('../../sequences/run.js'), '40']);
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /^stream_readable: [1-9]\d* agreed/m);
  },
  { timeout: 200_000 },
);
