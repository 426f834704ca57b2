// node:vm

const { defineLazyProperties } = require('internal/lazy');
const { createContext, isContext, realmOf, contextOptions, DONT_CONTEXTIFY } = require('node/vm/context');
const { Script, compileFunction, scriptFor } = require('node/vm/script');
const { USE_MAIN_CONTEXT_DEFAULT_LOADER } = require('node/vm/imports');

/** A string stands for the file name. */
const expand = (options) => (typeof options === 'string' ? { filename: options } : { ...options });

/** @type {(code: string, options?: any) => any} */
function createScript(code, options) {
  return new Script(code, options);
}

/** @type {(code: string, ...rest: any[]) => any} */
function runInContext(code, contextifiedObject, options) {
  const settings = expand(options);
  return scriptFor(realmOf(contextifiedObject), code, settings).runInContext(contextifiedObject, settings);
}

/** @type {(code: string, ...rest: any[]) => any} */
function runInNewContext(code, contextObject, options) {
  const settings = expand(options);
  const context = createContext(contextObject, contextOptions(settings));
  return scriptFor(realmOf(context), code, settings).runInContext(context, settings);
}

/** @type {(code: string, ...rest: any[]) => any} */
function runInThisContext(code, options) {
  const settings = typeof options === 'string' ? { filename: options } : options;
  return new Script(code, settings).runInThisContext(settings);
}

module.exports = {
  Script,
  createContext,
  createScript,
  runInContext,
  runInNewContext,
  runInThisContext,
  isContext,
  compileFunction,
  constants: Object.freeze({ __proto__: null, USE_MAIN_CONTEXT_DEFAULT_LOADER, DONT_CONTEXTIFY }),
};
defineLazyProperties(module.exports, 'node/vm/memory', ['measureMemory']);
if (require('internal/options').vmModules) {
  defineLazyProperties(module.exports, 'node/vm/module', ['Module', 'SourceTextModule', 'SyntheticModule']);
}
