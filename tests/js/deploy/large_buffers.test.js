// requires: static native
const assert = require('node:assert/strict');
const { test } = require('../harness');

test('a large buffer takes memory only for the pages that are written', () => {
  const rssBefore = process.memoryUsage.rss();
  const buffers = Array.from({ length: 8 }, () => new Uint8Array(16 << 20).fill(1, 0, 100));
  assert.ok(process.memoryUsage.rss() - rssBefore < 64 << 20);
  assert.equal(buffers.length, 8);
});

test('a large buffer is zeroed after others were written and freed', () => {
  for (let round = 0; round < 12; round++) {
    const bytes = Buffer.from(new ArrayBuffer((1 + (round % 3)) << 20));
    assert.equal(bytes.indexOf(0xff), -1);
    bytes.fill(0xff);
  }
});
