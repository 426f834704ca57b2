const assert = require('node:assert/strict');
const { debounce, throttle } = require('node:util');
const { test, mustCall, mustNotCall, spawnRuntimeSync } = require('../harness');

const LONG_DELAY = 3_600_000;
const identity = (value) => value;

test('debounce settles every call with the result of the last', async () => {
  const debounced = debounce(mustCall(identity), 1);
  const results = [debounced(1), debounced(2)];
  assert.equal(debounced.pending, results[1]);
  assert.equal(debounced.pendingCount, 2);
  assert.deepEqual(await Promise.all(results), [2, 2]);
  assert.equal(debounced.pending, null);
  await assert.rejects(debounce(JSON.parse, 0)('{'), SyntaxError);
});

test('debounce has leading calls, flush, cancel and rejectOnCancel', async () => {
  const debounced = debounce(mustCall(identity, 3), LONG_DELAY, { leading: true, rejectOnCancel: true });
  const results = [debounced(1), debounced(2), debounced(3)];
  debounced.flush();
  results.push(debounced(4), debounced(5));
  debounced.cancel('reason');
  const outcomes = await Promise.allSettled(results);
  assert.deepEqual(
    outcomes.map(({ value, reason }) => value ?? reason.name),
    [1, 'AbortError', 3, 4, 'AbortError'],
  );
  assert.equal(outcomes[4].reason.cause, 'reason');
});

test('throttle queues calls beyond the limit, in order', async () => {
  for (const strict of [false, true]) {
    const start = performance.now();
    assert.deepEqual(await Promise.all([1, 2, 3, 4, 5].map(throttle(identity, 2, 20, { strict }))), [1, 2, 3, 4, 5]);
    assert.ok(performance.now() - start >= 38);
  }
});

test('throttle drops calls on overflow', async () => {
  const throttled = throttle(identity, 1, LONG_DELAY, { maxPending: 1 });
  assert.equal(throttled.hasImmediateCapacity(), true);
  const results = [throttled(1), throttled(2), throttled(3)];
  assert.deepEqual([throttled.hasImmediateCapacity(), throttled.pendingCount], [false, 1]);
  await assert.rejects(results[2], { code: 'ERR_THROTTLED' });
  throttled.cancel();
  await assert.rejects(results[1], { name: 'AbortError' });
  const dropping = throttle(identity, 1, LONG_DELAY, { overflow: 'drop' });
  assert.equal(await dropping(1), 1);
  await assert.rejects(dropping(2), { code: 'ERR_THROTTLED' });
});

test('throttle limits concurrency', async () => {
  const { promise, resolve } = Promise.withResolvers();
  const throttled = throttle(identity, 10, 0, { concurrency: 1 });
  const results = [throttled(promise), throttled(2)];
  assert.deepEqual([throttled.activeCount, throttled.pendingCount], [1, 1]);
  resolve(1);
  assert.deepEqual(await Promise.all(results), [1, 2]);
  assert.equal(throttled.activeCount, 0);
});

test('a signal rejects pending and later calls', async () => {
  const controller = new AbortController();
  const { signal } = controller;
  const debounced = debounce(mustNotCall(), LONG_DELAY, { signal });
  const pending = debounced();
  controller.abort('reason');
  await assert.rejects(pending, { name: 'AbortError', cause: 'reason' });
  await assert.rejects(debounced(), { name: 'AbortError' });
  assert.throws(() => throttle(identity, 1, 1, { signal }), { name: 'AbortError' });
});

test('unref lets the process exit', () => {
  const { status, stdout } = spawnRuntimeSync(['-e', `util.debounce(console.log, ${LONG_DELAY}).unref()('called')`]);
  assert.deepEqual([status, stdout], [0, '']);
});

test('arguments are validated', () => {
  assert.throws(() => debounce(identity, -1), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => throttle(identity, 0, 1), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => throttle(identity, 1, 1, { overflow: 'wait' }), { code: 'ERR_INVALID_ARG_VALUE' });
});
