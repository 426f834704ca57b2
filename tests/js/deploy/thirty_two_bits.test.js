// What a 32-bit target could get wrong.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const v8 = require('node:v8');
const { test, createTempDirectory } = require('../harness');

test('a file is read and written past 4 GiB', async () => {
  const file = await fs.promises.open(`${createTempDirectory()}/sparse`, 'w+');
  const position = 5 * 2 ** 30;
  await file.write('end', position);
  assert.equal((await file.stat()).size, position + 3);
  assert.equal(`${(await file.read(Buffer.alloc(3), 0, 3, position)).buffer}`, 'end');
  await file.close();
});

test('dates and file times go past 2038', () => {
  const path = `${createTempDirectory({ a: '' })}/a`;
  const time = new Date('2101-02-03T04:05:06Z');
  fs.utimesSync(path, time, time);
  assert.equal(fs.statSync(path).mtime.toISOString(), '2101-02-03T04:05:06.000Z');
  assert.equal(new Date(2101, 1, 3).getFullYear(), 2101);
});

test('a large buffer works, and an impossible one throws', () => {
  const large = Buffer.alloc(200 * 2 ** 20);
  large.write('x', large.length - 1);
  assert.equal(large.lastIndexOf('x'), large.length - 1);
  assert.throws(() => Buffer.alloc(2 ** 40), RangeError);
});

test('no pattern of NaN turns into another value', () => {
  for (const hex of ['ffffffffffffffff', '00100000fffff7ff', '010000000000f07f', '001000000900f87f']) {
    const bytes = Buffer.from(hex, 'hex');
    const stored = Buffer.concat([Buffer.from('ff0f4e', 'hex'), bytes]);
    const values = [bytes.readDoubleLE(), new Float64Array(Uint8Array.from(bytes).buffer)[0], v8.deserialize(stored)];
    assert.deepEqual(values, [Number.NaN, Number.NaN, Number.NaN]);
  }
});
