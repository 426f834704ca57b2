// `zlib.ZipBuffer`.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { validateFunction, validateString } = require('internal/validators');
const { serializeSync, serializeToStream } = require('node/zlib/zip/archive');
const { ZipEntry, getRecord, readArchive } = require('node/zlib/zip/entry');
const { decodeText, getName } = require('node/zlib/zip/record');

/** @typedef {InstanceType<typeof ZipEntry>} Entry */

class ZipBuffer {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  #rawComment;

  /** @param {ArrayBufferLike | ArrayBufferView} buffer */
  constructor(buffer) {
    const { entries, rawComment } = readArchive(buffer);
    for (const entry of entries) this.#entries.set(entry.name, entry);
    this.#rawComment = rawComment;
  }

  get writable() {
    return true;
  }
  get comment() {
    return decodeText(this.#rawComment);
  }
  get size() {
    return this.#entries.size;
  }

  /** @param {string} name */
  has(name) {
    validateString(name, 'name');
    return this.#entries.has(name);
  }

  /** @param {string} name */
  get(name) {
    if (!this.has(name)) throw createCodedError('ERR_ZIP_ENTRY_NOT_FOUND', name);
    return this.#entries.get(name);
  }

  /** @param {Entry} entry */
  addEntry(entry) {
    this.#entries.set(getName(getRecord(entry)), entry);
    return entry;
  }

  /** @type {(filename: string, data: unknown, options?: ZipEntryOptions) => Promise<Entry>} */
  async add(filename, data, options) {
    return this.addEntry(await ZipEntry.create(filename, data, options));
  }

  /** @type {(filename: string, data: unknown, options?: ZipEntryOptions) => Entry} */
  addSync(filename, data, options) {
    return this.addEntry(ZipEntry.createSync(filename, data, options));
  }

  /** @param {string} name */
  delete(name) {
    return this.has(name) && this.#entries.delete(name);
  }

  clear() {
    this.#entries.clear();
  }
  keys() {
    return this.#entries.keys();
  }
  values() {
    return this.#entries.values();
  }
  entries() {
    return this.#entries.entries();
  }

  /** @type {(callback: Function, thisArg?: unknown) => void} */
  forEach(callback, thisArg = this) {
    validateFunction(callback, 'callback');
    for (const [name, entry] of this.#entries) callback.call(thisArg, entry, name, this);
  }

  /** @param {ZipArchiveOptions} [options] */
  async toBuffer(options) {
    const entries = [...this.#entries.values()];
    if (entries.every((entry) => getRecord(entry).bytes)) return this.toBufferSync(options);
    return Buffer.concat(await serializeToStream(entries, options, this.#rawComment).toArray());
  }

  /** @param {ZipArchiveOptions} [options] */
  toBufferSync(options) {
    return Buffer.concat([...serializeSync([...this.#entries.values()], options, this.#rawComment)]);
  }

  [Symbol.iterator]() {
    return this.entries();
  }
  get [Symbol.toStringTag]() {
    return 'ZipBuffer';
  }
  [Symbol.dispose]() {
    this.clear();
  }
}

module.exports = { ZipBuffer };
