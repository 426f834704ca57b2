// Serializes a sequence of entries as a new ZIP archive.

const { createCodedError } = require('internal/errors');
const { validateBoolean, validateInteger, validateObject, validateString } = require('internal/validators');
const { ZipEntry, getRecord } = require('node/zlib/zip/entry');
const { encodeCentralHeader, encodeDirectory, getOutputFlags } = require('node/zlib/zip/headers');
const { runAsync } = require('node/zlib/zip/io');
const { emitExperimentalWarning, encodeText } = require('node/zlib/zip/record');

/** @typedef {InstanceType<typeof ZipEntry>} Entry */

/** Collects the central directory while the entries are written. */
class DirectoryBuilder {
  #headers = [];

  /**
   * @param {ZipArchiveOptions | undefined} options
   * @param {string} defaultRawComment
   */
  constructor(options = {}, defaultRawComment = '') {
    if (typeof options === 'string') options = { comment: options };
    validateObject(options, 'options');
    const { comment, baseOffset = 0 } = options;
    validateInteger(baseOffset, 'options.baseOffset', 0);
    this.entryOffset = this.offset = baseOffset;
    this.rawComment =
      comment === undefined
        ? defaultRawComment
        : encodeText(comment, 'options.comment', 'archive comment', 'ERR_ZIP_ARCHIVE_TOO_LARGE');
  }

  countChunk(chunk) {
    this.offset += chunk.length;
    return chunk;
  }

  addRecord(record) {
    this.#headers.push(encodeCentralHeader(record, this.entryOffset, getOutputFlags(record)));
    this.entryOffset = this.offset;
  }

  encode() {
    return encodeDirectory(this.#headers, this.offset, this.rawComment);
  }
}

/** Releases the entries of a collection that was abandoned. An iterator may be endless, so it is only closed. */
function disposeEntries(entries) {
  if (!entries?.[Symbol.iterator] || entries.next) return;
  for (const entry of entries) entry?.[Symbol.dispose]?.();
}

/** @type {(entries: Iterable<Entry>, options?: ZipArchiveOptions, rawComment?: string) => Generator<ZipBytes>} */
function* serializeSync(entries, options, rawComment) {
  let current;
  try {
    const directory = new DirectoryBuilder(options, rawComment);
    for (current of entries) {
      const record = getRecord(current);
      for (const chunk of current) yield directory.countChunk(chunk);
      directory.addRecord(record);
    }
    entries = undefined;
    yield directory.encode();
  } finally {
    current?.[Symbol.dispose]?.();
    disposeEntries(entries);
  }
}

/** @param {AsyncIterable<ZipBytes>} chunks */
const createByteStream = (chunks) => require('node/stream').Readable.from(chunks, { objectMode: false });

/**
 * @param {Iterable<Entry> | AsyncIterable<Entry>} entries
 * @param {ZipArchiveOptions} [options]
 * @param {string} [rawComment] the comment to write if `options` has none
 */
function serializeToStream(entries, options, rawComment) {
  let current;
  async function* serialize() {
    const directory = new DirectoryBuilder(options, rawComment);
    for await (current of entries) {
      const record = getRecord(current);
      if (record.bytes) for (const chunk of current) yield directory.countChunk(chunk);
      else for await (const chunk of current) yield directory.countChunk(chunk);
      directory.addRecord(record);
    }
    entries = undefined;
    yield directory.encode();
  }
  const stream = createByteStream(serialize());
  const destroyIterator = stream._destroy;
  // Sources are released first, because the generator cannot stop while it waits for one.
  stream._destroy = (error, callback) => {
    current?.[Symbol.dispose]?.();
    disposeEntries(entries);
    destroyIterator.call(stream, error, callback);
  };
  return stream;
}

/**
 * @param {Iterable<Entry> | AsyncIterable<Entry>} entries
 * @param {ZipArchiveOptions} [options]
 */
function createZipArchive(entries, options) {
  emitExperimentalWarning();
  return serializeToStream(entries, options);
}

/** @type {(entries: Iterable<Entry>, options?: ZipArchiveOptions) => Generator<ZipBytes>} */
function createZipArchiveSync(entries, options) {
  emitExperimentalWarning();
  return serializeSync(entries, options);
}

async function* readFile(path, followSymlinks) {
  const { constants, createReadStream } = /** @type {any} */ (require('node/fs'));
  // The flags matter if another kind of file has replaced this one since `stat`.
  const flags = constants.O_RDONLY | constants.O_NONBLOCK | (followSymlinks ? 0 : constants.O_NOFOLLOW);
  yield* createReadStream(path, { flags });
}

function* createFileEntry(io, path, name, followSymlinks) {
  validateString(path, 'sourcePath');
  validateString(name, 'name');
  const stats = yield io.callFs(followSymlinks ? 'stat' : 'lstat', path);
  const options = { mode: stats.mode, modified: stats.mtime };
  if (stats.isFile()) return ZipEntry.createStream(name, readFile(path, followSymlinks), options);
  if (stats.isSymbolicLink()) return ZipEntry.createSymlink(name, yield io.callFs('readlink', path), options);
  if (stats.isDirectory()) return ZipEntry.createSync(name.replace(/\/?$/, '/'), new Uint8Array(0), options);
  throw createCodedError('ERR_ZIP_UNSUPPORTED_FEATURE', `cannot archive ${JSON.stringify(path)}: not a regular file`);
}

/**
 * @param {Iterable<[string, string]> | AsyncIterable<[string, string]>} files pairs of a source path and an entry name
 * @param {ZipArchiveOptions} [options]
 */
function zipFiles(files, options) {
  const followSymlinks = (typeof options === 'object' ? options?.followSymlinks : undefined) ?? true;
  validateBoolean(followSymlinks, 'options.followSymlinks');
  async function* createEntries() {
    for await (const [path, name] of files) yield runAsync((io) => createFileEntry(io, path, name, followSymlinks));
  }
  return createZipArchive(createEntries(), options);
}

module.exports = {
  createByteStream,
  createZipArchive,
  createZipArchiveSync,
  serializeSync,
  serializeToStream,
  zipFiles,
};
