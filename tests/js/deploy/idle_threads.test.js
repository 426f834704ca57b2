const assert = require('node:assert/strict');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { test } = require('../harness');

const countThreads = () => fs.readdirSync('/proc/self/task').length;

test('idle pool threads exit, and start again on demand', async () => {
  const initialCount = countThreads();
  for (let round = 0; round < 2; round++) {
    await Promise.all(Array.from({ length: 20 }, () => fs.promises.stat('/')));
    assert.ok(countThreads() <= initialCount + 4);
    while (countThreads() > initialCount) await sleep(100);
  }
});
