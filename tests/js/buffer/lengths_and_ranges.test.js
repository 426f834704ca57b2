const assert = require('node:assert/strict');
const buffer = require('node:buffer');
const { test } = require('../harness');

test('stringLength is the length of toString() in every encoding', () => {
  const samples = [
    '',
    '61',
    '6162',
    'c3a9f09f9880',
    'e28241fff080',
    'efbbbf61',
    'eda080',
    `61${'f09f9880'.repeat(700)}f09f`,
  ];
  for (const bytes of samples.map((hex) => Buffer.from(hex, 'hex'))) {
    for (const encoding of [undefined, 'UTF8', 'latin1', 'ascii', 'ucs2', 'hex', 'base64', 'base64url']) {
      assert.equal(Buffer.stringLength(bytes, encoding), bytes.toString(encoding).length);
    }
  }
  assert.equal(Buffer.stringLength(new Uint16Array(3)), 6);
  assert.equal(Buffer.stringLength(new ArrayBuffer(3)), 3);
  assert.throws(() => Buffer.stringLength('a'), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => Buffer.stringLength(Buffer.alloc(1), 'x'), { code: 'ERR_UNKNOWN_ENCODING' });
});

test('isLatin1 tests the code units of a string', () => {
  assert.deepEqual(['', 'é\xff', 'aĀ', 'Āabc'.slice(1)].map(buffer.isLatin1), [true, true, false, true]);
  assert.throws(() => buffer.isLatin1(Buffer.alloc(1)), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('a detached ArrayBuffer counts as empty', () => {
  const view = new Uint8Array([0xff]);
  view.buffer.transfer();
  for (const input of [view, view.buffer]) {
    assert.deepEqual([buffer.isUtf8(input), buffer.isAscii(input), Buffer.stringLength(input)], [true, true, 0]);
  }
});

test('a match must lie before `end`', () => {
  const bytes = Buffer.from('abcabcabc');
  const ends = [-3, 2, 3, 5, 6, 20];
  assert.deepEqual(
    ends.map((end) => bytes.indexOf('bc', 0, end)),
    [-1, -1, 1, 1, 1, 1],
  );
  assert.deepEqual(
    ends.map((end) => bytes.lastIndexOf(Buffer.from('bc'), undefined, end)),
    [-1, -1, 1, 1, 4, 7],
  );
  assert.deepEqual(
    ends.map((end) => bytes.includes(99, -4, end)),
    [false, false, false, false, true, true],
  );
  assert.deepEqual(
    ends.map((end) => bytes.indexOf('', 4, end)),
    [0, 2, 3, 4, 4, 4],
  );
  assert.equal(bytes.indexOf('62', 2, 5, 'hex'), 4);
  assert.equal(bytes.indexOf('62', 2, 'hex'), 4);
});

test('`alignment` must be a power of two', () => {
  for (const allocate of [Buffer.allocUnsafe, Buffer.allocUnsafeSlow]) {
    assert.deepEqual([allocate(10, 4096).length, allocate(0, 8).length], [10, 0]);
    assert.throws(() => allocate(1, 3), { code: 'ERR_INVALID_ARG_VALUE' });
    assert.throws(() => allocate(1, 0), { code: 'ERR_OUT_OF_RANGE' });
    assert.throws(() => allocate(1, '8'), { code: 'ERR_INVALID_ARG_TYPE' });
  }
});

test('SlowBuffer does not exist', () => {
  assert.equal('SlowBuffer' in buffer, false);
});
