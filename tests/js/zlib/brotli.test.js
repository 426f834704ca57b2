// requires: brotli
const assert = require('node:assert');
const zlib = require('node:zlib');
const { buffer } = require('node:stream/consumers');
const { test } = require('../harness');

const sentence = 'The government announced international development programmes throughout the country.';

test('the encoder finds words in the built-in dictionary', () => {
  for (const quality of [11]) {
    const packed = zlib.brotliCompressSync(sentence, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: quality } });
    assert.ok(packed.length < zlib.deflateRawSync(sentence).length, `${packed.length} bytes`);
    assert.equal(`${zlib.brotliDecompressSync(packed)}`, sentence);
  }
});

test('streams share a dictionary', async () => {
  const options = { dictionary: Buffer.from(sentence) };
  const stream = zlib.createBrotliCompress(options).end(sentence).pipe(zlib.createBrotliDecompress(options));
  assert.equal(`${await buffer(stream)}`, sentence);
});

test('cut or damaged input is an error', () => {
  assert.throws(() => zlib.brotliDecompressSync(zlib.brotliCompressSync(sentence).subarray(0, 9)), {
    code: 'Z_BUF_ERROR',
  });
  assert.throws(() => zlib.brotliDecompressSync('hello world!'), { code: 'ERR__ERROR_FORMAT_CL_SPACE' });
});

test('params calls back', () => new Promise((resolve) => zlib.createBrotliCompress().params(1, 0, resolve)));
