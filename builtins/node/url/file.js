// Between paths and file: URLs.

const binding = internalBinding('url');
const { createCodedError } = require('internal/errors');
const { validateString } = require('internal/validators');
const { URL, isURL } = require('web/url');

// An absolute path that resolving would leave as it is.
const UNRESOLVED = /^[^/]|^$|\/\/|\/\.\.?(?:\/|$)/;

/**
 * @param {string} path
 * @param {{ windows?: boolean } | null} [options]
 * @returns {any} a URL
 */
function pathToFileURL(path, options = undefined) {
  validateString(path, 'path');
  if (options?.windows) return require('node/url/windows').toUrl(path);
  let absolute = UNRESOLVED.test(path) ? require('node/path').resolve(path) : path;
  if (path.endsWith('/') && !absolute.endsWith('/')) absolute += '/';
  return new URL(`file://${binding.encodePath(absolute)}`);
}

function toFileUrl(url, isWindows) {
  if (typeof url === 'string') url = new URL(url);
  else if (!isURL(url)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'path', ['string', 'URL'], url);
  if (url.protocol !== 'file:') throw createCodedError('ERR_INVALID_URL_SCHEME', 'file');
  if (!isWindows && url.hostname !== '') throw createCodedError('ERR_INVALID_FILE_URL_HOST', process.platform);
  return url;
}

/**
 * @param {any} input a string or a URL
 * @param {{ windows?: boolean } | null} [options]
 * @returns {string}
 */
function fileURLToPath(input, options = undefined) {
  const url = toFileUrl(input, options?.windows);
  if (options?.windows) return require('node/url/windows').toPath(url);
  const { pathname } = url;
  if (!pathname.includes('%')) return pathname;
  if (/%2f/i.test(pathname)) {
    throw createCodedError('ERR_INVALID_FILE_URL_PATH', 'must not include encoded / characters', url);
  }
  return decodeURIComponent(pathname);
}

/**
 * The same as `fileURLToPath`, for paths that are not UTF-8.
 * @param {any} input a string or a URL
 * @param {{ windows?: boolean } | null} [options]
 * @returns {Uint8Array}
 */
function fileURLToPathBuffer(input, options = undefined) {
  const url = toFileUrl(input, options?.windows);
  return binding.percentDecode(options?.windows ? require('node/url/windows').toEncodedPath(url) : url.pathname);
}

module.exports = { pathToFileURL, fileURLToPath, fileURLToPathBuffer };
