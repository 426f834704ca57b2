// The style of regular expressions: each token's colour depends on its kind and on how deeply its group nests.

const { inspect } = require('internal/inspect');

const DEFAULT_COLORS = ['green', 'red', 'yellow', 'cyan', 'magenta'];

// Offsets into the palette, which are added to the nesting depth.
const DELIMITER = 0;
const BRACKET = 1;
const LITERAL = 2;
const SPECIAL = 3;
const OPERATOR = 4;

const NAMED_ESCAPE = /(\\[pPu]\{)([^}]*)(\})|(\\k<)([^>]*)(>)/y;
const ESCAPE = /\\(?:[pPu]\{|x[\da-fA-F]{2}|\d+|[^]?)/y;
const GROUP = /\((?:(?<prefix>\?(?:<?[=!]|:))|\?<(?<name>[^>]*)>|(?<modifier>\?))?/y;
const QUANTIFIER = /\{(?<minimum>\d+)(?<comma>,?)(?<maximum>\d*)\}/y;

const isDefined = (capture) => capture !== undefined;

function getPalette() {
  const resolveColors = (names) => names.map((name) => inspect.colors[name]).filter(Boolean);
  const { colors } = highlightRegExp;
  const palette = Array.isArray(colors) ? resolveColors(colors) : [];
  return palette.length > 0 ? palette : resolveColors(DEFAULT_COLORS);
}

/**
 * @param {string} text a regular expression literal, which the name of a subclass may precede
 * @returns {string} `text` with colour codes
 */
function highlightRegExp(text) {
  const palette = getPalette();
  const end = text.lastIndexOf('/');
  let index = text.indexOf('/');
  if (index === end) return text;
  let output = text.slice(0, index);
  let depth = 0;
  let classStart = -1;
  const emitToken = (token, offset) => {
    if (!token) return;
    const { 0: on, 1: off } = palette[Math.max(depth + offset, 0) % palette.length];
    output += `\x1b[${on}m${token}\x1b[${off}m`;
    index += token.length;
  };
  const matchToken = (pattern) => {
    pattern.lastIndex = index;
    return pattern.exec(text);
  };

  emitToken('/', DELIMITER);
  while (index < end) {
    const character = String.fromCodePoint(text.codePointAt(index));
    if (character === '\\') {
      const { 0: opening, 1: name, 2: closing } = matchToken(NAMED_ESCAPE)?.slice(1).filter(isDefined) ?? [];
      if (opening) {
        const offset = (closing === '>' ? DELIMITER : BRACKET) + Number(classStart !== -1);
        emitToken(opening, offset);
        emitToken(name, offset + 1);
        emitToken(closing, offset);
      } else {
        emitToken(matchToken(ESCAPE)[0], LITERAL);
      }
    } else if (classStart !== -1) {
      const isRange = character === '-' && index > classStart + 1 && text[index + 1] !== ']';
      if (character === ']') classStart = -1;
      emitToken(character, character === ']' ? BRACKET : isRange ? SPECIAL : LITERAL);
    } else if (character === '[') {
      classStart = index;
      emitToken(character, BRACKET);
    } else if (character === '(') {
      const { prefix, name, modifier } = matchToken(GROUP).groups;
      emitToken(character, BRACKET);
      emitToken(name ? '?<' : prefix, BRACKET);
      emitToken(name ?? modifier, LITERAL);
      emitToken(name && '>', BRACKET);
      depth++;
    } else if (character === ')') {
      depth--;
      emitToken(character, BRACKET);
    } else if (character === '{' && matchToken(QUANTIFIER)) {
      const { minimum, comma, maximum } = matchToken(QUANTIFIER).groups;
      emitToken('{', BRACKET);
      emitToken(minimum, SPECIAL);
      emitToken(comma, LITERAL);
      emitToken(maximum, SPECIAL);
      emitToken('}', BRACKET);
    } else {
      emitToken(character, '^$|*+?,'.includes(character) ? OPERATOR : character === '.' ? SPECIAL : LITERAL);
    }
  }
  if (index === end) emitToken('/', DELIMITER);
  emitToken(text.slice(index), BRACKET);
  return output;
}
highlightRegExp.colors = [...DEFAULT_COLORS];

module.exports = { highlightRegExp };
