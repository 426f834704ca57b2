const assert = require('node:assert/strict');
const { test } = require('../harness');

test('markResourceTiming needs no receiver', () => {
  const { markResourceTiming } = performance;
  const entry = markResourceTiming({ startTime: 0, endTime: 1 }, 'http://a.test/', 'fetch', globalThis, '', {}, 200);
  assert.deepEqual(performance.getEntriesByType('resource'), [entry]);
});

test('the standard methods check their receiver', () => {
  for (const name of ['now', 'mark', 'getEntries', 'toJSON']) {
    assert.throws(() => performance[name].call(undefined, 'name'), { code: 'ERR_INVALID_THIS' });
  }
});
