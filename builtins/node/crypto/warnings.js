// The runtime deprecations of node:crypto. Each function emits its warning once.

const { deprecate } = require('internal/deprecate');

/** @type {(code: string, subject: string) => () => void} */
const createWarning = (code, subject) => deprecate(() => {}, `${subject} is deprecated.`, code);

module.exports = {
  warnOfSetPublicKey: createWarning('DEP0031', 'ecdh.setPublicKey()'),
  warnOfDefaultLength: createWarning(
    'DEP0198',
    'Creating SHAKE128/256 digests without an explicit options.outputLength',
  ),
  warnOfCryptoKey: createWarning('DEP0203', 'Passing a CryptoKey to node:crypto functions'),
  warnOfNonExtractableKey: createWarning('DEP0204', 'Passing a non-extractable CryptoKey to KeyObject.from()'),
};
