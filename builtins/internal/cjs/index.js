// The CommonJS loader. Programs replace its functions, so every step goes through a property of `Module`.

const { createCodedError } = require('internal/errors');
const builtins = require('bootstrap/modules');
const { ifLoaded } = require('bootstrap/loader');
const { packageOf, withoutBom } = require('internal/resolve/packages');
const options = require('internal/options');
const binding = internalBinding('modules');
const { apply, arrayIndexOf, arraySplice, defineProperty, endsWith, indexOf, lastIndexOf, slice } = primordials;

const kParent = Symbol('parent');
/** The URL, with any query, that was given to `createRequire`. */
const kUrl = Symbol('url');
/** The last step of `require.resolve` in a module whose source came from a hook of `module.register`. */
const kResolve = Symbol('resolve');

/** For the names of package.json's fields, on which programs put setters in Object.prototype. */
const setOwn = (target, name, value) =>
  defineProperty(target, name, { __proto__: null, value, enumerable: true, writable: true, configurable: true });

/** @type {any} A constructor of `(id, parent)`, to which other files and programs add. */
const Module = function Module(id = '', parent = undefined) {
  this.id = id;
  this.path = binding.dirname(id);
  setOwn(this, 'exports', {});
  this.filename = null;
  this.loaded = false;
  this.children = [];
  defineProperty(this, kParent, { __proto__: null, value: parent, writable: true });
  adopt(parent, this);
};

defineProperty(Module.prototype, 'parent', {
  get() {
    if (options.pendingDeprecation) require('internal/resolve/deprecations').warnOfParent();
    return this[kParent];
  },
  set(parent) {
    if (options.pendingDeprecation) require('internal/resolve/deprecations').warnOfParent();
    this[kParent] = parent;
  },
});

let isPreloading = false;
let hasPreloaded = false;
defineProperty(Module.prototype, 'isPreloading', { get: () => isPreloading });

/** @type {(requirer?: { id?: string, filename?: string }) => string[]} The file names of `requirer` and its ancestors. */
function getRequireStack(requirer) {
  const stack = [];
  for (let current = requirer; current; current = current[kParent])
    stack[stack.length] = current.filename || current.id;
  return stack;
}

function adopt(parent, child) {
  const children = parent?.children;
  if (children && arrayIndexOf(children, child) === -1) children[children.length] = child;
}

Module._cache = { __proto__: null };
Module._extensions = { __proto__: null };
require('internal/cjs/resolve').addTo(Module, getRequireStack);

const DEFAULT_WRAPPER = ['(function (exports, require, module, __filename, __dirname) { ', '\n});'];
const defaultWrap = (source) => Module.wrapper[0] + source + Module.wrapper[1];
Module.wrapper = [DEFAULT_WRAPPER[0], DEFAULT_WRAPPER[1]];
Module.wrap = defaultWrap;

/** The hooks of `module.registerHooks`, while there are any. */
const activeHooks = () => ifLoaded('internal/esm/hooks')?.forRequire();

/** @type {(request: string) => boolean} Whether `request` names an addon, or a package that locates one. */
const isAddonRequest = (request) =>
  request === 'bindings' ||
  request === 'node-gyp-build' ||
  endsWith(request, '.node') ||
  indexOf(request, 'build/Release/') !== -1;

/** @type {(request: string, parent: { filename?: string }) => unknown} Undefined if the package has no shim. */
const requireShim = (request, parent) =>
  require('internal/cjs/addon').requireShim(request, parent.filename, () => Module._load(request, parent, false));

/**
 * @param {string} request
 * @param {any} [parent]
 * @param {boolean} [isMain]
 */
