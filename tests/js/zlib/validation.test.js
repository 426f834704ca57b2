const assert = require('node:assert');
const { once } = require('node:events');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { test, spawnRuntimeSync } = require('../harness');

test('crc32c computes and continues the Castagnoli checksum', () => {
  assert.equal(zlib.crc32c('123456789'), 0xe3069283);
  assert.equal(zlib.crc32c(Buffer.from('6789'), zlib.crc32c('12345')), 0xe3069283);
  assert.equal(zlib.crc32c('', 7), 7);
  assert.throws(() => zlib.crc32c(new ArrayBuffer(1)), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => zlib.crc32c('', -1), { code: 'ERR_OUT_OF_RANGE' });
});

test('rejectGarbageAfterEnd rejects trailing bytes and a second gzip member', async () => {
  const options = { rejectGarbageAfterEnd: true };
  const expected = { code: 'ERR_TRAILING_JUNK_AFTER_STREAM_END' };
  const member = zlib.gzipSync('a');
  assert.equal(`${zlib.gunzipSync(member, options)}`, 'a');
  for (const trailer of [member, Buffer.alloc(1)]) {
    const input = Buffer.concat([member, trailer]);
    assert.throws(() => zlib.gunzipSync(input, options), expected);
    await assert.rejects(promisify(zlib.unzip)(input, options), expected);
    const stream = zlib.createGunzip(options);
    stream.write(member);
    await assert.rejects(stream.end(trailer).toArray(), expected);
    const webStream = new Blob([input]).stream().pipeThrough(new DecompressionStream('gzip'));
    await assert.rejects(Array.fromAsync(webStream), TypeError);
  }
  assert.throws(() => zlib.gunzipSync(member, { rejectGarbageAfterEnd: 1 }), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('reset fails during a write, and in the middle of a gzip member', async () => {
  const stream = zlib.createGzip().resume();
  const written = promisify(stream.write).call(stream, 'abc');
  assert.throws(() => stream.reset(), /while a write is in progress/);
  await written;
  stream.reset();
  assert.equal((await once(stream, 'error'))[0].code, 'ERR_ZLIB_INCOMPLETE_FRAME');
});

test('a class called without new warns once', () => {
  const { stderr } = spawnRuntimeSync(['-e', 'zlib.Gzip(); zlib.Gunzip()']);
  assert.equal(stderr.match(/DEP0184/g).length, 1);
});

test('the module also holds the Zstandard constants', () => {
  assert.equal(zlib.ZSTD_e_end, 2);
  assert.equal(zlib.constants.BROTLI_DECODER_ERROR_COMPOUND_DICTIONARY, -18);
});

test('crc32c gives the same checksum at once as byte by byte, at any alignment', () => {
  const bytes = Uint8Array.from({ length: 40 }, (_, index) => index * 37);
  for (let start = 0; start < bytes.length; start++) {
    const part = bytes.subarray(start);
    const expected = part.reduce((checksum, byte) => zlib.crc32c(Uint8Array.of(byte), checksum), 0xfedcba98);
    assert.equal(zlib.crc32c(part, 0xfedcba98), expected);
  }
});
