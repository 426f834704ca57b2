// requires: native
const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');

test('a program that only logs, reads and sets timers starts no thread', () => {
  const source = 'setTimeout(() => console.log(fs.readdirSync("/proc/self/task").length), 5)';
  assert.equal(spawnRuntimeSync(['-e', source]).stdout, '1\n');
});
