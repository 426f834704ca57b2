// Calls with more than 65,535 arguments, as when a 64 KiB chunk is spread.
const assert = require('node:assert');
const { test } = require('../harness');

const COUNT = 70000;
const values = Array.from({ length: COUNT }, (_, index) => index);

test('built-ins take them', () => {
  assert.equal([].push(...values), COUNT);
  assert.equal(Math.max(...values), COUNT - 1);
  assert.equal(String.fromCharCode.apply(null, new Uint8Array(COUNT)).length, COUNT);
  assert.equal([1].toSpliced(0, 0, ...values).length, COUNT + 1);
});

test('every kind of function takes them', async () => {
  const getLast = (_first, ...rest) => rest.at(-1);
  function getLastArgument(_first) {
    return arguments[arguments.length - 1];
  }
  function* yieldLast(...all) {
    yield all.at(-1);
  }
  const results = [
    getLast(...values),
    getLastArgument(...values),
    getLast.bind(null, 0)(...values),
    new Proxy(getLast, { apply: (_target, _this, all) => all.at(-1) })(...values),
    yieldLast(...values).next().value,
    await (async (...all) => (await all).at(-1))(...values),
  ];
  assert.deepStrictEqual(results, new Array(6).fill(COUNT - 1));
});

test('far more are a RangeError', () => {
  for (const length of [1e6, 2 ** 32 + 1]) assert.throws(() => Math.max.apply(null, { length }), RangeError);
});
