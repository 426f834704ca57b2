// The metadata of a ZIP entry: created from options, and decoded from its stored form.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { validateString, validateUint32 } = require('internal/validators');
const { asBytes } = require('node/zlib/engine');
const { FLAG_UTF8, encodeTimestampField } = require('node/zlib/zip/headers');

const METHODS = { __proto__: null, store: 0, deflate: 8, zstd: 93 };
const UNIX = 3;
const S_IFDIR = 0o040000;
const S_IFREG = 0o100000;
const S_IFLNK = 0o120000;
const DOS_DIRECTORY = 0x10;
const NON_ASCII = /[^\0-\x7f]/;
const CP437_UPPER_HALF =
  'ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\xa0';

let hasWarned = false;

/** Emits the warning of the ZIP API, once. */
function emitExperimentalWarning() {
  if (hasWarned) return;
  hasWarned = true;
  const message = 'The zlib ZIP archive API is an experimental feature and might change at any time';
  process.emitWarning(message, 'ExperimentalWarning');
}

/** @type {(value: unknown, name: string) => ZipBytes} A Buffer on the memory of `value`. */
function toBufferView(value, name) {
  const bytes = asBytes(value);
  if (bytes) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  throw createCodedError('ERR_INVALID_ARG_TYPE', name, ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], value);
}

/** @type {(rawText: string, flags?: number) => string} */
function decodeText(rawText, flags = 0) {
  if (!NON_ASCII.test(rawText)) return rawText;
  const bytes = Buffer.from(rawText, 'latin1');
  if (flags & FLAG_UTF8 || require('node/buffer')['isUtf8'](bytes)) return bytes.toString();
  return rawText.replace(/[^\0-\x7f]/g, (byte) => CP437_UPPER_HALF[byte.charCodeAt(0) - 128]);
}

/** @type {(text: string, parameter: string, subject: string, errorCode?: string) => string} */
function encodeText(text, parameter, subject, errorCode = 'ERR_ZIP_ENTRY_TOO_LARGE') {
  validateString(text, parameter);
  const rawText = NON_ASCII.test(text) ? Buffer.from(text).toString('latin1') : text;
  if (rawText.length <= 0xffff) return rawText;
  throw createCodedError(errorCode, `the ${subject} must not exceed 65535 bytes when encoded as UTF-8`);
}

/** @type {(record: ZipRecord) => string} */
const getName = ({ unicodePath, rawName, flags }) =>
  unicodePath ? decodeText(unicodePath, FLAG_UTF8) : decodeText(rawName, flags);

/** @type {(record: ZipRecord) => number} The file type and permissions, or 0 if the entry is not from Unix. */
const getUnixMode = (record) => (record.versionMadeBy >> 8 === UNIX ? record.externalAttributes >>> 16 : 0);

/** @type {(record: ZipRecord) => Date} */
function getModifiedDate({ time, dosTime }) {
  if (!Number.isNaN(time)) return new Date(time);
  const [year, month, day] = [1980 + (dosTime >>> 25), (dosTime >>> 21) & 15 || 1, (dosTime >>> 16) & 31 || 1];
  return new Date(year, month - 1, day, (dosTime >>> 11) & 31, (dosTime >>> 5) & 63, (dosTime & 31) * 2);
}

function toDosTime(date) {
  const year = date.getFullYear() - 1980;
  // The first and the last time that the format can hold.
  if (year < 0) return 0x00210000;
  if (year > 127) return 0xff9fbf7d;
  const day = (year << 9) | ((date.getMonth() + 1) << 5) | date.getDate();
  return day * 0x10000 + ((date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1));
}

/**
 * Validates the arguments of a `ZipEntry.create` method. The record has no content yet.
 * @type {(filename: string, options?: ZipEntryOptions | null, isSymlink?: boolean) => ZipRecord}
 */
function createRecord(filename, options, isSymlink = false) {
  emitExperimentalWarning();
  const rawName = encodeText(filename, 'filename', 'entry name');
  if (rawName === '') throw createCodedError('ERR_INVALID_ARG_VALUE', 'filename', filename, 'must not be empty');
  const type = isSymlink ? S_IFLNK : filename.endsWith('/') ? S_IFDIR : S_IFREG;
  const mode = options?.mode ?? (isSymlink ? 0o777 : type === S_IFDIR ? 0o755 : 0o644);
  validateUint32(mode, 'options.mode');
  const modified = options?.modified ?? new Date(Math.floor(Date.now() / 2000) * 2000);
  if (!require('node/util/types').isDate(modified)) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.modified', 'Date', modified);
  }
  const time = modified.getTime();
  if (Number.isNaN(time)) throw createCodedError('ERR_INVALID_ARG_VALUE', 'modified', modified, 'must be a valid Date');
  const method = isSymlink ? METHODS.store : METHODS[options?.method ?? 'deflate'];
  if (method === undefined) {
    const reason = "must be 'deflate', 'store', or 'zstd'";
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.method', options.method, reason);
  }
  const isInexactAsDosTime = time % 2000 !== 0 || modified.getFullYear() < 1980;
  const extra = isInexactAsDosTime && time >= 0 && time < 2 ** 31 * 1000 ? encodeTimestampField(time / 1000) : '';
  return {
    versionMadeBy: (UNIX << 8) | 20,
    versionNeeded: method === METHODS.zstd ? 63 : 20,
    flags: FLAG_UTF8,
    method,
    dosTime: toDosTime(modified),
    time,
    crc32: 0,
    compressedSize: 0,
    size: 0,
    internalAttributes: 0,
    externalAttributes: (type | (mode & 0o7777)) * 0x10000 + (type === S_IFDIR ? DOS_DIRECTORY : 0),
    offset: 0,
    dataOffset: 0,
    rawName,
    unicodePath: '',
    rawComment: encodeText(options?.comment ?? '', 'options.comment', 'entry comment'),
    centralExtra: extra,
    localExtra: extra,
  };
}

module.exports = {
  METHODS,
  S_IFLNK,
  createRecord,
  decodeText,
  emitExperimentalWarning,
  encodeText,
  getModifiedDate,
  getName,
  getUnixMode,
  toBufferView,
};
