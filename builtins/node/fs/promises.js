// The promise form of each operation.

const { createCodedError, throwIfAborted } = require('internal/errors');
const { rejectWithAsyncStack } = require('internal/errors/async_stack');
const { markLastRequest } = internalBinding('tasks');

/** @type {(file: string, name: string, key?: string) => (...args: any[]) => Promise<any>} */
function promiseForm(file, name, key = name) {
  let operation;
  return {
    [name]: (a, b, c) =>
      new Promise((resolve) => {
        operation ??= require(`node/fs/${file}`)[key];
        markLastRequest(false);
        operation((error, result) => resolve(error ? rejectWithAsyncStack(error) : result), a, b, c);
        markLastRequest(true);
      }),
  }[name];
}

const OPERATIONS = {
  read_write_file: ['appendFile', 'readFile', 'writeFile'],
  descriptors: ['open', 'truncate'],
  stats: ['access', 'lstat', 'stat', 'statfs'],
  attributes: ['chmod', 'chown', 'lchown', 'lutimes', 'utimes'],
  links: ['link', 'readlink', 'symlink'],
  entries: ['copyFile', 'mkdir', 'mkdtemp', 'mkstemp', 'rename', 'rm', 'rmdir', 'unlink'],
  dirent: ['readdir'],
  dir: ['opendir'],
  copy: ['cp'],
};

/** @type {Record<string, (...args: any[]) => Promise<any>>} */
const plain = {};
for (const file in OPERATIONS) for (const name of OPERATIONS[file]) plain[name] = promiseForm(file, name);

const handles = () => require('node/fs/file_handle');
const isHandle = (file) => typeof file === 'object' && file !== null && 'fd' in file && handles().isFileHandle(file);
const isIterable = (data) =>
  typeof data === 'object' && !ArrayBuffer.isView(data) && (data?.[Symbol.iterator] || data?.[Symbol.asyncIterator]);

/** These forms take a FileHandle where the others take a descriptor. */
const refuseDescriptor = async (file) => require('node/fs/arguments').toPath(file);

async function open(path, flags, mode) {
  return new (handles().FileHandle)(await plain.open(path, flags, mode), path);
}

async function storeChunks(path, chunks, options, usualFlag) {
  const { toOptions } = require('node/fs/arguments');
  const { flag, mode, signal } = toOptions(options);
  throwIfAborted(signal);
  const handle = await open(path, flag || usualFlag, mode);
  try {
    await handle.writeFile(chunks, options);
  } finally {
    await handle.close();
  }
}

function store(name, usualFlag, file, data, options) {
  if (isHandle(file)) return file.writeFile(data, options);
  if (typeof file === 'number') return refuseDescriptor(file);
  return isIterable(data) ? storeChunks(file, data, options, usualFlag) : plain[name](file, data, options);
}

module.exports = {
  ...plain,
  open,
  realpath: promiseForm('links', 'realpath', 'nativeRealpath'),
  readFile(file, options) {
    if (isHandle(file)) return file.readFile(options);
    return typeof file === 'number' ? refuseDescriptor(file) : plain.readFile(file, options);
  },
  writeFile: (file, data, options) => store('writeFile', 'w', file, data, options),
  appendFile: (file, data, options) => store('appendFile', 'a', file, data, options),
  async lchmod() {
    throw createCodedError('ERR_METHOD_NOT_IMPLEMENTED', 'lchmod()');
  },
  async mkstemp(prefix, options) {
    const { path, fd } = await plain.mkstemp(prefix, options);
    return { __proto__: null, path, handle: new (handles().FileHandle)(fd, path) };
  },
  async mkdtempDisposable(prefix, options) {
    const cwd = typeof prefix === 'string' && prefix[0] === '/' ? '/' : process.cwd();
    const path = await plain.mkdtemp(prefix, options);
    const absolute = require('node/path').resolve(cwd, String(path));
    const remove = () => plain.rm(absolute, { recursive: true, force: true });
    return { __proto__: null, path, remove, [Symbol.asyncDispose]: remove };
  },
  glob: (pattern, options) => require('node/fs/glob').iterate(pattern, options),
  watch: (path, options) => require('node/fs/watch_iterator')(path, options),
  constants: internalBinding('constants').fs,
};
