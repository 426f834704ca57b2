const assert = require('node:assert');
const zlib = require('node:zlib');
const { promisify } = require('node:util');
const { buffer } = require('node:stream/consumers');
const { test } = require('../harness');

// Barely compressible, and longer than several steps.
const noise = Buffer.from(Uint32Array.from({ length: 80000 }, (_, n) => Math.imul(n * n, 2654435761)).buffer);

test('reads what gzip wrote, member after member', () => {
  const member = Buffer.from('H4sIAAAAAAAAA0sEAEO+t+gBAAAA', 'base64');
  assert.equal(`${zlib.unzipSync(Buffer.concat([member, member, Buffer.alloc(3)]))}`, 'aa');
  assert.equal(zlib.crc32('a'), member.readUInt32LE(13));
});

test('the three forms agree', async () => {
  for (const data of [Buffer.alloc(0), Buffer.alloc(65536), noise]) {
    const packed = await promisify(zlib.gzip)(data);
    assert.ok((await buffer(zlib.createGunzip().end(packed))).equals(data));
    assert.ok(zlib.inflateSync(await buffer(zlib.createDeflate().end(data))).equals(data));
    assert.ok((await promisify(zlib.inflateRaw)(zlib.deflateRawSync(data))).equals(data));
  }
});

test('bad input gets the error of zlib', () => {
  assert.throws(() => zlib.gunzipSync('plain'), { code: 'Z_DATA_ERROR', message: 'incorrect header check' });
  assert.throws(() => zlib.gunzipSync(zlib.gzipSync('abc').subarray(0, 15)), { code: 'Z_BUF_ERROR' });
  const packed = zlib.deflateSync('abc', { dictionary: Buffer.from('abc') });
  assert.throws(() => zlib.inflateSync(packed), { code: 'Z_NEED_DICT', message: 'Missing dictionary' });
});

test('maxOutputLength is exact', async () => {
  const packed = zlib.gzipSync(Buffer.alloc(100000));
  assert.equal(zlib.gunzipSync(packed, { maxOutputLength: 100000 }).length, 100000);
  assert.throws(() => zlib.gunzipSync(packed, { maxOutputLength: 99999 }), { code: 'ERR_BUFFER_TOO_LARGE' });
  await assert.rejects(promisify(zlib.gunzip)(packed, { maxOutputLength: 99999 }), { code: 'ERR_BUFFER_TOO_LARGE' });
});

test('an unread stream stops expanding', async () => {
  const stream = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(4 << 20)));
  for (let i = 0; i < 20; i++) await new Promise(setImmediate);
  assert.ok(stream.readableLength <= 2 * stream.readableHighWaterMark);
  assert.equal((await buffer(stream)).length, 4 << 20);
});

test('flush makes what was written readable', async () => {
  const stream = zlib.createDeflate();
  stream.write('so far');
  await new Promise((resolve) => stream.flush(resolve));
  assert.equal(
    `${zlib.inflateSync(stream.read(stream.readableLength), { finishFlush: zlib.constants.Z_SYNC_FLUSH })}`,
    'so far',
  );
});
