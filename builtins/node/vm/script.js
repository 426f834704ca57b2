// vm.Script and vm.compileFunction.

const {
  validateArray,
  validateArrayBufferView,
  validateBoolean,
  validateInt32,
  validateObject,
  validateString,
  validateUint32,
} = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { defineLazyProperty } = require('internal/lazy');
const { createContext, realmOf, contextOptions, realms } = require('node/vm/context');
const { checkImporter, createReferrer } = require('node/vm/imports');
const binding = internalBinding('vm');

/** @type {Realm} */
const MAIN_REALM = primordials.Error;
/** Where a script that will run only once is compiled. */
const kRealm = Symbol('realm');
/** The REPL's input may use `await` at its top level. */
const kAllowsAwait = Symbol.for('mote.vm.allowsAwait');

/** A source, and the options that say where it stands. */
class Unit {
  constructor(source, options, defaultName) {
    const { filename = defaultName, lineOffset = 0, columnOffset = 0, cachedData, produceCachedData = false } = options;
    validateString(filename, 'options.filename');
    validateInt32(lineOffset, 'options.lineOffset');
    validateInt32(columnOffset, 'options.columnOffset');
    if (cachedData !== undefined) validateArrayBufferView(cachedData, 'options.cachedData');
    validateBoolean(produceCachedData, 'options.produceCachedData');
    checkImporter(options.importModuleDynamically);
    this.importer = options.importModuleDynamically;
    this.mayImport = source.includes('import') || source.includes('eval');
    this.source = source;
    this.filename = filename;
    this.lineOffset = lineOffset;
    this.columnOffset = columnOffset;
  }

  /** All that compiled code depends on. */
  cacheKey(text) {
    return `${this.lineOffset} ${this.columnOffset} ${this.filename}\0${text}`;
  }

  mark(error) {
    return require('internal/source_line').mark(error, this.source, this.filename, this);
  }

  /**
   * Compiles `text`, which is or holds the source. `report` gets the properties that tell of the cache.
   * @type {(realm: Realm, text: string, isBody: boolean, options: any, report: any) => CompiledScript}
   */
  compile(realm, text, isBody, { cachedData, produceCachedData, [kAllowsAwait]: allowsAwait }, report) {
    let code = cachedData && binding.load(cachedData, this.cacheKey(text), realm);
    if (cachedData !== undefined) report.cachedDataRejected = code === undefined;
    try {
      if (allowsAwait) code = binding.compileAwaiting(realm, text, this.filename);
      code ??= binding.compile(realm, text, this.filename, this.lineOffset, this.columnOffset, isBody);
    } catch (error) {
      throw this.mark(error);
    }
    if (produceCachedData && cachedData === undefined) {
      report.cachedData = binding.save(code, this.cacheKey(text));
      report.cachedDataProduced = true;
    }
    return code;
  }
}

/** The program's own listeners do not hear the SIGINT that stops a script. */
function withoutSigintListeners(body) {
  const listeners = process.rawListeners('SIGINT');
  process.removeAllListeners('SIGINT');
  try {
    return body();
  } finally {
    for (const listener of listeners) process.on('SIGINT', listener);
  }
}

class Script {
  #unit;
  #realm;
  #code;
  /** @type {WeakMap<Realm, CompiledScript> | undefined} */
  #copies;

  /**
   * @param {unknown} code
   * @param {any} [options]
   */
  constructor(code, options = {}) {
    const source = `${code}`;
    const settings = typeof options === 'string' ? { filename: options } : options;
    validateObject(settings, 'options');
    this.#unit = new Unit(source, settings, 'evalmachine.<anonymous>');
    this.#realm = settings[kRealm] ?? MAIN_REALM;
    this.#code = this.#unit.compile(this.#realm, source, false, settings, this);
    defineLazyProperty(this, 'sourceURL', () => require('internal/source_maps').magicComment(source, 'sourceURL'));
    defineLazyProperty(this, 'sourceMapURL', () =>
      require('internal/source_maps').magicComment(source, 'sourceMappingURL'),
    );
  }

  #codeFor(realm) {
    if (realm === this.#realm) return this.#code;
    this.#copies ??= new WeakMap();
    if (!this.#copies.has(realm)) this.#copies.set(realm, binding.copy(this.#code, realm));
    return this.#copies.get(realm);
  }

  #run(realm, options = {}) {
    validateObject(options, 'options');
    const { timeout, displayErrors = true, breakOnSigint = false } = /** @type {any} */ (options);
    if (timeout !== undefined) validateUint32(timeout, 'options.timeout', 1);
    validateBoolean(displayErrors, 'options.displayErrors');
    validateBoolean(breakOnSigint, 'options.breakOnSigint');
    const code = this.#codeFor(realm);
    if (this.#unit.mayImport) binding.setReferrer(code, createReferrer(this.#unit, this, realm));
    try {
      if (breakOnSigint) return withoutSigintListeners(() => binding.run(code, realm, timeout, true));
      return binding.run(code, realm, timeout, false);
    } catch (error) {
      throw displayErrors ? this.#unit.mark(error) : error;
    }
  }

  /** @param {object} [options] */
  runInThisContext(options) {
    return this.#run(MAIN_REALM, options);
  }

  /**
   * @param {object} contextifiedObject
   * @param {object} [options]
   */
  runInContext(contextifiedObject, options) {
    return this.#run(realmOf(contextifiedObject), options);
  }

  /**
   * @param {object} [contextObject]
   * @param {object} [options]
   */
  runInNewContext(contextObject, options) {
    return this.runInContext(createContext(contextObject, contextOptions(options)), options);
  }

  createCachedData() {
    return binding.save(this.#code, this.#unit.cacheKey(this.#unit.source));
  }
}

function parsingRealm(context) {
  const realm = context === undefined ? MAIN_REALM : realms.get(context);
  if (realm === undefined) throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.parsingContext', 'Context', context);
  return realm;
}

/**
 * @param {string} code
 * @param {string[]} [params]
 * @param {any} [options]
 * @returns {Function}
 */
function compileFunction(code, params = [], options = {}) {
  validateString(code, 'code');
  validateObject(options, 'options');
  validateArray(params, 'params');
  for (const [index, name] of params.entries()) {
    validateString(name, `params[${index}]`);
    if (!/^[\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*$/u.test(name))
      throw new SyntaxError(`Invalid parameter name '${name}'`);
  }
  const unit = new Unit(code, options, '');
  const { contextExtensions: scopes = [] } = options;
  const realm = parsingRealm(options.parsingContext);
  validateArray(scopes, 'options.contextExtensions');
  for (const [index, scope] of scopes.entries()) {
    if (scope !== null) validateObject(scope, `options.contextExtensions[${index}]`);
  }

  const report = {};
  const literal = `function (${params.join(', ')}) {\n${code.replace(/^#!/, '//')}\n}`;
  let compiled = unit.compile(realm, `(${literal})`, true, options, report);
  // The body has been checked alone, so it cannot break out of this wrapper either.
  const withs = scopes.map((_, index) => `with (this[${index}]) `).join('');
  if (withs !== '') compiled = unit.compile(realm, `(function () { ${withs}return ${literal} })`, true, {}, {});
  const result = binding.run(compiled, realm, undefined, false);
  const made = withs === '' ? result : primordials.apply(result, scopes, []);
  if (unit.mayImport) binding.setReferrer(compiled, createReferrer(unit, made, realm));
  return Object.assign(made, report);
}

module.exports = {
  Script,
  compileFunction,
  /** A script that is compiled straight into `realm`. */
  scriptFor: (realm, code, options) => new Script(code, { ...options, [kRealm]: realm }),
};
