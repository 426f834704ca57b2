// node:module

const { createCodedError, throwNotSupported } = require('internal/errors');
const { defineLazyProperty, defineLazyProperties } = require('internal/lazy');
const builtins = require('bootstrap/modules');
const { Module, kUrl, makeRequire, createStubModule } = require('internal/cjs');
const { kindOf, dirname, getCodeCacheDirectory, saveCodeCache } = internalBinding('modules');

/** @param {string | { href: string }} location a file URL or an absolute path */
function createRequire(location) {
  let path = location;
  if (typeof path !== 'string' || path[0] !== '/') {
    try {
      path = require('node/url/file').fileURLToPath(location);
    } catch {
      const rule = 'must be a file URL object, file URL string, or absolute path string';
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'filename', location, rule);
    }
  }
  const filename = `${path}`.endsWith('/') ? `${path}noop.js` : `${path}`;
  const owner = createStubModule(filename, dirname(filename));
  owner.filename = filename;
  if (path !== location) owner[kUrl] = `${location}`;
  return makeRequire(owner);
}

Module.Module = Module;
Module.createRequire = createRequire;
Module.isBuiltin = (name) => typeof name === 'string' && builtins.keyOf(name) !== undefined;
Module.syncBuiltinESMExports = () => require('bootstrap/loader').ifLoaded('internal/esm/facade')?.syncBuiltins();
let hasWarnedOfRegister = false;
Module.register = (specifier, parentURL, options) => {
  const message = '`module.register()` is deprecated. Use `module.registerHooks()` instead.';
  if (!hasWarnedOfRegister) process.emitWarning(message, 'DeprecationWarning', 'DEP0205');
  hasWarnedOfRegister = true;
  require('internal/esm/register').register(specifier, parentURL, options);
};
let stat = (path) => kindOf(`${path}`);
Object.defineProperty(Module, '_stat', {
  configurable: true,
  get: () => stat,
  set(replacement) {
    process.emitWarning('Module._stat is an experimental feature and might change at any time', 'ExperimentalWarning');
    require('internal/cjs/resolve').replaceStat((stat = replacement));
  },
});
Module.stripTypeScriptTypes = () => {
  throwNotSupported('module.stripTypeScriptTypes()');
};
Module.constants = Object.freeze({
  compileCacheStatus: Object.freeze({ FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 }),
});
Module.getCompileCacheDir = getCodeCacheDirectory;
Module.flushCompileCache = saveCodeCache;
defineLazyProperties(Module, 'node/module/compile_cache', ['enableCompileCache']);
if (Module.globalPaths === undefined) Module._initPaths();
defineLazyProperty(Module, 'builtinModules', () => Object.freeze(builtins.names()));
defineLazyProperties(Module, 'internal/source_maps', ['findSourceMap', 'getSourceMapsSupport', 'setSourceMapsSupport']);
defineLazyProperties(Module, 'internal/source_maps/map', ['SourceMap']);
defineLazyProperties(Module, 'internal/esm/hooks', ['registerHooks']);
defineLazyProperties(Module, 'internal/esm/resolve', ['findPackageJSON']);

module.exports = Module;
