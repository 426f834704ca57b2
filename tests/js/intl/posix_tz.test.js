// These hold with and without the `intl` feature. The expected offsets are those of date(1).
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, spawnRuntimeSync } = require('../harness');

function assertOffsets(zone, expectedOffsets) {
  process.env.TZ = zone;
  for (const [time, expected] of Object.entries(expectedOffsets))
    assert.equal(0 - new Date(time).getTimezoneOffset(), expected, `${zone} at ${time}`);
}

test('the time of a change may be negative or past 24 hours', () => {
  assertOffsets('IST-2IDT,M3.4.4/26,M10.5.0', { '2027-03-25T23:59Z': 120, '2027-03-26T00:00Z': 180 });
  assertOffsets('<-02>2<-01>,M3.5.0/-1,M10.5.0/0', { '2027-03-28T00:59Z': -120, '2027-03-28T01:00Z': -60 });
  assertOffsets('EST5EDT,0/0,J365/25', { '2027-01-15': -240, '2027-07-15': -240 });
});

test('daylight saving without dates has those of the United States', () => {
  assertOffsets('CET-1CEST', { '2027-01-15': 60, '2027-03-20': 120, '2027-11-15': 60 });
});

test('a fixed offset may have minutes', () => assertOffsets('<+0545>-5:45', { '2027-01-15': 345 }));

if (fs.existsSync('/usr/share/zoneinfo/Europe/Berlin')) {
  test('a zone may be named by its path or its variant', () => {
    for (const prefix of ['', ':', 'posix/', 'right/', './', '/usr/share/zoneinfo/'])
      assertOffsets(`${prefix}Europe/Berlin`, { '2027-01-15': 60, '2027-07-15': 120 });
  });
}

test('only an unknown zone gives a warning', () => {
  const run = (TZ) => spawnRuntimeSync(['-p', 'new Date(0).getHours()'], { env: { TZ, TZDIR: '/nonexistent' } });
  assert.match(run('No/Where').stderr, /^mote: TZ=No\/Where is not a known time zone.*using UTC\n$/);
  for (const zone of ['', 'UTC', 'Etc/UTC', 'UTC0']) assert.deepEqual(run(zone).output, [null, '0\n', '']);
});
