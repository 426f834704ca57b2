// The errors of the TLS protocol, in the shape that Node gives OpenSSL's.

const { createNativeError } = require('internal/errors');

/**
 * @param {string} reason OpenSSL's words, which also make the code
 * @param {string} [detail]
 * @returns {Error & Record<string, any>}
 */
function sslError(reason, detail) {
  const error = new Error(`SSL routines::${reason}${detail ? ` (${detail})` : ''}`);
  const code = `ERR_SSL_${reason.toUpperCase().replaceAll(' ', '_')}`;
  return Object.assign(error, { library: 'SSL routines', reason, code });
}

/** @type {(message: string) => Error & Record<string, any>} */
const resetError = (message) => createNativeError('ECONNRESET', message);

module.exports = { sslError, resetError };
