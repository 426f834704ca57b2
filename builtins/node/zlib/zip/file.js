// `zlib.ZipFile`.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { validateBoolean, validateFunction, validateString } = require('internal/validators');
const { createByteStream, serializeSync, serializeToStream } = require('node/zlib/zip/archive');
const { createEntry, getRecord, wrapRecord } = require('node/zlib/zip/entry');
const { encodeCentralHeader, encodeDirectory, encodeLocalHeader, getOutputFlags } = require('node/zlib/zip/headers');
const { ArchiveHandle, runAsync, runSync } = require('node/zlib/zip/io');
const { decodeText, emitExperimentalWarning, getName } = require('node/zlib/zip/record');

/** @typedef {ReturnType<typeof wrapRecord>} Entry */

/** How far ahead of a large entry's data the backup of the central directory is written, at least. */
const BACKUP_DISTANCE = 2 ** 20;

const createStateError = (reason) => createCodedError('ERR_INVALID_STATE', reason);

class ZipFile {
  /** @type {InstanceType<typeof ArchiveHandle>} */
  #handle;
  #isWritable = false;
  #rawComment = '';
  #directoryOffset = 0;
  #fileSize = 0;
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {ZipRecord[]} The central directory, with the entries that a later one of the same name hides. */
  #records = [];
  /** @type {string[] | undefined} `#records` as central headers, from the first update on. */
  #headers;
  /** @type {Promise<unknown>} */
  #lastOperation = Promise.resolve();
  #pendingCount = 0;

