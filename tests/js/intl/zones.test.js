// requires: intl
const assert = require('node:assert/strict');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const SUMMER = Date.UTC(2021, 6, 1, 12);

test('Date follows process.env.TZ, and names the zone', () => {
  const date = new Date(SUMMER);
  const expected = {
    'Europe/Amsterdam': '14:00:00 GMT+0200 (Central European Summer Time)',
    ':America/St_Johns': '09:30:00 GMT-0230 (Newfoundland Daylight Time)',
    'Europe/Istanbul': '15:00:00 GMT+0300 (Türkiye Standard Time)',
    UTC: '12:00:00 GMT+0000 (Coordinated Universal Time)',
    'JST-9': '21:00:00 GMT+0900 (GMT+09:00)',
    'CET-1CEST,M3.5.0,M10.5.0/3': '14:00:00 GMT+0200 (GMT+02:00)',
    'No/Where': '12:00:00 GMT+0000 (GMT+00:00)',
  };
  for (const [zone, text] of Object.entries(expected)) {
    process.env.TZ = zone;
    assert.equal(date.toTimeString(), text);
    assert.equal(date.toLocaleTimeString('en-GB'), text.slice(0, 8));
    assert.equal(Date.parse(date.toString()), SUMMER);
  }
});

test('an offset has the name that it had at that time', () => {
  for (const [timeZone, time, expected] of [
    ['Europe/Moscow', '2005-07-15', 'Moscow Summer Time'],
    ['Europe/Moscow', '2012-07-15', 'Moscow Standard Time'],
    ['Europe/Lisbon', '1994-01-15', 'Central European Standard Time'],
    ['America/Indiana/Knox', '2005-07-15', 'Eastern Standard Time'],
    ['Asia/Amman', '2012-07-15', 'Eastern European Summer Time'],
    ['Asia/Amman', '2025-01-15', 'GMT+03:00'],
  ]) {
    const date = new Date(time);
    assert.equal(date.toLocaleTimeString('en', { timeZone, timeZoneName: 'long' }).replace(/.*?M /, ''), expected);
    process.env.TZ = timeZone;
    assert.equal(date.toTimeString().slice(18), `(${expected})`);
  }
});

test('a time that is skipped or repeated takes the offset from before the change', () => {
  process.env.TZ = 'America/New_York';
  assert.equal(new Date(2021, 2, 14, 2, 30).toISOString(), '2021-03-14T07:30:00.000Z');
  assert.equal(new Date(2021, 2, 14, 3, 30).toISOString(), '2021-03-14T07:30:00.000Z');
  assert.equal(new Date(2021, 10, 7, 1, 30).toISOString(), '2021-11-07T05:30:00.000Z');
  assert.equal(new Date(2021, 10, 7, 2, 0).toISOString(), '2021-11-07T07:00:00.000Z');
  assert.equal(new Date(2100, 6, 1).getTimezoneOffset(), 240);
  assert.equal(new Date(1800, 0, 1).toISOString(), '1800-01-01T04:56:02.000Z');
});

test('the bundled zones stand in for missing or damaged files', () => {
  const script = `const date = new Date(${SUMMER});
    [date.getHours(), Intl.DateTimeFormat().resolvedOptions().timeZone,
      date.toLocaleTimeString('en-GB', { timeZone: 'us/pacific' })].join()`;
  const env = { TZ: 'Asia/Tokyo', TZDIR: createTempDirectory({ 'Asia/Tokyo': 'not a zone' }) };
  assert.equal(spawnRuntimeSync(['-p', script], { env }).stdout, '21,Asia/Tokyo,05:00:00\n');
});

test('zone names are checked and made canonical', () => {
  const resolved = (timeZone) => new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  assert.deepEqual(['etc/utc', 'US/Eastern', '-0330'].map(resolved), ['UTC', 'America/New_York', '-03:30']);
  for (const name of ['', 'Europe', 'Europe/../UTC', 'localtime', '+24:00'])
    assert.throws(() => resolved(name), RangeError);
  assert.ok(Intl.supportedValuesOf('timeZone').includes('Pacific/Auckland'));
});
