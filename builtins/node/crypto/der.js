// Reads and writes DER and PEM. The binding splits the elements; this gives them their meaning.

const { Buffer } = require('node/buffer');
const { fromBigInt, trim } = require('node/crypto/bytes');
const { opensslError } = require('node/crypto/openssl_errors');

const { splitDer } = internalBinding('crypto');

const Tag = { INTEGER: 2, BITS: 3, OCTETS: 4, NULL: 5, OID: 6, SEQUENCE: 0x30, EXPLICIT: 0xa0 };
const ZERO = Buffer.alloc(1);

class Element {
  #source;
  #from;
  #start;
  #end;

  constructor(source, from, start, end) {
    this.#source = source;
    this.#from = from;
    this.#start = start;
    this.#end = end;
    this.tag = source[from];
  }

  /** The content. */
  get body() {
    return this.#source.subarray(this.#start, this.#end);
  }

  /** The content with its header. */
  get raw() {
    return this.#source.subarray(this.#from, this.#end);
  }

  /** @returns {Element[]} */
  get items() {
    const { body } = this;
    const items = split(body);
    if (!(this.tag & 0x20) || (items.length > 0 ? items.at(-1).#end : 0) !== body.length)
      throw opensslError('wrong tag');
    return items;
  }

  #expect(tag) {
    if (this.tag !== tag) throw opensslError('wrong tag');
    return this.body;
  }

  get octets() {
    return this.#expect(Tag.OCTETS);
  }

  get bits() {
    return this.#expect(Tag.BITS).subarray(1);
  }

  /** The bytes of an integer that is not negative. */
  get unsigned() {
    return trim(this.#expect(Tag.INTEGER));
  }

  get number() {
    return this.unsigned.reduce((total, byte) => total * 256 + byte, 0);
  }

  get oid() {
    return decodeOid(this.#expect(Tag.OID));
  }
}

/** @type {(bytes: Uint8Array) => string} */
function decodeOid(bytes) {
  let text = '';
  let arc = 0n;
  for (let i = 0; i < bytes.length; i++) {
    arc = (arc << 7n) | BigInt(bytes[i] & 0x7f);
    if (bytes[i] & 0x80) continue;
    if (text) text += `.${arc}`;
    else text = arc < 80n ? `${arc / 40n}.${arc % 40n}` : `2.${arc - 80n}`;
    arc = 0n;
  }
  return text;
}

function split(bytes) {
  const bounds = splitDer(bytes);
  const elements = [];
  for (let i = 0; i < bounds.length; i += 2) {
    elements.push(new Element(bytes, i > 0 ? bounds[i - 1] : 0, bounds[i], bounds[i + 1]));
  }
  return elements;
}

/** @type {(bytes: any) => Element} Gives the first element of a Buffer. */
function read(bytes) {
  const first = split(bytes)[0];
  if (!first) throw opensslError('wrong tag');
  return first;
}

/** @type {(tag: number, ...parts: any[]) => any} Leaves out the parts that are false or undefined. */
function write(tag, ...parts) {
  let length = 0;
  for (let i = 0; i < parts.length; i++) if (parts[i]) length += parts[i].length;
  const lengthBytes = length < 128 ? 0 : 4 - (Math.clz32(length) >> 3);
  let at = 2 + lengthBytes;
  const element = Buffer.allocUnsafe(at + length);
  element[0] = tag;
  element[1] = lengthBytes ? 128 + lengthBytes : length;
  if (lengthBytes) element.writeUIntBE(length, 2, lengthBytes);
  for (let i = 0; i < parts.length; i++) {
    if (!parts[i]) continue;
    element.set(parts[i], at);
    at += parts[i].length;
  }
  return element;
}

/** @param {any} value a number, or its big-endian bytes */
function integer(value) {
  const bytes = trim(typeof value === 'number' ? fromBigInt(value) : value);
  return write(Tag.INTEGER, !(bytes[0] < 128) && ZERO, bytes);
}

/** @param {string} dotted */
function oid(dotted) {
  const [first, second, ...rest] = dotted.split('.').map(Number);
  const base128 = (arc, flag) => [...(arc > 127 ? base128(arc >>> 7, 128) : []), (arc & 127) | flag];
  return write(Tag.OID, Buffer.from([first * 40 + second, ...rest].flatMap((arc) => base128(arc, 0))));
}

/**
 * Finds the PEM blocks in a text.
 * @param {any} source a string or a Buffer
 * @returns {{ label: string, dekInfo?: string[], bytes: any }[]}
 */
function readPem(source) {
  const text = typeof source === 'string' ? source : source.toString('latin1');
  return text
    .split('-----BEGIN ')
    .slice(1)
    .flatMap((block) => {
      const label = block.slice(0, Math.max(block.indexOf('-----'), 0));
      const end = block.indexOf(`-----END ${label}-----`);
      if (end < 0) return [];
      const body = block.slice(label.length + 5, end);
      const header = body.includes(':') ? /DEK-Info: *([\w-]+),(\w+)/.exec(body) : null;
      const base64 = header ? body.slice(header.index + header[0].length) : body;
      return [{ label, dekInfo: header?.slice(1), bytes: Buffer.from(base64, 'base64') }];
    });
}

/** @type {(label: string, bytes: any, headers?: string) => string} */
function writePem(label, bytes, headers = '') {
  const base64 = bytes.toString('base64');
  let text = `-----BEGIN ${label}-----\n${headers}`;
  for (let i = 0; i < base64.length; i += 64) text += `${base64.slice(i, i + 64)}\n`;
  return `${text}-----END ${label}-----\n`;
}

module.exports = {
  Tag,
  read,
  decodeOid,
  readPem,
  writePem,
  integer,
  oid,
  NULL: write(Tag.NULL),
  sequence: (...parts) => write(Tag.SEQUENCE, ...parts),
  octets: (bytes) => write(Tag.OCTETS, bytes),
  bits: (bytes) => write(Tag.BITS, ZERO, bytes),
  explicit: (number, part) => write(Tag.EXPLICIT + number, part),
};
