const assert = require('node:assert/strict');
const { createHistogram } = require('node:perf_hooks');
const { test } = require('../harness');

test('the clock agrees with Date', () => {
  assert.ok(Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 2000);
});

test('an observer hears of a measure between marks', async () => {
  const heard = new Promise((resolve) => new PerformanceObserver(resolve).observe({ type: 'measure' }));
  performance.mark('a', { startTime: 2 });
  performance.mark('b', { startTime: 7 });
  performance.measure('span', 'a', 'b');
  const [{ name, startTime, duration }] = (await heard).getEntries();
  assert.deepEqual([name, startTime, duration], ['span', 2, 5]);
});

test('a histogram gives percentiles', () => {
  const histogram = createHistogram();
  for (let value = 1; value <= 100; value++) histogram.record(value);
  assert.deepEqual([histogram.min, histogram.max, histogram.mean, histogram.percentile(90)], [1, 100, 50.5, 90]);
});
