// Writes a public or private key in the form that a program asks for.

const { createCodedError, createNativeError } = require('internal/errors');
const { isBytes, toBuffer } = require('node/crypto/bytes');
const { writePem } = require('node/crypto/der');
const { writers } = require('node/crypto/keys/asn1');

const LABEL_PREFIXES = { pkcs1: 'RSA ', sec1: 'EC ', pkcs8: '', spki: '' };

const incompatible = (type, why) => createCodedError('ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS', type, why);

/**
 * Checks the options before there is a key, since making one can take long.
 * @param {any} options
 * @param {string} keyType
 * @param {boolean} isPrivate
 * @param {string} [name] what messages call the options
 * @returns {(key: import('./record').KeyRecord) => any}
 */
function exporter(options, keyType, isPrivate, name = 'options') {
  if (typeof options !== 'object' || options === null)
    throw createCodedError('ERR_INVALID_ARG_TYPE', name, 'object', options);
  const { format, type, cipher, passphrase } = options;
  const invalid = (property) => createCodedError('ERR_INVALID_ARG_VALUE', `${name}.${property}`, options[property]);

  if (format === 'jwk' || (isPrivate ? ['raw-private', 'raw-seed'] : ['raw-public']).includes(format)) {
    if (isPrivate && passphrase !== undefined) throw incompatible(format, 'does not support encryption');
    return format === 'jwk'
      ? require('node/crypto/keys/jwk').toJwk
      : (key) => require('node/crypto/keys/raw').toRaw(key, format, type);
  }
  if (format !== 'pem' && format !== 'der') throw invalid('format');
  if (!(isPrivate ? ['pkcs1', 'pkcs8', 'sec1'] : ['pkcs1', 'spki']).includes(type)) throw invalid('type');
  if (type === 'pkcs1' && keyType !== 'rsa') throw incompatible(type, 'can only be used for RSA keys');
  if (type === 'sec1' && keyType !== 'ec') throw incompatible(type, 'can only be used for EC keys');

  const label = `${LABEL_PREFIXES[type]}${isPrivate ? 'PRIVATE' : 'PUBLIC'} KEY`;
  const wrap = (as, bytes) => (format === 'pem' ? writePem(as, bytes) : bytes);
  if (!isPrivate || ((cipher === undefined || cipher === null) && passphrase === undefined)) {
    return (key) => wrap(label, writers[type](key));
  }

  if (typeof cipher !== 'string') throw invalid('cipher');
  if (format === 'der' && type !== 'pkcs8') throw incompatible(type, 'does not support encryption');
  if (typeof passphrase !== 'string' && !isBytes(passphrase)) throw invalid('passphrase');
  if (!require('node/crypto/cipher_table').findCipher(cipher)) throw createNativeError('ERR_CRYPTO_UNKNOWN_CIPHER');
  const secret = toBuffer(passphrase, 'passphrase', options.encoding);
  const { encryptPkcs8, encryptWithHeader } = require('node/crypto/keys/passphrase');
  if (type !== 'pkcs8') return (key) => encryptWithHeader(label, writers[type](key), cipher, secret);
  return (key) => wrap(`ENCRYPTED ${label}`, encryptPkcs8(writers.pkcs8(key), cipher, secret));
}

module.exports = { exporter };
