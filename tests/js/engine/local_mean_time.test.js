// Before standard time zones, an offset has seconds.
// requires: intl
const assert = require('node:assert');
const { test } = require('../harness');

test('local time keeps the seconds of an offset', () => {
  process.env.TZ = 'Europe/Paris';
  const date = new Date(1850, 0, 1);
  assert.equal(date.toISOString(), '1849-12-31T23:50:39.000Z');
  assert.deepStrictEqual([date.getMinutes(), date.getSeconds(), date.getTimezoneOffset()], [0, 0, -9]);
});
