// Blob and File. A blob is a list of byte arrays that nothing changes, so slices, joins and clones share them.

const { Buffer, kMaxLength } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { defineInterface, INSPECT } = require('web/idl');
const { isObjectOrFunction } = require('internal/util');

const binding = internalBinding('buffer');
const STREAM_CHUNK = 64 * 1024;
/** A part of this size is in shared memory, which a structured clone does not copy. */
const MIN_SHARED_SIZE = 1024;

function toDictionary(options) {
  if (options == null || isObjectOrFunction(options)) return options ?? {};
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'options', 'a dictionary', options);
}

const toMediaType = (type) => (/[^ -~]/.test(type) ? '' : type.toLowerCase());

/** Web IDL's clamped integer, counted from the end if it is negative. */
function toPosition(value, size) {
  const rounded = Math.round(+value || 0);
  const index = Math.abs(value % 1) === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
  return index < 0 ? Math.max(size + index, 0) : Math.min(index, size);
}

function copyOf(source) {
  const bytes = new Uint8Array(source.byteLength);
  binding.copy(source, 0, bytes.length, bytes, 0);
  return bytes;
}

/** Copies buffers and views, `size` bytes in all, into one part. */
function createPart(sources, size) {
  const part = new Uint8Array(size < MIN_SHARED_SIZE ? size : new SharedArrayBuffer(size));
  for (let index = 0, offset = 0; index < sources.length; index++) {
    offset += binding.copy(sources[index], 0, sources[index].byteLength, part, offset);
  }
  return part;
}

/** @type {(parts: Uint8Array[]) => Blob} Makes a blob that shares another blob's parts. */
let wrapParts;
/** @type {(blob: any) => Uint8Array[]} The blob's own arrays, which must not be changed. */
let partsOf;
/** @type {(value: unknown) => boolean} */
let isBlob;

function join(blob) {
  const parts = partsOf(blob);
  const bytes = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) at += binding.copy(part, 0, part.length, bytes, at);
  return bytes;
}

class Blob {
  /** @type {Uint8Array[]} */
  #parts = [];
  #size = 0;
  #type = '';

  static {
    isBlob = (value) => isObjectOrFunction(value) && #parts in /** @type {object} */ (value);
    partsOf = (blob) => Blob.#checked(blob).#parts;
    wrapParts = (parts) => {
      const blob = new Blob();
      for (const part of parts) blob.#append(part);
      return blob;
    };
  }

