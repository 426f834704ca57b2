const assert = require('node:assert/strict');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { test, mustCall, mustNotCall } = require('../harness');

const countDescriptors = () => fs.readdirSync('/proc/self/fd').length;

test('removing a listener releases its descriptor within the same turn', () => {
  const listener = mustNotCall();
  process.on('SIGINT', listener).off('SIGINT', listener);
  const initialCount = countDescriptors();
  for (let index = 0; index < 1000; index++) process.on('SIGINT', listener).off('SIGINT', listener);
  assert.equal(countDescriptors(), initialCount);
});

test('a signal that is listened for again is delivered', async () => {
  const keepAlive = setInterval(() => {}, 1000);
  for (let round = 0; round < 4; round++) {
    const { promise, resolve } = Promise.withResolvers();
    process.once('SIGUSR2', mustCall(resolve)).kill(process.pid, 'SIGUSR2');
    await promise;
    if (round % 2) await sleep(1);
  }
  clearInterval(keepAlive);
});
