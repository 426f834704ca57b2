// Splits a URL pattern into tokens (https://urlpattern.spec.whatwg.org/#tokenizing).

const { createNativeError } = require('internal/errors');

const NAME = /[$_\p{ID_Start}][$\u200c\u200d\p{ID_Continue}]*/uy;
/** A run of characters that delimit nothing, in a pattern or in a URL, is one token. */
const PLAIN_TEXT = /[^*{}+?\\:(/@#[\]]+/y;

/** @typedef {{ type: string, index: number, value: string }} Token `type` is a word, or one of `{`, `}`, `*`. */

/** @type {() => never} */
function throwInvalidPattern() {
  throw createNativeError('ERR_INVALID_URL_PATTERN', 'Failed to construct URLPattern', TypeError);
}

/** The index after the parenthesis that closes the one at `start`, or 0 if the group is invalid. */
function findRegExpEnd(input, start) {
  if (input[start + 1] === '?' || input[start + 1] === ')') return 0;
  let depth = 1;
  for (let index = start + 1; index < input.length; index++) {
    const char = input[index];
    if (char === '\\') index++;
    if (input.charCodeAt(index) > 127) return 0;
    if (char === ')' && --depth === 0) return index + 1;
    if (char !== '(') continue;
    if (input[index + 1] !== '?') return 0;
    depth++;
  }
  return 0;
}

const readCodePoint = (input, index) => String.fromCodePoint(input.codePointAt(index));

/** @type {(input: string, isLenient?: boolean) => Token[]} */
function tokenize(input, isLenient = false) {
  const tokens = [];
  for (let index = 0, end; index < input.length; index = end) {
    PLAIN_TEXT.lastIndex = index;
    const char = PLAIN_TEXT.test(input) ? input.slice(index, PLAIN_TEXT.lastIndex) : input[index];
    let type = 'char';
    let value = char;
    end = index + char.length;
    if (char === '*' || char === '{' || char === '}') type = char;
    else if (char === '+' || char === '?') type = 'modifier';
    else if (char === '\\') {
      type = 'escaped';
      value = end < input.length ? readCodePoint(input, end) : '';
      end += value.length;
    } else if (char === ':') {
      type = 'name';
      NAME.lastIndex = end;
      value = NAME.exec(input)?.[0] ?? '';
      end += value.length;
    } else if (char === '(') {
      type = 'regexp';
      end = findRegExpEnd(input, index);
      value = end === 0 ? '' : input.slice(index + 1, end - 1);
    }
    if (value === '') {
      if (!isLenient) throwInvalidPattern();
      [type, value, end] = ['invalid', char, index + 1];
    }
    tokens.push({ type, index, value });
  }
  tokens.push({ type: 'end', index: input.length, value: '' });
  return tokens;
}

module.exports = { throwInvalidPattern, tokenize };
