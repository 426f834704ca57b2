const assert = require('node:assert/strict');
const { test } = require('../harness');

test('numbers agree with DataView', () => {
  const buffer = Buffer.from('00fedcba9876543210', 'hex');
  const view = new DataView(buffer.buffer, buffer.byteOffset);
  const kinds = {
    UInt16: 'Uint16',
    Int16: 'Int16',
    UInt32: 'Uint32',
    Int32: 'Int32',
    Float: 'Float32',
    Double: 'Float64',
  };
  for (const [name, viewName] of Object.entries({ ...kinds, BigInt64: 'BigInt64', BigUInt64: 'BigUint64' })) {
    for (const order of ['LE', 'BE']) {
      const value = buffer[`read${name}${order}`](1);
      assert.equal(value, view[`get${viewName}`](1, order === 'LE'));
      const copy = Buffer.alloc(9);
      const end = copy[`write${name}${order}`](value, 1);
      assert.deepEqual(copy.subarray(0, end), buffer.subarray(0, end));
    }
  }
  assert.equal(buffer.readIntBE(1, 6), 0xfedcba987654 - 2 ** 48);
});

test('a number that does not fit, or lies outside, changes nothing', () => {
  const buffer = Buffer.alloc(4);
  assert.throws(() => buffer.writeInt16LE(32768), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => buffer.writeUInt32BE(1, 1), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => buffer.writeDoubleBE(1), { code: 'ERR_BUFFER_OUT_OF_BOUNDS' });
  assert.throws(() => buffer.readUInt8('0'), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.equal(buffer.toString('hex'), '00000000');
});

test('searching in both directions', () => {
  const buffer = Buffer.from('abcabc');
  assert.deepEqual([buffer.indexOf('bc', 2), buffer.lastIndexOf('bc', 3), buffer.indexOf(99, -1)], [4, 1, 5]);
  assert.deepEqual([buffer.indexOf('x'), buffer.lastIndexOf('a', -7), buffer.indexOf('', 9)], [-1, -1, 6]);
  assert.equal(Buffer.from('\u6100\0a', 'utf16le').indexOf('a', 0, 'utf16le'), 4);
});

test('a search for UTF-16 passes over any number of matches at odd places', () => {
  const needle = Buffer.alloc(40, Buffer.from([0x82, 1]));
  const decoys = Buffer.alloc(400, Buffer.from([1, 0x82]));
  const haystack = Buffer.concat([decoys, needle, decoys, needle, decoys]);
  assert.equal(haystack.indexOf(needle, 0, 'utf16le'), 400);
  assert.equal(haystack.indexOf(needle, 402, 'utf16le'), 840);
  assert.equal(haystack.lastIndexOf(needle, undefined, 'utf16le'), 840);
  assert.equal(haystack.lastIndexOf(needle, 838, 'utf16le'), 400);
  assert.deepEqual([decoys.indexOf(needle, 0, 'utf16le'), decoys.lastIndexOf(needle, 400, 'utf16le')], [-1, -1]);
});

test('copy handles overlap, and fill repeats its pattern', () => {
  const buffer = Buffer.from('abcdef');
  assert.equal(buffer.copy(buffer, 2), 4);
  assert.equal(buffer.toString(), 'ababcd');
  assert.equal(buffer.fill('xyz', 1, 5).toString(), 'axyzxd');
});

test('concat pads with zeroes or cuts', () => {
  const parts = [Buffer.from('ab'), Uint8Array.of(99)];
  assert.deepEqual(
    [2, 3, 5].map((size) => Buffer.concat(parts, size).toString()),
    ['ab', 'abc', 'abc\0\0'],
  );
});

test('the memory that small Buffers share cannot be taken from them', () => {
  const buffer = Buffer.from('kept');
  assert.throws(() => buffer.buffer.transfer(), TypeError);
  assert.equal(buffer.toString(), 'kept');
});

test('a negative BigInt is compared with a negative double by value', () => {
  assert.deepEqual([-5n < -100.5, -500n < -1.5, -(2n ** 70n) < -(2 ** 63)], [false, true, true]);
});

test('slice gives a view of the kind that it is called on', () => {
  assert.deepEqual(Buffer.prototype.slice.call(Uint8Array.of(1, 2), 1), Uint8Array.of(2));
  assert.deepEqual(Buffer.of(1, 2).slice(-1), Buffer.of(2));
});
