// An array changes between dense, holey and dictionary storage. No script can tell which one it has.
const assert = require('node:assert/strict');
const { test } = require('../harness');

const createRange = (length) => Array.from({ length }, (_, index) => index);

function createRandom(seed) {
  return (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return (seed >>> 8) % limit;
  };
}

function captureOutcome(operation, target) {
  try {
    const result = operation(target);
    return Array.isArray(result) ? [result.length, Object.entries(result)] : result;
  } catch (error) {
    return error.name;
  }
}

/** Returns a function that applies one random operation to an array or to an object like one. */
function createOperation(random, length) {
  const callMethod =
    (name, ...values) =>
    (target) =>
      Array.prototype[name].apply(target, values);
  const setElement = (target, index, value) => {
    target[index] = value;
    if (index >= target.length) target.length = index + 1;
  };
  const [index, count, value] = [random(length + 3), random(4), { id: random(1000) }];
  const values = createRange(random(8) ? random(3) : random(40));
  const newLength = Math.max(0, length + 20 - random(50));
  const farIndex = length + random(300);
  const operations = [
    (target) => setElement(target, index, value),
    (target) => setElement(target, index, count),
    (target) => length < 200 && setElement(target, farIndex, value),
    (target) => delete target[index],
    (target) => target[index],
    (target) => index in target,
    (target) => {
      for (let i = length; i--;) target[i] ??= i;
    },
    (target) => {
      if (!Array.isArray(target)) for (let i = newLength; i < length; i++) delete target[i];
      target.length = newLength;
    },
    (target) => Array.from({ [Symbol.iterator]: () => Array.prototype.values.call(target) }),
    (target) => [0].concat(target, target),
    callMethod('shift'),
    callMethod('pop'),
    callMethod('unshift', ...values),
    callMethod('push', ...values),
    callMethod('splice', index, count, ...values),
    callMethod('splice', count, random(30), ...values),
    callMethod('slice', count, index),
    callMethod('indexOf', count, random(3)),
    callMethod('includes', random(2) ? undefined : count),
    callMethod('filter', () => true),
    (target) => void callMethod('reverse')(target),
    (target) => void callMethod('copyWithin', count, index)(target),
    (target) => void callMethod('fill', value, index)(target),
  ];
  return operations[random(operations.length)];
}

test('random operations give the results that they give on a plain object', () => {
  for (let seed = 1; seed <= Number(process.env.MOTE_ROUNDS ?? 1) * 12; seed++) {
    const random = createRandom(seed);
    const array = new Array(random(100));
    const reference = Object.defineProperty({}, 'length', { value: array.length, writable: true });
    reference[Symbol.isConcatSpreadable] = true;
    for (let step = 0; step < 80; step++) {
      const operation = createOperation(random, array.length);
      const describe = (target) =>
        JSON.stringify([captureOutcome(operation, target), target.length, Object.entries(target)]);
      assert.equal(describe(array), describe(reference), `seed ${seed}, step ${step}`);
    }
  }
});

test('a queue keeps its order in both directions', () => {
  const queue = createRange(100);
  for (let value = 100; value < 1000; value++) {
    assert.equal(queue.shift(), value - 100);
    queue.push(value);
  }
  for (let value = 899; value >= 0; value--) {
    assert.equal(queue.pop(), value + 100);
    queue.unshift(value);
  }
  assert.deepEqual(queue, createRange(100));
});

test('an array that is filled out of order has its keys in order', () => {
  const array = new Array(5000);
  array.label = 'kept';
  for (let index = 5000; index--;) array[index] = index;
  assert.deepEqual(Object.keys(array), [...createRange(5000).map(String), 'label']);
  assert.deepEqual([array.shift(), array.push(5000), array[0], array.label], [0, 5000, 1, 'kept']);
  assert.deepEqual(Object.keys({ 7: 0, 4294967294: 0, 2147483648: 0, 3: 0 }), ['3', '7', '2147483648', '4294967294']);
});

test('an element with other attributes keeps them when the array fills up', () => {
  const array = Object.defineProperty(new Array(200), 150, { get: () => 'getter', enumerable: true });
  for (let index = 0; index < 200; index++) if (index !== 150) array[index] = index;
  assert.equal(typeof Object.getOwnPropertyDescriptor(array, 150).get, 'function');
  assert.equal(Reflect.set(array, 'length', 0), false);
  assert.equal(array.length, 151);
});

