// How `require` turns a request into a file name.

const builtins = require('bootstrap/modules');
const options = require('internal/options');
const { FILE, FOLDER, ADVICE_ON_MISS, findEntry } = require('internal/resolve/files');
const { packageAt, packageOf, splitRequest } = require('internal/resolve/packages');
const { resolve, dirname, moduleFolders, isTracing, trace } = internalBinding('modules');
const { secureGetenv } = internalBinding('process');
const { arrayJoin, endsWith, indexOf, keys, slice } = primordials;

/** @type {any} */
let Module;
/** @type {Pick<Bindings['modules'], 'kindOf' | 'findFile' | 'realPath'>} */
let fileSystem = internalBinding('modules');
let getRequireStack;
let globalPaths;
/** Searched folders that exist. One that has gone since only costs the looks inside it. */
const knownFolders = { __proto__: null };

const isRelative = (request) =>
  request[0] === '.' &&
  (request.length === 1 || request[1] === '/' || (request[1] === '.' && (request.length === 2 || request[2] === '/')));

function namesFolder(request) {
  const last = request[request.length - 1];
  return last === '/' || (last === '.' && (endsWith(`/${request}`, '/.') || endsWith(`/${request}`, '/..')));
}

function notFound(message, details) {
  return Object.assign(new primordials.Error(message + ADVICE_ON_MISS), { code: 'MODULE_NOT_FOUND' }, details);
}

function finish(path, isMain) {
  return (isMain ? options.preserveSymlinksMain : options.preserveSymlinks) ? path : fileSystem.realPath(path);
}

/** What a package's map names must be a file as it stands. */
function finishMapped(path, pkg) {
  if (fileSystem.kindOf(path) !== FILE) throw notFound(`Cannot find module '${path}'`, { path: pkg.path });
  return finish(path, false);
}

function fromExports(pkg, subpath, conditions) {
  const { CONDITIONS, resolveExport } = require('internal/resolve/exports');
  return finishMapped(resolveExport(pkg, subpath, conditions ?? CONDITIONS.require), pkg);
}

function fromFolder(folder, extensions, request) {
  const { path, brokenPackage: pkg } = findEntry(folder, extensions, fileSystem);
  if (pkg === undefined) return path;
  if (path === undefined) {
    const advice = 'Please verify that the package.json has a valid "main" entry';
    throw notFound(`Cannot find module '${resolve(folder, pkg.main)}'. ${advice}`, {
      path: pkg.path,
      requestPath: request,
    });
  }
  const message = `Invalid 'main' field in '${pkg.path}' of '${pkg.main}'. Please either fix that or report it to the module author`;
  process.emitWarning(message, 'DeprecationWarning', 'DEP0128');
  return path;
}

function findIn(folder, request, isMain, conditions) {
  if (request[0] !== '/' && !isRelative(request)) {
    if (!(knownFolders[folder] ||= fileSystem.kindOf(folder) === FOLDER)) return undefined;
    const { name, subpath } = splitRequest(request);
    const pkg = packageAt(resolve(folder, name));
    if (pkg?.exports !== undefined) return fromExports(pkg, subpath, conditions);
  }
  const base = resolve(folder, request);
  const kind = fileSystem.kindOf(base);
  let found;
  if (!namesFolder(request)) found = kind === FILE ? base : fileSystem.findFile(base, keys(Module._extensions));
  if (found === undefined && kind === FOLDER) found = fromFolder(base, keys(Module._extensions), request);
  return found && finish(found, isMain);
}

/**
 * @param {string} request
 * @param {string[]} paths
 * @param {boolean} [isMain]
 * @param {string[]} [conditions]
 * @returns {string | false}
 */
function _findPath(request, paths, isMain, conditions) {
  if (request[0] === '/') paths = [''];
  else if (!paths) return false;
  const key = `${request}\0${arrayJoin(paths, '\0')}`;
  let found = conditions === undefined ? Module._pathCache[key] : undefined;
  for (let i = 0; !found && i < paths.length; i++) found = findIn(paths[i], request, isMain, conditions);
  if (found && conditions === undefined) Module._pathCache[key] = found;
  return found ?? false;
}

function append(list, items) {
  for (let i = 0; i < items.length; i++) list[list.length] = items[i];
  return list;
}

/**
 * @param {string} request
 * @param {any} parent
 * @returns {string[] | null}
 */
