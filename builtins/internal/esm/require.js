// Where the CommonJS loader meets an ES module.

const { createCodedError } = require('internal/errors');
const { Module, kParent, getRequireStack } = require('internal/cjs');
const { Record, records, define, evaluate } = require('internal/esm/loader');
const { toUrl } = require('internal/esm/resolve');
const binding = internalBinding('modules');

/** Compiled code looks for `__esModule` to find the default export. */
function withMarker(record) {
  const source = "export * from 'original'; export { default } from 'original'; export const __esModule = true;";
  const marked = new Record(record.url, binding.compileModule(source, 'node:internal/esm/marker'));
  binding.setImport(marked.handle, 0, record.handle);
  binding.setImport(marked.handle, 1, record.handle);
  marked.imports = [record];
  evaluate(marked);
  return marked.namespace;
}

const cycleError = (what, importer) => createCodedError('ERR_REQUIRE_CYCLE_MODULE', what, importer);

/** @param {any} target a module of the CommonJS loader */
function refuseIfRunning({ filename, [kParent]: parent }) {
  const known = typeof filename === 'string' ? records.get(toUrl(filename)) : undefined;
  if (known instanceof Record && binding.isEvaluating(known.handle)) {
    throw cycleError(`require() ES Module ${filename}`, parent?.filename);
  }
}

/** A graph that is run at once can wait neither at an `await` nor for a module that is below it on the stack. */
function vet(graph, filename, parent) {
  for (const record of graph) {
    if (binding.hasTopLevelAwait(record.handle)) {
      throw createCodedError('ERR_REQUIRE_ASYNC_MODULE', filename, getRequireStack(parent));
    }
    const index = record.imports.findIndex(
      ({ handle, foreign }) => foreign?.isLoading?.() || binding.isEvaluating(handle),
    );
    if (index === -1) continue;
    const kind = record.imports[index].foreign === undefined ? 'Module' : 'CommonJS Module';
    const [specifier] = binding.requestsOf(record.handle)[index];
    throw cycleError(`import ${kind} ${specifier}`, require('internal/esm/hints').shown(record.url));
  }
}

/**
 * Runs an ES module at once, and makes it the exports of `target`.
 * @param {any} target
 * @param {string} filename
 * @param {string} source
 */
function load(target, filename, source) {
  const url = toUrl(filename);
  if (target === process.mainModule) {
    delete process.mainModule;
    delete Module._cache[filename];
    return require('internal/esm/main').runMain(url, source);
  }
  const known = records.get(url);
  target.exports = requireRecord(filename, source, target[kParent], () =>
    known instanceof Record ? known : define(url, source),
  );
}

/**
 * Runs an ES module at once, and returns what `require` gives for it.
 * @param {string} filename
 * @param {string} source
 * @param {{ filename?: string }} parent
 * @param {() => InstanceType<typeof Record>} getRecord
 * @returns {unknown}
 */
function requireRecord(filename, source, parent, getRecord) {
  if (require('internal/options').noRequireModule) {
    const pkg = filename.endsWith('.js') ? require('internal/resolve/packages').packageOf(filename) : undefined;
    const hasModuleSyntax = require('internal/esm/format').detectFormat(source, filename) === 'module';
    throw createCodedError('ERR_REQUIRE_ESM', filename, parent?.filename, hasModuleSyntax ? undefined : pkg?.path);
  }
  refuseIfRunning({ filename, [kParent]: parent });
  const record = getRecord();
  const evaluation = evaluate(record, (graph) => vet(graph, filename, parent));
  try {
    binding.throwIfRejected(evaluation);
  } catch (error) {
    require('internal/esm/hints').explainScope(error, record.url);
    throw error;
  }

  const { namespace } = record;
  if ('module.exports' in namespace) return namespace['module.exports'];
  return 'default' in namespace && !('__esModule' in namespace) ? withMarker(record) : namespace;
}

module.exports = { load, requireRecord, refuseIfRunning };
