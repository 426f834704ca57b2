// Text as a terminal shows it: without its escape sequences, and in columns.

const { textWidth } = internalBinding('types');

// An operating system command up to its terminator, or a control sequence up to its final character.
const ESCAPE_SEQUENCE =
  /(?:\x1b\]|\x9d)[^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|[\x1b\x9b][[\]()#;?]*(?:\d{1,4}(?:[;:]\d{0,4})*)?[\dA-PR-TZcf-nq-uy=><~]/g;

/** @type {(text: string) => string} */
const stripEscapes = (text) =>
  text.includes('\x1b') || text.includes('\x9b') ? text.replace(ESCAPE_SEQUENCE, '') : text;

/** @type {(text: string) => number} */
const displayWidth = (text) => textWidth(stripEscapes(text));

module.exports = { stripEscapes, displayWidth };
