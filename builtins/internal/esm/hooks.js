// module.registerHooks: chains of functions through which programs steer both loaders.

const { createCodedError } = require('internal/errors');
const { validateFunction } = require('internal/validators');
const builtins = require('bootstrap/modules');
const { Module, kUrl, readSource } = require('internal/cjs');
const { CONDITIONS } = require('internal/resolve/exports');
const { resolveSpecifier, toUrl, toPath } = require('internal/esm/resolve');
const { loadUrl, formatOf, asText } = require('internal/esm/load');

/** @type {{ resolve?: Function, load?: Function }[]} the last registered runs first */
let registered = [];
/** @type {import('internal/esm/register').Link | undefined} the hooks of module.register, which come after those */
let link;

class ModuleHooks {
  constructor(resolve, load) {
    this.resolve = resolve;
    this.load = load;
  }

  deregister() {
    registered = registered.filter((other) => other !== this);
  }

  [Symbol.dispose]() {
    this.deregister();
  }
}

/** @param {{ resolve?: Function, load?: Function }} hooks */
function registerHooks(hooks) {
  const { resolve, load } = hooks;
  if (resolve !== undefined) validateFunction(resolve, 'hooks.resolve');
  if (load !== undefined) validateFunction(load, 'hooks.load');
  const entry = Object.freeze(new ModuleHooks(resolve, load));
  registered = [...registered, entry];
  return entry;
}

function checkConditions(conditions) {
  if (conditions === undefined || Array.isArray(conditions)) return conditions;
  throw createCodedError('ERR_INVALID_ARG_VALUE', 'conditions', conditions, 'expected an array');
}

/**
 * @param {string} name of the step
 * @param {any} result
 * @param {boolean} hasCalledNext
 * @param {string} [hookName] for messages
 */
function checkResult(name, result, hasCalledNext, hookName = name) {
  const refuse = (expected, field) =>
    createCodedError('ERR_INVALID_RETURN_PROPERTY_VALUE', expected, hookName, field, result?.[field]);
  if (!hasCalledNext && result?.shortCircuit !== true) throw refuse('true', 'shortCircuit');
  const { url, source, format } = result ?? {};
  if (format != null && typeof format !== 'string') throw refuse('a string', 'format');
  if (name === 'resolve') {
    if (typeof url !== 'string') throw refuse('a URL string', 'url');
    return;
  }
  const isSource =
    typeof source === 'string' || ArrayBuffer.isView(source) || require('node/buffer/brands').isAnyArrayBuffer(source);
  const mayLackSource = source == null && (format === 'builtin' || format === 'commonjs');
  if (!isSource && !mayLackSource) throw refuse('a string, an ArrayBuffer, or a TypedArray', 'source');
}

function runChain(name, subject, context, last) {
  const chain = registered.map((hooks) => hooks[name]).filter(Boolean);
  const step = (index, current, changes) => {
    Object.assign(context, changes);
    if (index < 0) return last(current, context);
    let hasCalledNext = false;
    const result = chain[index](current, context, (next, nextChanges) => {
      hasCalledNext = true;
      return step(index - 1, next, nextChanges);
    });
    checkResult(name, result, hasCalledNext);
    return result;
  };
  return step(chain.length - 1, subject, undefined);
}

/** @type {(fields: object, attributes?: object) => any} What a hook of `import` is told. */
const contextFor = (fields, attributes) => ({
  conditions: [...CONDITIONS.import],
  importAttributes: { __proto__: null, ...attributes },
  ...fields,
});

/** What ends each chain of `import`. */
const lastSteps = {
  resolve(specifier, { parentURL, conditions }) {
    const url = resolveSpecifier(specifier, parentURL, checkConditions(conditions));
    return { url, format: formatOf(url) };
  },

  load(url, context) {
    const { format, source } = loadUrl(url, context.format, context.importAttributes);
    return {
      format,
      responseURL: url,
      source: typeof source === 'string' ? require('node/buffer').Buffer.from(source) : source,
    };
  },
};

