// The deprecated module `_tls_common`.

const { SecureContext, createSecureContext } = require('node/tls/context');

process.emitWarning('The _tls_common module is deprecated. Use `node:tls` instead.', 'DeprecationWarning', 'DEP0192');

/**
 * Converts the `infoAccess` text of `certificate` and of its issuers to objects, in place.
 * @type {(certificate?: { infoAccess?: any, issuerCertificate?: object }) => object | null}
 */
function translatePeerCertificate(certificate) {
  if (!certificate) return null;
  const { issuerCertificate, infoAccess } = certificate;
  if (issuerCertificate != null && issuerCertificate !== certificate) {
    certificate.issuerCertificate = translatePeerCertificate(issuerCertificate);
  }
  if (infoAccess == null) return certificate;
  certificate.infoAccess = { __proto__: null };
  for (const line of infoAccess.split('\n')) {
    const colonIndex = line.indexOf(':');
    if (colonIndex < 0) continue;
    const value = line.slice(colonIndex + 1);
    (certificate.infoAccess[line.slice(0, colonIndex)] ??= []).push(value[0] === '"' ? JSON.parse(value) : value);
  }
  return certificate;
}

module.exports = { SecureContext, createSecureContext, translatePeerCertificate };
