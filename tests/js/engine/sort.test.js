// The order and the comparator calls of `sort` and `toSorted`. The expected values are V8's.
const assert = require('node:assert');
const { test } = require('../harness');

const subtract = (a, b) => a - b;

function createRandom(seed) {
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}

/** Numbers in ascending, descending and constant runs of about `runLength`. */
function createRuns(count, runLength, random) {
  let [value, step] = [0, 1];
  return Array.from({ length: count }, () => {
    if (random(runLength) === 0) [value, step] = [random(500), random(3) - 1];
    return (value += step * random(3));
  });
}

function traceCalls(array) {
  const calls = [];
  array.sort((a, b) => calls.push(`${a}:${b}`) && a - b);
  return calls.join(' ');
}

test('gives the order of V8 for comparators that never return one of the signs', () => {
  assert.deepStrictEqual(
    [3, 1, 4, 2].toSorted((a, b) => (a < b ? -1 : 0)),
    [1, 2, 3, 4],
  );
  assert.deepStrictEqual(
    [3, 1, 4, 2].sort((a, b) => a > b),
    [3, 1, 4, 2],
  );
  assert.deepStrictEqual(
    [3, 1, 4, 2].sort(() => -1),
    [2, 4, 1, 3],
  );
  assert.deepStrictEqual(
    [3, 1, 4, 2].sort(() => NaN),
    [3, 1, 4, 2],
  );
  assert.equal(
    Int8Array.of(3, 1, 4, 2)
      .sort((a, b) => (a < b ? -1 : 0))
      .join(),
    '3,1,4,2',
  );
  assert.equal(
    BigInt64Array.of(3n, 1n, 4n, 2n)
      .toSorted((a, b) => a > b)
      .join(),
    '1,2,3,4',
  );
});

test('calls the comparator in the sequence of V8', () => {
  assert.equal(traceCalls([1, 2, 3, 4, 5]), '2:1 3:2 4:2 4:3 5:3 5:4');
  assert.equal(traceCalls([1, 2, 3, 4, 5, 6, 7, 8]), '2:1 3:2 4:3 5:4 6:5 7:6 8:7');
  assert.equal(traceCalls(Int8Array.of(3, 1, 2)), '1:2 3:1 3:2');
});

test('merges long input as V8 does, also if the comparator contradicts itself', () => {
  const hashes = [Array, Float64Array].map((Type) => {
    const random = createRandom(1);
    let hash = 0;
    const addToHash = (value) => (hash = (Math.imul(hash, 31) + value) | 0);
    for (const count of [63, 64, 65, 300, 1000, 2500]) {
      for (const runLength of [1, 20, 200]) {
        for (const compare of [subtract, (a, b) => (random(20) ? a - b : random(3) - 1)]) {
          const array = Type.from(createRuns(count, runLength, random));
          array.sort((a, b) => (addToHash(a), addToHash(b), compare(a, b))).forEach(addToHash);
        }
      }
    }
    return hash;
  });
  assert.deepStrictEqual(hashes, [2004595737, -1403666158]);
});

test('compares each element of sorted or reversed input once', () => {
  for (const direction of [1, -1]) {
    let callCount = 0;
    Array.from({ length: 5000 }, (_, index) => index * direction).sort((a, b) => ++callCount && a - b);
    assert.equal(callCount, 4999);
  }
});

test('is stable, and puts undefined and then holes last', () => {
  const rows = createRuns(1000, 3, createRandom(2)).map((value, index) => ({ key: value % 7, index }));
  assert.deepStrictEqual(
    rows.toSorted((a, b) => a.key - b.key),
    rows.toSorted((a, b) => a.key - b.key || a.index - b.index),
  );
  const sparse = Object.assign(new Array(5), { 0: 3, 1: undefined, 3: 20, 4: 1 });
  assert.deepStrictEqual(Object.entries(sparse.sort()), Object.entries([1, 20, 3, undefined]));
  assert.equal(sparse.length, 5);
});

test('leaves the array as it was if the comparator throws', () => {
  for (const Type of [Array, Int32Array]) {
    const array = Type.from(createRuns(300, 5, createRandom(3)));
    const original = array.slice();
    let callCount = 0;
    assert.throws(() => array.sort((a, b) => (++callCount < 1000 ? a - b : Symbol())), TypeError);
    assert.equal(callCount, 1000);
    assert.deepStrictEqual(array, original);
  }
});

test('sorts the elements that were there when a comparator changes the array', () => {
  const array = [3, 1, 2];
  assert.deepStrictEqual(
    array.sort((a, b) => (array.length = 0) || a - b),
    [1, 2, 3],
  );
  const bytes = new Uint8Array(new ArrayBuffer(4, { maxByteLength: 4 }));
  bytes.set([4, 3, 2, 1]);
  assert.equal(bytes.sort((a, b) => (bytes.fill(9).buffer.resize(2), a - b)).join(), '1,2');
});

test('writes the elements that are in position too', () => {
  assert.throws(() => Object.freeze([1, 2]).sort(), TypeError);
  assert.throws(() => Object.defineProperty([1, 2], 1, { get: () => 2 }).sort(), TypeError);
});

test('sorts typed arrays without a comparator', () => {
  assert.deepStrictEqual([...Float32Array.of(-1, 0, -0, NaN, 2).sort()], [-1, -0, 0, 2, NaN]);
  assert.deepStrictEqual([...Uint16Array.of(1, 2, 300).sort()], [1, 2, 300]);
});

test('names a comparator that is no function', () => {
  const expected = { name: 'TypeError', message: 'The comparison function must be either a function or undefined: 1' };
  assert.throws(() => [].sort(1), expected);
  assert.throws(() => [].toSorted(1), expected);
  assert.throws(() => new Int8Array(1).sort(1), expected);
});
