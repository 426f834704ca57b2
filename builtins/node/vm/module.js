// vm.SourceTextModule and vm.SyntheticModule: ES modules that the program finds and connects itself.

const {
  validateArray,
  validateBoolean,
  validateFunction,
  validateInt32,
  validateObject,
  validateString,
} = require('internal/validators');
const { createCodedError, throwNotSupported } = require('internal/errors');
const { realms } = require('node/vm/context');
const { checkImporter, createReferrer } = require('node/vm/imports');
const { compileModule, getModuleOutcome, setModuleReferrer } = internalBinding('vm');
const binding = internalBinding('modules');

/** What the engine's handles and the graph are kept in, out of the program's reach. */
const records = new WeakMap();
const kRecord = Symbol('record');
/** For each realm, the number of modules that have a default identifier. */
const unnamedCounts = new WeakMap();
let hasWarned = false;

function recordOf(vmModule) {
  const record = records.get(vmModule);
  if (record === undefined) throw createCodedError('ERR_INVALID_THIS', 'Module');
  return record;
}

function expectStatus(record, isAllowed, rule) {
  if (!isAllowed(record.status)) throw createCodedError('ERR_VM_MODULE_STATUS', rule);
}

const isLinked = (status) => status !== 'unlinked' && status !== 'linking';

function createIdentifier(realm) {
  const count = unnamedCounts.get(realm) ?? 0;
  unnamedCounts.set(realm, count + 1);
  return `vm:module(${count})`;
}

function compile(source, options) {
  validateObject(options, 'options');
  const { context, lineOffset = 0, columnOffset = 0 } = options;
  if (context !== undefined && !realms.has(context))
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.context', 'vm.Context', context);
  const realm = realms.get(context) ?? primordials.Error;
  const { identifier = createIdentifier(realm) } = options;
  validateString(identifier, 'options.identifier');
  validateInt32(lineOffset, 'options.lineOffset');
  validateInt32(columnOffset, 'options.columnOffset');
  if (!hasWarned)
    process.emitWarning('VM Modules is an experimental feature and might change at any time', 'ExperimentalWarning');
  hasWarned = true;
  const handle = compileModule(realm, source, identifier, lineOffset, columnOffset);
  // The engine lists a request for each statement, and Node one for each specifier and attributes.
  const requests = new Map();
  for (const [index, [specifier, given, isSourcePhase]] of binding.requestsOf(handle).entries()) {
    const attributes = Object.freeze({ __proto__: null, ...given });
    const phase = isSourcePhase ? 'source' : 'evaluation';
    const key = JSON.stringify([specifier, attributes, phase]);
    if (!requests.has(key)) requests.set(key, { specifier, attributes, phase, places: [] });
    requests.get(key).places.push(index);
  }
  // The handle is good only while the realm lives.
  const record = { handle, realm, context, identifier, requests: [...requests.values()], status: 'unlinked' };
  return /** @type {any} */ (requests.size === 0 ? Object.assign(record, { imports: [] }) : record);
}

/** Checks that `vmModule` may answer a request of `importer`, and gives its record. */
function admit(importer, vmModule, { specifier }) {
  const record = records.get(vmModule);
  if (record === undefined) throw createCodedError('ERR_VM_MODULE_NOT_MODULE');
  if (record.context !== importer.context) throw createCodedError('ERR_VM_MODULE_DIFFERENT_CONTEXT');
  if (record.status !== 'errored') return record;
  const message = `request for '${specifier}' resolved to an errored module`;
  throw Object.assign(createCodedError('ERR_VM_MODULE_LINK_FAILURE', message), { cause: record.error });
}

function connect(record, imports) {
  // A linked module's imports are the engine's to keep.
  if (record.imports !== undefined) return;
  for (const [at, { places }] of record.requests.entries()) {
    for (const place of places) binding.setImport(record.handle, place, imports[at].handle);
  }
  record.imports = imports;
}

async function askLinker(record, linker) {
  record.status = 'linking';
  const ask = async (request) => {
    const { specifier, attributes } = request;
    return admit(record, await linker(specifier, record.owner, { attributes, assert: attributes }), request);
  };
  try {
    connect(record, await Promise.all(record.requests.map(ask)));
  } catch (error) {
    throw fail(record, error);
  }
}

function fail(record, error) {
  Object.assign(record, { status: 'errored', error });
  return error;
}

