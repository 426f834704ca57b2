const assert = require('node:assert');
const util = require('node:util');
const { test, spawnRuntimeSync } = require('../harness');

test('types go by what an object is, not by what it claims', () => {
  assert.equal(util.types.isMap(Object.setPrototypeOf(new Map(), null)), true);
  assert.equal(util.types.isMap(Object.create(Map.prototype)), false);
  assert.equal(util.types.isDate({ [Symbol.toStringTag]: 'Date' }), false);
  assert.equal(util.types.isProxy(new Proxy({}, {})), true);
});

test('parseArgs reads groups, inline values, negations and the terminator', () => {
  const options = {
    verbose: { type: 'boolean', short: 'v', multiple: true },
    port: { type: 'string', short: 'p' },
    color: { type: 'boolean', default: true },
  };
  const args = ['-vvp80', '--no-color', 'a', '--', '-v'];
  const { values, positionals } = util.parseArgs({ args, options, allowPositionals: true, allowNegative: true });
  assert.deepStrictEqual({ ...values }, { verbose: [true, true], port: '80', color: false });
  assert.deepStrictEqual(positionals, ['a', '-v']);
  assert.throws(() => util.parseArgs({ args: ['--port', '-v'], options }), {
    code: 'ERR_PARSE_ARGS_INVALID_OPTION_VALUE',
  });
});

test('MIMEType keeps the first of each well-formed parameter', () => {
  const type = new util.MIMEType(' Text/HTML ; Charset="a\\"b" x; charset=no; bad name=1; q=1 ');
  assert.equal(`${type}`, 'text/html;charset="a\\"b";q=1');
  assert.throws(() => new util.MIMEType('text'), { code: 'ERR_INVALID_MIME_SYNTAX' });
});

test('styleText resumes a style after nested text', () => {
  const style = (name, text) => util.styleText(name, text, { validateStream: false });
  assert.equal(style('red', `a${style('blue', 'b')}c`), '\x1b[31ma\x1b[34mb\x1b[31mc\x1b[39m');
  assert.equal(util.stripVTControlCharacters(style(['bold', 'red'], 'x')), 'x');
});

test('a diff spells out both inputs, even past the limit of edits', () => {
  assert.deepStrictEqual(util.diff('abc', 'adc'), [
    [0, 'a'],
    [1, 'b'],
    [-1, 'd'],
    [0, 'c'],
  ]);
  const steps = util.diff('a'.repeat(1100), 'b'.repeat(1100));
  const side = (skipped) =>
    steps
      .filter(([mark]) => mark !== skipped)
      .map(([, text]) => text)
      .join('');
  assert.equal(side(-1), 'a'.repeat(1100));
  assert.equal(side(1), 'b'.repeat(1100));
});

test('promisify and callbackify undo each other', async () => {
  const double = util.promisify(util.callbackify(async (n) => (n ? 2 * n : Promise.reject(null))));
  assert.equal(await double(4), 8);
  await assert.rejects(double(0), { code: 'ERR_FALSY_VALUE_REJECTION', reason: null });
});

test('debuglog follows NODE_DEBUG', () => {
  const { stderr } = spawnRuntimeSync(['-e', 'util.debuglog("i2c-bus")("%d", 7); util.debuglog("spi")("no")'], {
    env: { NODE_DEBUG: 'i2c*' },
  });
  assert.match(stderr, /^I2C-BUS \d+: 7\n$/);
});

test('isPartialDeepStrictEqual lets the first argument hold more', () => {
  assert.equal(util.isPartialDeepStrictEqual({ a: [1, 2], b: 2 }, { a: [2] }), true);
  assert.equal(util.isPartialDeepStrictEqual({ a: 1 }, { a: 1, b: 2 }), false);
});

test('markPromiseAsHandled suppresses the unhandled rejection', async () => {
  const promise = Promise.reject(new Error('expected'));
  util.markPromiseAsHandled(promise);
  await new Promise(setImmediate);
  await assert.rejects(promise, /expected/);
  assert.throws(() => util.markPromiseAsHandled({}), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('MIMEType.parse returns null for bad input, and parameter names ignore case', () => {
  assert.strictEqual(util.MIMEType.parse('text'), null);
  const type = util.MIMEType.parse('text/plain; Charset=UTF-8');
  assert.equal(type.params.get('CHARSET'), 'UTF-8');
  type.params.set('Format', 'flowed');
  type.params.delete('charSet');
  assert.equal(`${type}`, 'text/plain;format=flowed');
});

test('parseEnv returns an object without a prototype', () => {
  assert.deepStrictEqual(util.parseEnv('A=1'), { __proto__: null, A: '1' });
});

test('a partial comparison of sparse arrays goes by their items', () => {
  const createSparseArray = (items) => Object.assign(new Array(2 ** 32 - 1), items);
  const actual = createSparseArray({ 0: 1, 1000000: 2, label: 3 });
  assert.equal(util.isPartialDeepStrictEqual(actual, createSparseArray({ 5: 2 })), true);
  assert.equal(util.isPartialDeepStrictEqual(actual, createSparseArray({ 5: 4 })), false);
});
