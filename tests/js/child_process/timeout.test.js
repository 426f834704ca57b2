const assert = require('node:assert/strict');
const { execFile, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { test, mustCall } = require('../harness');

test('timedOut tells a timeout from another kill', async () => {
  const [expired, killed] = [10, 60_000].map((timeout) => spawn('sleep', ['60'], { timeout }));
  killed.kill();
  await Promise.all([once(expired, 'exit'), once(killed, 'exit')]);
  assert.deepEqual([expired.timedOut, killed.timedOut], [true, false]);
});

test('the error of execFile has timedOut', () => {
  execFile(
    'sleep',
    ['60'],
    { timeout: 10 },
    mustCall((error) => assert.equal(error.timedOut, true)),
  );
  execFile(
    'false',
    { timeout: 60_000 },
    mustCall((error) => assert.equal(error.timedOut, false)),
  );
});

test('timeout and maxBuffer must be numbers', () => {
  for (const name of ['timeout', 'maxBuffer']) {
    assert.throws(() => spawnSync('true', { [name]: '1' }), { code: 'ERR_INVALID_ARG_TYPE' });
    assert.throws(() => spawnSync('true', { [name]: -1 }), { code: 'ERR_OUT_OF_RANGE' });
  }
});

test('a child is an active resource, and exposes no internal member', async () => {
  const child = spawn('true', { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  assert.ok(process.getActiveResourcesInfo().includes('ProcessWrap') && process._getActiveHandles().includes(child));
  assert.ok(!('resourceName' in child) && !('_channel' in child));
  await once(child, 'close');
});