function _resolveLookupPaths(request, parent) {
  if (builtins.keyOf(request) !== undefined) return null;
  if (isRelative(request)) return [parent?.id && parent.filename ? dirname(parent.filename) : '.'];
  if (globalPaths === undefined) _initPaths();
  return append(append([], parent?.paths ?? []), globalPaths);
}

function _initPaths() {
  globalPaths = [];
  const listed = `${secureGetenv('NODE_PATH') ?? ''}:`;
  for (let start = 0, end = indexOf(listed, ':'); end !== -1; start = end + 1, end = indexOf(listed, ':', start)) {
    if (end > start) append(globalPaths, [slice(listed, start, end)]);
  }
  const home = secureGetenv('HOME');
  if (home) append(globalPaths, [resolve(home, '.node_modules'), resolve(home, '.node_libraries')]);
  append(globalPaths, [resolve(process.execPath, '../../lib/node')]);
  Module.globalPaths = append([], globalPaths);
}

/** Where to look, given `require.resolve`'s `paths` option. */
function pathsFrom(request, folders) {
  const { createCodedError } = require('internal/errors');
  if (!Array.isArray(folders)) throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.paths', folders);
  if (folders.some((folder) => typeof folder !== 'string'))
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'paths', 'array of strings', folders);
  if (isRelative(request)) return folders;
  const lists = folders.map((folder) =>
    Module._resolveLookupPaths(request, { paths: Module._nodeModulePaths(folder) }),
  );
  return [...new Set(lists.flat())];
}

/** Resolves "#name", and a package's own name, within the package of `parent`. */
function fromOwnPackage(request, parent, conditions) {
  const from = parent?.filename ?? (parent?.paths ? resolve('', 'noop.js') : undefined);
  const pkg = from && packageOf(from);
  if (!pkg) return undefined;
  if (request[0] === '#' && pkg.imports) {
    const { CONDITIONS, resolveImport } = require('internal/resolve/exports');
    const resolveBare = (specifier) =>
      Module._resolveFilename(specifier, parent, false, { paths: [pkg.folder], conditions });
    const found = resolveImport(pkg, request, conditions ?? CONDITIONS.require, from, resolveBare);
    return found[0] === '/' ? finishMapped(found, pkg) : found;
  }
  if (pkg.exports === undefined) return undefined;
  const { name, subpath } = splitRequest(request);
  return name === pkg.name ? fromExports(pkg, subpath, conditions) : undefined;
}

/**
 * @param {string} request
 * @param {any} [parent]
 * @param {boolean} [isMain]
 * @param {{ paths?: string[], conditions?: Iterable<string> }} [settings]
 * @returns {string}
 */
function _resolveFilename(request, parent, isMain, settings) {
  if (builtins.keyOf(request) !== undefined) return request;
  const conditions = settings?.conditions && [...settings.conditions];
  let paths = null;
  let found;
  if (request[0] !== '/') {
    paths =
      settings?.paths === undefined ? Module._resolveLookupPaths(request, parent) : pathsFrom(request, settings.paths);
    if (request[0] !== '.') found = fromOwnPackage(request, parent, conditions);
  }
  found ||= Module._findPath(request, paths, isMain, conditions);
  if (isTracing) trace(`require('${request}') from ${parent?.filename}: ${found || 'not found'}`);
  if (found) return found;

  const requireStack = getRequireStack(parent);
  const trail = requireStack.length > 0 ? `\nRequire stack:\n- ${arrayJoin(requireStack, '\n- ')}` : '';
  throw notFound(`Cannot find module '${request}'${trail}`, { requireStack });
}

/**
 * @param {any} target the `Module` function
 * @param {(requirer: object) => string[]} getStack
 */
function addTo(target, getStack) {
  getRequireStack = getStack;
  Module = target;
  Module._pathCache = { __proto__: null };
  Module._findPath = _findPath;
  Module._nodeModulePaths = (folder) => {
    try {
      return moduleFolders(folder);
    } catch (error) {
      // The working folder has been removed.
      if (error.code === 'ENOENT') return [];
      throw error;
    }
  };
  Module._resolveLookupPaths = _resolveLookupPaths;
  Module._resolveFilename = _resolveFilename;
  Module._initPaths = _initPaths;
}

/** @type {(stat: (path: string) => number) => void} Resolves through a virtual file system's `Module._stat` and `fs`. */
function replaceStat(stat) {
  fileSystem = {
    kindOf: stat,
    findFile: (base, extensions) => extensions.map((extension) => base + extension).find((path) => stat(path) === FILE),
    realPath: (path) => require('node/fs').realpathSync(path),
  };
}

module.exports = { addTo, replaceStat };
