// ES modules that stand for what is not one: built-ins, CommonJS and JSON.
//
// An importer that names what it wants gets a facade with only those names, so that `import { readFile } from 'fs'`
// loads no more of fs than `require` would.

const builtins = require('bootstrap/modules');
const { Module, kResolve } = require('internal/cjs');
const { withoutBom } = require('internal/resolve/packages');
const { toPath } = require('internal/esm/resolve');
const { createCodedError } = require('internal/errors');
const { compileModule, metaOf, setOrigin } = internalBinding('modules');

/**
 * @typedef {object} Foreign
 * @property {() => any} load runs it, once, and gives its default export
 * @property {() => string[]} names all its names
 * @property {(exports: any, name: string, specifier: string) => unknown} read
 * @property {number} [id] shared by its facades, so that the engine takes their exports for the same bindings
 * @property {boolean} [isBuiltin]
 * @property {() => boolean} [isLoading] whether `require` is still running it
 */

let count = 0;
const builtinRefreshers = [];

function missing(specifier, name) {
  return new SyntaxError(`The requested module '${specifier}' does not provide an export named '${name}'`);
}

/** @returns {Foreign} */
function builtin(url) {
  const key = builtins.keyOf(url);
  if (key === undefined) throw createCodedError('ERR_UNKNOWN_BUILTIN_MODULE', url);
  const load = () => builtins.load(key);
  const seen = new Set();
  return {
    isBuiltin: true,
    load,
    names: () => Object.keys(load()),
    read(exports, name, specifier) {
      // A name that has since been deleted reads as undefined.
      if (name in exports) seen.add(name);
      else if (!seen.has(name)) throw missing(specifier, name);
      return exports[name];
    },
  };
}

/** @returns {Foreign} */
function json(url, source) {
  const filename = /^file:[^?#]*$/.test(url) ? toPath(url) : undefined;
  let owner = Module._cache[filename];
  if (!owner?.loaded) {
    owner = Object.assign(new Module(filename), { filename, loaded: true });
    try {
      owner.exports = JSON.parse(withoutBom(source));
    } catch (error) {
      error.message = `${filename ?? url}: ${error.message}`;
      throw error;
    }
    if (filename !== undefined) Module._cache[filename] = owner;
  }
  return {
    load: () => owner.exports,
    names: () => [],
    read(_, name, specifier) {
      throw missing(specifier, name);
    },
  };
}

/** Runs source that a load hook supplied. */
function runSupplied(url, filename, source, isMain) {
  if (Module._cache[filename] !== undefined) return Module._cache[filename].exports;
  const hooks = require('internal/esm/hooks');
  const hasAsyncHooks = hooks.canWaitForAsyncHooks();
  if (!hasAsyncHooks && hooks.forRequire()) return hooks.forRequire().loadSupplied(filename, source, isMain);
  const owner = Object.assign(new Module(filename), { filename, paths: Module._nodeModulePaths(`${filename}/..`) });
  if (isMain) process.mainModule = Object.assign(owner, { id: '.' });
  if (hasAsyncHooks) {
    owner.require = (request) => require('internal/esm/register/require')(owner, url, request);
    owner[kResolve] = (id) => hooks.resolveWithAsyncHooks(id, url);
  }
  Module._cache[filename] = owner;
  try {
    owner._compile(source, filename, 'commonjs');
    owner.loaded = true;
  } finally {
    if (!owner.loaded) delete Module._cache[filename];
    require('bootstrap/loader').ifLoaded('internal/cjs/cycle')?.leave(owner);
  }
  return owner.exports;
}

/** @returns {Foreign} */
function commonjs(url, source, isMain) {
  const filename = url.startsWith('file:') ? toPath(url) : url;
  let found;
  let result;
  const scan = () => (found ??= require('internal/esm/commonjs_names').findExportNames(filename, source));
  return {
    load() {
      result ??= {
        exports:
          source === undefined ? Module._load(filename, undefined, isMain) : runSupplied(url, filename, source, isMain),
      };
      return result.exports;
    },
    isLoading: () => Module._cache[filename]?.loaded === false,
    names: () => [...scan(), 'module.exports'],
    read(exports, name, specifier) {
      if (name === 'module.exports') return exports;
      if (Object.hasOwn(exports ?? {}, name)) {
        try {
          return exports[name];
        } catch {
          // A getter that is not ready reads as undefined, as in Node.
          return undefined;
        }
      }
      if (scan().has(name)) return undefined;
      const reason = `The requested module '${specifier}' is a CommonJS module, which may not support all module.exports as named exports.`;
      const advice = `CommonJS modules can always be imported via the default export, for example using:\n\nimport pkg from '${specifier}';\nconst { ${name} } = pkg;\n`;
      throw new SyntaxError(`Named export '${name}' not found. ${reason}\n${advice}`);
    },
  };
}

/**
 * The text of a module that exports `names`. When it runs, it gives `import.meta.fill` a function that sets them all.
 * @param {string[]} names
 */
function facadeSource(names) {
  const variables = names.map((_, index) => `$${index}`);
  const exported = names.map((name, index) => `$${index} as ${JSON.stringify(name)}`);
  return `var _${variables.map((name) => `, ${name}`).join('')}; export { ${exported} };
    import.meta.fill((values) => { ${variables.map((name, index) => `${name} = values[${index}];`).join('')} });`;
}

/**
 * Compiles a module that exports `wanted` of `foreign`, where "*" is everything.
 * @param {Foreign} foreign
 * @param {string[]} wanted
 * @param {string} specifier for messages
 */
function compileFacade(foreign, wanted, specifier) {
  const all = wanted.includes('*') ? ['default', ...foreign.names()] : wanted;
  const names = [...new Set(all)].filter((name) => name.isWellFormed());
  const handle = compileModule(facadeSource(names), `node:internal/esm/facade#${++count}`);
  setOrigin(handle, (foreign.id ??= count));
  metaOf(handle).fill = (assign) => {
    const refresh = () => {
      const exports = foreign.load();
      assign(names.map((name) => (name === 'default' ? exports : foreign.read(exports, name, specifier))));
    };
    refresh();
    if (foreign.isBuiltin) builtinRefreshers.push(refresh);
  };
  return handle;
}

/** Makes imported names of built-ins follow changes to their CommonJS exports. */
function syncBuiltins() {
  for (const refresh of builtinRefreshers) refresh();
}

module.exports = { builtin, json, commonjs, facadeSource, compileFacade, syncBuiltins };