/** Every record that `root` reaches. The engine takes only a graph that is whole and at rest. */
function graphOf(root) {
  const graph = new Set([root]);
  for (const { imports, requests, identifier, handle } of graph) {
    if (imports === undefined) {
      const message = `request for '${requests[0].specifier}' can not be resolved on module '${identifier}' that is not linked`;
      throw createCodedError('ERR_VM_MODULE_LINK_FAILURE', message);
    }
    if (binding.isEvaluating(handle)) throw createCodedError('ERR_VM_MODULE_STATUS', 'must not be evaluating');
    for (const imported of imports) graph.add(imported);
  }
  return [...graph];
}

const isAsync = (graph) => graph.some(({ handle }) => binding.hasTopLevelAwait(handle));

function instantiate(root) {
  const graph = graphOf(root);
  for (const { requests, imports } of graph) {
    const index = requests.findIndex(({ phase }) => phase === 'source');
    if (index !== -1) throw createCodedError('ERR_SOURCE_PHASE_NOT_DEFINED', imports[index].identifier);
  }
  binding.link(root.handle);
  for (const record of graph) {
    record.isInstantiated = true;
    if (!isLinked(record.status)) record.status = 'linked';
  }
}

class Module {
  constructor(key, record) {
    if (key !== kRecord) throw new TypeError('Module is not a constructor');
    record.owner = this;
    records.set(this, record);
  }

  get identifier() {
    return recordOf(this).identifier;
  }

  get context() {
    return recordOf(this).context;
  }

  get status() {
    return recordOf(this).status;
  }

  get error() {
    const record = recordOf(this);
    expectStatus(record, (status) => status === 'errored', 'must be errored');
    return record.error;
  }

  get namespace() {
    const record = recordOf(this);
    expectStatus(record, () => record.isInstantiated, 'must not be unlinked or linking');
    return binding.namespaceOf(record.handle);
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    const { status, identifier, context } = recordOf(this);
    const { name } = this.constructor;
    if (depth < 0) return options.stylize(`[${name}]`, 'special');
    const breakLength = options.breakLength - name.length - 1;
    return `${name} ${inspect({ status, identifier, context }, { ...options, depth, breakLength })}`;
  }

  /** @param {(specifier: string, importer: Module, extra: object) => Module | Promise<Module>} linker */
  async link(linker) {
    const root = recordOf(this);
    validateFunction(linker, 'linker');
    if (this instanceof SyntheticModule) return;
    if (root.status === 'linked') throw createCodedError('ERR_VM_MODULE_ALREADY_LINKED');
    expectStatus(root, (status) => status === 'unlinked', 'must be unlinked');
    root.status = 'linking';
    try {
      // A module that two graphs share is asked about once, and both wait for that.
      const graph = new Set([root]);
      for (const record of graph) {
        await (record.imports ?? (record.asking ??= askLinker(record, linker)));
        for (const imported of record.imports) graph.add(imported);
      }
      instantiate(root);
    } catch (error) {
      throw fail(root, error);
    }
  }

  /** @param {{ timeout?: number, breakOnSigint?: boolean }} [options] */
  async evaluate(options = {}) {
    const root = recordOf(this);
    validateObject(options, 'options');
    if (options.breakOnSigint !== undefined) validateBoolean(options.breakOnSigint, 'options.breakOnSigint');
    if (options.timeout !== undefined || options.breakOnSigint) throwNotSupported("Stopping a module's evaluation");
    const isReady = (status) => isLinked(status) && status !== 'evaluating';
    expectStatus(root, isReady, 'must be one of linked, evaluated, or errored');
    if (root.status === 'errored') throw root.error;
    const graph = graphOf(root);
    const fresh = graph.filter((record) => record.status === 'linked');
    for (const record of fresh) record.prepare?.();
    const mark = (status) => {
      for (const record of fresh) record.status = status;
    };
    mark('evaluating');
    try {
      const evaluation = binding.evaluate(root.handle);
      evaluation.catch(() => {});
      // The end of a script is the checkpoint of a context that has its own microtask queue.
      if (root.context !== undefined) require('node/vm').runInContext('', root.context);
      binding.throwIfRejected(evaluation);
      mark('evaluated');
      const isPending = internalBinding('types').internalValues(evaluation)[0] === 0;
      if (isPending && isAsync(graph)) await evaluation;
    } catch (error) {
      for (const record of fresh) {
        const outcome = getModuleOutcome(record.handle);
        if (outcome?.length === 1) fail(record, outcome[0]);
        else record.status = outcome === undefined ? 'linked' : 'evaluated';
      }
      throw fail(root, error);
    }
  }
}

