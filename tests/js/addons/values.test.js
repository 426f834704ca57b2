// requires: dynamic native npm c++
const assert = require('node:assert/strict');
const { test } = require('../harness');

const addon = require(require('./compile')('fixtures/values.cc'));

test('tells types apart', () => {
  const rope = 'a'.repeat(9000) + 'b'.repeat(9000);
  const values = [undefined, null, true, 1.5, rope, Symbol(), [], class {}, 1n, 2n ** 99n];
  assert.deepEqual(values.map(addon.typeOf), [0, 1, 2, 3, 4, 5, 6, 7, 9, 9]);
});

test('converts numbers', () => {
  assert.deepEqual(addon.numbers(-0), [-0, 0, 0, 0]);
  assert.deepEqual(addon.numbers(-1.9), [-1.9, -1, 2 ** 32 - 1, -1]);
  assert.deepEqual(addon.numbers(2 ** 32 + 5), [2 ** 32 + 5, 5, 5, 2 ** 32 + 5]);
  assert.deepEqual(addon.numbers(2 ** 70 + 2 ** 20).slice(1, 3), [2 ** 20, 2 ** 20]);
  assert.deepEqual(addon.numbers(Infinity), [Infinity, 0, 0, 0]);
  assert.throws(() => addon.numbers('1'), { code: '6', message: 'A number was expected' });
  assert.equal(addon.toNumber('0x10'), 16);
  assert.throws(() => addon.toNumber(1n), TypeError);
});

test('cuts strings between characters', () => {
  assert.deepEqual(addon.strings('aéé', 64), [5, 'aéé', 'aéé', 'aéé']);
  assert.deepEqual(addon.strings('aéé', 3), [5, 'a', 'aé', 'aé']);
  assert.deepEqual(addon.strings('\u0141\ud841', 64), [5, '\u0141\ufffd', 'AA', '\u0141\ud841']);
  assert.throws(() => addon.strings(1, 1), { code: '3' });
});

test('converts big integers, dates and symbols', () => {
  assert.deepEqual(addon.bigInt(0n), [0n, 0, true, true]);
  assert.deepEqual(addon.bigInt(-1n), [-1n, 1, true, false]);
  assert.deepEqual(addon.bigInt(2n ** 63n), [2n ** 63n, 1, false, true]);
  assert.deepEqual(addon.bigInt(-(2n ** 128n) - 9n), [-(2n ** 128n) - 9n, 3, false, false]);
  assert.deepEqual(addon.nextDay(new Date(0)), new Date(864e5));
  assert.deepEqual([addon.symbol().description, addon.symbol('é').description], [undefined, 'é']);
});

test('reads, writes and lists properties', () => {
  assert.equal(addon.get('abc', 'length'), 3);
  assert.equal(addon.getAccented({ é: 1, 'Ã©': 2 }), 1);
  assert.throws(() => addon.get(null, 'a'), TypeError);
  const frozen = Object.freeze({ a: 1 });
  addon.set(frozen, 'a', 2);
  assert.equal(frozen.a, 1);
  const mark = Symbol();
  const object = Object.defineProperty({ __proto__: { up: 1, hidden: 1 }, a: 1, 3: 1, [mark]: 1 }, 'hidden', {});
  assert.deepEqual(addon.keys(object), ['3', 'a', 'up']);
  assert.deepEqual(addon.allKeys(object, 0), [3, 'a', 'hidden', mark]);
  assert.deepEqual(addon.allKeys(object, 1 | 16), [3, 'a']);
});

test('calls JavaScript, and passes exceptions both ways', () => {
  assert.equal(addon.call(String.prototype.concat, 'a', 'b', 'c'), 'abc');
  assert.deepEqual(addon.construct(Set, [1]), new Set([1]));
  assert.equal(addon.evaluate('6 * 7'), 42);
  assert.throws(() => addon.evaluate('('), SyntaxError);
  const fail = () => {
    throw 'thrown';
  };
  assert.throws(() => addon.call(fail), /^thrown$/);
  assert.deepEqual(addon.swallow(fail), [10, 10, 'thrown']);
  assert.deepEqual(addon.rangeError('CODE', 'text'), Object.assign(new RangeError('text'), { code: 'CODE' }));
  const recurse = () => addon.call(recurse);
  assert.throws(recurse, RangeError);
});

test('shares buffers', () => {
  const buffer = new ArrayBuffer(16);
  const array = addon.typedArray(3, 2, buffer, 4);
  assert.deepEqual(addon.describeArray(array), [3, 2, buffer, 4]);
  assert.deepEqual(array, Int16Array.of(7, 0));
  assert.throws(() => addon.typedArray(3, 2, buffer, 1), { code: 'ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT' });
  assert.throws(() => addon.typedArray(8, 3, buffer, 0), { code: 'ERR_NAPI_INVALID_TYPEDARRAY_LENGTH' });
  assert.equal(addon.dataView(2, buffer, 4).getUint8(0), 7);
  assert.throws(() => addon.dataView(16, buffer, 1), { code: 'ERR_NAPI_INVALID_DATAVIEW_ARGS' });
  addon.detach(buffer);
  assert.equal(addon.describeArray(array)[1], 0);
  assert.deepEqual(addon.bufferCopy(), Buffer.from('abc'));
});

test('a value outlives its closed scope until another replaces it', () => {
  assert.deepEqual(
    addon.returnAfterScope(() => addon.numbers(2)),
    [1],
  );
});

test('an argument outlives the scope in which it was read', () => {
  assert.deepEqual(addon.readArgumentInScope('argument'), [1, 2, 3, 'argument']);
});

test('lets one value escape a scope', () => {
  assert.deepEqual(addon.escape(), [12, [1]]);
});

test('tags any object once, unseen', () => {
  for (const object of [Object.freeze({}), new Proxy({}, {})]) {
    addon.tag(object, 1);
    assert.deepEqual([addon.hasTag(object, 1), addon.hasTag(object, 2), Reflect.ownKeys(object)], [true, false, []]);
    assert.equal(addon.hasTag(Object.create(object), 1), false);
    assert.throws(() => addon.tag(object, 2), { code: '1' });
  }
});

test('defines classes that can be extended, and whose methods refuse strangers', () => {
  const [Thing, Other] = [addon.makeClass(), addon.makeClass()];
  class Sub extends Thing {}
  const thing = new Sub();
  assert.ok(thing instanceof Sub && thing.method() === thing && thing.me === thing);
  assert.deepEqual([Thing.name, Thing.constant, thing.method.name], ['Thing', 5, 'method']);
  assert.throws(() => thing.method.call(new Other()), { name: 'TypeError', message: 'Illegal invocation' });
});
