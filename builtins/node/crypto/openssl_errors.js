// The errors that Node takes from OpenSSL's error queue.

/** Programs match on these codes and texts: number, library, the library's part of the code. */
const OPENSSL_REASONS = {
  'bad decrypt': ['1C800064', 'Provider routines', ''],
  'wrong final block length': ['1C80006B', 'Provider routines', ''],
  'failed during derivation': ['1C8000A4', 'Provider routines', ''],
  'mismatching domain parameters': ['1C8000CB', 'Provider routines', ''],
  'invalid digest': ['1C80007A', 'Provider routines', ''],
  'digest not allowed': ['1C8000AE', 'Provider routines', ''],
  'pss saltlen too small': ['1C8000AC', 'Provider routines', ''],
  'illegal or unsupported padding mode': ['1C8000A5', 'Provider routines', ''],
  unsupported: ['1E08010C', 'DECODER routines', ''],
  'interrupted or cancelled': ['07880109', 'common libcrypto routines', 'CRYPTO_'],
  'different key types': ['03000065', 'digital envelope routines', 'EVP_'],
  'operation not supported for this keytype': ['03000096', 'digital envelope routines', 'EVP_'],
  'not xof or invalid length': ['030000B2', 'digital envelope routines', 'EVP_'],
  'no start line': ['0480006C', 'PEM routines', 'PEM_'],
  'ASN1 lib': ['0488000D', 'PEM routines', 'PEM_'],
  'wrong tag': ['068000A8', 'asn1 encoding routines', 'ASN1_'],
  'key values mismatch': ['05800074', 'x509 certificate routines', 'X509_'],
  'modulus too small': ['0280007E', 'Diffie-Hellman routines', 'DH_'],
  'modulus too large': ['02800067', 'Diffie-Hellman routines', 'DH_'],
  'bad generator': ['02800072', 'Diffie-Hellman routines', 'DH_'],
  'bignum too long': ['01800072', 'bignum routines', 'BN_'],
  'digest too big for rsa key': ['02000070', 'rsa routines', 'RSA_'],
  'data too large for key size': ['0200006E', 'rsa routines', 'RSA_'],
  'data too small for key size': ['0200007A', 'rsa routines', 'RSA_'],
  'invalid padding': ['0200008A', 'rsa routines', 'RSA_'],
};

/**
 * @param {keyof typeof OPENSSL_REASONS} reason
 * @returns {Error & Record<string, any>}
 */
function opensslError(reason) {
  const [number, library, prefix] = OPENSSL_REASONS[reason];
  const error = new Error(`error:${number}:${library}::${reason}`);
  Error.captureStackTrace(error, opensslError);
  const code = `ERR_OSSL_${prefix}${reason.toUpperCase().replaceAll(' ', '_')}`;
  return Object.assign(error, { library, reason, code });
}

module.exports = { opensslError };
