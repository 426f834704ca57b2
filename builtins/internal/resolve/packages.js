// package.json files, as both loaders read them.

const { createCodedError } = require('internal/errors');
const { readIfFile, dirname } = internalBinding('modules');
const { endsWith, indexOf, slice, parseJson } = primordials;

/**
 * @typedef {object} Package
 * @property {string} folder
 * @property {string} path of the package.json
 * @property {string} [name]
 * @property {string} [main]
 * @property {string} [type]
 * @property {any} [exports]
 * @property {any} [imports]
 * @property {object} [subpaths] `exports` in its long form
 */

const packages = { __proto__: null };
const text = (value) => (typeof value === 'string' ? value : undefined);

/** @param {string} source */
const withoutBom = (source) => (source[0] === '\ufeff' ? slice(source, 1) : source);

/**
 * The package whose package.json is in `folder`.
 * @param {string} folder
 * @param {string} [importing] for the message
 * @returns {Package | undefined}
 */
function packageAt(folder, importing) {
  const known = packages[folder];
  if (known !== undefined) return known;
  const path = folder === '/' ? '/package.json' : `${folder}/package.json`;
  const source = readIfFile(path);
  if (source === undefined) return undefined;
  let json;
  try {
    json = parseJson(withoutBom(source));
    if (typeof json !== 'object' || json === null) throw new TypeError('It is not an object');
  } catch (error) {
    throw createCodedError('ERR_INVALID_PACKAGE_CONFIG', path, importing, error.message);
  }
  primordials.setPrototypeOf(json, null);
  const { name, main, type, exports, imports } = json;
  packages[folder] = { folder, path, name: text(name), main: text(main), type, exports: exports ?? undefined, imports };
  return packages[folder];
}

const scopes = { __proto__: null };

/**
 * The nearest package above a file.
 * @param {string} filename
 * @returns {Package | undefined}
 */
function packageOf(filename) {
  const folder = dirname(filename);
  if (folder in scopes) return scopes[folder];
  if (folder === filename || endsWith(folder, '/node_modules')) return undefined;
  scopes[folder] = packageAt(folder) ?? packageOf(folder);
  return scopes[folder];
}

/**
 * Splits "@scope/name/x" into "@scope/name" and "./x".
 * @param {string} request
 */
function splitRequest(request) {
  let end = indexOf(request, '/');
  if (request[0] === '@' && end !== -1) end = indexOf(request, '/', end + 1);
  if (end === -1) return { name: request, subpath: '.' };
  return { name: slice(request, 0, end), subpath: `.${slice(request, end)}` };
}

module.exports = { packageAt, packageOf, splitRequest, withoutBom };
