// Answers a package's request for its native addon with the shim that builtins/shims/index.js lists for it.

const { createCodedError } = require('internal/errors');
const { packageOf, withoutBom } = require('internal/resolve/packages');
const { findShim } = require('shims');
const { readText, isTracing, trace } = internalBinding('modules');

/** @typedef {{ name: string, version: string, directory: string }} ShimmedPackage */
/** @typedef {ShimmedPackage & NonNullable<ReturnType<typeof findShim>>} Match */

/** @type {Map<string, object>} The binding of each copy of a package, by its directory. */
const bindings = new Map();
let isLoadingRealAddon = false;

/** @type {(filename: unknown) => Match | undefined} The row of the package that contains `filename`. */
function findMatch(filename) {
  if (isLoadingRealAddon || typeof filename !== 'string' || filename[0] !== '/') return undefined;
  let owner = packageOf(filename);
  // A package.json with no name only sets the module type of a subdirectory.
  while (owner !== undefined && owner.name === undefined && owner.folder !== '/') owner = packageOf(owner.folder);
  if (findShim(owner?.name, '') === undefined) return undefined;
  const { version } = JSON.parse(withoutBom(readText(owner.path)));
  return { name: owner.name, version, directory: owner.folder, ...findShim(owner.name, version) };
}

/** @type {<T>(load: () => T) => T} Calls `load` with the shims off. */
function bypassShims(load) {
  isLoadingRealAddon = true;
  try {
    return load();
  } finally {
    isLoadingRealAddon = false;
  }
}

/** @type {(match: Match, loadRealAddon: () => unknown) => unknown} */
function loadBinding({ name, version, directory, id, range, isInRange }, loadRealAddon) {
  if (!isInRange) {
    if (!internalBinding('process').versions().glibc) throw createCodedError('ERR_SHIM_VERSION', name, version, range);
    try {
      return bypassShims(loadRealAddon);
    } catch (cause) {
      throw Object.assign(createCodedError('ERR_SHIM_VERSION', name, version, range), { cause });
    }
  }
  if (!bindings.has(directory)) {
    if (isTracing) trace(`shim: ${id} replaces the addon of ${name}@${version} in ${directory}`);
    bindings.set(directory, require(id).createBinding({ name, version, directory }));
  }
  return bindings.get(directory);
}

/**
 * What `require(request)` gives the module in `filename`, or undefined if its package has no shim.
 * @param {string} request the name of a package that locates addons, or the path of an addon
 * @param {unknown} filename
 * @param {() => unknown} load loads `request` as if there were no shims
 * @returns {unknown}
 */
function requireShim(request, filename, load) {
  const match = findMatch(filename);
  if (match === undefined || (!request.endsWith('.node') && /\.[^./]+$/.test(request))) return undefined;
  if (request.includes('/')) return loadBinding(match, load);
  if (!match.isInRange && internalBinding('process').versions().glibc) {
    const locator = /** @type {(options: unknown) => unknown} */ (bypassShims(load));
    // `bindings` takes the package from its caller's stack frame, which is now this file's.
    const addRoot = (options) => ({
      module_root: match.directory,
      ...(typeof options === 'string' ? { bindings: options } : options),
    });
    const locate = (options) => loadBinding(match, () => locator(request === 'bindings' ? addRoot(options) : options));
    return Object.assign(locate, locator);
  }
  const getPath = () => `${match.directory}/build/Release/shim.node`;
  const locate = (options) => (options?.path ? getPath() : loadBinding(match, load));
  return Object.assign(locate, { path: getPath, resolve: getPath });
}

/**
 * Loads the addon in `filename` into `target`, or the shim of the package that contains it.
 * @param {{ exports: unknown }} target
 * @param {string} filename
 */
function loadAddonFile(target, filename) {
  const loadRealAddon = () => {
    process.dlopen(target, filename);
    return target.exports;
  };
  const match = findMatch(filename);
  if (match === undefined) loadRealAddon();
  else target.exports = loadBinding(match, loadRealAddon);
}

module.exports = { requireShim, loadAddonFile };
