// Buffer's methods that read and write numbers. All share two native functions, which a `format` steers: the size in
// bytes plus the flags below, as in src/bindings/buffer/numbers.rs. Short integers are quicker to move here.

const { readNumber, writeNumber } = internalBinding('buffer');

const BIG_ENDIAN = 16;
const SIGNED = 32;
const FLOAT = 64;

let slowModule;
const slow = () => (slowModule ??= require('node/buffer/number_checks'));

const reader = (format) =>
  function (offset = 0) {
    return readNumber(this, offset, format) ?? slow().read(this, offset, format);
  };

const writer = (format) =>
  function (value, offset = 0) {
    return writeNumber(this, +value, offset, format) ?? slow().write(this, +value, offset, format);
  };

function reader16(format) {
  const low = format & BIG_ENDIAN ? 1 : 0;
  const shift = format & SIGNED ? 16 : 0;
  return function (offset = 0) {
    if (typeof offset !== 'number' || this[offset] === undefined || this[offset + 1] === undefined) {
      return slow().read(this, offset, format);
    }
    return ((this[offset + low] | (this[offset + 1 - low] << 8)) << shift) >> shift;
  };
}

const reader32 = (format) =>
  function (offset = 0) {
    if (typeof offset !== 'number') return slow().read(this, offset, format);
    const first = this[offset];
    const last = this[offset + 3];
    if (first === undefined || last === undefined) return slow().read(this, offset, format);
    const value =
      format & BIG_ENDIAN
        ? (first << 24) | (this[offset + 1] << 16) | (this[offset + 2] << 8) | last
        : (last << 24) | (this[offset + 2] << 16) | (this[offset + 1] << 8) | first;
    return format & SIGNED ? value : value >>> 0;
  };

/** For one byte or two. */
function shortWriter(format) {
  const size = format & 7;
  const least = format & SIGNED ? -(2 ** (8 * size - 1)) : 0;
  const most = least + 2 ** (8 * size) - 1;
  const last = size - 1;
  const step = format & BIG_ENDIAN ? -1 : 1;
  return function (value, offset = 0) {
    value = +value;
    const hasRoom = typeof offset === 'number' && this[offset] !== undefined && this[offset + last] !== undefined;
    if (!hasRoom || value < least || value > most) return slow().write(this, value, offset, format);
    const at = step < 0 ? offset + last : offset;
    this[at] = value;
    if (size > 1) this[at + step] = value >> 8;
    return offset + size;
  };
}

const sizeOf = (size) =>
  typeof size === 'number' && (size & 7) === size && size > 0 && size < 7 ? size : slow().badSize(size);

const sizedReader = (flags) =>
  function (offset, byteLength) {
    const format = flags | sizeOf(byteLength);
    return readNumber(this, offset, format) ?? slow().read(this, offset, format);
  };

const sizedWriter = (flags) =>
  function (value, offset, byteLength) {
    const format = flags | sizeOf(byteLength);
    return writeNumber(this, +value, offset, format) ?? slow().write(this, +value, offset, format);
  };

const bigReader = (flags) =>
  function (offset = 0) {
    return slow().readBig(this, offset, flags);
  };

const bigWriter = (flags) =>
  function (value, offset = 0) {
    return slow().writeBig(this, value, offset, flags);
  };

/** @param {any} to Buffer's prototype */
function install(to) {
  to.readUint8 = to.readUInt8 = function readUInt8(offset = 0) {
    return (typeof offset === 'number' ? this[offset] : undefined) ?? slow().read(this, offset, 1);
  };
  to.writeUint8 = to.writeUInt8 = shortWriter(1);
  to.readInt8 = reader(SIGNED | 1);
  to.writeInt8 = shortWriter(SIGNED | 1);
  for (const order of ['LE', 'BE']) {
    const flags = order === 'BE' ? BIG_ENDIAN : 0;
    const integer = (prefix, bits, makeReader, makeWriter, format) => {
      const suffix = `nt${bits}${order}`;
      to[`read${prefix}Ui${suffix}`] = to[`read${prefix}UI${suffix}`] = makeReader(format);
      to[`write${prefix}Ui${suffix}`] = to[`write${prefix}UI${suffix}`] = makeWriter(format);
      to[`read${prefix}I${suffix}`] = makeReader(format | SIGNED);
      to[`write${prefix}I${suffix}`] = makeWriter(format | SIGNED);
    };
    integer('', 16, reader16, shortWriter, flags | 2);
    integer('', 32, reader32, writer, flags | 4);
    integer('', '', sizedReader, sizedWriter, flags);
    integer('Big', 64, bigReader, bigWriter, flags);
    to[`readFloat${order}`] = reader(flags | FLOAT | 4);
    to[`writeFloat${order}`] = writer(flags | FLOAT | 4);
    to[`readDouble${order}`] = reader(flags | FLOAT | 8);
    to[`writeDouble${order}`] = writer(flags | FLOAT | 8);
  }
}

module.exports = { install, BIG_ENDIAN, SIGNED, FLOAT };
