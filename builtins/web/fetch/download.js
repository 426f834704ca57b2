// The body of a response as it arrives: decompressed, and read a little ahead so that a short one frees its connection
// even if nobody reads it.

const READ_AHEAD = 65536;
const MAX_CODINGS = 5;

/** "deflate" is meant to have zlib's wrapper, but some servers leave it out. */
function decoderFor(coding, firstByte) {
  const zlib = require('node/zlib');
  if (coding === 'br') return zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH });
  if (coding === 'zstd') return zlib.createZstdDecompress({ finishFlush: zlib.constants.ZSTD_e_flush });
  // As browsers do, put up with a stream that lacks its last bytes.
  const options = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
  if (coding !== 'deflate') return zlib.createGunzip(options);
  return (firstByte & 15) === 8 ? zlib.createInflate(options) : zlib.createInflateRaw(options);
}

/** The codings to undo, in that order; none if one is unknown. */
function codingsOf(field) {
  if (!field) return [];
  const codings = field
    .toLowerCase()
    .split(',')
    .map((coding) => coding.trim());
  if (codings.length > MAX_CODINGS) throw new Error(`too many content-encodings in response: ${codings.length}`);
  return codings.every((coding) => /^(?:(?:x-)?gzip|deflate|br|zstd)$/.test(coding)) ? codings.reverse() : [];
}

class Download {
  chunks = [];
  size = 0;
  limit = READ_AHEAD;
  isOver = false;
  /** @type {{ reason: unknown } | null} */
  failure = null;
  /** @type {(() => void) | null} */
  wake = null;

  /**
   * @param {any} incoming an IncomingMessage
   * @param {string | null} contentEncoding
   * @param {() => void} onOver
   */
  constructor(incoming, contentEncoding, onOver) {
    this.streams = [incoming];
    this.onOver = onOver;
    this.connect(incoming, codingsOf(contentEncoding));
  }

  connect(stream, codings) {
    stream.on('error', (cause) => this.fail(new TypeError('terminated', { cause })));
    const onEnd = () => this.conclude();
    stream.on('end', onEnd);
    if (codings.length === 0) {
      stream.on('data', (chunk) => {
        this.chunks.push(chunk);
        this.size += chunk.length;
        if (this.size >= this.limit) stream.pause();
        if (this.limit !== Infinity) this.wake?.();
      });
      return;
    }
    stream.once('data', (first) => {
      try {
        const decoder = decoderFor(codings[0], first[0]);
        this.streams.push(decoder);
        this.connect(decoder, codings.slice(1));
        decoder.write(first);
        stream.off('end', onEnd).pipe(decoder);
      } catch (cause) {
        this.fail(new TypeError('terminated', { cause }));
      }
    });
  }

  conclude() {
    this.isOver = true;
    this.onOver();
    this.wake?.();
  }

  fail(reason) {
    if (this.isOver) return;
    this.failure = { reason };
    this.cancel();
  }

  cancel() {
    if (this.isOver) return;
    for (const stream of this.streams) stream.destroy();
    this.conclude();
  }

  wait() {
    this.streams.at(-1).resume();
    return new Promise((resolve) => {
      this.wake = () => resolve(undefined);
    });
  }

  /** The next chunk, or undefined at the end. */
  async next() {
    while (this.chunks.length === 0 && !this.isOver) await this.wait();
    if (this.failure) throw this.failure.reason;
    this.size -= this.chunks[0]?.length ?? 0;
    return this.chunks.shift();
  }

  async all() {
    this.limit = Infinity;
    if (!this.isOver) await this.wait();
    if (this.failure) throw this.failure.reason;
    return this.chunks.splice(0);
  }
}

module.exports = { Download };
