// Compiles the pattern of one URL component to a RegExp and a normalized pattern string
// (https://urlpattern.spec.whatwg.org/#pattern-strings).

const { throwInvalidPattern, tokenize } = require('web/url/pattern/tokenizer');

const FULL_WILDCARD = '.*';
const STARTS_WITH_NAME_PART = /^[$\u200c\u200d\p{ID_Continue}]/u;

/**
 * Fixed text has `text`; a group has `name` and `source`, its regular expression.
 * @typedef {{ text?: string, name?: string, source?: string, prefix: string, suffix: string, modifier: string }} Part
 * @typedef {{ pattern: string, regExp: RegExp, names: string[], hasRegExpGroups: boolean }} Component
 */

const escapeRegExp = (text) => text.replace(/[.+*?^${}()[\]|/\\]/g, '\\$&');

/** @type {(text: string) => string} */
const escapePattern = (text) => text.replace(/[+*?:{}()\\]/g, '\\$&');

/** @type {(part: Part) => boolean} */
const hasCustomName = ({ name }) => name !== undefined && !/^\d/.test(name);

/** @type {(input: string, encode: Function, segmentWildcard: string, defaultPrefix: string) => Part[]} */
function parseParts(input, encode, segmentWildcard, defaultPrefix) {
  const tokens = tokenize(input);
  const parts = [];
  const names = new Set();
  let index = 0;
  let pendingText = '';
  let unnamedCount = 0;

  const consume = (type) => (tokens[index].type === type ? tokens[index++].value : undefined);
  const consumeSource = (name) => consume('regexp') ?? (!name && consume('*') ? FULL_WILDCARD : undefined);
  const encodeText = (text) => text && (encode(text) ?? throwInvalidPattern());

  function consumeText() {
    let text = '';
    while (tokens[index].type === 'char' || tokens[index].type === 'escaped') text += tokens[index++].value;
    return text;
  }

  function flushText(modifier = '') {
    if (pendingText) parts.push({ text: encodeText(pendingText), prefix: '', suffix: '', modifier });
    pendingText = '';
  }

  function addPart(prefix, name, source, suffix) {
    const modifier = consume('modifier') ?? consume('*') ?? '';
    if (name || source || modifier) flushText();
    if (!name && !source) {
      pendingText += prefix;
      if (modifier) flushText(modifier);
      return;
    }
    name ??= `${unnamedCount++}`;
    if (names.has(name)) throwInvalidPattern();
    names.add(name);
    source ??= segmentWildcard;
    parts.push({ name, source, prefix: encodeText(prefix), suffix: encodeText(suffix), modifier });
  }

  for (;;) {
    const char = consume('char');
    const name = consume('name');
    const source = consumeSource(name);
    if (name || source) {
      if (char !== defaultPrefix) pendingText += char ?? '';
      addPart(char === defaultPrefix ? char : '', name, source, '');
      continue;
    }
    const text = char ?? consume('escaped');
    if (text) pendingText += text;
    else if (consume('{')) {
      const prefix = consumeText();
      const groupName = consume('name');
      const groupSource = consumeSource(groupName);
      const suffix = consumeText();
      if (!consume('}')) throwInvalidPattern();
      addPart(prefix, groupName, groupSource, suffix);
    } else {
      if (tokens[index].type !== 'end') throwInvalidPattern();
      flushText();
      return parts;
    }
  }
}

/** @type {(part: Part) => string} */
function toRegExpSource({ text, source, prefix, suffix, modifier }) {
  if (text !== undefined) return modifier ? `(?:${escapeRegExp(text)})${modifier}` : escapeRegExp(text);
  const isRepeated = modifier === '*' || modifier === '+';
  if (!prefix && !suffix) return isRepeated ? `((?:${source})${modifier})` : `(${source})${modifier}`;
  const [before, after] = [escapeRegExp(prefix), escapeRegExp(suffix)];
  if (!isRepeated) return `(?:${before}(${source})${after})${modifier}`;
  return `(?:${before}((?:${source})(?:${after}${before}(?:${source}))*)${after})${modifier === '*' ? '?' : ''}`;
}

/** @type {(parts: Part[], index: number, segmentWildcard: string, defaultPrefix: string) => string} */
function toPatternString(parts, index, segmentWildcard, defaultPrefix) {
  const [previous, part, next] = [parts[index - 1], parts[index], parts[index + 1]];
  const { text, name, source, prefix, suffix, modifier } = part;
  if (text !== undefined) return modifier ? `{${escapePattern(text)}}${modifier}` : escapePattern(text);

  const isNamed = hasCustomName(part);
  const isBareName = isNamed && source === segmentWildcard;
  // Without braces, these would be parsed as one with the adjacent part.
  const mergesWithNext =
    isBareName &&
    !modifier &&
    next?.prefix === '' &&
    !next.suffix &&
    (next.text === undefined ? !hasCustomName(next) : STARTS_WITH_NAME_PART.test(next.text));
  const mergesWithPrevious = !prefix && defaultPrefix !== '' && previous?.text?.endsWith(defaultPrefix);
  const needsBraces = suffix || (prefix && prefix !== defaultPrefix) || mergesWithNext || mergesWithPrevious;

  let result = escapePattern(prefix) + (isNamed ? `:${name}` : '');
  const followsGroup = previous?.name !== undefined && !previous.modifier && !needsBraces && !prefix;
  if (source === FULL_WILDCARD && !isNamed && !followsGroup) result += '*';
  else if (!isBareName) result += `(${source})`;
  else if (STARTS_WITH_NAME_PART.test(suffix)) result += '\\';
  result += escapePattern(suffix);
  return (needsBraces ? `{${result}}` : result) + modifier;
}

/**
 * @param {string} input
 * @param {(text: string) => string | undefined} encode canonicalizes fixed text, or returns undefined if it is invalid
 * @param {string} [delimiter] where a named group stops: "/" in a path and "." in a hostname
 * @param {boolean} [ignoreCase]
 * @returns {Component}
 */
function compileComponent(input, encode, delimiter = '', ignoreCase = false) {
  const segmentWildcard = `[^${escapeRegExp(delimiter)}]+?`;
  const defaultPrefix = delimiter === '/' ? '/' : '';
  const parts = parseParts(input, encode, segmentWildcard, defaultPrefix);
  const groups = parts.filter((part) => part.name !== undefined);
  let regExp;
  try {
    regExp = new RegExp(`^${parts.map(toRegExpSource).join('')}$`, ignoreCase ? 'vi' : 'v');
  } catch {
    throwInvalidPattern();
  }
  return {
    pattern: parts.map((_, index) => toPatternString(parts, index, segmentWildcard, defaultPrefix)).join(''),
    regExp,
    names: groups.map(({ name }) => name),
    hasRegExpGroups: groups.some(({ source }) => source !== segmentWildcard && source !== FULL_WILDCARD),
  };
}

module.exports = { compileComponent, escapePattern };
