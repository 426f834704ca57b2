// The symmetric ciphers, by OpenSSL's names and numbers.

const { createCodedError } = require('internal/errors');
const { validateInt32, validateObject } = require('internal/validators');

/**
 * `engine` is the binding's name for the mode.
 * @typedef {{ name: string, nid: number, mode: string, engine: string, blockSize: number, ivLength: number,
 *   keyLength: number }} CipherInfo
 */

/** @type {Map<string | number, CipherInfo>} */
const table = new Map();
const listed = [];

function add(names, nid, mode, engine, blockSize, ivLength, keyLength) {
  const info = { name: names[0].toLowerCase(), nid, mode, engine, blockSize, ivLength, keyLength };
  table.set(nid, info);
  for (const name of names) table.set(name.toLowerCase(), info);
  listed.push(...names);
}

for (const [step, bits] of [128, 192, 256].entries()) {
  const aes = (names, nid, mode, blockSize, ivLength, engine = mode) =>
    add(names, nid, mode, engine, blockSize, ivLength, bits / 8);
  aes([`aes-${bits}-ecb`], 418 + 4 * step, 'ecb', 16, 0);
  aes([`aes-${bits}-cbc`, `aes${bits}`], 419 + 4 * step, 'cbc', 16, 16);
  aes([`aes-${bits}-ofb`], 420 + 4 * step, 'ofb', 1, 16);
  aes([`aes-${bits}-cfb`], 421 + 4 * step, 'cfb', 1, 16);
  aes([`aes-${bits}-ctr`], 904 + step, 'ctr', 1, 16);
  aes([`id-aes${bits}-GCM`, `aes-${bits}-gcm`], 895 + 3 * step, 'gcm', 1, 12);
  aes([`id-aes${bits}-CCM`, `aes-${bits}-ccm`], 896 + 3 * step, 'ccm', 1, 12);
  aes([`id-aes${bits}-wrap`, `aes${bits}-wrap`], 788 + step, 'wrap', 8, 8);
  aes([`id-aes${bits}-wrap-pad`], 897 + 3 * step, 'wrap', 8, 4, 'wrap-pad');
}
add(['des-ede3', 'des-ede3-ecb'], 33, 'ecb', 'des3', 8, 0, 24);
add(['des-ede3-cbc', 'des3'], 44, 'cbc', 'des3', 8, 8, 24);
add(['chacha20-poly1305'], 1018, 'stream', 'chacha20-poly1305', 1, 12, 32);
add(['chacha20'], 1019, 'stream', 'chacha20', 1, 16, 32);

/** @type {(name: string | number) => CipherInfo | undefined} */
const findCipher = (name) => table.get(typeof name === 'string' ? name.toLowerCase() : name);

/** @type {(cipher: CipherInfo, length: number) => boolean} */
function takesIvLength({ mode, ivLength }, length) {
  if (mode === 'gcm') return length > 0;
  return mode === 'ccm' ? length >= 7 && length <= 13 : length === ivLength;
}

/** @type {(nameOrNid: string | number, options?: { keyLength?: number, ivLength?: number }) => object | undefined} */
function getCipherInfo(nameOrNid, options = {}) {
  if (typeof nameOrNid === 'number') validateInt32(nameOrNid, 'nameOrNid');
  else if (typeof nameOrNid !== 'string') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'nameOrNid', ['string', 'number'], nameOrNid);
  }
  validateObject(options, 'options');
  if (options.keyLength !== undefined) validateInt32(options.keyLength, 'options.keyLength');
  if (options.ivLength !== undefined) validateInt32(options.ivLength, 'options.ivLength');
  const cipher = findCipher(nameOrNid);
  if (!cipher) return undefined;
  const { mode, name, nid, blockSize } = cipher;
  const { keyLength = cipher.keyLength, ivLength = cipher.ivLength } = options;
  if (keyLength !== cipher.keyLength || !takesIvLength(cipher, ivLength)) return undefined;
  return { mode, name, nid, ...(mode !== 'stream' && { blockSize }), ...(ivLength > 0 && { ivLength }), keyLength };
}

module.exports = { findCipher, takesIvLength, getCipherInfo, getCiphers: () => listed.toSorted() };
