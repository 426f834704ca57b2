// Changes a file's mode, owner and times.

const { validateInteger } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { call, toPath, toFd, toMode } = require('node/fs/arguments');
const binding = internalBinding('fs');

/** @typedef {(done: import('node/fs/arguments').Done, file: any, first: any, second?: any) => any} Change */

const UNCHANGED_ID = 0xffffffff;

function toId(id, name) {
  validateInteger(id, name, -1, UNCHANGED_ID);
  return id >>> 0;
}

/** @type {(time: any, name?: string) => number} */
function toSeconds(time, name = 'time') {
  if (typeof time === 'string' && !Number.isNaN(+time)) return +time;
  if (Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if (time instanceof Date || require('node/util/types').isDate(time)) return time.getTime() / 1000;
  throw createCodedError('ERR_INVALID_ARG_TYPE', name, ['Date', 'Time in seconds'], time);
}

exports._toUnixTimestamp = toSeconds;

/** @type {Change} */
exports.chmod = (done, path, mode) => call(done, binding.chmod, [toPath(path), toMode(mode)]);

/** @type {Change} */
exports.fchmod = (done, fd, mode) => {
  mode = toMode(mode);
  return call(done, binding.chmod, [toFd(fd), mode]);
};

/** @type {Change} */
exports.chown = (done, path, uid, gid) =>
  call(done, binding.chown, [toPath(path), true, toId(uid, 'uid'), toId(gid, 'gid')]);

/** @type {Change} */
exports.lchown = (done, path, uid, gid) =>
  call(done, binding.chown, [toPath(path), false, toId(uid, 'uid'), toId(gid, 'gid')]);

/** @type {Change} */
exports.fchown = (done, fd, uid, gid) => {
  const ids = [toId(uid, 'uid'), toId(gid, 'gid')];
  return call(done, binding.chown, [toFd(fd), true, ...ids]);
};

/** @type {Change} */
exports.utimes = (done, path, atime, mtime) =>
  call(done, binding.utimes, [toPath(path), true, toSeconds(atime), toSeconds(mtime)]);

/** @type {Change} */
exports.lutimes = (done, path, atime, mtime) =>
  call(done, binding.utimes, [toPath(path), false, toSeconds(atime), toSeconds(mtime)]);

/** @type {Change} */
exports.futimes = (done, fd, atime, mtime) => {
  const times = [toSeconds(atime, 'atime'), toSeconds(mtime, 'mtime')];
  return call(done, binding.utimes, [toFd(fd), true, ...times]);
};
