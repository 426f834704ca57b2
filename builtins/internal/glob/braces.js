// Brace expansion, as a shell does it: `a{b,c}` and `{1..3}`.

const { createCodedError } = require('internal/errors');

const MAX_EXPANSIONS = 100000;
const MAX_CHARACTERS = 2 ** 23;
const RANGE = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i;

function checkCount(count) {
  if (count > MAX_EXPANSIONS)
    throw createCodedError('ERR_OUT_OF_RANGE', 'pattern', `<= ${MAX_EXPANSIONS} choices`, count);
}

function expandRange(body) {
  const match = RANGE.exec(body);
  if (!match) return undefined;
  const [, low, high, lowLetter, highLetter, stride] = match;
  const [first, last] = low ? [+low, +high] : [lowLetter.charCodeAt(0), highLetter.charCodeAt(0)];
  const step = (+stride || 1) * (first <= last ? 1 : -1);
  const length = Math.floor((last - first) / step) + 1;
  checkCount(length);
  const width = /^-?0\d/.test(low) || /^-?0\d/.test(high) ? Math.max(low.length, high.length) : 0;
  const show = (n) => (n < 0 ? `-${`${-n}`.padStart(width - 1, '0')}` : `${n}`.padStart(width, '0'));
  return Array.from({ length }, (_, i) => (low ? show : String.fromCharCode)(first + i * step));
}

/** Finds the first pair of braces to close that offers a choice. */
function firstChoice(pattern) {
  const open = [];
  for (let at = 0; at < pattern.length; at++) {
    if (pattern[at] === '{') open.push([at]);
    else if (pattern[at] === ',') open.at(-1)?.push(at);
    else if (pattern[at] === '}' && open.length > 0) {
      const marks = open.pop();
      const pieces = marks.map((mark, i) => pattern.slice(mark + 1, marks[i + 1] ?? at));
      const choices = pieces.length > 1 ? pieces : expandRange(pieces[0]);
      if (choices && pattern[marks[0] - 1] !== '$') return { start: marks[0], end: at + 1, choices };
    }
  }
}

/**
 * @param {string} pattern
 * @returns {string[]}
 */
module.exports = function expandBraces(pattern) {
  const expanded = [];
  const seen = new Set([pattern]);
  let characters = 0;
  for (const text of seen) {
    const found = firstChoice(text);
    characters += (found?.choices.length ?? 0) * (text.length - (found?.end ?? 0) + (found?.start ?? 0));
    if (characters > MAX_CHARACTERS) {
      throw createCodedError(
        'ERR_OUT_OF_RANGE',
        'pattern',
        `<= ${MAX_CHARACTERS} characters when expanded`,
        characters,
      );
    }
    if (!found) expanded.push(text);
    else for (const choice of found.choices) seen.add(text.slice(0, found.start) + choice + text.slice(found.end));
    checkCount(seen.size);
  }
  return expanded;
};
