// Patches 120 to 124: what the standard leaves open, as V8 has it.
const assert = require('node:assert');
const { test, spawnRuntimeSync } = require('../harness');

test('prints a native function on one line', () => {
  assert.strictEqual(`${Math.max}`, 'function max() { [native code] }');
  assert.strictEqual(`${Math.max.bind()}`, 'function () { [native code] }');
});

test('has none of the extensions that pass for signs of Firefox', () => {
  assert.strictEqual(typeof InternalError, 'undefined');
  for (const name of ['fileName', 'lineNumber', 'columnNumber']) assert.strictEqual(name in Function.prototype, false);
});

test('RegExp remembers the last match, however it was made', () => {
  const statics = () => [
    RegExp.$1,
    RegExp.$2,
    RegExp.$3,
    RegExp['$&'],
    RegExp['$+'],
    RegExp['$`'],
    RegExp["$'"],
    RegExp.$_,
  ];
  const matches = [
    (text) => /(?<=é )(\d)(\d)/.test(text),
    (text) => /(\d)(\d)/.exec(text),
    (text) => text.match(/(\d)(\d)/g),
    (text) => text.replace(/(\d)(\d)/g, ''),
    (text) => text.replace(/(\d)(\d)/, () => ''),
    (text) => text.search(/(\d)(\d)/),
    (text) => text.split(/(\d)(\d)/),
  ];
  for (const match of matches) {
    /other/.test('other');
    match('é 12 €');
    /absent/.test('nothing');
    assert.deepStrictEqual(statics(), ['1', '2', '', '12', '2', 'é ', ' €', 'é 12 €'], `${match}`);
  }
});

test('Date.parse takes the common spellings and refuses the impossible', () => {
  const dates = {
    '2021-06-09 07:08:09.5Z': '2021-06-09T07:08:09.500Z',
    '2021-06-09t07:08z': '2021-06-09T07:08:00.000Z',
    'Wed Jun 09 2021 07:08:09 GMT+0200 (Central (European) Time)': '2021-06-09T05:08:09.000Z',
    '9 june 49 12:30 am utc': '2049-06-09T00:30:00.000Z',
    '6/9/50 7:08 PM PDT': '1950-06-10T02:08:00.000Z',
    '2021.6.9 7:08 -03:30': '2021-06-09T10:38:00.000Z',
    [`June 9 2021 (${'long '.repeat(50)}) 7:08 GMT`]: '2021-06-09T07:08:00.000Z',
    '2021-06-32': null,
    '13/1/2021': null,
    'June 9 2021 13:00 PM': null,
    '2021-06-09 later': null,
    1623222489: null,
  };
  for (const [text, expected] of Object.entries(dates)) assert.strictEqual(new Date(text).toJSON(), expected, text);
});

test('a program can catch a refused allocation', () => {
  const source = 'try { "x".repeat(2 ** 31) } catch (error) { console.log(error.name) }';
  const buffer = 'try { new ArrayBuffer(2 ** 30) } catch (error) { console.log(error.message) }';
  const { stdout } = spawnRuntimeSync(['--max-old-space-size=64', '-e', `${source}; ${buffer}`]);
  assert.strictEqual(stdout, 'RangeError\nArray buffer allocation failed\n');
});

test('the v flag reserves punctuation only inside a class', () => {
  assert.ok(new RegExp('^a-b/c::d$', 'v').test('a-b/c::d'));
  for (const source of ['[a/]', '[a::]', ']', '}']) assert.throws(() => new RegExp(source, 'v'), SyntaxError);
});
