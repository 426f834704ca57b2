// `node:zlib`.

const { defineLazyProperty } = require('internal/lazy');
const { constants, codes } = require('node/zlib/constants');
const { convert, convertSync, crc32, crc32c } = require('node/zlib/one_shot');

/** @type {any} */
const zlib = { crc32, crc32c };

for (const kind of require('node/zlib/kinds')) {
  const name = kind[0].toLowerCase() + kind.slice(1);
  const Class = () => require('node/zlib/streams')[kind];
  defineLazyProperty(zlib, kind, Class);
  zlib[name] = (input, options, callback) => convert(kind, input, options, callback);
  zlib[`${name}Sync`] = (input, options) => convertSync(kind, input, options);
  // Not an arrow function: some programs call it with `new`.
  zlib[`create${kind}`] = function (options) {
    return new (Class())(options);
  };
}

Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: codes, enumerable: true },
});

/** Without the Cargo feature, a member throws when it is called, so that a program can still copy the module. */
function loadZipMember(id, name) {
  if (internalBinding('zlib').readZipBuffer) return require(id)[name];
  function throwFeatureError() {
    throw require('internal/errors').createCodedError('ERR_FEATURE_LEFT_OUT', `zlib.${name}`, 'zip');
  }
  for (const method of ['read', 'create', 'createSync', 'createStream', 'createSymlink', 'open', 'openSync']) {
    throwFeatureError[method] = throwFeatureError;
  }
  return throwFeatureError;
}

for (const [id, ...names] of [
  ['node/zlib/zip/entry', 'ZipEntry'],
  ['node/zlib/zip/file', 'ZipFile'],
  ['node/zlib/zip/buffer', 'ZipBuffer'],
  ['node/zlib/zip/archive', 'createZipArchive', 'createZipArchiveSync', 'zipFiles'],
  ['node/zlib/zip/content', 'getMaxZipContentSize', 'setMaxZipContentSize'],
]) {
  for (const name of names) defineLazyProperty(zlib, name, () => loadZipMember(id, name));
}

// The older home of the constants.
for (const name in constants) {
  if (name.startsWith('BROTLI')) continue;
  Object.defineProperty(zlib, name, { value: constants[name] });
}

module.exports = zlib;
