// Errors of the module loaders.

const { list } = require('internal/errors/wording');

/** Not by assignment, which a setter on a prototype would catch. */
const setUrl = (error, value) =>
  Object.defineProperty(error, 'url', { value, enumerable: true, writable: true, configurable: true });

const from = (importer) => (importer ? ` imported from ${importer}` : '');

module.exports = {
  ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED: [Error, 'A hook of module.register() waits for what can never come'],
  ERR_BUILD: [Error, (reason) => reason],
  ERR_DLOPEN_DISABLED: [Error, 'Cannot load native addon because loading addons is disabled.'],
  ERR_IMPORT_ATTRIBUTE_MISSING: [
    TypeError,
    (url, type) => `Module "${url}" needs an import attribute of "type: ${type}"`,
  ],
  ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE: [TypeError, (url, type) => `Module "${url}" is not of type "${type}"`],
  ERR_IMPORT_ATTRIBUTE_UNSUPPORTED: [
    TypeError,
    (key, value) => `Import attribute "${key}" with value "${value}" is not supported`,
  ],
  ERR_INPUT_TYPE_NOT_ALLOWED: [Error, '--input-type can only be used with string input via --eval, --print, or STDIN'],
  ERR_EVAL_ESM_CANNOT_PRINT: [Error, '--print cannot be used with ESM input'],
  ERR_INVALID_MODULE_SPECIFIER: [
    TypeError,
    (request, reason, importer) => `Invalid module "${request}" ${reason}${from(importer)}`,
  ],
  ERR_INVALID_PACKAGE_CONFIG: [
    Error,
    (path, importer, reason) =>
      `Invalid package config ${path}${importer ? ` while importing ${importer}` : ''}. ${reason}`,
  ],
  ERR_INVALID_PACKAGE_TARGET: [
    Error,
    (path, key, target, importer) => {
      const isImport = key[0] === '#';
      const shown = JSON.stringify(target);
      const what = key === '.' ? `main target ${shown} defined` : `target ${shown} defined for '${key}'`;
      const needsDot = !isImport && typeof target === 'string' && target !== '' && !target.startsWith('./');
      const advice = needsDot ? '; targets must start with "./"' : '';
      return `Invalid "${isImport ? 'imports' : 'exports'}" ${what} in the package config ${path}${from(importer)}${advice}`;
    },
  ],
  ERR_INVALID_RETURN_PROPERTY_VALUE: [
    TypeError,
    (expected, hook, name, value) =>
      `Expected ${expected} to be returned for the "${name}" from the "${hook}" hook but got ${require('internal/errors/wording').describeValue(value)}.`,
  ],
  ERR_LOADER_CHAIN_INCOMPLETE: [
    Error,
    (owner, name) =>
      `"${owner} '${name}'" did not call the next hook in its chain and did not explicitly signal a short circuit. ` +
      "If this is intentional, include `shortCircuit: true` in the hook's return.",
  ],
  ERR_MODULE_NOT_FOUND: [
    Error,
    function (name, importer, url) {
      if (url) setUrl(this, url);
      const { ADVICE_ON_MISS } = require('internal/resolve/files');
      return `Cannot find ${url ? 'module' : 'package'} '${name}'${from(importer)}${ADVICE_ON_MISS}`;
    },
  ],
  ERR_PACKAGE_IMPORT_NOT_DEFINED: [
    TypeError,
    (request, path, importer) =>
      `Package import specifier "${request}" is not defined${path ? ` in package ${path}` : ''}${from(importer)}`,
  ],
  ERR_PACKAGE_PATH_NOT_EXPORTED: [
    Error,
    (path, subpath, importer) => {
      const what =
        subpath === '.' ? 'No "exports" main defined' : `Package subpath '${subpath}' is not defined by "exports"`;
      return `${what} in ${path}${from(importer)}`;
    },
  ],
  ERR_REQUIRE_ASYNC_MODULE: [
    Error,
    function (filename, requireStack) {
      Object.defineProperty(this, 'requireStack', { value: requireStack, writable: true, configurable: true });
      const trail = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
      return `require() cannot be used on an ESM graph with top-level await. Use import() instead.\nRequired module: ${filename}${trail}`;
    },
  ],
  ERR_REQUIRE_CYCLE_MODULE: [Error, (what, parent) => `Cannot ${what} in a cycle.${parent ? ` (from ${parent})` : ''}`],
  ERR_REQUIRE_ESM: [
    Error,
    (filename, parent, packagePath) => {
      const name = filename.slice(filename.lastIndexOf('/') + 1);
      const advice = packagePath
        ? `either rename ${name} to end in .cjs, change the requiring code to use dynamic import() which is available ` +
          `in all CommonJS modules, or change "type": "module" to "type": "commonjs" in ${packagePath} to treat all ` +
          '.js files as CommonJS (using .mjs for all ES modules instead).\n'
        : `change the require of ${name}${parent ? ` in ${parent}` : ''} to a dynamic import() which is available in ` +
          'all CommonJS modules.';
      return `require() of ES Module ${filename}${parent ? ` from ${parent}` : ''} not supported.\nInstead ${advice}`;
    },
  ],
  ERR_SOURCE_PHASE_NOT_DEFINED: [SyntaxError, (url) => `Source phase import object is not defined for module '${url}'`],
  ERR_UNKNOWN_BUILTIN_MODULE: [Error, (name) => `No such built-in module: ${name}`],
  ERR_UNKNOWN_FILE_EXTENSION: [TypeError, (extension, path) => `Unknown file extension "${extension}" for ${path}`],
  ERR_UNKNOWN_MODULE_FORMAT: [RangeError, (format, url) => `Unknown module format: ${format} for URL ${url}`],
  ERR_UNSUPPORTED_DIR_IMPORT: [
    Error,
    function (path, importer, url) {
      setUrl(this, url);
      return `Directory import '${path}' is not supported resolving ES modules${from(importer)}`;
    },
  ],
  ERR_UNSUPPORTED_ESM_URL_SCHEME: [
    Error,
    (protocol) =>
      `Only URLs with a scheme in: ${list(['file', 'data', 'node'], 'and')} are supported by the default ESM loader. Received protocol '${protocol}'`,
  ],
  ERR_UNSUPPORTED_RESOLVE_REQUEST: [
    TypeError,
    (specifier, base) =>
      `Failed to resolve module specifier "${specifier}" from "${base}": Invalid relative URL or base scheme is not hierarchical.`,
  ],
};