  static #checked(value) {
    if (!isBlob(value)) throw createCodedError('ERR_INVALID_THIS', 'Blob');
    return value;
  }

  /**
   * @param {Iterable<any>} [sources]
   * @param {{ type?: string, endings?: string }} [options]
   */
  constructor(sources = [], options = undefined) {
    if (!isObjectOrFunction(sources) || typeof sources[Symbol.iterator] !== 'function') {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'sources', 'a sequence', sources);
    }
    const isBinary = (source) =>
      ArrayBuffer.isView(source) ||
      (isObjectOrFunction(source) && require('node/buffer/brands').isAnyArrayBuffer(source));
    const items = Array.from(sources, (source) => (isBlob(source) || isBinary(source) ? source : `${source}`));
    const dictionary = toDictionary(options);
    const { endings: given = 'transparent' } = dictionary;
    const endings = `${given}`;
    if (endings !== 'transparent' && endings !== 'native') {
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.endings', endings);
    }
    const { type = '' } = dictionary;
    this.#type = toMediaType(`${type}`);

    const sourceRun = [];
    for (const item of items) {
      if (isBlob(item)) {
        this.#appendCopy(sourceRun.splice(0));
        for (const part of item.#parts) this.#append(part);
      } else if (typeof item !== 'string') sourceRun.push(item);
      else sourceRun.push(binding.encode(endings === 'native' ? item.replaceAll('\r\n', '\n') : item, 0));
    }
    this.#appendCopy(sourceRun);
  }

  #appendCopy(sources) {
    let size = 0;
    for (let index = 0; index < sources.length; index++) size += sources[index].byteLength;
    if (this.#size + size > kMaxLength) throw createCodedError('ERR_BUFFER_TOO_LARGE', kMaxLength);
    if (size > 0) this.#append(createPart(sources, size));
  }

  #append(part) {
    if (part.length === 0) return;
    if (this.#size + part.length > kMaxLength) throw createCodedError('ERR_BUFFER_TOO_LARGE', kMaxLength);
    this.#parts.push(part);
    this.#size += part.length;
  }

  get size() {
    return Blob.#checked(this).#size;
  }

  get type() {
    return Blob.#checked(this).#type;
  }

  slice(start = 0, end = Infinity, contentType = '') {
    const size = Blob.#checked(this).#size;
    const from = toPosition(start, size);
    const to = toPosition(end, size);
    const slice = new Blob([], { type: `${contentType}` });
    let at = 0;
    for (const part of this.#parts) {
      if (at >= to) break;
      if (at + part.length > from) slice.#append(part.subarray(Math.max(from - at, 0), to - at));
      at += part.length;
    }
    return slice;
  }

  async arrayBuffer() {
    return join(this).buffer;
  }

  async bytes() {
    return join(this);
  }

  async text() {
    const parts = partsOf(this);
    const text = Buffer.prototype.toString.call(parts.length === 1 ? parts[0] : join(this));
    return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
  }

  stream() {
    const parts = partsOf(this);
    const { ReadableStream } = /** @type {any} */ (require('web/streams'));
    let index = 0;
    let offset = 0;
    return new ReadableStream({
      type: 'bytes',
      pull(controller) {
        if (index < parts.length) {
          const chunk = copyOf(parts[index].subarray(offset, (offset += STREAM_CHUNK)));
          if (offset >= parts[index].length) [index, offset] = [index + 1, 0];
          return controller.enqueue(chunk);
        }
        controller.close();
        controller.byobRequest?.respond(0);
      },
    });
  }

  textStream() {
    return Blob.prototype.stream.call(this).pipeThrough(new (require('web/streams').TextDecoderStream)());
  }

  [INSPECT](depth, options, inspect) {
    return depth < 0 ? '[Blob]' : `Blob ${inspect({ size: this.size, type: this.type }, options)}`;
  }
}

class File extends Blob {
  #name;
  #lastModified;

  /**
   * @param {Iterable<any>} fileBits
   * @param {string} fileName
   * @param {{ type?: string, endings?: string, lastModified?: number }} [options]
   */
  constructor(fileBits, fileName, options = undefined) {
    if (arguments.length < 2) throw createCodedError('ERR_MISSING_ARGS', 'fileBits', 'fileName');
    super(fileBits, options);
    this.#name = `${fileName}`.toWellFormed();
    const { lastModified = Date.now() } = toDictionary(options);
    this.#lastModified = +lastModified || 0;
  }

  static #checked(value) {
    if (!isObjectOrFunction(value) || !(#name in value)) throw createCodedError('ERR_INVALID_THIS', 'File');
    return value;
  }

  get name() {
    return File.#checked(this).#name;
  }

  get lastModified() {
    return File.#checked(this).#lastModified;
  }

  [INSPECT](depth, options, inspect) {
    if (depth < 0) return '[File]';
    const { size, type, name, lastModified } = this;
    return `File ${inspect({ size, type, name, lastModified }, options)}`;
  }
}

defineInterface(Blob);
defineInterface(File);

/** What `URL.createObjectURL` has registered, by URL. */
const objectUrls = new Map();

/** @type {(url: unknown) => Blob | undefined} */
function resolveObjectURL(url) {
  const blob = objectUrls.get(`${url}`.split(/[?#]/)[0]);
  return blob && new Blob([blob], { type: blob.type });
}

module.exports = { Blob, File, resolveObjectURL, objectUrls, isBlob, partsOf, wrapParts };
