// Many programs only ask `isatty`, so the streams wait until they are used.

/** @param {number} fd */
exports.isatty = function isatty(fd) {
  return Number.isInteger(fd) && fd >= 0 && fd <= 0x7fffffff && internalBinding('tty').kind(fd) === 'tty';
};

require('internal/lazy').defineLazyProperties(exports, 'node/tty/streams', ['ReadStream', 'WriteStream']);
