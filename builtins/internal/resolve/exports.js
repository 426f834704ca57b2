// The "exports" and "imports" maps of package.json, for both loaders.

const { createCodedError } = require('internal/errors');
const { resolve } = internalBinding('modules');
const { isArray, keys, hasOwn, startsWith, endsWith, indexOf, lastIndexOf, slice, arrayIndexOf } = primordials;

const options = require('internal/options');
const conditionsFor = (kind) => [
  'node',
  kind,
  ...(options.noRequireModule ? [] : ['module-sync']),
  ...(options.noAddons ? [] : ['node-addons']),
  ...options.conditions,
];
const CONDITIONS = { require: conditionsFor('require'), import: conditionsFor('import') };

/**
 * One look-up in a map.
 * @typedef {object} Query
 * @property {import('internal/resolve/packages').Package} pkg
 * @property {string} request "./x" or "#x"
 * @property {string[]} conditions
 * @property {string} [importer] for messages
 * @property {(specifier: string) => string} [resolveBare] only "imports" may name other packages
 * @property {string} [key] the entry that matched
 * @property {string} [star] what its `*` stands for
 */

const FORBIDDEN_SEGMENT = /(?:^|[\\/])(?:\.\.?|node_modules)(?:[\\/]|$)/i;
// An encoded slash divides nothing; it is refused later, as a bad specifier.
const unescaped = (text) =>
  text.replace(/%(?!2f|5c)([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

function leavesPackage(path) {
  const isPlain = indexOf(path, '%') === -1;
  // Nearly every target is cleared by these, with no regular expression that a program could have tampered with.
  if (
    isPlain &&
    path[0] !== '.' &&
    indexOf(path, '/.') === -1 &&
    indexOf(path, '\\') === -1 &&
    indexOf(path, '_') === -1
  ) {
    return false;
  }
  return FORBIDDEN_SEGMENT.test(isPlain ? path : unescaped(path));
}

/** @param {Query} query */
const badTarget = ({ pkg, key, importer }, target) =>
  createCodedError('ERR_INVALID_PACKAGE_TARGET', pkg.path, key, target, importer);

/** @param {Query} query */
function fromString(query, target) {
  const { pkg, star, resolveBare } = query;
  const filled = star === undefined ? target : target.replaceAll('*', () => star);
  if (!startsWith(target, './')) {
    if (resolveBare && !/^(?:\.\.\/|\/|[a-z][\w+.-]*:)/i.test(target)) return resolveBare(filled);
    throw badTarget(query, target);
  }
  if (leavesPackage(slice(target, 2))) throw badTarget(query, target);
  if (star !== undefined && leavesPackage(star)) {
    const field = resolveBare ? 'imports' : 'exports';
    const reason = `request is not a valid match in pattern "${query.key}" for the "${field}" resolution of ${pkg.path}`;
    throw createCodedError('ERR_INVALID_MODULE_SPECIFIER', query.request, reason, query.importer);
  }
  if (indexOf(filled, '//') !== -1 || star?.[0] === '/' || endsWith(star ?? target, '/')) {
    require('internal/resolve/deprecations').warnOfSlashes(query, filled);
  }
  if (indexOf(filled, '%') === -1) return resolve(pkg.folder, filled) + (endsWith(filled, '/') ? '/' : '');
  // A target is a relative URL.
  if (/%2f|%5c/i.test(filled)) {
    throw createCodedError(
      'ERR_INVALID_MODULE_SPECIFIER',
      filled,
      'must not include encoded "/" or "\\" characters',
      query.importer,
    );
  }
  return resolve(pkg.folder, decodeURIComponent(filled));
}

/** The first usable one of a list of fallbacks. */
function fromArray(query, targets) {
  let outcome = targets.length === 0 ? null : undefined;
  for (let i = 0; i < targets.length; i++) {
    try {
      const found = fromTarget(query, targets[i]);
      if (found) return found;
      if (found === null) outcome = null;
    } catch (error) {
      if (error.code !== 'ERR_INVALID_PACKAGE_TARGET') throw error;
      outcome = error;
    }
  }
  if (outcome) throw outcome;
  return outcome;
}

/**
 * @param {Query} query
 * @returns {string | null | undefined} null where the target is withheld, undefined where no condition applies
 */
function fromTarget(query, target) {
  if (typeof target === 'string') return fromString(query, target);
  if (target === null) return null;
  if (isArray(target)) return fromArray(query, target);
  if (typeof target !== 'object') throw badTarget(query, target);
  const names = keys(target);
  for (let i = 0; i < names.length; i++) {
    const name = names[i];
    if (`${+name >>> 0}` === name) {
      throw createCodedError(
        'ERR_INVALID_PACKAGE_CONFIG',
        query.pkg.path,
        query.importer,
        '"exports" cannot contain numeric property keys.',
      );
    }
    if (name !== 'default' && arrayIndexOf(query.conditions, name) === -1) continue;
    const found = fromTarget(query, target[name]);
    if (found !== undefined) return found;
  }
}

/**
 * An exact key wins; then the pattern with the longest text before its `*`; then the longest pattern.
 * @param {Query} query
 */
function fromMap(query, map) {
  const { request } = query;
  if (hasOwn(map, request) && indexOf(request, '*') === -1 && !endsWith(request, '/')) {
    query.key = request;
    return fromTarget(query, map[request]);
  }
  const patterns = keys(map);
  let bestStar = -1;
  for (let i = 0; i < patterns.length; i++) {
    const pattern = patterns[i];
    const star = indexOf(pattern, '*');
    if (star === -1 || star < bestStar || (star === bestStar && pattern.length <= query.key.length)) continue;
    const tail = slice(pattern, star + 1);
    const fits =
      request.length >= pattern.length && startsWith(request, slice(pattern, 0, star)) && endsWith(request, tail);
    if (!fits || lastIndexOf(pattern, '*') !== star) continue;
    bestStar = star;
    query.key = pattern;
    query.star = slice(request, star, request.length - tail.length);
  }
  return bestStar === -1 ? undefined : fromTarget(query, map[query.key]);
}

/** Expands the short form, in which "exports" is the target of ".". */
function subpathMap({ pkg, importer }) {
  const { exports } = pkg;
  if (typeof exports === 'string' || isArray(exports)) return { '.': exports };
  const names = typeof exports === 'object' ? keys(exports) : [];
  let subpaths = 0;
  for (let i = 0; i < names.length; i++) if (names[i][0] === '.') subpaths++;
  if (subpaths === names.length) return subpaths === 0 ? {} : exports;
  if (subpaths === 0) return { '.': exports };
  const reason =
    '"exports" cannot contain some keys starting with \'.\' and some not. The exports object must either be an object ' +
    'of package subpath keys or an object of main entry condition name keys only.';
  throw createCodedError('ERR_INVALID_PACKAGE_CONFIG', pkg.path, importer, reason);
}

/**
 * The path that a package exports as `request`. The file need not exist.
 * @param {import('internal/resolve/packages').Package} pkg
 * @param {string} request "." or "./x"
 * @param {string[]} conditions
 * @param {string} [importer]
 * @returns {string}
 */
function resolveExport(pkg, request, conditions, importer) {
  const query = { pkg, request, conditions, importer, resolveBare: undefined, key: undefined, star: undefined };
  const found = fromMap(query, (pkg.subpaths ??= subpathMap(query)));
  if (!found) throw createCodedError('ERR_PACKAGE_PATH_NOT_EXPORTED', pkg.path, request, importer);
  return found;
}

/**
 * The path, or what `resolveBare` returns, for a request that starts with "#".
 * @param {import('internal/resolve/packages').Package | undefined} pkg
 * @param {string} request
 * @param {string[]} conditions
 * @param {string} importer
 * @param {(specifier: string) => string} resolveBare
 * @returns {string}
 */
function resolveImport(pkg, request, conditions, importer, resolveBare) {
  if (request === '#' || endsWith(request, '/')) {
    throw createCodedError(
      'ERR_INVALID_MODULE_SPECIFIER',
      request,
      'is not a valid internal imports specifier name',
      importer,
    );
  }
  const found = pkg?.imports && fromMap({ pkg, request, conditions, importer, resolveBare }, pkg.imports);
  if (!found) throw createCodedError('ERR_PACKAGE_IMPORT_NOT_DEFINED', request, pkg?.path, importer);
  return found;
}

module.exports = { CONDITIONS, resolveExport, resolveImport };
