// crypto.Certificate, which reads a signed public key and challenge (SPKAC).

const { Buffer } = require('node/buffer');
const { toBuffer } = require('node/crypto/bytes');
const { isSignedBy } = require('node/crypto/certificate');
const der = require('node/crypto/der');
const { readers } = require('node/crypto/keys/asn1');

function withSpkac(spkac, encoding, otherwise, use) {
  const text = toBuffer(spkac, 'spkac', encoding);
  require('internal/validators').validateInt32(text.length, 'spkac.byteLength');
  try {
    const signed = der.read(Buffer.from(text.toString('latin1'), 'base64'));
    const [keyInfo, challenge] = signed.items[0].items;
    return use({ signed, keyInfo, challenge });
  } catch {
    return otherwise;
  }
}

const methods = {
  verifySpkac: (spkac, encoding) =>
    withSpkac(spkac, encoding, false, ({ signed, keyInfo }) => isSignedBy(signed, readers.spki(keyInfo.raw))),
  exportPublicKey: (spkac, encoding) =>
    withSpkac(spkac, encoding, '', ({ keyInfo }) => Buffer.from(der.writePem('PUBLIC KEY', keyInfo.raw))),
  exportChallenge: (spkac, encoding) => withSpkac(spkac, encoding, '', ({ challenge }) => challenge.body),
};

/**
 * Its methods are static too.
 * @returns {void}
 */
function Certificate() {
  if (!new.target) return new Certificate();
}
Object.assign(Certificate, methods);
Object.assign(Certificate.prototype, methods);

module.exports = { Certificate };
