const assert = require('node:assert/strict');
const { test } = require('../harness');

test('exp of 1 is E', () => {
  assert.equal(Math.exp(1), Math.E);
});

test('logarithms are accurate for subnormal numbers', () => {
  for (let exponent = -1074; exponent <= -1020; exponent++) {
    const value = Number.MIN_VALUE * 2 ** (exponent + 1074);
    assert.equal(Math.log2(value), exponent);
    assert.ok(Math.abs(Math.log10(value) - exponent * Math.log10(2)) < 1e-12, `log10 of 2 ** ${exponent}`);
  }
  assert.deepEqual([Math.log2(0), Math.log10(-0), Math.log2(-1), Math.log10(-1)], [-Infinity, -Infinity, NaN, NaN]);
});
