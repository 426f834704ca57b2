// Errors of the ZIP archive API. src/bindings/zlib/zip.rs creates those of a damaged directory.

module.exports = {
  ERR_ZIP_ARCHIVE_TOO_LARGE: [RangeError, (reason) => `ZIP archive structure exceeds the allowed size: ${reason}`],
  ERR_ZIP_ENTRY_CORRUPT: [Error, (name, reason) => `ZIP entry is corrupt: entry ${JSON.stringify(name)} ${reason}`],
  ERR_ZIP_ENTRY_NOT_FOUND: [Error, (name) => `no such entry ${JSON.stringify(name)} in the archive`],
  ERR_ZIP_ENTRY_TOO_LARGE: [RangeError, (reason) => `ZIP entry exceeds the allowed size: ${reason}`],
  ERR_ZIP_INVALID_ARCHIVE: [Error, (reason) => `invalid ZIP archive: ${reason}`],
  ERR_ZIP_NOT_WRITABLE: [TypeError, 'this archive was not opened for writing'],
  ERR_ZIP_UNSUPPORTED_FEATURE: [Error, (reason) => `unsupported ZIP feature: ${reason}`],
};
