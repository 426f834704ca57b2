// Lays an app out after its runtime, as `src/platform/packed` reads it.

const fs = require('node/fs');
const { Buffer } = require('node/buffer');
const zlib = require('node/zlib');
const { createCodedError } = require('internal/errors');
const { checksum } = internalBinding('modules').buildTools();

/** A 32-bit process must have room to map it. */
const MAX_BYTES = 1 << 30;
const ROW_BYTES = 11 * 4;
/** The row count and the main script's row. */
const INDEX_HEADER_BYTES = 2 * 4;
/** Content that deflates to more than this fraction of its size is not worth inflating. */
const MAX_COMPRESSION_RATIO = 0.9;
const NO_BYTECODE = [0, 0, 0, 0];

const toBytes = (numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

class Image {
  length = 0;
  #fd;
  #numbersAt;
  /** @type {Map<string, { mode: number, fields?: number[], target?: string }>} `fields` precede the mode in a row */
  #rows = new Map();
  /** @type {Map<string, number[]>} the start and the length of stored content, by its size and checksum */
  #spans = new Map();

  /**
   * @param {number} fd open for reading and writing
   * @param {import('internal/build/runtime').Runtime} runtime
   */
  constructor(fd, runtime) {
    this.#fd = fd;
    this.#numbersAt = runtime.numbersAt;
    this.#append(runtime.bytes);
  }

  /** @param {number} bytes */
  checkRoom(bytes) {
    if (this.length + bytes > MAX_BYTES) throw createCodedError('ERR_BUILD', 'the app would be larger than 1 GiB');
  }

  #append(bytes) {
    this.checkRoom(bytes.length);
    fs.writeFileSync(this.#fd, bytes);
    this.length += bytes.length;
    return [this.length - bytes.length, bytes.length];
  }

  /** Whether the output holds `bytes` at `start`. */
  #hasBytesAt(start, bytes) {
    const existing = Buffer.allocUnsafe(bytes.length);
    return fs.readSync(this.#fd, existing, 0, bytes.length, start) === bytes.length && existing.equals(bytes);
  }

  /** Identical files, as in several copies of a package, share one span. */
  #storeContent(content, shouldCompress) {
    const deflated = shouldCompress ? zlib.deflateRawSync(content) : content;
    const stored = deflated.length < content.length * MAX_COMPRESSION_RATIO ? deflated : content;
    const contentChecksum = checksum(content);
    const key = `${stored.length} ${contentChecksum}`;
    const span = this.#spans.get(key);
    if (span === undefined || !this.#hasBytesAt(span[0], stored)) this.#spans.set(key, this.#append(stored));
    return [...this.#spans.get(key), content.length, contentChecksum];
  }

  /** Adds a row and the directories above it, unless `path` has a row. */
  #addRow(path, row) {
    if (this.#rows.has(path)) return;
    const parent = path.slice(0, path.lastIndexOf('/'));
    if (parent[0] === '/') this.addDirectory(parent);
    this.#rows.set(path, row);
  }

  /** @param {string} path */
  addDirectory(path) {
    this.#addRow(path, { mode: fs.constants.S_IFDIR | 0o755 });
  }

  /**
   * @param {string} path absolute for a symbolic link, or starting with `./` for an alias
   * @param {string} target
   */
  addLink(path, target) {
    this.#addRow(path, { mode: fs.constants.S_IFLNK | 0o777, target });
  }

  /**
   * @param {string} path
   * @param {Uint8Array} content
   * @param {{ permissions: number, shouldCompress: boolean, code?: PrecompiledModule }} options
   */
  addFile(path, content, { permissions, shouldCompress, code }) {
    const contentFields = this.#storeContent(content, shouldCompress);
    // Bytecode is never compressed: the engine reads it in place, which takes no heap.
    const codeFields = code ? [...this.#append(code.bytecode), code.kind, checksum(code.bytecode)] : NO_BYTECODE;
    this.#addRow(path, { mode: fs.constants.S_IFREG | permissions, fields: [...contentFields, ...codeFields] });
  }

  /**
   * Writes the index, and tells the runtime where that is.
   * @param {string} main
   */
  finish(main) {
    const entries = Array.from(this.#rows, ([path, row]) => ({ ...row, path, name: Buffer.from(path) }));
    entries.sort((one, other) => one.name.compare(other.name));
    const strings = [];
    let stringOffset = this.length + INDEX_HEADER_BYTES + entries.length * ROW_BYTES;
    const addString = (bytes) => {
      strings.push(bytes);
      stringOffset += bytes.length;
      return [stringOffset - bytes.length, bytes.length];
    };
    const numbers = entries.flatMap(({ name, mode, fields, target = '' }) => {
      const nameSpan = addString(name);
      if (fields !== undefined) return [...nameSpan, ...fields, mode];
      const [start, length] = addString(Buffer.from(target));
      return [...nameSpan, start, length, length, 0, ...NO_BYTECODE, mode];
    });
    const mainRow = entries.findIndex(({ path }) => path === main);
    const index = Buffer.concat([toBytes([entries.length, mainRow]), toBytes(numbers), ...strings]);
    const [start] = this.#append(index);
    const filled = toBytes([this.length, start, checksum(index)]);
    fs.writeSync(this.#fd, filled, 0, filled.length, this.#numbersAt);
  }
}

module.exports = { Image };