Module._load = function (request, parent, isMain) {
  const shim = parent && isAddonRequest(request) ? requireShim(request, parent) : undefined;
  if (shim !== undefined) return shim;
  const hooks = activeHooks();
  const hasPrefix = builtins.hasPrefix(request);
  let filename = request;
  if (hooks !== undefined) filename = hooks.resolve(request, parent, isMain);
  else if (!hasPrefix) filename = Module._resolveFilename(request, parent, isMain);

  // The prefix gets past the cache, through which programs can stand in for a built-in.
  const isPrefixed = builtins.hasPrefix(filename);
  const cached = isPrefixed ? undefined : Module._cache[filename];
  if (cached !== undefined) {
    adopt(parent, cached);
    if (cached.loaded === false) require('internal/cjs/cycle').enter(cached);
    return cached.exports;
  }
  const builtin = filename[0] === '/' ? undefined : builtins.keyOf(filename);
  if (builtin !== undefined) return hooks === undefined ? builtins.load(builtin) : hooks.loadBuiltin(builtin, parent);
  if (isPrefixed) throw createCodedError('ERR_UNKNOWN_BUILTIN_MODULE', filename);

  const child = new Module(filename, parent);
  if (isMain) {
    process.mainModule = child;
    child.id = '.';
  }
  Module._cache[filename] = child;
  let hasLoaded = false;
  try {
    child.load(filename);
    hasLoaded = true;
  } finally {
    ifLoaded('internal/cjs/cycle')?.leave(child);
    if (!hasLoaded) {
      delete Module._cache[filename];
      const index = parent?.children ? arrayIndexOf(parent.children, child) : -1;
      if (index !== -1) arraySplice(parent.children, index, 1);
    }
  }
  return child.exports;
};

/** The longest extension of `filename` that has a handler. */
function extensionOf(filename) {
  const nameStart = lastIndexOf(filename, '/') + 1;
  for (let dot = indexOf(filename, '.', nameStart + 1); dot !== -1; dot = indexOf(filename, '.', dot + 1)) {
    const extension = slice(filename, dot);
    if (Module._extensions[extension]) return extension;
  }
  return '.js';
}

/** @param {string} filename */
Module.prototype.load = function (filename) {
  this.filename = filename;
  this.paths = Module._nodeModulePaths(binding.dirname(filename));
  Module._extensions[extensionOf(filename)](this, filename);
  this.loaded = true;
};

/** @param {string} id */
Module.prototype.require = function (id) {
  if (typeof id !== 'string') require('internal/validators').validateString(id, 'id');
  if (id === '') throw createCodedError('ERR_INVALID_ARG_VALUE', 'id', id, 'must be a non-empty string');
  const tracer = ifLoaded('internal/active_channels')?.tracer('module.require');
  if (tracer === undefined) return Module._load(id, this, false);
  return tracer.traceSync(
    Module._load,
    { __proto__: null, parentFilename: this?.filename, id },
    Module,
    id,
    this,
    false,
  );
};

/** @returns {any} the `require` that the module's own code sees */
function makeRequire(owner) {
  const ownRequire = function require(id) {
    return owner.require(id);
  };
  const resolve = (request, settings) => {
    if (typeof request !== 'string') require('internal/validators').validateString(request, 'request');
    const filename =
      activeHooks()?.resolve(request, owner, false, settings) ??
      Module._resolveFilename(request, owner, false, settings);
    return owner[kResolve]?.(filename) ?? filename;
  };
  resolve.paths = (request) => {
    require('internal/validators').validateString(request, 'request');
    return Module._resolveLookupPaths(request, owner);
  };
  ownRequire.resolve = resolve;
  setOwn(ownRequire, 'main', process.mainModule);
  ownRequire.extensions = Module._extensions;
  ownRequire.cache = Module._cache;
  return ownRequire;
}

