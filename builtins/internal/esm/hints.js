// Words the ES loader's failures as Node does, with advice for those who expected CommonJS.

const { packageOf, splitRequest } = require('internal/resolve/packages');
const { toPath, toUrl } = require('internal/esm/resolve');
const binding = internalBinding('modules');

const COMMONJS_NAMES = ['require', 'module', 'exports', '__filename', '__dirname'];

/** @typedef {InstanceType<typeof import('internal/esm/loader').Record>} Record */

/** @type {(url: string) => string} */
const shown = (url) => (url.startsWith('file:') ? toPath(url) : url);

function append(error, text) {
  const { message, stack } = error;
  Reflect.set(error, 'message', message + text);
  if (typeof stack === 'string')
    Reflect.set(
      error,
      'stack',
      stack.replace(message, () => message + text),
    );
}

/**
 * Explains the use of `require` and its like in an ES module.
 * @param {any} error what evaluation threw
 * @param {string} url
 */
function explainScope(error, url) {
  const name = error instanceof ReferenceError ? /^(\w+) is not defined$/.exec(error.message)?.[1] : undefined;
  if (!COMMONJS_NAMES.includes(name)) return;
  let text = ` in ES module scope${name === 'require' ? ', you can use import instead' : ''}`;
  const pkg = url.startsWith('file:') && toPath(url).endsWith('.js') ? packageOf(toPath(url)) : undefined;
  if (pkg?.type === 'module') {
    text +=
      `\nThis file is being treated as an ES module because it has a '.js' file extension and '${pkg.path}' contains ` +
      `"type": "module". To treat it as a CommonJS script, rename it to use the '.cjs' file extension.`;
  }
  append(error, text);
}

/** The specifier by which `import` would find what `require` finds, if anything. */
function whatRequireFinds(specifier, importer) {
  const { Module, createStubModule } = require('internal/cjs');
  const folder = binding.dirname(`${importer}x`);
  let found;
  try {
    found = Module._resolveFilename(
      shown(specifier),
      Object.assign(createStubModule(importer, folder), { filename: `${importer}x` }),
    );
  } catch {
    return undefined;
  }
  const url = toUrl(found);
  if (specifier[0] === '.') {
    const relative = require('node/path').relative(toUrl(folder), url);
    return relative.startsWith('../') ? relative : `./${relative}`;
  }
  const start = url.lastIndexOf(`/node_modules/${splitRequest(specifier).name}/`);
  return start === -1 ? url : url.slice(start + '/node_modules/'.length);
}

/**
 * Adds to a failure to resolve.
 * @param {any} error
 * @param {string} specifier
 * @param {string} [parentUrl]
 */
function explainMiss(error, specifier, parentUrl) {
  if (!parentUrl?.startsWith('file:')) return;
  if (error?.code === 'ERR_MODULE_NOT_FOUND' || error?.code === 'ERR_UNSUPPORTED_DIR_IMPORT') {
    const better = whatRequireFinds(specifier, toPath(parentUrl));
    if (better !== undefined) append(error, `\nDid you mean to import ${JSON.stringify(better)}?`);
  }
}

/**
 * Words a failure to link as V8 does, with the specifier as it was written.
 * @param {any} error
 * @param {Record[]} graph
 */
function rewordLinking(error, graph) {
  const [, name, url] = /^Could not find export '(.*)' in module '(.*)'$/s.exec(error?.message) ?? [];
  for (const record of name === undefined ? [] : graph) {
    const index = record.imports.findIndex((imported) => imported.url.startsWith(url));
    if (index === -1) continue;
    const [specifier, , , ...names] = binding.requestsOf(record.handle)[index];
    if (names.includes(name))
      return new SyntaxError(`The requested module '${specifier}' does not provide an export named '${name}'`);
  }
  return error;
}

/**
 * The warnings for the modules that still wait at a top-level await.
 * @param {Iterable<any>} records
 * @param {(url: string) => string | undefined} sourceOf
 */
function describeUnsettled(records, sourceOf) {
  let text = '';
  for (const { url, handle } of records) {
    const [line, column] = (handle && binding.awaitPosition(handle)) ?? [];
    if (line === undefined) continue;
    const heading = `Warning: Detected unsettled top-level await at ${url}:${line}`;
    const source = sourceOf(url);
    text +=
      source === undefined ? `${heading}\n` : require('internal/source_line').excerpt(heading, source, line, column, 1);
  }
  return text || 'Warning: Detected unsettled top-level await\n';
}

module.exports = { shown, explainScope, explainMiss, rewordLinking, describeUnsettled };