class SourceTextModule extends Module {
  /**
   * @param {string} code
   * @param {any} [options]
   */
  constructor(code, options = {}) {
    validateString(code, 'code');
    const record = compile(code, options);
    super(kRecord, record);
    const { initializeImportMeta, importModuleDynamically, cachedData } = options;
    if (cachedData !== undefined && !ArrayBuffer.isView(cachedData))
      throw createCodedError(
        'ERR_INVALID_ARG_TYPE',
        'options.cachedData',
        ['Buffer', 'TypedArray', 'DataView'],
        cachedData,
      );
    // `createCachedData` is not built, so the data is from another engine.
    if (cachedData !== undefined) throw createCodedError('ERR_VM_MODULE_CACHED_DATA_REJECTED');
    if (initializeImportMeta !== undefined) validateFunction(initializeImportMeta, 'options.initializeImportMeta');
    checkImporter(importModuleDynamically);
    const unit = { filename: record.identifier, importer: importModuleDynamically };
    setModuleReferrer(record.handle, createReferrer(unit, this, record.realm));
    if (!/\bimport\s*\./.test(code)) return;
    record.prepare = () => {
      record.prepare = undefined;
      initializeImportMeta?.(binding.metaOf(record.handle), this);
    };
  }

  get moduleRequests() {
    const describe = ({ specifier, attributes, phase }) =>
      Object.freeze({ __proto__: null, specifier, attributes, phase });
    return Object.freeze(recordOf(this).requests.map(describe));
  }

  get dependencySpecifiers() {
    const record = recordOf(this);
    return (record.specifiers ??= Object.freeze(record.requests.map(({ specifier }) => specifier)));
  }

  /** @param {Module[]} modules one for each of `moduleRequests` */
  linkRequests(modules) {
    const record = recordOf(this);
    validateArray(modules, 'modules');
    expectStatus(record, (status) => status === 'unlinked', 'must be unlinked');
    if (modules.length !== record.requests.length) throw createCodedError('ERR_MODULE_LINK_MISMATCH');
    connect(
      record,
      record.requests.map((request, at) => admit(record, modules[at], request)),
    );
  }

  instantiate() {
    instantiate(recordOf(this));
  }

  hasTopLevelAwait() {
    return binding.hasTopLevelAwait(recordOf(this).handle);
  }

  hasAsyncGraph() {
    const record = recordOf(this);
    expectStatus(record, () => record.isInstantiated, 'must be instantiated');
    return isAsync(graphOf(record));
  }

  createCachedData() {
    throwNotSupported("A module's cached data");
  }
}

class SyntheticModule extends Module {
  /**
   * @param {string[]} exportNames
   * @param {(this: SyntheticModule) => void} evaluateCallback
   * @param {any} [options]
   */
  constructor(exportNames, evaluateCallback, options = {}) {
    if (!Array.isArray(exportNames) || exportNames.some((name) => typeof name !== 'string'))
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'exportNames', 'Array of unique strings', exportNames);
    const names = [...exportNames];
    const places = new Map(names.map((name, at) => [name, at]));
    const twice = names.findIndex((name, at) => places.get(name) !== at);
    if (twice !== -1)
      throw createCodedError('ERR_INVALID_ARG_VALUE', `exportNames.${names[twice]}`, names[twice], 'is duplicated');
    validateFunction(evaluateCallback, 'evaluateCallback');
    const record = compile(require('internal/esm/facade').facadeSource(names), options);
    super(kRecord, record);
    Object.assign(record, { places, values: [] });
    binding.metaOf(record.handle).fill = (assign) => {
      assign(record.values);
      evaluateCallback.call(this);
      assign(record.values);
      record.assign = assign;
    };
    instantiate(record);
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  setExport(name, value) {
    const { places, values, assign } = recordOf(this);
    validateString(name, 'name');
    if (!places.has(name)) throw new ReferenceError(`Export '${name}' is not defined in module`);
    values[places.get(name)] = value;
    assign?.(values);
  }
}

/**
 * What `import()` gives for the answer of an `importModuleDynamically` function.
 * @param {any} answer
 * @param {'source' | 'evaluation'} phase
 */
function namespaceFor(answer, phase) {
  if (phase === 'evaluation' && require('node/util/types').isModuleNamespaceObject(answer)) return answer;
  if (!records.has(answer)) throw createCodedError('ERR_VM_MODULE_NOT_MODULE');
  if (answer.status === 'errored') throw answer.error;
  if (phase === 'source') throw createCodedError('ERR_SOURCE_PHASE_NOT_DEFINED', answer.identifier);
  return answer.namespace;
}

module.exports = { Module, SourceTextModule, SyntheticModule, namespaceFor };