/** @type {(source: string, filename: string) => Function} A module's function, in the wrapper that is set now. */
function compile(source, filename) {
  const { wrap, wrapper } = Module;
  if (wrap === defaultWrap && wrapper[0] === DEFAULT_WRAPPER[0] && wrapper[1] === DEFAULT_WRAPPER[1]) {
    return binding.compileWrapper(source, filename);
  }
  return binding.runScript(Module.wrap(source.replace(/^\ufeff?#!/, '//')), filename);
}

/**
 * @param {string} source
 * @param {string} filename
 * @param {string} [format] "commonjs" or "module"; without one, the syntax decides
 */
Module.prototype._compile = function (source, filename, format) {
  if (format === 'module') return require('internal/esm/require').load(this, filename, source);
  let body;
  try {
    body = compile(source, filename);
  } catch (error) {
    require('internal/esm/format').throwUnlessModule(error, source, filename, format);
    return require('internal/esm/require').load(this, filename, source);
  }
  ifLoaded('internal/source_maps')?.noteSource(filename, source);
  const { exports } = this;
  return apply(body, exports, [exports, makeRequire(this), this, filename, binding.dirname(filename)]);
};

/** Programs that mock fs expect the loader to see it; one that has not loaded fs has not mocked it. */
function readSource(filename) {
  const fs = ifLoaded('node/fs');
  return fs === undefined ? binding.readText(filename) : fs.readFileSync(filename, 'utf8');
}

/** "commonjs" or "module" where the name or the package says so. */
function declaredFormat(filename) {
  if (endsWith(filename, '.cjs')) return 'commonjs';
  if (endsWith(filename, '.mjs')) return 'module';
  const isScript = endsWith(filename, '.js') || lastIndexOf(filename, '.') <= lastIndexOf(filename, '/') + 1;
  const type = isScript && filename[0] === '/' ? packageOf(filename)?.type : undefined;
  return type === 'module' || type === 'commonjs' ? type : undefined;
}

function loadText(target, filename, format) {
  const hooks = activeHooks();
  const loaded = hooks === undefined ? { source: readSource(filename), format } : hooks.load(filename, format);
  if (loaded.format !== 'json') return target._compile(loaded.source, filename, loaded.format);
  try {
    target.exports = primordials.parseJson(withoutBom(loaded.source));
  } catch (error) {
    error.message = `${filename}: ${error.message}`;
    throw error;
  }
}

Module._extensions['.js'] = (target, filename) => {
  let format = declaredFormat(filename);
  // The script of an ES package is for the ES loader, which refuses an extension that it does not know.
  if (
    format === undefined &&
    target.id === '.' &&
    activeHooks() === undefined &&
    extensionOf(filename) === '.js' &&
    packageOf(filename)?.type === 'module'
  ) {
    format = require('internal/esm/load').loadUrl(require('internal/esm/resolve').toUrl(filename)).format;
  }
  loadText(target, filename, format);
};
Module._extensions['.json'] = (target, filename) => void loadText(target, filename, 'json');
Module._extensions['.node'] = (target, filename) => require('internal/cjs/addon').loadAddonFile(target, filename);

/** @type {(path: string) => boolean} Whether the name or the package of the main script gives it to the ES loader. */
function isModuleEntry(path) {
  const filename = Module._findPath(path, null, true);
  if (!filename || endsWith(filename, '.cjs')) return false;
  return endsWith(filename, '.mjs') || packageOf(filename)?.type === 'module';
}

/** @param {string} [main] */
Module.runMain = function (main = process.argv[1]) {
  // Modules of `-r` can install CommonJS hooks, which must not see a main ES module.
  if (options.startsLate || (hasPreloaded && isModuleEntry(main))) require('internal/esm/main').runFile(main);
  else Module._load(main, null, true);
};

/**
 * A module that is no file, whose `require` looks in `folder`.
 * @param {string} id
 * @param {string} folder
 */
function createStubModule(id, folder) {
  const parent = new Module(id, null);
  parent.paths = Module._nodeModulePaths(folder);
  return parent;
}

/** @param {string[]} requests */
Module._preloadModules = function (requests) {
  if (!primordials.isArray(requests)) return;
  const parent = createStubModule('internal/preload', '.');
  isPreloading = true;
  hasPreloaded ||= requests.length > 0;
  try {
    for (let i = 0; i < requests.length; i++) parent.require(requests[i]);
  } finally {
    isPreloading = false;
  }
};

module.exports = {
  Module,
  kParent,
  kUrl,
  kResolve,
  getRequireStack,
  isAddonRequest,
  requireShim,
  isModuleEntry,
  compile,
  makeRequire,
  createStubModule,
  readSource,
  declaredFormat,
};
