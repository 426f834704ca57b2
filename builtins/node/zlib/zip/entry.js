// `zlib.ZipEntry`.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { validateString } = require('internal/validators');
const content = require('node/zlib/zip/content');
const { FLAG_DESCRIPTOR, encodeDescriptor, encodeLocalHeader, getOutputFlags } = require('node/zlib/zip/headers');
const { runAsync, runSync } = require('node/zlib/zip/io');
const records = require('node/zlib/zip/record');

/** @type {(entry: unknown) => ZipRecord} Throws if `entry` is not a ZipEntry. */
let getRecord;
/** @type {(record: ZipRecord) => ZipEntry} */
let wrapRecord;

/** @type {(io: ZipIo, filename: string, data: unknown, options?: ZipEntryOptions) => ZipSteps<ZipEntry>} */
function* createEntry(io, filename, data, options) {
  const record = records.createRecord(filename, options);
  const bytes = records.toBufferView(data, 'data');
  if (filename.endsWith('/') && bytes.length > 0) {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'data', data, 'must be empty for a directory entry');
  }
  yield* content.setContent(io, record, bytes);
  return wrapRecord(record);
}

/** @type {(buffer: unknown) => { entries: ZipEntry[], rawComment: string }} */
function readArchive(buffer) {
  records.emitExperimentalWarning();
  const bytes = records.toBufferView(buffer, 'buffer');
  const [list, rawComment] = internalBinding('zlib').readZipBuffer(bytes);
  for (const record of list) record.bytes = bytes;
  return { entries: list.map(wrapRecord), rawComment };
}

/** @type {(record: ZipRecord) => unknown} Releases the source of a streaming entry that was not read to its end. */
function destroySource(record) {
  const { source, isPending } = record;
  if (!isPending || !source) return;
  record.source = null;
  if (source.destroy) return void source.destroy();
  // A locked web stream is cancelled by the iteration that holds its lock.
  if (!source.locked) return source.cancel?.() ?? source.return?.();
}

class ZipEntry {
  /** @type {ZipRecord} */
  #record;

  static {
    getRecord = (entry) => {
      if (typeof entry === 'object' && entry !== null && #record in entry && entry.#record) return entry.#record;
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'entry', 'ZipEntry', entry);
    };
    wrapRecord = (record) => {
      const entry = new ZipEntry();
      entry.#record = record;
      return entry;
    };
  }

  /** @type {(buffer: unknown) => Generator<ZipEntry>} */
  static *read(buffer) {
    yield* readArchive(buffer).entries;
  }

  /** @type {(filename: string, data: unknown, options?: ZipEntryOptions) => Promise<ZipEntry>} */
  static create(filename, data, options) {
    return runAsync((io) => createEntry(io, filename, data, options));
  }

  /** @type {(filename: string, data: unknown, options?: ZipEntryOptions) => ZipEntry} */
  static createSync(filename, data, options) {
    return runSync((io) => createEntry(io, filename, data, options));
  }

  /** @type {(filename: string, source: ZipSource, options?: ZipEntryOptions) => ZipEntry} */
  static createStream(filename, source, options) {
    const record = records.createRecord(filename, options);
    if (filename.endsWith('/')) {
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'filename', filename, 'a directory entry cannot be streamed');
    }
    if (source == null) throw createCodedError('ERR_INVALID_ARG_TYPE', 'source', 'AsyncIterable', source);
    return wrapRecord(Object.assign(record, { source, isPending: true, flags: record.flags | FLAG_DESCRIPTOR }));
  }

  /** @type {(filename: string, target: string, options?: ZipEntryOptions) => ZipEntry} */
  static createSymlink(filename, target, options) {
    const record = records.createRecord(filename, options, true);
    validateString(target, 'target');
    runSync((io) => content.setContent(io, record, Buffer.from(target)));
    return wrapRecord(record);
  }

  get compressed() {
    return this.#record.method !== records.METHODS.store;
  }
  get method() {
    return this.#record.method;
  }
  get flags() {
    return this.#record.flags;
  }
  get crc32() {
    return content.validateComplete(this.#record).crc32;
  }
  get name() {
    return records.getName(this.#record);
  }
  get nameBuffer() {
    return Buffer.from(this.#record.rawName, 'latin1');
  }
  get comment() {
    return records.decodeText(this.#record.rawComment, this.#record.flags);
  }
  get size() {
    return content.validateComplete(this.#record).size;
  }
  get compressedSize() {
    return content.validateComplete(this.#record).compressedSize;
  }
  get modified() {
    return records.getModifiedDate(this.#record);
  }
  get mode() {
    return records.getUnixMode(this.#record) & 0o7777;
  }
  get isSymlink() {
    return (records.getUnixMode(this.#record) & 0o170000) === records.S_IFLNK;
  }
  get isFile() {
    return !this.isDirectory && !this.isSymlink;
  }
  get isDirectory() {
    return this.name.endsWith('/');
  }

  /** @param {ZipContentOptions} [options] */
  content(options) {
    return runAsync((io) => content.readContent(io, this.#record, options));
  }

  /** @param {ZipContentOptions} [options] */
  contentSync(options) {
    return runSync((io) => content.readContent(io, this.#record, options));
  }

  /** @param {ZipContentOptions} [options] */
  contentIterator(options) {
    content.validateReadable(this.#record);
    return content.iterateContent(this.#record, options);
  }

  /** @param {ZipContentOptions} [options] */
  rawContent(options) {
    return runAsync((io) => content.readRawContent(io, this.#record, options));
  }

  /** @param {ZipContentOptions} [options] */
  rawContentSync(options) {
    return runSync((io) => content.readRawContent(io, this.#record, options));
  }

  /** @param {ZipContentOptions} [options] */
  rawContentIterator(options) {
    content.validateReadable(this.#record);
    return content.iterateRawContent(this.#record, options);
  }

  /** Yields the entry as it is stored in an archive: the local header, the raw content and any data descriptor. */
  *[Symbol.iterator]() {
    const record = this.#record;
    content.validateReadable(record, 'a streaming entry cannot be serialized synchronously');
    yield encodeLocalHeader(record);
    for (const read of content.splitIntoReads(record)) yield runSync(read);
    if (getOutputFlags(record) & FLAG_DESCRIPTOR) yield encodeDescriptor(record);
  }

  async *[Symbol.asyncIterator]() {
    const record = this.#record;
    const { source } = record;
    if (record.bytes) return yield* this[Symbol.iterator]();
    if (source === null || record.isStarted) {
      content.validateReadable(record, 'a streaming entry can only be serialized once');
    }
    record.isStarted = true;
    yield encodeLocalHeader(record);
    yield* source ? content.compressSource(record, source) : content.iterateRawContent(record);
    if (getOutputFlags(record) & FLAG_DESCRIPTOR) yield encodeDescriptor(record);
  }

  [Symbol.dispose]() {
    Promise.resolve(destroySource(this.#record)).catch(() => {});
  }

  async [Symbol.asyncDispose]() {
    await destroySource(this.#record);
  }
}

module.exports = { ZipEntry, createEntry, getRecord, readArchive, wrapRecord };
