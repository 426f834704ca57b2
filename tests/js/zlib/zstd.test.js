// requires: zstd
const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { test } = require('../harness');

const { constants, zstdCompressSync: pack, zstdDecompressSync: unpack } = zlib;
const text = Buffer.from(Array.from({ length: 20000 }, (_, n) => `sensor ${n % 97} read ${(n * n) % 1013}\n`).join(''));
const short = text.subarray(0, 500);
const atLevel = (level) => ({ params: { [constants.ZSTD_c_compressionLevel]: level } });

test('a short text gets the bytes that Node gives it', () => {
  assert.equal(pack('hello hello hello').toString('hex'), '28b52ffd20116500003068656c6c6f200100314a11');
});

test('every kind of level round-trips, and a high one packs tighter', () => {
  const sizes = [-5, 1, 3, 5, 9, 19].map((level) => {
    const packed = pack(text, atLevel(level));
    assert.ok(unpack(packed).equals(text), `level ${level}`);
    return packed.length;
  });
  assert.ok(sizes.at(-1) < sizes[0], `${sizes}`);
});

test('callbacks and streams round-trip', async () => {
  assert.ok((await promisify(zlib.zstdDecompress)(await promisify(zlib.zstdCompress)(text))).equals(text));
  assert.ok((await buffer(zlib.createZstdCompress().end(text).pipe(zlib.createZstdDecompress()))).equals(text));
});

test('a frame that exactly fills the output is written and read once', () => {
  const noise = Buffer.alloc(4096);
  for (let at = 0, state = 1; at < noise.length; at++) noise[at] = (state = (state * 48271) % 2147483647) >> 8;
  const packed = pack(noise.subarray(10));
  assert.equal(packed.length, 4096);
  assert.deepEqual(unpack(pack(noise)), noise);
});

test('flush makes what was written readable', async () => {
  const stream = zlib.createZstdCompress();
  stream.write(short);
  await new Promise((resolve) => stream.flush(resolve));
  assert.deepEqual(unpack(stream.read(), { finishFlush: constants.ZSTD_e_flush }), short);
  stream.close();
});

test('all frames are read, however they are split, and other bytes after them are not', async () => {
  const skippable = Buffer.from('532a4d18020000000102', 'hex');
  const frames = Buffer.concat([pack('one '), skippable, pack('two'), Buffer.from('junk')]);
  assert.equal(`${unpack(frames)}`, 'one two');
  const bytes = Readable.from([...frames.subarray(0, -4)].map((byte) => Buffer.of(byte)));
  assert.equal(`${await buffer(bytes.pipe(zlib.createZstdDecompress()))}`, 'one two');
});

test('a dictionary shrinks the output and is needed to read it', () => {
  const packed = pack(short, { dictionary: short });
  assert.ok(packed.length < pack(short).length / 2);
  assert.deepEqual(unpack(packed, { dictionary: short }), short);
  assert.throws(() => unpack(packed), { code: 'ZSTD_error_corruption_detected' });
});

test('a pledged size is held to', async () => {
  const write = (pledgedSrcSize) => {
    const stream = zlib.createZstdCompress({ pledgedSrcSize });
    stream.write(short, () => stream.end());
    return buffer(stream);
  };
  assert.deepEqual(await write(short.length), pack(short));
  await assert.rejects(write(short.length + 1), { code: 'ZSTD_error_srcSize_wrong' });
  assert.throws(() => write(-1), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => write(1.5), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => write('1'), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('cut, damaged or oversized input is an error', () => {
  const packed = pack(short, { params: { [constants.ZSTD_c_checksumFlag]: true } });
  assert.throws(() => unpack(packed.subarray(0, -1)), { code: 'Z_BUF_ERROR' });
  assert.throws(() => unpack(''), { code: 'Z_BUF_ERROR' });
  assert.throws(() => unpack(packed, { maxOutputLength: 499 }), { code: 'ERR_BUFFER_TOO_LARGE' });
  packed[packed.length - 1] ^= 1;
  assert.throws(() => unpack(packed), { code: 'ZSTD_error_checksum_wrong' });
  const unknown = { code: 'ZSTD_error_prefix_unknown', errno: 10, message: 'Unknown frame descriptor' };
  assert.throws(() => unpack('hello world'), unknown);
});

test('parameters are checked, and a thread count is accepted', () => {
  assert.throws(() => pack('', { params: { 403: 1 } }), { code: 'ERR_ZSTD_INVALID_PARAM' });
  assert.throws(() => pack('', { params: { 5: 1 } }), { code: 'ERR_ZLIB_INITIALIZATION_FAILED' });
  assert.deepEqual(pack(short, { params: { [constants.ZSTD_c_nbWorkers]: 2 } }), pack(short));
});

test('fetch undoes the zstd content coding', async () => {
  const server = http.createServer((_, response) => response.setHeader('content-encoding', 'zstd').end(pack(short)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    assert.equal(await (await fetch(`http://127.0.0.1:${server.address().port}`)).text(), `${short}`);
  } finally {
    server.close();
  }
});
