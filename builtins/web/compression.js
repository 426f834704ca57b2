// CompressionStream and DecompressionStream.

const { createCodedError, createNativeError } = require('internal/errors');
const { ReadableStream } = require('web/streams/readable');
const { WritableStream } = require('web/streams/writable');
const { defineFields } = require('web/streams/pair');

const zlib = () => require('node/zlib/engine');

const FORMATS = {
  __proto__: null,
  deflate: ['Deflate', 'Inflate'],
  'deflate-raw': ['DeflateRaw', 'InflateRaw'],
  gzip: ['Gzip', 'Gunzip'],
  brotli: ['BrotliCompress', 'BrotliDecompress'],
};

function toInput(chunk) {
  if (chunk === null) throw createCodedError('ERR_STREAM_NULL_VALUES');
  const bytes = typeof chunk === 'string' ? require('node/buffer').Buffer.from(chunk) : zlib().asBytes(chunk);
  if (bytes && bytes.buffer[Symbol.toStringTag] !== 'SharedArrayBuffer') return bytes;
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
}

/** Not a TransformStream, which could not pause within a chunk that expands to gigabytes. */
function createPair(format, direction) {
  const kind = FORMATS[`${format}`]?.[direction];
  if (kind === undefined) {
    const context = `Failed to construct '${direction === 0 ? 'CompressionStream' : 'DecompressionStream'}'`;
    const reason = `1st argument '${format}' is not a valid enum value of type CompressionFormat.`;
    throw createNativeError('ERR_INVALID_ARG_VALUE', `${context}: ${reason}`);
  }
  const { Engine, STEP } = zlib();
  const engine = new Engine(kind, { rejectGarbageAfterEnd: true });
  let output;
  let input;
  let onPull = null;

  function pull() {
    const resume = onPull;
    onPull = null;
    resume?.();
  }

  function fail(error) {
    engine.close();
    output.error(error);
    input.error(error);
    pull();
    return error;
  }

  function whenWanted(resume) {
    if (output.desiredSize > 0 || engine.codec === null) resume();
    else onPull = resume;
  }

  function receive(bytes, resume) {
    if (bytes.length > 0) output.enqueue(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
    if (resume) whenWanted(resume);
  }

  async function convert(chunk, flush) {
    try {
      await new Promise((resolve, reject) => {
        engine.pump(toInput(chunk), flush, receive, (error) => {
          if (error instanceof TypeError) reject(error);
          else if (error)
            reject(Object.assign(new TypeError(error.message, { cause: error }), { code: error['code'] }));
          else if (flush === engine.flush) whenWanted(resolve);
          else resolve(undefined);
        });
      });
    } catch (error) {
      throw fail(error);
    }
  }

  const readable = new ReadableStream(
    { start: (controller) => void (output = controller), pull, cancel: (reason) => void fail(reason) },
    { highWaterMark: STEP, size: (chunk) => chunk.length },
  );
  const writable = new WritableStream({
    start(controller) {
      input = controller;
      // `abort` below waits for the write in progress, which may be waiting for a reader.
      controller.signal.addEventListener('abort', () => {
        engine.close();
        pull();
      });
    },
    write: (chunk) => convert(chunk, engine.flush),
    async close() {
      await convert(new Uint8Array(0), engine.finishFlush);
      if (engine.codec === null) throw fail(input.signal.reason);
      engine.close();
      output.close();
    },
    abort: (reason) => void fail(reason),
  });
  return { readable, writable };
}

class CompressionStream {
  constructor(format) {
    initCompression(this, createPair(format, 0));
  }
}
const initCompression = defineFields(CompressionStream, ['readable', 'writable']);

class DecompressionStream {
  constructor(format) {
    initDecompression(this, createPair(format, 1));
  }
}
const initDecompression = defineFields(DecompressionStream, ['readable', 'writable']);

module.exports = { CompressionStream, DecompressionStream };
