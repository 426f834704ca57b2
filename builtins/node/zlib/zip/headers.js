// Serializes the headers of a ZIP archive (PKWARE APPNOTE, section 4.3). rawzip's writer cannot do this: it keeps
// neither the flags nor the local time of an existing entry, and it cannot append to an archive.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');

const FLAG_ENCRYPTED = 1;
const FLAG_DESCRIPTOR = 8;
const FLAG_UTF8 = 0x800;
const MAX_UINT16 = 0xffff;
const MAX_UINT32 = 0xffffffff;
const ZIP64_VERSION = 45;

// Headers are built as strings with one character for each byte.
const { fromCharCode } = String;
const encodeUint16 = (value) => fromCharCode(value & 255, (value >>> 8) & 255);
const encodeUint32 = (value) => fromCharCode(value & 255, (value >>> 8) & 255, (value >>> 16) & 255, value >>> 24);
const encodeUint64 = (value) => encodeUint32(value) + encodeUint32(value / 2 ** 32);
const encodeClamped = (value) => encodeUint32(Math.min(value, MAX_UINT32));
const toBuffer = (bytes) => Buffer.from(bytes, 'latin1');

function encodeZip64Field(values) {
  return values.length === 0 ? '' : `\x01\0${encodeUint16(8 * values.length)}${values.map(encodeUint64).join('')}`;
}

/** @type {(seconds: number) => string} An Info-ZIP extended timestamp field. */
const encodeTimestampField = (seconds) => `UT\x05\0\x01${encodeUint32(seconds)}`;

/** The fields that the local and the central header share. */
function encodeSharedFields(record, flags, crc32, compressedSize, size, extra, isZip64) {
  if (extra.length > MAX_UINT16) {
    throw createCodedError('ERR_ZIP_ENTRY_TOO_LARGE', 'the extra fields must not exceed 65535 bytes');
  }
  return (
    encodeUint16(Math.max(record.versionNeeded, isZip64 ? ZIP64_VERSION : 0)) +
    encodeUint32(flags | (record.method << 16)) +
    encodeUint32(record.dosTime) +
    encodeUint32(crc32) +
    encodeClamped(compressedSize) +
    encodeClamped(size) +
    encodeUint32(record.rawName.length | (extra.length << 16))
  );
}

/** @type {(record: ZipRecord) => boolean} */
const needsZip64Sizes = ({ source, size, compressedSize }) =>
  source !== undefined || size >= MAX_UINT32 || compressedSize >= MAX_UINT32;

/**
 * The flags for a new copy of `record`. Known sizes need no data descriptor, but decryption depends on that flag.
 * @type {(record: ZipRecord) => number}
 */
const getOutputFlags = ({ flags, source }) =>
  source !== undefined || flags & FLAG_ENCRYPTED ? flags : flags & ~FLAG_DESCRIPTOR;

/** @type {(record: ZipRecord) => ZipBytes} */
function encodeLocalHeader(record) {
  const flags = getOutputFlags(record);
  const isZip64 = needsZip64Sizes(record);
  let { crc32, compressedSize, size, localExtra: extra } = record;
  if (flags & FLAG_DESCRIPTOR) crc32 = compressedSize = size = 0;
  if (isZip64) {
    extra = encodeZip64Field([size, compressedSize]) + extra;
    size = compressedSize = MAX_UINT32;
  }
  const fields = encodeSharedFields(record, flags, crc32, compressedSize, size, extra, isZip64);
  return toBuffer(`PK\x03\x04${fields}${record.rawName}${extra}`);
}

/** @type {(record: ZipRecord) => ZipBytes} */
function encodeDescriptor(record) {
  const encodeSize = needsZip64Sizes(record) ? encodeUint64 : encodeUint32;
  return toBuffer(
    `PK\x07\x08${encodeUint32(record.crc32)}${encodeSize(record.compressedSize)}${encodeSize(record.size)}`,
  );
}

/** @type {(record: ZipRecord, offset: number, flags: number) => string} */
function encodeCentralHeader(record, offset, flags) {
  const { crc32, compressedSize, size, rawComment } = record;
  const zip64Field = encodeZip64Field([size, compressedSize, offset].filter((value) => value >= MAX_UINT32));
  const extra = zip64Field + record.centralExtra;
  const isZip64 = zip64Field !== '' || record.source !== undefined;
  const fields =
    encodeUint16(record.versionMadeBy) +
    encodeSharedFields(record, flags, crc32, compressedSize, size, extra, isZip64) +
    encodeUint32(rawComment.length) + // The upper half is the disk number.
    encodeUint16(record.internalAttributes) +
    encodeUint32(record.externalAttributes) +
    encodeClamped(offset);
  return `PK\x01\x02${fields}${record.rawName}${extra}${rawComment}`;
}

/**
 * The central directory, to be written at `offset`, and the records that end the archive.
 * @type {(centralHeaders: string[], offset: number, rawComment: string) => ZipBytes}
 */
function encodeDirectory(centralHeaders, offset, rawComment) {
  const count = centralHeaders.length;
  const directory = centralHeaders.join('');
  const { length } = directory;
  let trailer = '';
  if (count >= MAX_UINT16 || length >= MAX_UINT32 || offset >= MAX_UINT32) {
    trailer = `PK\x06\x06${encodeUint64(44)}${encodeUint16(0x300 | ZIP64_VERSION)}${encodeUint16(ZIP64_VERSION)}`;
    trailer += [0, count, count, length, offset].map(encodeUint64).join('');
    trailer += `PK\x06\x07${encodeUint32(0)}${encodeUint64(offset + length)}${encodeUint32(1)}`;
  }
  trailer += `PK\x05\x06${encodeUint32(0)}${encodeUint16(Math.min(count, MAX_UINT16)).repeat(2)}`;
  trailer += encodeClamped(length) + encodeClamped(offset) + encodeUint16(rawComment.length) + rawComment;
  return toBuffer(directory + trailer);
}

module.exports = {
  FLAG_DESCRIPTOR,
  FLAG_ENCRYPTED,
  FLAG_UTF8,
  encodeCentralHeader,
  encodeDescriptor,
  encodeDirectory,
  encodeLocalHeader,
  encodeTimestampField,
  getOutputFlags,
};
