// The `url` module. Packages import it for one or two names, so each part loads when it is first read.

const { createCodedError } = require('internal/errors');
const { defineLazyProperties } = require('internal/lazy');

/** @type {any} */
const url = {};
module.exports = url;

function convertDomain(args, conversion) {
  if (args.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'domain');
  return internalBinding('url')[conversion](`${args[0]}`);
}

defineLazyProperties(url, 'node/url/legacy', ['Url', 'parse', 'resolve', 'resolveObject', 'format']);
defineLazyProperties(url, 'web/url', ['URL', 'URLSearchParams']);
defineLazyProperties(url, 'web/url/pattern', ['URLPattern']);
defineLazyProperties(url, 'node/url/file', ['pathToFileURL', 'fileURLToPath', 'fileURLToPathBuffer']);
defineLazyProperties(url, 'node/url/http_options', ['urlToHttpOptions']);

/** @type {(domain: string) => string} */
url.domainToASCII = (...args) => convertDomain(args, 'domainToAscii');

/** @type {(domain: string) => string} */
url.domainToUnicode = (...args) => convertDomain(args, 'domainToUnicode');