  /** @type {(io: ZipIo, filename: string, options?: { writable?: boolean }) => ZipSteps<ZipFile>} */
  static *#open(io, filename, options) {
    emitExperimentalWarning();
    validateString(filename, 'filename');
    const file = new ZipFile();
    file.#isWritable = options?.writable ?? false;
    validateBoolean(file.#isWritable, 'options.writable');
    const handle = new ArchiveHandle(yield io.callFs('open', filename, file.#isWritable ? 'r+' : 'r'));
    try {
      file.#fileSize = (yield io.callFs('fstat', handle.fd)).size;
      [file.#records, file.#rawComment, file.#directoryOffset] = yield io.readDirectory(handle.fd, file.#fileSize);
    } catch (error) {
      yield* handle.close(io);
      throw error;
    }
    file.#handle = handle;
    for (const record of file.#records) {
      record.handle = handle;
      file.#entries.set(getName(record), wrapRecord(record));
    }
    return file;
  }

  /** @type {(filename: string, options?: { writable?: boolean }) => Promise<ZipFile>} */
  static open(filename, options) {
    return runAsync((io) => ZipFile.#open(io, filename, options));
  }

  /** @type {(filename: string, options?: { writable?: boolean }) => ZipFile} */
  static openSync(filename, options) {
    return runSync((io) => ZipFile.#open(io, filename, options));
  }

  #getEntries() {
    if (this.#handle.isClosed) throw createStateError('the ZipFile has been closed');
    return this.#entries;
  }

  #validateIdle() {
    if (this.#pendingCount === 0) return;
    const methods = 'add(), addEntry(), delete(), or close()';
    throw createStateError(
      `cannot call a synchronous ZipFile method while an asynchronous ${methods} call has not settled yet`,
    );
  }

  #validateWritable() {
    this.#getEntries();
    if (!this.#isWritable) throw createCodedError('ERR_ZIP_NOT_WRITABLE');
  }

  /** @type {<T>(operation: (io: ZipIo) => ZipSteps<T>) => Promise<T>} Runs after all earlier operations. */
  async #enqueue(operation) {
    this.#pendingCount++;
    const result = this.#lastOperation.then(() => runAsync(operation));
    this.#lastOperation = result.catch(() => {});
    try {
      return await result;
    } finally {
      this.#pendingCount--;
    }
  }

  /** @type {<T>(operation: (io: ZipIo) => ZipSteps<T>) => T} */
  #runNow(operation) {
    this.#validateIdle();
    return runSync(operation);
  }

  /**
   * Removes the entries called `name`, and writes `entry`, whose serialized form `chunks` yields, if there is one.
   * The old directory is first copied to beyond all that is written, so the file stays a valid archive if the process
   * is killed; the truncation commits the update.
   * @param {ZipIo} io
   * @param {string} name
   * @param {Entry} [entry]
   * @param {Iterator<ZipBytes> | AsyncIterator<ZipBytes>} [chunks]
   * @returns {ZipSteps<void>}
   */
  *#update(io, name, entry, chunks) {
    const handle = this.#handle;
    if ((yield io.callFs('fstat', handle.fd)).size !== this.#fileSize) {
      throw createStateError('the archive was modified by another writer after this ZipFile opened it');
    }
    this.#headers ??= this.#records.map((record) => encodeCentralHeader(record, record.offset, record.flags));
    const [start, oldHeaders, rawComment] = [this.#directoryOffset, this.#headers, this.#rawComment];
    let [records, headers] = [this.#records, oldHeaders];
    let entryIndex = records.length;
    if (this.#entries.has(name)) {
      entryIndex = records.findIndex((record) => getName(record) === name);
      headers = headers.filter((_, index) => getName(records[index]) !== name);
      records = records.filter((record) => getName(record) !== name);
    }

    let [position, backupOffset, fileSize] = [start, start, this.#fileSize];
    function* append(bytes, margin) {
      const end = position + bytes.length;
      if (end > backupOffset) {
        backupOffset = Math.max(end + margin, fileSize);
        const backup = encodeDirectory(oldHeaders, backupOffset, rawComment);
        yield* handle.write(io, backupOffset, backup);
        fileSize = backupOffset + backup.length;
      }
      yield* handle.write(io, position, bytes);
      position = end;
    }

    const original = entry && getRecord(entry);
    let record, directoryOffset;
    try {
      if (entry) {
        // With known sizes, one backup is enough: the margin covers the data and the new directory.
        const margin = original.compressedSize + this.#fileSize - start + (original.source ? BACKUP_DISTANCE : 4096);
        for (let step = yield chunks.next(); !step.done; step = yield chunks.next()) yield* append(step.value, margin);
        const dataOffset = start + encodeLocalHeader(original).length;
        const flags = getOutputFlags(original);
        headers = headers.toSpliced(entryIndex, 0, encodeCentralHeader(original, start, flags));
        record = { ...original, flags, offset: start, dataOffset, handle, bytes: undefined, source: undefined };
        records = records.toSpliced(entryIndex, 0, record);
      }
      directoryOffset = position;
      yield* append(encodeDirectory(headers, position, rawComment), 0);
      yield io.callFs('ftruncate', handle.fd, position);
    } catch (error) {
      if (backupOffset !== start) {
        const directory = encodeDirectory(oldHeaders, start, rawComment);
        yield* handle.write(io, start, directory);
        yield io.callFs('ftruncate', handle.fd, start + directory.length);
        this.#fileSize = start + directory.length;
      }
      // A source that was not read can still be added later.
      if (original?.isStarted) entry[Symbol.dispose]();
      yield chunks?.return();
      throw error;
    }

    [this.#records, this.#headers, this.#directoryOffset, this.#fileSize] = [
      records,
      headers,
      directoryOffset,
      position,
    ];
    if (!entry) return void this.#entries.delete(name);
    this.#entries.set(name, wrapRecord(record));
    // A streaming entry becomes readable from the copy that was written.
    if (original.source !== undefined) Object.assign(original, record);
  }

  /** @type {(io: ZipIo, entry: Entry, iteratorKey: symbol) => ZipSteps<Entry>} */
  *#addEntry(io, entry, iteratorKey) {
    this.#validateWritable();
    yield* this.#update(io, getName(getRecord(entry)), entry, entry[iteratorKey]());
    return entry;
  }

  /** @type {(io: ZipIo, filename: string, data: unknown, options?: ZipEntryOptions) => ZipSteps<Entry>} */
  *#add(io, filename, data, options) {
    this.#validateWritable();
    return yield* this.#addEntry(io, yield* createEntry(io, filename, data, options), Symbol.iterator);
  }

  /** @type {(io: ZipIo, name: string) => ZipSteps<boolean>} */
  *#delete(io, name) {
    this.#validateWritable();
    if (!this.has(name)) return false;
    yield* this.#update(io, name);
    return true;
  }

  #getEntry(name) {
    if (!this.has(name)) throw createCodedError('ERR_ZIP_ENTRY_NOT_FOUND', name);
    return this.#entries.get(name);
  }

  get writable() {
    return this.#isWritable;
  }
  get comment() {
    return decodeText(this.#rawComment);
  }
  get size() {
    return this.#getEntries().size;
  }

  /** @param {string} name */
  has(name) {
    validateString(name, 'name');
    return this.#getEntries().has(name);
  }

  /** @param {string} name */
  async get(name) {
    return this.#getEntry(name);
  }

  /** @param {string} name */
  getSync(name) {
    this.#validateIdle();
    return this.#getEntry(name);
  }

  /**
   * @param {string} name
   * @param {ZipContentOptions} [options]
   */
  async stream(name, options) {
    return createByteStream(this.#getEntry(name).contentIterator(options));
  }

  /** @param {Entry} entry */
  addEntry(entry) {
    return this.#enqueue((io) => this.#addEntry(io, entry, Symbol.asyncIterator));
  }

  /** @param {Entry} entry */
  addEntrySync(entry) {
    return this.#runNow((io) => this.#addEntry(io, entry, Symbol.iterator));
  }

  /** @type {(filename: string, data: unknown, options?: ZipEntryOptions) => Promise<Entry>} */
  add(filename, data, options) {
    return this.#enqueue((io) => this.#add(io, filename, data, options));
  }

  /** @type {(filename: string, data: unknown, options?: ZipEntryOptions) => Entry} */
  addSync(filename, data, options) {
    return this.#runNow((io) => this.#add(io, filename, data, options));
  }

  /** @param {string} name */
  delete(name) {
    return this.#enqueue((io) => this.#delete(io, name));
  }

  /** @param {string} name */
  deleteSync(name) {
    return this.#runNow((io) => this.#delete(io, name));
  }

  /** @param {string} [comment] */
  compact(comment) {
    return serializeToStream([...this.#getEntries().values()], { comment }, this.#rawComment);
  }

  /** @param {string} [comment] */
  compactSync(comment) {
    return Buffer.concat([...serializeSync([...this.valuesSync()], { comment }, this.#rawComment)]);
  }

  keys() {
    return this.#getEntries().keys();
  }
  *values() {
    for (const name of this.keys()) yield this.get(name);
  }
  *valuesSync() {
    for (const name of this.keys()) yield this.getSync(name);
  }
  *entries() {
    for (const name of this.keys()) yield [name, this.get(name)];
  }
  *entriesSync() {
    for (const name of this.keys()) yield [name, this.getSync(name)];
  }

  /** @type {(callback: Function, thisArg?: unknown) => void} */
  forEach(callback, thisArg = this) {
    validateFunction(callback, 'callback');
    for (const [name, entry] of this.entries()) callback.call(thisArg, entry, name, this);
  }

  /** @type {(callback: Function, thisArg?: unknown) => void} */
  forEachSync(callback, thisArg = this) {
    validateFunction(callback, 'callback');
    for (const [name, entry] of this.entriesSync()) callback.call(thisArg, entry, name, this);
  }

  close() {
    return this.#enqueue((io) => this.#handle.close(io));
  }
  closeSync() {
    this.#runNow((io) => this.#handle.close(io));
  }

  async *[Symbol.asyncIterator]() {
    yield* this.values();
  }
  [Symbol.iterator]() {
    return this.entries();
  }
  get [Symbol.toStringTag]() {
    return 'ZipFile';
  }
  [Symbol.asyncDispose]() {
    return this.close();
  }
  [Symbol.dispose]() {
    this.closeSync();
  }
}

module.exports = { ZipFile };
