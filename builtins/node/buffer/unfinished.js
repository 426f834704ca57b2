// Finds where a piece of UTF-8 was cut in the middle of a character.

/** @type {(lead: number) => number} How many bytes the character that starts with `lead` has. */
const utf8Size = (lead) => (lead < 0xc0 || lead >= 0xf8 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);

/** @type {(bytes: Uint8Array) => number} How many bytes at the end begin a character without finishing it. */
function unfinishedUtf8(bytes) {
  const { length } = bytes;
  for (let count = 1; count <= 3 && count <= length; count++) {
    const byte = bytes[length - count];
    if (byte < 0x80) return 0;
    if (byte >= 0xc0) return utf8Size(byte) > count ? count : 0;
  }
  return 0;
}

module.exports = { utf8Size, unfinishedUtf8 };
