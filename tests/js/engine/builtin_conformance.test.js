// The order of observable steps, and the edge cases, of the language's built-in functions.

const assert = require('node:assert/strict');
const vm = require('node:vm');
const { test, mustNotCall } = require('../harness');

/** Returns an iterator over `values` that counts the calls of its `return` method. */
function createIterator(values, overrides) {
  const source = values.values();
  return {
    closeCount: 0,
    next: () => source.next(),
    return() {
      this.closeCount++;
      return {};
    },
    [Symbol.iterator]() {
      return this;
    },
    ...overrides,
  };
}

function throwRangeError() {
  throw new RangeError('expected');
}

const onConversion = (effect, value) => ({ [Symbol.toPrimitive]: () => (effect(), value) });

test('a defineProperty trap may change a writable, non-configurable property', () => {
  const array = new Proxy([1, 2, 3], { defineProperty: Reflect.defineProperty });
  array.push(4);
  array.shift();
  array.length = 2;
  assert.deepEqual([...array], [2, 3]);
  const sealed = new Proxy(Object.seal({ x: 1 }), { defineProperty: Reflect.defineProperty });
  Object.defineProperty(sealed, 'x', { value: 2, writable: true });
  assert.equal(sealed.x, 2);
  const lying = new Proxy(Object.seal({ x: 1 }), { defineProperty: () => true });
  assert.throws(() => Object.defineProperty(lying, 'x', { writable: false }), TypeError);
});

test('a getOwnPropertyDescriptor trap reports accessors, and cannot misreport a constant', () => {
  const get = () => 1;
  const accessor = new Proxy({}, { getOwnPropertyDescriptor: () => ({ get, configurable: true }) });
  const expected = { get, set: undefined, enumerable: false, configurable: true };
  assert.deepEqual(Object.getOwnPropertyDescriptor(accessor, 'x'), expected);
  const lying = new Proxy(Object.freeze({ x: 1 }), {
    getOwnPropertyDescriptor: () => ({ value: 2, enumerable: true }),
  });
  assert.throws(() => Object.getOwnPropertyDescriptor(lying, 'x'), TypeError);
});

test('a refused element leaves the length of an array unchanged', () => {
  const array = Object.preventExtensions([]);
  assert.equal(Reflect.defineProperty(array, 4, { value: 1 }), false);
  assert.equal(array.length, 0);
});

test('an iterator is not closed after its own exception', () => {
  const consumers = [
    Array.from,
    (items) => new Set(items),
    (items) => new Map(items),
    (items) => Map.groupBy(items, String),
  ];
  for (const consume of consumers) {
    const iterator = createIterator([], { next: throwRangeError });
    assert.throws(() => consume(iterator), RangeError);
    assert.equal(iterator.closeCount, 0);
  }
});

test('Array.from reads Symbol.iterator once, and takes null for absent', () => {
  let readCount = 0;
  const items = {
    get [Symbol.iterator]() {
      readCount++;
      return () => [1].values();
    },
  };
  assert.deepEqual([Array.from(items), readCount], [[1], 1]);
  assert.deepEqual(Array.from({ [Symbol.iterator]: null, length: 1, 0: 'a' }), ['a']);
});

test('Array.fromAsync closes its iterator only after an exception, and awaits that', async () => {
  const exhausted = createIterator([1, Promise.resolve(2)]);
  assert.deepEqual([await Array.fromAsync(exhausted), exhausted.closeCount], [[1, 2], 0]);
  let isClosed = false;
  async function* generate() {
    try {
      yield 1;
    } finally {
      await new Promise(setImmediate);
      isClosed = true;
    }
  }
  await assert.rejects(Array.fromAsync(generate(), throwRangeError), RangeError);
  assert.equal(isClosed, true);
  assert.deepEqual(await Array.fromAsync({ length: 1.5, 0: 'a', 1: 'b' }), ['a']);
});

test('groupBy converts a key once, passes no `this`, and closes the iterator if the callback throws', () => {
  let conversionCount = 0;
  const groups = Object.groupBy([1, 2], () => onConversion(() => conversionCount++, 'key'));
  assert.deepEqual([groups.key, conversionCount], [[1, 2], 2]);
  for (const { groupBy } of [Object, Map]) {
    groupBy([1], Function('assert', '"use strict"; return function () { assert.equal(this, undefined); }')(assert));
    const iterator = createIterator([1]);
    assert.throws(() => groupBy(iterator, throwRangeError), RangeError);
    assert.equal(iterator.closeCount, 1);
  }
});

test('the wrapper from Iterator.from passes no arguments and returns results unchanged', () => {
  const wrapper = Iterator.from({ next: (...values) => values.length, return: (...values) => values.length });
  assert.deepEqual([wrapper.next(1), wrapper.return(1)], [0, 0]);
  assert.throws(() => [...wrapper], TypeError);
});

test('flatMap reads `next` of an inner iterator once, and does not close an exhausted one', () => {
  const inner = createIterator([1, 2]);
  const flattened = [inner, [3]].values().flatMap((items) => items);
  assert.equal(flattened.next().value, 1);
  inner.next = mustNotCall();
  assert.deepEqual([[...flattened], inner.closeCount], [[2, 3], 0]);
});

test('an iterator helper that is closed before its start is complete during the close', () => {
  let result;
  const helper = Iterator.from(createIterator([1], { return: () => (result = helper.next()) })).map(String);
  helper.return();
  assert.deepEqual(result, { value: undefined, done: true });
});

test('an array iterator reads its index before the length', () => {
  let readCount = 0;
  const keys = Array.prototype.keys.call({
    get length() {
      if (readCount++ === 0) keys.next();
      return 3;
    },
  });
  assert.equal(keys.next().value, 0);
});

