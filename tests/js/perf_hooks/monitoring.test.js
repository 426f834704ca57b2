const assert = require('node:assert/strict');
const { constants, monitorEventLoopDelay } = require('node:perf_hooks');
const { setImmediate: waitForImmediate } = require('node:timers/promises');
const { test, spawnRuntimeSync } = require('../harness');

test('samplePerIteration records each iteration until it is disabled', async () => {
  const histogram = monitorEventLoopDelay({ samplePerIteration: true, resolution: 60_000 });
  assert.deepEqual([histogram.enable(), histogram.enable()], [true, false]);
  await waitForImmediate();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  for (let i = 0; i < 9; i++) await waitForImmediate();
  assert.deepEqual([histogram.disable(), histogram.disable()], [true, false]);
  const { count, max } = histogram;
  assert.ok(count >= 9 && count <= 11 && max >= 19e6, `count ${count}, max ${max}`);
  await waitForImmediate();
  assert.equal(histogram.count, count);
});

test('samplePerIteration neither keeps the loop alive nor makes it spin', () => {
  const source = `const histogram = perf_hooks.monitorEventLoopDelay({ samplePerIteration: true });
    histogram.enable();
    setTimeout(() => console.log(histogram.count < 10), 100);`;
  assert.equal(spawnRuntimeSync(['-e', source]).stdout, 'true\n');
});

test('monitorEventLoopDelay takes a range', () => {
  assert.throws(() => monitorEventLoopDelay({ highest: 1999 }), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => monitorEventLoopDelay({ samplePerIteration: 1 }), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('a resource entry describes interim responses and the body', () => {
  const getFields = (timing, body) => {
    const entry = performance.markResourceTiming(
      { finalNetworkResponseStartTime: 5, ...timing },
      'url',
      '',
      {},
      '',
      body,
    );
    const { firstInterimResponseStart, responseStart, finalResponseHeadersStart } = entry;
    const { renderBlockingStatus, contentType, contentEncoding } = entry;
    return [
      firstInterimResponseStart,
      responseStart,
      finalResponseHeadersStart,
      renderBlockingStatus,
      contentType,
      contentEncoding,
    ];
  };
  assert.deepEqual(getFields(), [0, 5, 5, 'non-blocking', '', '']);
  const timing = { firstInterimNetworkResponseStartTime: 3, renderBlocking: true };
  assert.deepEqual(getFields(timing, { contentType: 'a/b', contentEncoding: 'br' }), [
    3,
    3,
    5,
    'blocking',
    'a/b',
    'br',
  ]);
  assert.throws(() => performance.setResourceTimingBufferSize(1n), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('the entry type and milestone constants are not enumerable', () => {
  assert.deepEqual([constants.NODE_PERFORMANCE_ENTRY_TYPE_DNS, constants.NODE_PERFORMANCE_MILESTONE_LOOP_EXIT], [4, 6]);
  assert.ok(Object.keys(constants).every((name) => name.startsWith('NODE_PERFORMANCE_GC_')));
});
