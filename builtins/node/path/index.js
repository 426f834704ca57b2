// POSIX paths. The loaders depend on this file, so it calls no method that a program could replace.

const binding = internalBinding('path');

function refuse(value, name = 'path') {
  require('internal/validators').validateString(value, name);
}

const path = {
  /** @param {...string} paths */
  resolve(...paths) {
    let first = paths.length - 1;
    for (; first >= 0; first--) {
      const part = paths[first];
      if (typeof part !== 'string') refuse(part, `paths[${first}]`);
      if (part !== '' && part[0] === '/') break;
    }
    let joined = first < 0 ? process.cwd() || '.' : paths[first];
    for (let i = first + 1; i < paths.length; i++) joined += `/${paths[i]}`;
    return binding.normalize(joined, false);
  },

  /** @param {string} path */
  normalize(path) {
    if (typeof path !== 'string') refuse(path);
    return binding.normalize(path, true);
  },

  /** @param {string} path */
  isAbsolute(path) {
    if (typeof path !== 'string') refuse(path);
    return path !== '' && path[0] === '/';
  },

  /** @param {...string} paths */
  join(...paths) {
    let joined = '';
    for (let i = 0; i < paths.length; i++) {
      const part = paths[i];
      if (typeof part !== 'string') refuse(part);
      if (part !== '') joined += joined === '' ? part : `/${part}`;
    }
    return binding.normalize(joined, true);
  },

  /** @type {(from: string, to: string) => string} */
  relative(from, to) {
    if (typeof from !== 'string') refuse(from, 'from');
    if (typeof to !== 'string') refuse(to, 'to');
    return from === to ? '' : binding.relative(path.resolve(from), path.resolve(to));
  },

  /** @param {string} path */
  toNamespacedPath(path) {
    return path;
  },

  /** @param {string} path */
  dirname(path) {
    if (typeof path !== 'string') refuse(path);
    return binding.dirname(path);
  },

  /** @type {(path: string, suffix?: string) => string} */
  basename(path, suffix) {
    if (suffix !== undefined && typeof suffix !== 'string') refuse(suffix, 'suffix');
    if (typeof path !== 'string') refuse(path);
    return binding.basename(path, suffix);
  },

  /** @param {string} path */
  extname(path) {
    if (typeof path !== 'string') refuse(path);
    return binding.extname(path);
  },

  /** @param {object} parts */
  format(parts) {
    return require('node/path/format')(parts, '/');
  },

  /** @param {string} path */
  parse(path) {
    if (typeof path !== 'string') refuse(path);
    const parts = binding.parse(path);
    return { root: parts[0], dir: parts[1], base: parts[2], ext: parts[3], name: parts[4] };
  },

  /** @type {(path: string, pattern: string) => boolean} */
  matchesGlob(path, pattern) {
    if (typeof path !== 'string') refuse(path);
    if (typeof pattern !== 'string') refuse(pattern, 'pattern');
    return require('internal/glob').matches(path, pattern);
  },

  sep: '/',
  delimiter: ':',
};

require('internal/lazy').defineLazyProperty(path, 'win32', () => require('node/path/win32'));
path.posix = path;
path._makeLong = path.toNamespacedPath;

module.exports = path;
