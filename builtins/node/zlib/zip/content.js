// The content of a ZIP entry: compressed, read, decompressed and verified, whole or in chunks.

const { Buffer, kMaxLength } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { validateInteger } = require('internal/validators');
const { Engine, STEP } = require('node/zlib/engine');
const { FLAG_ENCRYPTED } = require('node/zlib/zip/headers');
const { runAsync } = require('node/zlib/zip/io');
const { METHODS, emitExperimentalWarning, getName } = require('node/zlib/zip/record');
const { crc32 } = internalBinding('zlib');

const COMPRESSORS = { [METHODS.deflate]: 'DeflateRaw', [METHODS.zstd]: 'ZstdCompress' };
const DECOMPRESSORS = { [METHODS.deflate]: 'InflateRaw', [METHODS.zstd]: 'ZstdDecompress' };
const READ_CHUNK_SIZE = 4 * STEP;

let maxContentSize = 256 * 2 ** 20;

/** @type {() => number} */
function getMaxZipContentSize() {
  emitExperimentalWarning();
  return maxContentSize;
}

/** @type {(size: number) => void} */
function setMaxZipContentSize(size) {
  emitExperimentalWarning();
  validateInteger(size, 'size', 0);
  maxContentSize = size;
}

const describeEntry = (record) => `entry ${JSON.stringify(getName(record))}`;
const createCorruptError = (record, reason) => createCodedError('ERR_ZIP_ENTRY_CORRUPT', getName(record), reason);

function createOverflowError(record) {
  const verb = record.method === METHODS.deflate ? 'inflates' : 'decompresses';
  return createCorruptError(record, `${verb} beyond its declared size of ${record.size} bytes`);
}

/** Reports a codec's failure as corruption, and leaves other errors, such as those of I/O, as they are. */
function convertCodecError(record, error) {
  if (error.code === 'ERR_BUFFER_TOO_LARGE') return createOverflowError(record);
  if (!/^(?:Z_(?!MEM)|ZSTD_error_(?!memory))/.test(error.code)) return error;
  const verb = record.method === METHODS.deflate ? 'inflate' : 'decompress';
  return Object.assign(createCorruptError(record, `failed to ${verb}: ${error.message}`), { cause: error });
}

function validateSize(record, size, unit, maxSize) {
  if (size <= maxSize) return;
  const reason = `${describeEntry(record)} declares ${size} ${unit}, exceeding the ${maxSize} byte limit`;
  throw createCodedError('ERR_ZIP_ENTRY_TOO_LARGE', reason);
}

function validateDecodable(record, maxSize) {
  const { flags, method } = record;
  if (flags & FLAG_ENCRYPTED || (method !== METHODS.store && !DECOMPRESSORS[method])) {
    const reason = flags & FLAG_ENCRYPTED ? 'is encrypted' : `uses compression method ${method}`;
    throw createCodedError('ERR_ZIP_UNSUPPORTED_FEATURE', `${describeEntry(record)} ${reason}`);
  }
  validateSize(record, record.size, 'bytes', maxSize);
}

function verifyContent(record, size, checksum) {
  if (size !== record.size) throw createCorruptError(record, `produced ${size} bytes, expected ${record.size}`);
  if (checksum !== undefined && checksum !== record.crc32) {
    throw createCorruptError(record, 'failed CRC-32 verification');
  }
}

/** @type {(record: ZipRecord, reason?: string) => void} Throws for a streaming entry, which holds no content. */
function validateReadable(record, reason = 'the content of a streaming entry is not available for reading') {
  if (record.source !== undefined) throw createCodedError('ERR_INVALID_STATE', reason);
}

/** @type {(record: ZipRecord) => ZipRecord} Returns `record` if its sizes and checksum are known. */
function validateComplete(record) {
  if (record.isPending) validateReadable(record, 'this streaming entry has not finished serializing yet');
  return record;
}

const getBufferLimit = (options) => Math.min(options?.maxSize ?? maxContentSize, kMaxLength);

/** @type {(io: ZipIo, record: ZipRecord, start: number, length: number) => ZipSteps<ZipBytes>} */
function* readRange(io, { bytes, handle, dataOffset }, start, length) {
  start += dataOffset;
  return handle ? yield* handle.read(io, start, length) : bytes.subarray(start, start + length);
}

/** @type {(io: ZipIo, record: ZipRecord, options?: ZipContentOptions) => ZipSteps<ZipBytes>} */
function* readRawContent(io, record, options) {
  validateReadable(validateComplete(record));
  validateSize(record, record.compressedSize, 'compressed bytes', getBufferLimit(options));
  const bytes = yield* readRange(io, record, 0, record.compressedSize);
  return record.handle ? bytes : Buffer.from(bytes);
}

