// Turns a URL into the options of `http.request()`.

const { validateObject } = require('internal/validators');

/**
 * @param {any} url
 * @returns {Record<string, any>}
 */
function urlToHttpOptions(url) {
  validateObject(url, 'url');
  const { hostname, pathname, search, port, username, password } = url;
  // Programs hang further options on the URL itself.
  const options = { __proto__: null, ...url, protocol: url.protocol };
  options.hostname = hostname?.[0] === '[' ? hostname.slice(1, -1) : hostname;
  Object.assign(options, { hash: url.hash, search, pathname, path: (pathname || '') + (search || ''), href: url.href });
  if (port !== '') options.port = Number(port);
  if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return options;
}

module.exports = { urlToHttpOptions };
