// Shows the line of source that an error is about, with carets under the place.

const { throwSite } = internalBinding('stack');

/** The errors whose stack already starts with their line. */
const marked = new WeakSet();
const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;
/** A minified file's one line would bury the error. */
const MAX_WIDTH = 1000;

/**
 * @param {string} heading the file and the line
 * @param {string} source
 * @param {number} line from 1
 * @param {number} column from 1
 * @param {number} length
 * @returns {string} three lines
 */
function excerpt(heading, source, line, column, length) {
  let text = source.split(LINE_BREAK, line)[line - 1] ?? '';
  let start = Math.max(0, column - 1);
  if (text.length > MAX_WIDTH) {
    const cut = Math.max(0, start - 60);
    text = `${cut > 0 ? '...' : ''}${text.slice(cut, cut + 120)}${cut + 120 < text.length ? '...' : ''}`;
    start = cut > 0 ? 63 : start;
  }
  const carets = '^'.repeat(Math.max(0, Math.min(length, text.length - start)));
  return `${heading}\n${text}\n${text.slice(0, start).replace(/[^\t]/g, ' ')}${carets}\n`;
}

/**
 * Puts the line in front of the error's stack, if it was thrown in `source`.
 * @param {any} error
 * @param {string} source
 * @param {string} filename
 * @param {{ lineOffset?: number, columnOffset?: number }} [placement]
 * @returns {any} the error
 */
function mark(error, source, filename, { lineOffset = 0, columnOffset = 0 } = {}) {
  const site = throwSite(error);
  if (site?.[0] !== filename || Object(error) !== error || marked.has(error)) return error;
  try {
    const { stack } = error;
    // A function's body is followed by a line that closes it.
    const line = Math.min(site[1] - lineOffset, source.split(LINE_BREAK).length);
    if (typeof stack !== 'string' || line < 1) return error;
    const column = line < site[1] - lineOffset ? Infinity : site[2] - (line === 1 ? columnOffset : 0);
    error.stack = `${excerpt(`${filename}:${line + lineOffset}`, source, line, column, site[3])}\n${stack}`;
    marked.add(error);
  } catch {
    // The stack is the program's own, and cannot be read or changed.
  }
  return error;
}

module.exports = { excerpt, mark, isMarked: (error) => marked.has(error) };
