// The ES module loader: it finds a graph, connects it, and has the engine run it. Only running is asynchronous.

const { createCodedError, throwNotSupported } = require('internal/errors');
const { ifLoaded } = require('bootstrap/loader');
const { resolveSpecifier, toUrl, toPath, workingFolderUrl } = require('internal/esm/resolve');
const { loadUrl, checkAttributeNames, asText } = require('internal/esm/load');
const binding = internalBinding('modules');

const records = new Map();
/** What each `import()` has led to, so that asking again gives the same module whatever became of its file. */
const answered = new Map();
const activeHooks = () => ifLoaded('internal/esm/hooks')?.forImport();

/** A compiled ES module, or a facade. */
class Record {
  /** @type {Record[] | undefined} set once every import has been found */
  imports = undefined;
  /** @type {Promise<void> | undefined} */
  evaluation = undefined;
  /** @type {import('internal/esm/facade').Foreign | undefined} what a facade stands for */
  foreign = undefined;
  format = 'module';
  url;
  handle;

  constructor(url, handle) {
    this.url = url;
    this.handle = handle;
  }

  /** What an importer of `names` is connected to. */
  provide(_names, _specifier) {
    return this;
  }

  get namespace() {
    return binding.namespaceOf(this.handle);
  }
}

/** A built-in, CommonJS or JSON module. */
class ForeignRecord {
  #facades = new Map();
  format;
  url;

  constructor(url, format, source, isMain) {
    this.format = format;
    this.url = url;
    this.foreign = require('internal/esm/facade')[format](url, source, isMain);
  }

  provide(names, specifier) {
    const key = names.includes('*') ? '*' : JSON.stringify(names);
    let facade = this.#facades.get(key);
    if (facade === undefined) {
      facade = new Record(this.url, require('internal/esm/facade').compileFacade(this.foreign, names, specifier));
      facade.foreign = this.foreign;
      this.#facades.set(key, facade);
    }
    return facade;
  }
}

function resolveWithHooks(specifier, parentUrl, attributes) {
  return (
    activeHooks()?.resolve(specifier, parentUrl, attributes) ?? {
      __proto__: null,
      url: resolveSpecifier(specifier, parentUrl),
    }
  );
}

/**
 * Compiles an ES module and enters it under `url`.
 * @param {string} url
 * @param {string} source
 * @param {boolean} [isMain]
 * @param {string} [key]
 * @returns {Record}
 */
function define(url, source, isMain = false, key = url) {
  const record = new Record(url, binding.compileModule(source, url));
  ifLoaded('internal/source_maps')?.noteSource(url, source);
  const meta = binding.metaOf(record.handle);
  if (url.startsWith('file:')) {
    const filename = toPath(url);
    meta.dirname = binding.dirname(filename);
    meta.filename = filename;
  }
  meta.main = isMain;
  meta.resolve = function resolve(specifier, parent) {
    const parentUrl = require('internal/options').importMetaResolve ? (parent ?? url) : url;
    if (typeof parentUrl !== 'string' && !(parentUrl instanceof require('web/url').URL)) {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'parentURL', ['string', 'URL'], parentUrl);
    }
    try {
      return resolveWithHooks(`${specifier}`, `${parentUrl}`).url;
    } catch (error) {
      // The file need not exist.
      if (error?.url === undefined) throw error;
      return error.url;
    }
  };
  meta.url = url;
  records.set(key, record);
  return record;
}

/** @type {(url: string, attributes: any) => string} One URL is a different module under each type. */
const keyOf = (url, attributes) => (attributes?.type === undefined ? url : `${url}\0${attributes.type}`);

/**
 * Makes the record of what has been loaded.
 * @param {string} key
 * @param {string} url
 * @param {import('internal/esm/load').Loaded} loaded
 * @param {boolean} isMain
 */
function admit(key, url, { format, source }, isMain) {
  if (format === 'module') return define(url, asText(source), isMain, key);
  if (format === 'wasm') throwNotSupported(`The WebAssembly module ${url}`);
  if (!['builtin', 'commonjs', 'json'].includes(format))
    throw createCodedError('ERR_UNKNOWN_MODULE_FORMAT', format, url);
  const record = new ForeignRecord(url, format, source == null ? undefined : asText(source), isMain);
  records.set(key, record);
  return record;
}

/**
 * Resolves `specifier`, and loads the module unless it has a record.
 * @param {string} specifier
 * @param {string | undefined} parentUrl
 * @param {object | undefined} requested the import attributes
 * @returns {Record | ForeignRecord}
 */
function find(specifier, parentUrl, requested, isMain = false) {
  let resolved;
  try {
    resolved = resolveWithHooks(specifier, parentUrl, requested);
  } catch (error) {
    require('internal/esm/hints').explainMiss(error, specifier, parentUrl);
    throw error;
  }
  const { url, format, importAttributes: attributes = requested } = resolved;
  const hooks = activeHooks();
  if (hooks === undefined && attributes !== undefined) checkAttributeNames(attributes);
  const key = keyOf(url, attributes);
  return (
    records.get(key) ??
    admit(
      key,
      url,
      hooks?.load(url, format, attributes) ?? loadUrl(url, undefined, attributes ?? { __proto__: null }),
      isMain,
    )
  );
}

