// requires: intl
const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');

const MOMENT = Date.UTC(2021, 8, 5, 15, 4, 5, 67);

test('numbers', () => {
  for (const [value, options, text] of [
    [-1234567.8915, undefined, '-1,234,567.892'],
    [-0, undefined, '-0'],
    [12345678901234567890n, undefined, '12,345,678,901,234,567,890'],
    [1.005, { maximumFractionDigits: 2 }, '1.01'],
    [2.5, { maximumFractionDigits: 0, roundingMode: 'halfEven' }, '2'],
    [1.03, { minimumFractionDigits: 2, maximumFractionDigits: 2, roundingIncrement: 5 }, '1.05'],
    [0.256, { style: 'percent' }, '26%'],
    [-5, { style: 'currency', currency: 'usd', currencySign: 'accounting' }, '($5.00)'],
    [1234.5, { style: 'currency', currency: 'JPY' }, '¥1,235'],
    [5, { style: 'currency', currency: 'CHF' }, 'CHF\u00a05.00'],
    [999999, { notation: 'compact' }, '1M'],
    [0.00012, { notation: 'engineering' }, '120E-6'],
    [1, { style: 'unit', unit: 'megabyte-per-second', unitDisplay: 'long' }, '1 megabyte per second'],
  ]) {
    assert.equal(value.toLocaleString('en-US', options), text);
  }
  assert.equal([1000, 0.5].toLocaleString('en', { minimumFractionDigits: 1 }), '1,000.0,0.5');
  assert.equal(Intl.NumberFormat('en').formatRange(3, 5), '3–5');
  assert.throws(() => Intl.NumberFormat('en', { style: 'currency' }), TypeError);
});

test('dates', () => {
  for (const [locale, options, text] of [
    ['en-US', {}, '9/5/2021, 3:04:05 PM'],
    ['en-GB', {}, '05/09/2021, 15:04:05'],
    ['en-US', { dateStyle: 'full', timeStyle: 'long' }, 'Sunday, September 5, 2021 at 3:04:05 PM UTC'],
    ['en-GB', { dateStyle: 'medium' }, '5 Sept 2021'],
    ['en-US', { hour: 'numeric', timeZone: 'America/Chicago', timeZoneName: 'short' }, '10 AM CDT'],
    ['en-US', { minute: '2-digit', second: '2-digit', fractionalSecondDigits: 2 }, '04:05.06'],
  ]) {
    assert.equal(new Date(MOMENT).toLocaleString(locale, { timeZone: 'UTC', ...options }), text);
  }
  const format = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium', timeZone: 'UTC' });
  assert.equal(format.format(8.64e15), 'Sep 13, 275760');
  assert.equal(format.formatRange(MOMENT, MOMENT + 2 * 864e5), 'Sep 5\u2009–\u20097, 2021');
  assert.throws(() => format.format(NaN), RangeError);
  assert.equal(new Date(NaN).toLocaleDateString(), 'Invalid Date');
});

test('lists, plurals, relative times and names', () => {
  assert.equal(new Intl.ListFormat('en').format(['a', 'b', 'c']), 'a, b, and c');
  assert.equal(new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(['a', 'b', 'c']), 'a, b or c');
  const ordinal = new Intl.PluralRules('en', { type: 'ordinal' });
  assert.deepEqual(
    [1, 12, 22, 103].map((n) => ordinal.select(n)),
    ['one', 'other', 'two', 'few'],
  );
  const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
  assert.deepEqual(
    [-1, -1000, 1.5].map((n) => relative.format(n, 'day')),
    ['yesterday', '1,000 days ago', 'in 1.5 days'],
  );
  assert.equal(new Intl.DisplayNames('en', { type: 'language' }).of('fr-BE'), 'French (Belgium)');
  assert.throws(() => new Intl.DurationFormat('en'), { code: 'ERR_NOT_SUPPORTED' });
});

test('segments', () => {
  const split = (granularity, text) => [...new Intl.Segmenter('en', { granularity }).segment(text)];
  const texts = (segments) => segments.map(({ segment }) => segment);
  assert.deepEqual(texts(split('grapheme', 'e\u0301🇩🇪\ud800\r\n')), ['e\u0301', '🇩🇪', '\ud800', '\r\n']);
  assert.deepEqual(texts(split('word', "It's 3.5, no?").filter((word) => word.isWordLike)), ["It's", '3.5', 'no']);
  assert.deepEqual(texts(split('sentence', 'One. Two!')), ['One. ', 'Two!']);
  assert.deepEqual(split('sentence', ''), []);
  assert.deepEqual(new Intl.Segmenter().segment('a😀b').containing(2), { segment: '😀', index: 1, input: 'a😀b' });
});

test('locales', () => {
  assert.deepEqual(Intl.getCanonicalLocales(['EN-us', 'iw-u-kn-true', 'en-US']), ['en-US', 'he-u-kn']);
  assert.equal(new Intl.Locale('zh-TW', { hourCycle: 'h23' }).maximize().toString(), 'zh-Hant-TW-u-hc-h23');
  assert.deepEqual(Intl.NumberFormat.supportedLocalesOf(['de', 'en-AU']), ['en-AU']);
  const resolved = (locales) => new Intl.NumberFormat(locales).resolvedOptions().locale;
  assert.deepEqual([['de', 'en-GB'], 'en-AU', 'de'].map(resolved), ['en-GB', 'en', resolved()]);
  assert.deepEqual(new Intl.Locale('he').getWeekInfo(), { firstDay: 7, weekend: [5, 6] });
  assert.equal('Iİ'.toLocaleLowerCase('tr'), 'ıi');
});

test("navigator's language is the default locale", () => {
  const source = '[navigator.language, ...navigator.languages, Intl.DateTimeFormat().resolvedOptions().locale].join()';
  assert.equal(spawnRuntimeSync(['-p', source], { env: { LC_ALL: 'en_GB.UTF-8' } }).stdout, 'en-GB,en-GB,en-GB\n');
  assert.equal(spawnRuntimeSync(['-p', source], { env: { LC_ALL: 'C' } }).stdout, 'en-US,en-US,en-US\n');
});
