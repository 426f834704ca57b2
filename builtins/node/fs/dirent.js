// Lists directories.

const { call, toPath, pathText, toOptions, isUtf8, decode } = require('node/fs/arguments');
const binding = internalBinding('fs');

const kType = Symbol('type');

class Dirent {
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this[kType] = type;
  }

  isFile() {
    return this[kType] === 1;
  }

  isDirectory() {
    return this[kType] === 2;
  }

  isSymbolicLink() {
    return this[kType] === 3;
  }

  isFIFO() {
    return this[kType] === 4;
  }

  isSocket() {
    return this[kType] === 5;
  }

  isCharacterDevice() {
    return this[kType] === 6;
  }

  isBlockDevice() {
    return this[kType] === 7;
  }
}

/** @type {(names: any[], types: number[], parent: any, encoding?: any, dirents?: Dirent[]) => Dirent[]} */
function toDirents(names, types, parent, encoding, dirents = []) {
  for (let i = 0, at = dirents.length; i < names.length; i++) {
    const name = names[i];
    dirents[at++] = new Dirent(typeof name === 'string' ? name : decode(name, encoding), types[i], parent);
  }
  return dirents;
}

/** @type {(done: import('node/fs/arguments').Done, path: any, options?: any) => any} */
function readdir(done, path, options) {
  const { encoding, withFileTypes, recursive } = toOptions(options);
  path = toPath(path);
  if (recursive !== undefined && recursive !== null)
    require('internal/validators').validateBoolean(recursive, 'options.recursive');
  const raw = !isUtf8(encoding);
  const args = [path, recursive === true, raw];
  if (!withFileTypes)
    return call(done, binding.names, args, raw && ((all) => all.map((name) => decode(name, encoding))));
  return call(done, binding.list, args, (folders) => {
    const dirents = [];
    for (const { 0: folder, 1: names, 2: types } of folders) {
      const parent = folder === '' ? path : require('node/path').join(pathText(path), folder);
      toDirents(names, types, parent, encoding, dirents);
    }
    return dirents;
  });
}

module.exports = { Dirent, toDirents, readdir };
