// Makes and follows links.

const { call, toPath, pathText, toOptions, isUtf8, decode } = require('node/fs/arguments');
const binding = internalBinding('fs');

/** @typedef {(done: import('node/fs/arguments').Done, path: any, second?: any, third?: any) => any} Operation */

function follow(done, native, path, { encoding }) {
  return call(done, native, [path, !isUtf8(encoding)], (target) => decode(target, encoding));
}

/** @type {Operation} */
exports.link = (done, existing, path) =>
  call(done, binding.link, [toPath(existing, 'existingPath'), toPath(path, 'newPath')]);

/** @type {Operation} */
exports.symlink = (done, target, path, type) => {
  if (type !== undefined)
    require('internal/validators').validateOneOf(type, 'type', ['dir', 'file', 'junction', null, undefined]);
  return call(done, binding.symlink, [toPath(target, 'target'), toPath(path)]);
};

/** @type {Operation} */
exports.readlink = (done, path, options) => {
  options = toOptions(options);
  return follow(done, binding.readlink, toPath(path, 'oldPath'), options);
};

/** @type {Operation} Unlike the system's, it takes `..` as written before it follows links. */
exports.realpath = (done, path, options) => {
  options = toOptions(options);
  const text = pathText(toPath(typeof path === 'object' && path !== null ? path : `${path}`));
  return follow(done, binding.followLinks, require('node/path').resolve(text), options);
};

/** @type {Operation} */
exports.nativeRealpath = (done, path, options) => {
  options = toOptions(options);
  return follow(done, binding.realpath, toPath(path), options);
};
