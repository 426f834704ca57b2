const assert = require('node:assert/strict');
const { websocketMask, websocketUnmask } = require('node:http');
const { test } = require('../harness');

const mask = Buffer.from([1, 2, 4, 8]);

test('masks any length at an unaligned offset, and unmasks it again', () => {
  for (const length of [0, 3, 31, 32, 33, 101]) {
    const source = Buffer.from(Array.from({ length }, (_, index) => index));
    const output = Buffer.alloc(length + 2);
    websocketMask(source, mask, output, 1, length);
    assert.deepEqual([...output], [0, ...source.map((byte, index) => byte ^ mask[index % 4]), 0]);
    websocketUnmask(output.subarray(1, -1), mask);
    assert.deepEqual(output.subarray(1, -1), source);
  }
});

test('the source may overlap the output', () => {
  const bytes = Buffer.from([16, 32, 48, 0]);
  websocketMask(bytes, mask, bytes, 1, 3);
  assert.deepEqual([...bytes], [16, 17, 34, 52]);
});

test('invalid sizes throw', () => {
  assert.throws(() => websocketMask(mask, mask, Buffer.alloc(4), 1, 4), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => websocketUnmask(Buffer.alloc(4), Buffer.alloc(3)), { code: 'ERR_INVALID_ARG_VALUE' });
});
