// Each operation is written once, in the file that `OPERATIONS` names, and takes `done` first: see `call` in
// arguments.js. The functions here give it its synchronous and callback forms, and load it when first called. They are
// plain properties, since packages copy and replace them.

const { defineLazyProperties, defineLazyProperty } = require('internal/lazy');

const OPERATIONS = {
  read_write_file: ['appendFile', 'readFile', 'writeFile'],
  descriptors: ['close', 'fdatasync', 'fsync', 'ftruncate', 'open', 'read', 'readv', 'truncate', 'write', 'writev'],
  stats: ['access', 'exists', 'fstat', 'lstat', 'stat', 'statfs'],
  attributes: ['chmod', 'chown', 'fchmod', 'fchown', 'futimes', 'lchown', 'lutimes', 'utimes'],
  links: ['link', 'readlink', 'realpath', 'symlink'],
  entries: ['copyFile', 'mkdir', 'mkdtemp', 'mkstemp', 'rename', 'rm', 'rmdir', 'unlink'],
  dirent: ['readdir'],
  dir: ['opendir'],
  copy: ['cp'],
  glob: ['glob'],
};

/** @type {any} */
const fs = {};

function makeForms(file, name, key = name) {
  let operation;
  const load = () => (operation = require(`node/fs/${file}`)[key]);
  return {
    [name](...args) {
      let at = args.length - 1;
      while (at > 0 && typeof args[at] !== 'function') at--;
      const done = at > 0 ? args[at] : undefined;
      if (done) args.length = at;
      (operation ?? load())(done, args[0], args[1], args[2], args[3], args[4]);
    },
    [`${name}Sync`](a, b, c, d, e) {
      return (operation ?? load())(null, a, b, c, d, e);
    },
  };
}

for (const file in OPERATIONS) {
  const names = OPERATIONS[file];
  for (let i = 0; i < names.length; i++) Object.assign(fs, makeForms(file, names[i]));
}

const native = makeForms('links', 'realpath', 'nativeRealpath');
fs.realpath.native = native.realpath;
fs.realpathSync.native = native.realpathSync;

fs.lchmod = fs.lchmodSync = undefined;
fs.createReadStream = function createReadStream(path, options) {
  return new fs.ReadStream(path, options);
};
fs.createWriteStream = function createWriteStream(path, options) {
  return new fs.WriteStream(path, options);
};

function forward(file, name) {
  fs[name] = { [name]: (a, b, c) => require(`node/fs/${file}`)[name](a, b, c) }[name];
}
forward('entries', 'mkdtempDisposableSync');
forward('blob', 'openAsBlob');
forward('blob', 'openAsBlobSync');
forward('watch', 'watch');
forward('watch_file', 'watchFile');
forward('watch_file', 'unwatchFile');
forward('attributes', '_toUnixTimestamp');

// These call back with no error or with two results, so `util.promisify` needs to be told.
const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');
const promiseOfPair = (method, count, data) =>
  function (...args) {
    return new Promise((resolve, reject) => {
      method(...args, (error, size, bytes) => (error ? reject(error) : resolve({ [count]: size, [data]: bytes })));
    });
  };
const promisifyAs = (method, value) => primordials.defineProperty(method, PROMISIFIED, { __proto__: null, value });
const { exists: existsWithCallback } = fs;
promisifyAs(fs.exists, function exists(path) {
  return new Promise((resolve) => existsWithCallback(path, resolve));
});
promisifyAs(fs.read, promiseOfPair(fs.read, 'bytesRead', 'buffer'));
promisifyAs(fs.readv, promiseOfPair(fs.readv, 'bytesRead', 'buffers'));
promisifyAs(fs.write, promiseOfPair(fs.write, 'bytesWritten', 'buffer'));
promisifyAs(fs.writev, promiseOfPair(fs.writev, 'bytesWritten', 'buffers'));

defineLazyProperties(fs, 'node/fs/deprecated', ['Stats']);
defineLazyProperties(fs, 'node/fs/dirent', ['Dirent']);
defineLazyProperties(fs, 'node/fs/dir', ['Dir']);
defineLazyProperties(fs, 'node/fs/streams', ['ReadStream', 'WriteStream', 'FileReadStream', 'FileWriteStream']);
defineLazyProperties(fs, 'node/fs/utf8_stream', ['Utf8Stream']);
defineLazyProperty(fs, 'constants', () => internalBinding('constants').fs);
defineLazyProperty(fs, 'promises', () => require('node/fs/promises'));

module.exports = fs;