test('Set methods copy `this` directly, at the specified step', () => {
  const set = Object.assign(new Set([1, 2, 3]), { [Symbol.iterator]: mustNotCall() });
  assert.deepEqual(set.difference(new Set([2])), new Set([1, 3]));
  assert.deepEqual(set.difference(new Set([1, 2, 4, 5])), new Set([3]));
  assert.deepEqual(set.symmetricDifference(new Set([3, 4])), new Set([1, 2, 4]));
  const clearing = { size: 1, has: mustNotCall(), keys: () => (set.clear(), [4].values()) };
  assert.deepEqual(set.union(clearing), new Set([4]));
});

test('RegExp.escape and `source` escape only what they must', () => {
  assert.equal(RegExp.escape('_é😀\0\x7f\xa0\ud800\ufeff .'), '_é😀\0\x7f\\xa0\\ud800\\ufeff\\x20\\.');
  assert.equal(new RegExp('\u2028\\\n\\\\\r/[/]\\/').source, '\\u2028\\n\\\\\\r\\/[/]\\/');
});

test('RegExp and typed arrays read `prototype` before they convert arguments', () => {
  const newTarget = Object.defineProperty(function () {}.bind(), 'prototype', { get: throwRangeError });
  const argument = onConversion(mustNotCall());
  assert.throws(() => Reflect.construct(RegExp, [/a/, argument], newTarget), RangeError);
  assert.throws(() => Reflect.construct(Int32Array, [new ArrayBuffer(8), argument], newTarget), RangeError);
  class Pattern extends RegExp {}
  assert.equal(Object.getPrototypeOf(new Pattern('a')), Pattern.prototype);
});

test('typed arrays handle a buffer that shrinks during a conversion', () => {
  const buffer = new ArrayBuffer(24, { maxByteLength: 24 });
  const shrinkTo = (byteLength) => onConversion(() => buffer.resize(byteLength), 9);
  assert.deepEqual([...new Float64Array(buffer).with(0, shrinkTo(8))], [9, NaN, NaN]);
  assert.throws(() => new Float64Array(buffer, 0, 1).with(0, shrinkTo(0)), RangeError);
  buffer.resize(16);
  assert.throws(() => new Float64Array(buffer, 0, 2).set([shrinkTo(0), onConversion(throwRangeError)]), RangeError);
});

test('"NaN" is a numeric key of a typed array', () => {
  const array = Object.assign(new Uint8Array(1), { NaN: 1, Name: 2 });
  assert.deepEqual(Object.keys(array), ['0', 'Name']);
});

test('Date converts every field, and an ISO offset needs its minutes', () => {
  assert.throws(() => Date.UTC(NaN, onConversion(throwRangeError)), RangeError);
  assert.throws(() => new Date(NaN, onConversion(throwRangeError)), RangeError);
  assert.equal(Date.parse('2020-01-01T00:00:00+01'), NaN);
  assert.equal(Date.parse('2020-01-01T01:00:00+0100'), Date.UTC(2020));
});

test('propertyIsEnumerable converts its key before `this`', () => {
  assert.throws(() => Object.prototype.propertyIsEnumerable.call(null, onConversion(throwRangeError)), RangeError);
});

test('a reviver gets the source of the last duplicate key', () => {
  assert.deepEqual(
    JSON.parse('{"a":1,"a":2.0}', (key, value, { source }) => (key ? source : value)),
    { a: '2.0' },
  );
});

test('the Function constructor parses parameters and body separately, and binds no name', () => {
  for (const parts of [['/*', '*/) {'], ['a = `', '`) {'], ['}); (function () {'], ['}, function () {']]) {
    assert.throws(() => Function(...parts), SyntaxError);
  }
  assert.equal(Function('a = 1', '{ b } = { b: 2 } // comment', 'return a + b + typeof anonymous')(), '3undefined');
  assert.equal(String(Function('a', 'b')), 'function anonymous(a\n) {\nb\n}');
});

test('`caller` and `arguments` describe the active call of a sloppy-mode function', () => {
  const inspect = Function('function f(a) { return [f.caller, f.arguments && [...f.arguments]]; } return f')();
  const sloppyCaller = Function('f', 'return f.call(null, 1, 2)');
  assert.deepEqual(sloppyCaller(inspect), [sloppyCaller, [1, 2]]);
  assert.deepEqual(Function('f', '"use strict"; return f()')(inspect), [null, []]);
  assert.deepEqual([inspect.caller, inspect.arguments], [null, null]);
  assert.throws(() => (() => {}).caller, TypeError);
});

test('every realm has Atomics.waitAsync as an ordinary method', async () => {
  const realm = vm.runInNewContext('({ Atomics, Promise, TypeError })');
  const { value: waitAsync } = Object.getOwnPropertyDescriptor(realm.Atomics, 'waitAsync');
  assert.throws(() => waitAsync(new Int32Array(1), 0, 0), realm.TypeError);
  const cells = new Int32Array(new SharedArrayBuffer(4));
  const { value } = waitAsync(cells, 0, 0);
  assert.ok(value instanceof realm.Promise);
  Atomics.notify(cells, 0);
  using _keepAlive = setInterval(() => {}, 1000);
  assert.equal(await value, 'ok');
});

test('Atomics checks an index against the length before, and the buffer after, its conversions', () => {
  const buffer = new ArrayBuffer(4, { maxByteLength: 8 });
  assert.throws(
    () =>
      Atomics.load(
        new Int32Array(buffer),
        onConversion(() => buffer.resize(8), 1),
      ),
    RangeError,
  );
  for (const name of ['add', 'store']) {
    const cells = new Int32Array(1);
    assert.throws(
      () =>
        Atomics[name](
          cells,
          0,
          onConversion(() => cells.buffer.transfer(), 1),
        ),
      TypeError,
    );
  }
});
