// What `import()` does in the scripts of vm.

const { validateFunction } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const options = require('internal/options');

const USE_MAIN_CONTEXT_DEFAULT_LOADER = Symbol('vm_dynamic_import_main_context_default');
/** The same loader, without the warning. */
const REPL_LOADER = Symbol('repl loader');

/** A referrer is this, the kind of importer or the id of an entry, a space, and the file name. */
const REFERRER_PREFIX = '\x01';

/** @type {Map<number, WeakRef<{ importer: Function, owner: object }>>} */
const entries = new Map();
const entryRegistry = new FinalizationRegistry((id) => entries.delete(id));
/** An importer leads to its context, so only the context may keep it. */
const entriesByRealm = new WeakMap();
let lastEntryId = 0;
let hasWarned = false;

/** @param {unknown} importer the option `importModuleDynamically` */
function checkImporter(importer) {
  if (importer === undefined || importer === USE_MAIN_CONTEXT_DEFAULT_LOADER || importer === REPL_LOADER) return;
  validateFunction(importer, 'options.importModuleDynamically');
}

/**
 * The string by which `import()` in a script or a module that is about to run in `realm` finds its importer.
 * @param {{ filename: string, importer: unknown, entry?: object, id?: number }} unit
 * @param {object} owner what an importer that is a function is told of it
 * @param {Realm} realm
 */
function createReferrer(unit, owner, realm) {
  const { filename, importer } = unit;
  let key = importer === undefined ? 'missing' : importer === REPL_LOADER ? 'repl' : 'main';
  if (typeof importer === 'function' && !options.vmModules) key = 'flag';
  else if (typeof importer === 'function') {
    if (unit.entry === undefined) {
      unit.entry = { importer, owner };
      entries.set((unit.id = ++lastEntryId), new WeakRef(/** @type {any} */ (unit.entry)));
      entryRegistry.register(unit.entry, unit.id);
    }
    if (!entriesByRealm.has(realm)) entriesByRealm.set(realm, new Set());
    entriesByRealm.get(realm).add(unit.entry);
    key = `${unit.id}`;
  }
  return `${REFERRER_PREFIX}${key} ${filename}`;
}

async function askImporter({ importer, owner }, specifier, attributes, phase) {
  const answer = await importer(specifier, owner, { __proto__: null, ...attributes }, phase);
  return require('node/vm/module').namespaceFor(answer, phase);
}

/**
 * Answers an `import()` in a script that has an importer of its own, and throws for one that may not import.
 * @param {string} referrer
 * @param {string} specifier
 * @param {object} [attributes]
 * @param {boolean} [isSourcePhase]
 * @returns {Promise<object> | undefined} nothing if the usual loader is to answer
 */
function importFor(referrer, specifier, attributes, isSourcePhase) {
  if (referrer[0] !== REFERRER_PREFIX) return;
  const key = referrer.slice(1, referrer.indexOf(' '));
  const filename = referrer.slice(key.length + 2);
  const entry = entries.get(Number(key))?.deref();
  if (entry !== undefined) return askImporter(entry, specifier, attributes, isSourcePhase ? 'source' : 'evaluation');
  if (key === 'main' && !hasWarned) {
    hasWarned = true;
    const warning = 'vm.USE_MAIN_CONTEXT_DEFAULT_LOADER is an experimental feature and might change at any time';
    process.emitWarning(warning, 'ExperimentalWarning');
  }
  // A file that a program compiles for the loader imports as any other does.
  if (key === 'main' || key === 'repl' || filename in require('internal/cjs').Module._cache)
    return require('internal/esm/loader').importDynamically(specifier, filename, attributes, isSourcePhase);
  throw createCodedError(
    key === 'flag' ? 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG' : 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING',
  );
}

module.exports = { checkImporter, createReferrer, importFor, USE_MAIN_CONTEXT_DEFAULT_LOADER, REPL_LOADER };
