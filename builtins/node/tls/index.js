// node:tls. Programs may change the defaults here, and replace `checkServerIdentity` and `createSecureContext`.

const { defineLazyProperties } = require('internal/lazy');
const options = require('internal/options');

/** @type {Record<string, any>} */
const tls = {};
module.exports = tls;

const from = (file, names) => defineLazyProperties(tls, `node/tls/${file}`, names.split(' '));

tls.CLIENT_RENEG_LIMIT = 3;
tls.CLIENT_RENEG_WINDOW = 600;
tls.DEFAULT_ECDH_CURVE = 'auto';
tls.DEFAULT_MIN_VERSION = options.tlsMinVersion ?? 'TLSv1.2';
tls.DEFAULT_MAX_VERSION = options.tlsMaxVersion ?? 'TLSv1.3';

from('suites', 'DEFAULT_CIPHERS getCiphers');
if (options.tlsCipherList !== undefined) tls.DEFAULT_CIPHERS = options.tlsCipherList;
from('trust', 'getCACertificates setDefaultCACertificates');
from('alpn', 'convertALPNProtocols');
from('identity', 'checkServerIdentity');
from('context', 'createSecureContext SecureContext');
from('socket', 'TLSSocket');
from('server', 'Server createServer');
from('connect', 'connect');

Object.defineProperty(tls, 'rootCertificates', {
  enumerable: true,
  get: () => require('node/tls/trust').getCACertificates('bundled'),
});
