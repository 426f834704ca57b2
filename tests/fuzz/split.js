/** Splits `bytes` into pieces. `seed` is a byte: its low 3 bits set their maximum length, and all of it their lengths. */
function splitBytes(bytes, seed) {
  const maxLength = 2 ** (seed & 7);
  const pieces = [];
  for (let offset = 0, state = seed + 1; offset < bytes.length; offset += pieces.at(-1).length) {
    state = (state * 75) % 65537;
    pieces.push(bytes.subarray(offset, offset + 1 + (state % maxLength)));
  }
  return pieces;
}

module.exports = { splitBytes };
