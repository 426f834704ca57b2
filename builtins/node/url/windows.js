// File URLs for the `windows` option of the functions in ./file.

const binding = internalBinding('url');
const { createCodedError } = require('internal/errors');
const { URL } = require('web/url');

const encode = (path) => binding.encodePath(path.replaceAll('\\', '/'));

/** @type {(path: string) => any} */
function toUrl(path) {
  const plain = path.replace(/^\\\\\?\\UNC\\/, '\\\\').replace(/^\\\\\?\\/, '');
  if (plain.startsWith('\\\\')) {
    const hostEnd = plain.indexOf('\\', 2);
    if (hostEnd < 0) throw createCodedError('ERR_INVALID_ARG_VALUE', 'path', path, 'Missing UNC resource path');
    if (hostEnd === 2) throw createCodedError('ERR_INVALID_ARG_VALUE', 'path', path, 'Empty UNC servername');
    const host = binding.domainToAscii(plain.slice(2, hostEnd).replace(/[#/?].*|[\t\n\r]/gs, ''));
    if (!host) throw createCodedError('ERR_INVALID_URL', path);
    return new URL(`file://${host}${encode(plain.slice(hostEnd))}`);
  }
  let absolute = encode(require('node/path').win32.resolve(plain));
  if (/[\\/]$/.test(plain) && !absolute.endsWith('/')) absolute += '/';
  return new URL(`file:///${absolute.replace(/^\//, '')}`);
}

/** @type {(url: any) => string} */
function toEncodedPath(url) {
  const path = url.pathname.replaceAll('/', '\\');
  if (url.hostname !== '') return `\\\\${binding.domainToUnicode(url.hostname)}${path}`;
  if (!/^\\[a-z](?::|%3a)/i.test(path)) throw createCodedError('ERR_INVALID_FILE_URL_PATH', 'must be absolute', url);
  return path.slice(1);
}

/** @type {(url: any) => string} */
function toPath(url) {
  if (/%2f|%5c/i.test(url.pathname)) {
    throw createCodedError('ERR_INVALID_FILE_URL_PATH', 'must not include encoded \\ or / characters', url);
  }
  return decodeURIComponent(toEncodedPath(url));
}

module.exports = { toUrl, toPath, toEncodedPath };