test('a hole reads and writes through the prototype', () => {
  const array = createRange(40);
  const assigned = [];
  delete array[1];
  Object.setPrototypeOf(array, {
    __proto__: Array.prototype,
    get 1() {
      return 'inherited';
    },
    set 1(value) {
      assigned.push(value);
    },
  });
  assert.deepEqual([array.indexOf('inherited'), [...array][1], array.slice(0, 2)[1]], [1, 'inherited', 'inherited']);
  array.shift();
  assert.deepEqual([array[0], assigned], ['inherited', [2]]);
  assert.equal(Object.create(array)[5], 6);
});

test('the elements of a sealed or frozen array refuse changes', () => {
  const createHoley = () => Object.assign([], { 0: 'a', 2: 'c', label: 1 });
  const frozen = Object.freeze(createHoley());
  const sealed = Object.seal(createHoley());
  const attributes = { enumerable: true, configurable: false };
  assert.deepEqual(Object.getOwnPropertyDescriptor(frozen, 2), { value: 'c', writable: false, ...attributes });
  assert.deepEqual(Object.getOwnPropertyDescriptor(sealed, 2), { value: 'c', writable: true, ...attributes });
  assert.deepEqual([Object.isFrozen(frozen), Object.isFrozen(sealed), Object.isSealed(sealed)], [true, false, true]);
  assert.deepEqual([Reflect.set(frozen, 0, 'x'), Reflect.set(sealed, 0, 'a')], [false, true]);
  for (const array of [frozen, sealed]) {
    assert.deepEqual([Reflect.set(array, 1, 0), Reflect.deleteProperty(array, 0)], [false, false]);
    assert.equal(Reflect.defineProperty(array, 9, { value: 0 }), false);
    assert.deepEqual(array.slice(), Object.assign([], { 0: 'a', 2: 'c' }));
    assert.throws(() => array.pop(), TypeError);
    assert.equal(Reflect.defineProperty(array, 0, { value: 'a' }), true);
    assert.equal(Reflect.set(array, 'length', 1), false);
    assert.deepEqual(array, createHoley());
  }
  assert.equal(Reflect.set(frozen, 'label', 2), false);
});

test('a typed array converts the elements of its source', () => {
  const source = [1, -1, 300.7, 2 ** 32 + 5, 1e20, NaN, '7', { valueOf: () => 8 }, 9];
  for (const type of [Uint8Array, Uint8ClampedArray, Int16Array, Uint32Array, Float32Array, Float64Array]) {
    const expected = new type(source.length);
    source.forEach((value, index) => (expected[index] = value));
    const target = new type(source.length + 1);
    target.set(source, 1);
    for (const actual of [new type(source), type.from(source), new type(Float64Array.from(source)), target.slice(1)])
      assert.deepEqual(actual, expected);
  }
  assert.throws(() => BigInt64Array.from([1]), TypeError);
  assert.throws(() => new Uint8Array(1).set(new BigInt64Array(1)), TypeError);
});

test('set reads an overlapping typed array of another type before it writes', () => {
  const bytes = Uint8Array.of(1, 2, 3, 4, 0, 0, 0, 0);
  const words = new Uint16Array(bytes.buffer);
  words.set(bytes.subarray(0, 4));
  assert.deepEqual([...words], [1, 2, 3, 4]);
});

test('spread and from continue an iterator that has started', () => {
  for (const source of [createRange(4), Object.freeze(createRange(4)), Uint8Array.from(createRange(4))]) {
    const iterator = source.values();
    iterator.next();
    assert.deepEqual(['first', ...iterator], ['first', 1, 2, 3]);
    assert.deepEqual(Array.from(iterator), []);
  }
});

test('the message for a cycle names the index in a holey or frozen array', () => {
  for (const finishArray of [Object, Object.freeze]) {
    const array = Object.assign([], { 2: {} });
    array[2].owner = finishArray(array);
    assert.throws(() => JSON.stringify(array), /index 2 -> object/);
  }
});

test('shortening a dictionary array removes every element past its new length', () => {
  const array = Object.defineProperty(createRange(40), 3, { get: () => 3, configurable: true });
  array.length = 1000;
  array.length = 1;
  assert.deepEqual(Object.getOwnPropertyNames(array), ['0', 'length']);
});
