const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, createTempDirectory } = require('../harness');

test('a large buffer starts as zeros, whatever was freed before it', () => {
  const zeros = Buffer.alloc(3e6);
  for (let round = 0; round < 12; round++) {
    const size = 1.1e6 + ((round * 7e5) % 1.9e6);
    assert.ok(Buffer.alloc(size).equals(zeros.subarray(0, size)));
    Buffer.alloc(size).fill(0xff);
  }
});

test('a difference at any place and alignment decides a comparison', () => {
  const [low, high] = [Buffer.alloc(48, 0x7f), Buffer.alloc(48, 0x7f)];
  for (let at = 3; at < 47; at++) {
    [high[at], low[at + 1]] = [0x80, 0xff];
    const order = (start, end) => Buffer.compare(low.subarray(start, end), high.subarray(start, end));
    assert.deepEqual([order(at % 3, 48), order(at % 3, at), order(at + 1, 48)], [-1, 0, 1]);
    high[at] = low[at + 1] = 0x7f;
  }
});

test('long text outside ASCII is written and measured exactly', () => {
  const file = `${createTempDirectory()}/text`;
  const sizes = { aé: 3, a東: 4, 'a😀': 5, '\ud83da\ude00a': 8, '\ud83d😀': 7 };
  for (const [piece, size] of Object.entries(sizes)) {
    const text = piece.repeat(1500);
    fs.writeFileSync(file, text);
    assert.deepEqual([fs.statSync(file).size, Buffer.byteLength(text)], [size * 1500, size * 1500]);
    assert.equal(fs.readFileSync(file, 'utf8'), text.toWellFormed());
  }
});
