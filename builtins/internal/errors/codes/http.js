// Errors of URL and HTTP.

const { inspect } = require('internal/errors/wording');

module.exports = {
  ERR_HTTP_BODY_NOT_ALLOWED: [Error, 'Adding content for this request method or response status is not allowed.'],
  ERR_HTTP_CONTENT_LENGTH_MISMATCH: [
    Error,
    (actual, declared) =>
      `Response body's content-length of ${actual} byte(s) does not match the content-length of ${declared} byte(s) set in header`,
  ],
  ERR_HTTP_HEADERS_SENT: [Error, (verb) => `Cannot ${verb} headers after they are sent to the client`],
  ERR_HTTP_INVALID_HEADER_VALUE: [TypeError, (value, name) => `Invalid value "${value}" for header "${name}"`],
  ERR_HTTP_INVALID_STATUS_CODE: [
    RangeError,
    (code) => `Invalid status code: ${typeof code === 'object' ? inspect(code) : String(code)}`,
  ],
  ERR_HTTP_REQUEST_TIMEOUT: [Error, 'Request timeout'],
  ERR_HTTP_SOCKET_ASSIGNED: [Error, 'ServerResponse has an already assigned socket'],
  ERR_HTTP_SOCKET_ENCODING: [Error, 'Changing the socket encoding is not allowed per RFC7230 Section 3.'],
  ERR_HTTP_TRAILER_INVALID: [Error, 'Trailers are invalid with this transfer encoding'],
  ERR_INVALID_CHAR: [
    TypeError,
    (place, field) => `Invalid character in ${place}${field === undefined ? '' : ` ["${field}"]`}`,
  ],
  ERR_INVALID_FILE_URL_HOST: [TypeError, (platform) => `File URL host must be "localhost" or empty on ${platform}`],
  ERR_INVALID_FILE_URL_PATH: [
    TypeError,
    /** @this {any} */
    function (reason, input) {
      this.input = input;
      return `File URL path ${reason}`;
    },
  ],
  ERR_INVALID_HTTP_TOKEN: [TypeError, (what, token) => `${what} must be a valid HTTP token ["${String(token)}"]`],
  ERR_INVALID_PROTOCOL: [TypeError, (given, expected) => `Protocol "${given}" not supported. Expected "${expected}"`],
  ERR_INVALID_TUPLE: [TypeError, (what, shape) => `${what} must be an iterable ${shape} tuple`],
  ERR_INVALID_URI: [URIError, 'URI malformed'],
  ERR_INVALID_URL: [
    TypeError,
    /** @this {any} The message leaves the URL out, as it may hold a password. */
    function (input) {
      this.input = input;

      return 'Invalid URL';
    },
  ],
  ERR_INVALID_URL_SCHEME: [TypeError, (scheme) => `The URL must be of scheme ${scheme}`],
  ERR_UNESCAPED_CHARACTERS: [TypeError, (what) => `${what} contains unescaped characters`],
};