/** @type {(io: ZipIo, record: ZipRecord, options?: ZipContentOptions) => ZipSteps<ZipBytes>} */
function* readContent(io, record, options) {
  validateReadable(validateComplete(record));
  const maxSize = getBufferLimit(options);
  validateDecodable(record, maxSize);
  // No codec expands its input this much, so a small declared size cannot cause a large read.
  if (record.handle) validateSize(record, record.compressedSize, 'compressed bytes', 2 * maxSize + STEP);
  let bytes = yield* readRange(io, record, 0, record.compressedSize);
  if (record.method !== METHODS.store) {
    try {
      bytes = yield io.convert(DECOMPRESSORS[record.method], bytes, { maxOutputLength: record.size || 1 });
    } catch (error) {
      throw convertCodecError(record, error);
    }
  } else if (!record.handle) {
    bytes = Buffer.from(bytes);
  }
  verifyContent(record, bytes.length, options?.verify === false ? undefined : crc32(bytes, 0));
  return bytes;
}

/** @type {(io: ZipIo, record: ZipRecord, bytes: ZipBytes) => ZipSteps<void>} Compresses if that saves space. */
function* setContent(io, record, bytes) {
  record.crc32 = crc32(bytes, 0);
  record.size = bytes.length;
  const kind = bytes.length > 0 && COMPRESSORS[record.method];
  record.bytes = kind ? yield io.convert(kind, bytes, undefined) : bytes;
  if (record.bytes.length >= bytes.length) Object.assign(record, { bytes, method: METHODS.store, versionNeeded: 20 });
  record.compressedSize = record.bytes.length;
}

/** @type {(record: ZipRecord) => Iterable<(io: ZipIo) => ZipSteps<ZipBytes>>} An operation for each raw chunk. */
function* splitIntoReads(record) {
  const { compressedSize, handle } = record;
  const chunkSize = handle ? READ_CHUNK_SIZE : compressedSize;
  for (let start = 0; start < compressedSize; start += chunkSize) {
    yield (io) => readRange(io, record, start, Math.min(chunkSize, compressedSize - start));
  }
}

/** @type {(record: ZipRecord, options?: ZipContentOptions) => AsyncGenerator<ZipBytes>} */
async function* iterateRawContent(record, options) {
  validateSize(record, record.compressedSize, 'compressed bytes', options?.maxSize ?? Infinity);
  for (const read of splitIntoReads(record)) yield runAsync(read);
}

async function* convertChunk(engine, chunk, flush) {
  let step;
  const receive = (output, resume) => step.resolve({ output, resume });
  let next = () => engine.pump(chunk, flush, receive, (error) => error && step.reject(error));
  while (next) {
    step = Promise.withResolvers();
    next();
    const { output, resume } = await step.promise;
    if (output.length > 0) yield output;
    next = resume;
  }
}

/** Passes `chunks` through the codec `kind`, or unchanged if there is none. */
async function* convertChunks(kind, chunks) {
  if (kind === undefined) return yield* chunks;
  const engine = new Engine(kind);
  try {
    for await (const chunk of chunks) yield* convertChunk(engine, chunk, engine.flush);
    if (!engine.ended) yield* convertChunk(engine, new Uint8Array(0), engine.finishFlush);
  } finally {
    engine.close();
  }
}

/** @type {(record: ZipRecord, options?: ZipContentOptions) => AsyncGenerator<ZipBytes>} */
async function* iterateContent(record, options) {
  validateDecodable(record, options?.maxSize ?? Infinity);
  let size = 0;
  let checksum = options?.verify === false ? undefined : 0;
  try {
    for await (const chunk of convertChunks(DECOMPRESSORS[record.method], iterateRawContent(record))) {
      size += chunk.length;
      if (size > record.size) throw createOverflowError(record);
      if (checksum !== undefined) checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } catch (error) {
    throw convertCodecError(record, error);
  }
  verifyContent(record, size, checksum);
}

async function* measureChunks(record, source) {
  for await (const chunk of source) {
    if (!require('node/util/types').isUint8Array(chunk)) {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'chunk', 'Uint8Array', chunk);
    }
    record.crc32 = crc32(chunk, record.crc32);
    record.size += chunk.length;
    // A source may reuse its buffer, and a stored chunk is queued in the output.
    if (chunk.length > 0) yield record.method === METHODS.store ? Buffer.from(chunk) : chunk;
  }
}

/** @type {(record: ZipRecord, source: AsyncIterable<Uint8Array>) => AsyncGenerator<ZipBytes>} */
async function* compressSource(record, source) {
  for await (const chunk of convertChunks(COMPRESSORS[record.method], measureChunks(record, source))) {
    record.compressedSize += chunk.length;
    yield chunk;
  }
  record.isPending = false;
}

module.exports = {
  compressSource,
  getMaxZipContentSize,
  iterateContent,
  iterateRawContent,
  readContent,
  readRawContent,
  setContent,
  setMaxZipContentSize,
  splitIntoReads,
  validateComplete,
  validateReadable,
};
