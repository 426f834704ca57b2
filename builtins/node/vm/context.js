// Contexts: realms whose globals are the properties of an object.

const { validateBoolean, validateObject, validateOneOf, validateString } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { checkImporter } = require('node/vm/imports');
const binding = internalBinding('vm');

const DONT_CONTEXTIFY = Symbol('vm_context_no_contextify');
/** The methods of the console that V8 gives a context, which prints only to a debugger. */
const CONSOLE_METHODS =
  'debug error info log warn dir dirxml table trace group groupCollapsed groupEnd clear count countReset assert ' +
  'profile profileEnd time timeLog timeEnd timeStamp';

/** @type {WeakMap<object, Realm>} */
const realms = new WeakMap();
/** @type {WeakMap<Realm, unknown>} The heap statistics count these. */
const realmTokens = new WeakMap();

function checkContextObject(value, name) {
  if (typeof value !== 'object' || value === null)
    throw createCodedError('ERR_INVALID_ARG_TYPE', name, 'Object', value);
}

/** @param {object} object */
function isContext(object) {
  checkContextObject(object, 'object');
  return realms.has(object);
}

/**
 * @param {object} context
 * @returns {Realm}
 */
function realmOf(context) {
  if (!isContext(context)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'contextifiedObject', 'vm.Context', context);
  return realms.get(context);
}

function checkSettings(name, origin, codeGeneration, names) {
  if (name !== undefined) validateString(name, `options.${names[0]}`);
  if (origin !== undefined) validateString(origin, `options.${names[1]}`);
  if (codeGeneration === undefined) return;
  validateObject(codeGeneration, `options.${names[2]}`);
  for (const kind of ['strings', 'wasm']) {
    if (codeGeneration[kind] !== undefined) validateBoolean(codeGeneration[kind], `options.${names[2]}.${kind}`);
  }
}

/**
 * The options of `createContext` among those of `runInNewContext`.
 * @param {any} [options]
 */
function contextOptions(options) {
  const {
    contextName: name,
    contextOrigin: origin,
    contextCodeGeneration: codeGeneration,
    microtaskMode,
  } = options ?? {};
  checkSettings(name, origin, codeGeneration, ['contextName', 'contextOrigin', 'contextCodeGeneration']);
  if (microtaskMode !== undefined) validateString(microtaskMode, 'options.microtaskMode');
  return { name, origin, codeGeneration, microtaskMode };
}

function addConsole(global) {
  const console = new global.Object();
  // Bound from the realm's own function, so that nothing in it leads outside.
  const nothing = global.Function.prototype;
  for (const name of CONSOLE_METHODS.split(' ')) console[name] = nothing.bind();
  Object.defineProperty(global, 'console', { value: console, writable: true, configurable: true });
}

/** Applies `--disable-proto`, which has deleted or replaced the main realm's accessor, to another realm. */
function copyProtoAccessor(objectPrototype) {
  const descriptor = Object.getOwnPropertyDescriptor(Object.prototype, '__proto__');
  if (descriptor) Object.defineProperty(objectPrototype, '__proto__', descriptor);
  else Reflect.deleteProperty(objectPrototype, '__proto__');
}

/**
 * @param {any} [contextObject]
 * @param {any} [options]
 */
function createContext(contextObject = {}, options = {}) {
  const hasSandbox = contextObject !== DONT_CONTEXTIFY;
  if (hasSandbox && isContext(contextObject)) return contextObject;
  validateObject(options, 'options');
  const { name, origin, codeGeneration, microtaskMode } = options;
  checkSettings(name, origin, codeGeneration, ['name', 'origin', 'codeGeneration']);
  validateOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  checkImporter(options.importModuleDynamically);

  const global = binding.createRealm(codeGeneration?.strings !== false, microtaskMode !== undefined);
  const realm = global.Object;
  realmTokens.set(realm, binding.createRealmToken());
  addConsole(global);
  delete global.queueMicrotask;
  const { disableProto, exposeGc, stackTraceLimit } = /** @type {any} */ (require('internal/options'));
  if (stackTraceLimit !== undefined) global.Error.stackTraceLimit = stackTraceLimit;
  if (disableProto !== undefined) copyProtoAccessor(realm.prototype);
  if (exposeGc) global.gc = internalBinding('process').collectGarbage;
  if ('Intl' in globalThis) require('internal/lazy').defineLazyProperty(global, 'Intl', () => globalThis.Intl, false);
  if (hasSandbox) binding.setSandbox(realm, contextObject);
  const context = hasSandbox ? contextObject : global;
  realms.set(context, realm);
  return context;
}

module.exports = { createContext, isContext, realmOf, contextOptions, realms, DONT_CONTEXTIFY };