/** What an import statement of the same module has led to. */
function findAgain(specifier, parentUrl, attributes) {
  const parent = records.get(parentUrl);
  if (parent?.imports === undefined || attributes !== undefined) return undefined;
  const index = binding.requestsOf(parent.handle).findIndex((request) => request[0] === specifier);
  return records.get(parent.imports[index]?.url);
}

/**
 * Returns the evaluated facade whose default export is the source object of `record`. Only a WebAssembly module has
 * a source object, and `admit` refuses those, so this always throws.
 * @param {Record | ForeignRecord} record
 * @returns {Record}
 */
function getSourceFacade(record) {
  throw createCodedError('ERR_SOURCE_PHASE_NOT_DEFINED', record.url);
}

/**
 * Sets a module's imports, unless it has them.
 * @param {Record} record
 * @param {(specifier: string, attributes: object | undefined, index: number) => Record | ForeignRecord} lookUp
 */
function connectTo(record, lookUp) {
  record.imports ??= binding
    .requestsOf(record.handle)
    .map(([specifier, attributes, isSourcePhase, ...names], index) => {
      const found = lookUp(specifier, attributes, index);
      const imported = isSourcePhase ? getSourceFacade(found) : found.provide(names, specifier);
      binding.setImport(record.handle, index, imported.handle);
      return imported;
    });
}

/**
 * Every module that `root` reaches, loading those that are new.
 * @param {Record} root
 * @returns {Record[]}
 */
function graphOf(root) {
  const graph = new Set([root]);
  for (const record of graph) {
    connectTo(record, (specifier, attributes) => find(specifier, record.url, attributes));
    for (const imported of record.imports) graph.add(imported);
  }
  return [...graph];
}

/**
 * Starts to run a module and all that it imports.
 * @param {Record} root
 * @param {(graph: Record[]) => void} [vet] may refuse the graph before any of it runs
 * @returns {Promise<void>}
 */
function evaluate(root, vet) {
  if (root.evaluation !== undefined && vet === undefined) return root.evaluation;
  const graph = graphOf(root);
  vet?.(graph);
  if (graph.some((record) => binding.isEvaluating(record.handle))) {
    throw createCodedError('ERR_REQUIRE_CYCLE_MODULE', `import Module ${root.url}`);
  }
  try {
    binding.link(root.handle);
  } catch (error) {
    throw require('internal/esm/hints').rewordLinking(error, graph);
  }
  root.evaluation = binding.evaluate(root.handle);
  root.evaluation.then(undefined, (error) => require('internal/esm/hints').explainScope(error, root.url));
  return root.evaluation;
}

/**
 * `import()` and `import.source()`.
 * @param {string} specifier
 * @param {string} [referrer] the URL or the file name of the code that asks
 * @param {object} [attributes]
 * @param {boolean} [isSourcePhase]
 * @returns {Promise<any>}
 */
function importDynamically(specifier, referrer = '', attributes = undefined, isSourcePhase = false) {
  const fromVm = ifLoaded('node/vm/imports')?.importFor(referrer, specifier, attributes, isSourcePhase);
  if (fromVm !== undefined) return fromVm;
  let parentUrl = referrer[0] === '/' ? toUrl(referrer) : referrer;
  if (!/^(?!node:)[a-z][\w+.-]*:/.test(parentUrl)) parentUrl = workingFolderUrl();
  const tracer = ifLoaded('internal/active_channels')?.tracer('module.import');
  const importModule = isSourcePhase ? importSource : importFrom;
  if (tracer === undefined) return importModule(specifier, parentUrl, attributes);
  const details = { __proto__: null, parentURL: parentUrl, url: specifier };
  return tracer.tracePromise(importModule, details, undefined, specifier, parentUrl, attributes);
}

/**
 * Loads a module without its dependencies, and returns its source object.
 * @param {string} specifier
 * @param {string} parentUrl
 * @param {object} [attributes]
 */
async function importSource(specifier, parentUrl, attributes) {
  const link = activeHooks()?.awaitable();
  const found =
    link === undefined
      ? find(specifier, parentUrl, attributes)
      : await require('internal/esm/register/graph').find(link, specifier, parentUrl, attributes, false);
  return getSourceFacade(found).namespace.default;
}

/**
 * @param {string} specifier
 * @param {string} [parentUrl]
 * @param {object} [attributes]
 * @param {boolean} [isMain]
 * @returns {Promise<any>}
 */
async function importFrom(specifier, parentUrl, attributes, isMain = false) {
  const hooks = activeHooks();
  const link = hooks?.awaitable();
  let found;
  if (link !== undefined) {
    found = await require('internal/esm/register/graph').loadGraph(link, specifier, parentUrl, attributes, isMain);
  } else if (hooks !== undefined) {
    found = find(specifier, parentUrl, attributes, isMain);
  } else {
    const question = `${parentUrl}\0${specifier}\0${attributes === undefined ? '' : JSON.stringify(attributes)}`;
    found =
      answered.get(question) ?? findAgain(specifier, parentUrl, attributes) ?? find(specifier, parentUrl, attributes);
    answered.set(question, found);
  }
  const record = found.provide(['*'], specifier);
  await evaluate(record);
  return record.namespace;
}

module.exports = { Record, records, keyOf, define, admit, find, connectTo, evaluate, importDynamically, importFrom };