function runForImport(name, subject, context) {
  const last = (final) => {
    if (link?.askNow !== undefined) return link.askNow(name, [final, context]);
    const result = lastSteps[name](final, context);
    // Left to the CommonJS loader, the file would pass through these hooks a second time.
    if (name === 'load' && result.format === 'commonjs')
      result.source ??= require('node/buffer').Buffer.from(readSource(toPath(final)));
    return result;
  };
  return runChain(name, subject, context, last);
}

const importHooks = {
  resolve: (specifier, parentURL, attributes) =>
    runForImport('resolve', specifier, contextFor({ parentURL }, attributes)),
  load: (url, format, attributes) => runForImport('load', url, contextFor({ format }, attributes)),
  /** The asynchronous hooks, unless a synchronous one has to wait for them. */
  awaitable: () => (registered.length === 0 ? link : undefined),
};

/** What the resolve hooks said of each file, for its load hooks. */
const resolved = new Map();
/** The imported CommonJS module that `Module._load` is about to run, which the hooks have already resolved and loaded. */
let supplied;

const urlOf = (id) => (id[0] === '/' ? toUrl(id) : builtins.keyOf(id) && !builtins.hasPrefix(id) ? `node:${id}` : id);
const idOf = (url) => (url.startsWith('file:') ? toPath(url) : url);

const requireHooks = {
  resolve(request, parent, isMain, settings) {
    if (supplied?.filename === request) return request;
    const parentURL = parent?.[kUrl] ?? (parent?.filename ? urlOf(parent.filename) : undefined);
    const context = { parentURL, conditions: [...CONDITIONS.require], importAttributes: undefined };
    const last = (final) => {
      const found = builtins.hasPrefix(final)
        ? final
        : Module._resolveFilename(idOf(final), parent, isMain, {
            ...settings,
            conditions: checkConditions(context.conditions),
          });
      return { url: urlOf(found) };
    };
    const result = runChain('resolve', request, context, last);
    const id = idOf(result.url);
    resolved.set(id, result);
    if (result.url === urlOf(request)) return request;
    return builtins.hasPrefix(id) && builtins.keyOf(id.slice(5)) !== undefined ? id.slice(5) : id;
  },

  load(filename, declared) {
    if (supplied?.filename === filename) {
      const { source } = supplied;
      supplied = undefined;
      return { format: 'commonjs', source };
    }
    const { url = urlOf(filename), format } = resolved.get(filename) ?? {};
    const context = { format: format ?? declared, conditions: [...CONDITIONS.require], importAttributes: undefined };
    const last = (final) => ({
      format: context.format,
      source: builtins.hasPrefix(final) ? null : readSource(idOf(final)),
    });
    const result = runChain('load', url, context, last);
    return {
      format: result.format,
      source: result.format === 'builtin' ? null : asText(result.source ?? readSource(filename)),
    };
  },

  /** Runs an imported module through the CommonJS loader, whose functions a program may have replaced. */
  loadSupplied(filename, source, isMain) {
    supplied = { filename, source };
    try {
      return Module._load(filename, undefined, isMain);
    } finally {
      supplied = undefined;
    }
  },

  loadBuiltin(key, parent) {
    const { format, source } = this.load(urlOf(key), 'builtin');
    if (format === 'builtin') return builtins.load(key);
    if (format === 'json') return JSON.parse(source);
    const replacement = new Module(key, parent);
    replacement._compile(source, urlOf(key), format);
    return replacement.exports;
  },
};

module.exports = {
  registerHooks,
  checkResult,
  contextFor,
  lastSteps,
  /** @param {import('internal/esm/register').Link} given */
  runOnAsyncHooks(given) {
    link = given;
  },
  /** @type {(id: string, parentURL: string) => string} `id` is a file name or the name of a built-in. */
  resolveWithAsyncHooks: (id, parentURL) => idOf(link.askNow('resolve', [urlOf(id), contextFor({ parentURL })]).url),
  canWaitForAsyncHooks: () => link?.askNow !== undefined,
  forImport: () => (registered.length > 0 || link !== undefined ? importHooks : undefined),
  forRequire: () => (registered.length > 0 ? requireHooks : undefined),
};
