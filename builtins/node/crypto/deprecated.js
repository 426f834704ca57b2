// The exports that warn when they are called. Programs may still test against the classes and extend them.

const { deprecate } = require('internal/deprecate');
const { Hash, Hmac } = require('node/crypto/hash');

exports.Hash = deprecate(Hash, 'crypto.Hash constructor is deprecated.', 'DEP0179');
exports.Hmac = deprecate(Hmac, 'crypto.Hmac constructor is deprecated.', 'DEP0181');

/** @type {(alias: string) => Function} `randomBytes`, with a warning under --pending-deprecation. */
exports.createRandomBytesAlias = (alias) => {
  const { randomBytes } = require('node/crypto/random');
  if (!require('internal/options').pendingDeprecation) return randomBytes;
  return deprecate(randomBytes, `crypto.${alias} is deprecated.`, 'DEP0115');
};
