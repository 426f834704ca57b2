// How `import` turns a specifier into a URL.

const { createCodedError } = require('internal/errors');
const builtins = require('bootstrap/modules');
const options = require('internal/options');
const { CONDITIONS, resolveExport, resolveImport } = require('internal/resolve/exports');
const { FILE, FOLDER, findEntry } = require('internal/resolve/files');
const { packageAt, packageOf, splitRequest } = require('internal/resolve/packages');
const { kindOf, realPath, resolve, dirname, moduleFolders, isTracing, trace } = internalBinding('modules');

// Most paths are their own URLs, and those need no URL parser.
const PLAIN = /^[\w/.@+=,$-]*$/;
const PLAIN_URL = /^file:\/\/\/[\w/.@+=,$-]*$/;
const RELATIVE = /^(?:\/|\.\.?(?:\/|$))/;
const SCHEME = /^[a-z][a-z\d+.-]*:/i;

/** @type {(path: string) => string} */
const toUrl = (path) => (PLAIN.test(path) ? `file://${path}` : require('node/url/file').pathToFileURL(path).href);
/** @type {(url: string) => string} */
const toPath = (url) => (PLAIN_URL.test(url) ? url.slice(7) : require('node/url/file').fileURLToPath(url));

/** The URL that stands for "no importer". */
const workingFolderUrl = () => toUrl(resolve('', 'x').slice(0, -1));

function join(specifier, base) {
  if (PLAIN.test(specifier) && PLAIN_URL.test(base) && /[^./]$/.test(specifier) && !specifier.includes('//')) {
    return `file://${resolve(dirname(`${base.slice(7)}x`), specifier)}`;
  }
  const url = require('web/url').URL.parse(specifier, base);
  if (url === null) throw createCodedError('ERR_UNSUPPORTED_RESOLVE_REQUEST', specifier, base);
  return url.href;
}

function findPackageFolder(name, importer) {
  for (const folder of moduleFolders(dirname(`${importer}x`))) {
    if (kindOf(`${folder}/${name}`) === FOLDER) return `${folder}/${name}`;
  }
  throw createCodedError('ERR_MODULE_NOT_FOUND', name, importer);
}

function resolveBare(specifier, importer, conditions) {
  if (builtins.keyOf(specifier) !== undefined) return `node:${specifier}`;
  const { name, subpath } = splitRequest(specifier);
  if (/^\.|[%\\]/.test(name) || (name[0] === '@' && !name.includes('/'))) {
    throw createCodedError('ERR_INVALID_MODULE_SPECIFIER', specifier, 'is not a valid package name', importer);
  }
  const own = packageOf(`${importer}x`);
  if (own?.name === name && own.exports !== undefined) return toUrl(resolveExport(own, subpath, conditions, importer));

  const folder = findPackageFolder(name, importer);
  const pkg = packageAt(folder, `"${specifier}" from ${importer}`);
  if (pkg?.exports !== undefined) return toUrl(resolveExport(pkg, subpath, conditions, importer));
  if (subpath !== '.') return join(subpath, toUrl(`${folder}/`));
  const { path } = findEntry(folder, ['.js', '.json', '.node']);
  if (path === undefined)
    throw createCodedError('ERR_MODULE_NOT_FOUND', resolve(folder, pkg?.main ?? 'index.js'), importer);
  if (pkg?.type === 'module' && path.endsWith('.js') && path !== resolve(folder, pkg.main || '.')) {
    const message = `The "main" of ${pkg.path}, imported from ${importer}, should name ${path} in full`;
    process.emitWarning(message, 'DeprecationWarning', 'DEP0151');
  }
  return toUrl(path);
}

function locate(specifier, parentUrl, conditions) {
  if (RELATIVE.test(specifier)) return join(specifier, parentUrl);
  if (builtins.hasPrefix(specifier) || PLAIN_URL.test(specifier)) return specifier;
  if (SCHEME.test(specifier)) return join(specifier, parentUrl);
  if (!parentUrl.startsWith('file:')) {
    if (builtins.keyOf(specifier) !== undefined) return `node:${specifier}`;
    throw createCodedError('ERR_UNSUPPORTED_RESOLVE_REQUEST', specifier, parentUrl);
  }
  const importer = toPath(parentUrl);
  if (specifier[0] !== '#') return resolveBare(specifier, importer, conditions);
  const pkg = packageOf(`${importer}x`);
  const found = resolveImport(pkg, specifier, conditions, importer, (bare) => resolveBare(bare, pkg.path, conditions));
  return found[0] === '/' ? toUrl(found) : found;
}

/** Checks that a file is there, and follows links to it. */
function settleFile(url, parentUrl) {
  const importer = () => (parentUrl.startsWith('file:') ? toPath(parentUrl) : parentUrl);
  const suffix = /[?#].*/s.exec(url)?.[0] ?? '';
  const bare = url.slice(0, url.length - suffix.length);
  if (/%2f|%5c/i.test(bare)) {
    throw createCodedError(
      'ERR_INVALID_MODULE_SPECIFIER',
      bare.slice(7),
      'must not include encoded "/" or "\\" characters',
      importer(),
    );
  }
  let path;
  try {
    path = toPath(bare);
  } catch (error) {
    throw Object.assign(error, { input: url, module: parentUrl });
  }
  const kind = kindOf(path);
  if (kind === FOLDER) throw createCodedError('ERR_UNSUPPORTED_DIR_IMPORT', path, importer(), url);
  if (kind !== FILE) throw createCodedError('ERR_MODULE_NOT_FOUND', path, importer(), url);
  return options.preserveSymlinks ? url : toUrl(realPath(resolve('', path))) + suffix;
}

/**
 * @param {string} specifier
 * @param {string} [parentUrl]
 * @param {string[]} [conditions]
 * @returns {string}
 */
function resolveSpecifier(specifier, parentUrl = workingFolderUrl(), conditions = CONDITIONS.import) {
  const located = locate(specifier, parentUrl, conditions);
  const url = located.startsWith('file:') ? settleFile(located, parentUrl) : located;
  if (isTracing) trace(`import '${specifier}' from ${parentUrl}: ${url}`);
  return url;
}

/**
 * The package.json of the package that a bare specifier names, or the nearest one to any other.
 * @param {any} specifier
 * @param {any} [base]
 * @returns {string | undefined}
 */
function findPackageJSON(specifier, base) {
  if (specifier === undefined) throw createCodedError('ERR_MISSING_ARGS', 'specifier');
  if (typeof specifier === 'symbol') throw createCodedError('ERR_INVALID_ARG_TYPE', 'specifier', 'string', specifier);
  if (base !== undefined && typeof base?.href !== 'string') require('internal/validators').validateString(base, 'base');
  const text = `${specifier}`;
  const baseUrl = base === undefined ? 'data:' : base[0] === '/' ? toUrl(base) : `${base}`;
  if (RELATIVE.test(text) || SCHEME.test(text))
    return packageOf(`${toPath(join(text, text[0] === '/' ? 'file:///' : baseUrl))}x`)?.path;
  return packageAt(findPackageFolder(splitRequest(text).name, toPath(baseUrl)))?.path;
}

module.exports = { resolveSpecifier, findPackageJSON, toUrl, toPath, workingFolderUrl };
