// `fetch` and its classes. Libraries often only test for them, so each loads when it is first read.

const { defineLazyProperties } = require('internal/lazy');

/**
 * @param {any} input
 * @param {any} [init]
 * @returns {Promise<any>}
 */
exports.fetch = function fetch(input, init = undefined) {
  return require('web/fetch/fetch').fetch(input, init, arguments.length);
};

defineLazyProperties(exports, 'web/fetch/form_data', ['FormData']);
defineLazyProperties(exports, 'web/fetch/headers', ['Headers']);
defineLazyProperties(exports, 'web/fetch/request', ['Request']);
defineLazyProperties(exports, 'web/fetch/response', ['Response']);
