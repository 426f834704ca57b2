const { promisify } = require('node:util');
const zlib = require('node:zlib');

module.exports = ({ job, onBytes, through, bytes, calledBack, KB, MB }) => {
  const gzip = promisify(zlib.gzip);
  const quick = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } };
  onBytes('zlib gzip sync', (data) => zlib.gzipSync(data), 500 * KB);
  onBytes('zlib gzip callback', (data) => gzip(data), 500 * KB);
  onBytes('zlib gzip stream', (data) => through(zlib.createGzip(), data), 500 * KB);
  onBytes('zlib deflate level 1', (data) => zlib.deflateSync(data, { level: 1 }), 500 * KB);
  onBytes('zlib brotli sync', (data) => zlib.brotliCompressSync(data, quick), 100 * KB);
  onBytes('zlib brotli best', (data) => zlib.brotliCompressSync(data), 20 * KB);
  onBytes('zlib zstd sync', (data) => zlib.zstdCompressSync(data), 100 * KB);
  onBytes('zlib crc32', (data) => zlib.crc32(data));

  const unpacking = (name, large, pack, prepare) =>
    job(`zlib ${name}`, { small: 64, large, native: true }, (size) => prepare(pack(bytes(size))));
  unpacking('gunzip sync', MB, zlib.gzipSync, (packed) => () => zlib.gunzipSync(packed));
  unpacking('gunzip callback', MB, zlib.gzipSync, (packed) => calledBack((done) => zlib.gunzip(packed, done)));
  unpacking('gunzip stream', MB, zlib.gzipSync, (packed) => () => through(zlib.createGunzip(), packed));
  const brotli = (data) => zlib.brotliCompressSync(data, quick);
  unpacking('unpack brotli', 100 * KB, brotli, (packed) => () => zlib.brotliDecompressSync(packed));
  unpacking('unpack zstd', 100 * KB, zlib.zstdCompressSync, (packed) => () => zlib.zstdDecompressSync(packed));
};
