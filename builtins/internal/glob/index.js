// Glob patterns. One compiles to alternatives, each a list of segments: a literal name, a RegExp, or ANY_DEPTH.

/** @typedef {string | RegExp | symbol} Segment */

const ANY_DEPTH = Symbol('**');
const CACHE_SIZE = 250;
const MAX_PATTERN = 65536;
const MAX_SOURCE = 2 ** 20;
const NAMED_CLASSES = {
  __proto__: null,
  alnum: '\\p{L}\\p{Nl}\\p{Nd}',
  alpha: '\\p{L}\\p{Nl}',
  ascii: '\\x00-\\x7f',
  blank: '\\p{Zs}\\t',
  cntrl: '\\p{Cc}',
  digit: '\\p{Nd}',
  graph: '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}',
  lower: '\\p{Ll}',
  print: '\\P{C}',
  punct: '\\p{P}',
  space: '\\p{Z}\\t\\r\\n\\v\\f',
  upper: '\\p{Lu}',
  word: '\\p{L}\\p{Nl}\\p{Nd}\\p{Pc}',
  xdigit: 'A-Fa-f0-9',
};
const TOKEN = /\[[!^]?(?:\[:\w+:\]|.)(?:\[:\w+:\]|[^\]])*\]|[?*+@!]\(|\*(?:\*(?!\())*|./gsu;

const literal = (char) => (/\w/.test(char) ? char : `\\u{${char.codePointAt(0).toString(16)}}`);

function translateClass(token) {
  const negated = token[1] === '!' || token[1] === '^';
  const members = token.slice(negated ? 2 : 1, -1).replace(/\[:(\w+):\]|(.)-(.)|./gsu, (all, name, low, high) => {
    if (name) return NAMED_CLASSES[name] ?? '';
    if (low) return low <= high ? `${literal(low)}-${literal(high)}` : '';
    return literal(all);
  });
  return `[${negated ? '^' : ''}${members}]`;
}

function checkSize(size, limit, when) {
  if (size <= limit) return;
  throw require('internal/errors').createCodedError(
    'ERR_OUT_OF_RANGE',
    'pattern',
    `<= ${limit} characters${when}`,
    size,
  );
}

/** The index of the `)` that closes the group at `start`, and the alternatives inside; undefined if it never closes. */
function readGroup(tokens, start) {
  const choices = [[]];
  for (let at = start + 1, depth = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (token === ')' && depth-- === 0) return { end: at, choices };
    if (token.length === 2 && token[1] === '(') depth++;
    if (token === '|' && depth === 0) choices.push([]);
    else choices.at(-1).push(token);
  }
}

/** Turns tokens into a regular expression's source. `after` is the source of what must follow them. */
function translate(tokens, after) {
  const plain = (token) => {
    if (token[0] === '*') return token.endsWith('(') ? '.*\\(' : '.*';
    if (token === '?') return '.';
    return token.length > 2 ? translateClass(token) : Array.from(token, literal).join('');
  };
  let source = '';
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    const group = token.length === 2 && token[1] === '(' && readGroup(tokens, at);
    if (group) {
      const rest = translate(tokens.slice(group.end + 1), after);
      // Each `!(…)` repeats all that follows it.
      checkSize(rest.length + after.length, MAX_SOURCE, ' when compiled');
      const body = group.choices.map((choice) => translate(choice, rest + after)).join('|');
      if (token === '!(') return `${source}(?!(?:${body})${rest}${after}).*${rest}`;
      return `${source}(?:${body})${token === '@(' ? '' : token[0]}${rest}`;
    }
    // Between two stars the first match is as good as any. Committing to it keeps `*a*a*a*b` from backtracking.
    const next = token[0] === '*' ? tokens.findIndex((later, i) => i > at && /^\*|.\($/.test(later)) : -1;
    if (next > at && !tokens[next].endsWith('(')) {
      const run = tokens.slice(at + 1, next).map(plain);
      source += `(?:(?!${run.join('')}).)*${run.join('')}`;
      at = next - 1;
    } else source += plain(token);
  }
  return source;
}

/** @returns {Segment} */
function compileSegment(text, dot) {
  if (text === '**') return ANY_DEPTH;
  if (!/[*?[(]/.test(text)) return text;
  const namesDot = dot || /^(?:\.|\[\.\]|[?*+@]\((?:[^)]*\|)?\.)/.test(text);
  return new RegExp(`^(?=.)${namesDot ? '(?!\\.\\.?$)' : '(?!\\.)'}${translate(text.match(TOKEN), '$')}$`, 'su');
}

/** Splits at slashes, and drops each inner `.` and each name that a `..` undoes. */
function split(path) {
  const names = [];
  const parts = path.split(/\/+/);
  parts.forEach((name, i) => {
    const previous = names.at(-1);
    if (name === '..' && previous && previous !== '..' && previous !== '.' && previous !== '**') names.pop();
    else if (name === '**' && previous === '**') return;
    else if (name !== '.' || i === 0 || i === parts.length - 1) names.push(name);
  });
  return names.length > 0 ? names : ['.'];
}

const cache = new Map();

/**
 * @param {string} pattern a backslash in it is a separator, not an escape
 * @param {boolean} [dot] whether wildcards match a leading dot
 * @returns {Segment[][]}
 */
function compile(pattern, dot = false) {
  const key = `${+dot}${pattern}`;
  let compiled = cache.get(key);
  if (!compiled) {
    checkSize(pattern.length, MAX_PATTERN, '');
    const text = pattern.replaceAll('\\', '/');
    const alternatives = text.includes('{') ? require('internal/glob/braces')(text) : [text];
    compiled = alternatives.map((choice) => split(choice).map((segment) => compileSegment(segment, dot)));
    if (cache.size === CACHE_SIZE) cache.clear();
    cache.set(key, compiled);
  }
  return compiled;
}

/** @type {(segment: any, name: string) => boolean} For any segment but ANY_DEPTH. */
const matchesName = (segment, name) => (typeof segment === 'string' ? segment === name : segment.test(name));

function matchesNames(segments, names, dot) {
  // The positions in `names` that the segments so far can reach.
  let reached = new Set([0]);
  segments.forEach((segment, index) => {
    const next = new Set();
    for (let at of reached) {
      if (segment !== ANY_DEPTH) {
        if (at < names.length && matchesName(segment, names[at])) next.add(at + 1);
        continue;
      }
      if (index < segments.length - 1) next.add(at);
      while (at < names.length && !(dot ? /^\.\.?$/.test(names[at]) : names[at][0] === '.')) next.add(++at);
    }
    reached = next;
  });
  return reached.has(names.length) || (names.at(-1) === '' && reached.has(names.length - 1));
}

/** @type {(path: string, pattern: string, dot?: boolean) => boolean} */
function matches(path, pattern, dot = false) {
  const names = split(path);
  return compile(pattern, dot).some((segments) => matchesNames(segments, names, dot));
}

module.exports = { ANY_DEPTH, compile, matches, matchesName };
