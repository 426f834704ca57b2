// The tags of tests, and the boolean expressions that select tests by them.

const { createCodedError } = require('internal/errors');
const { validateArray, validateString } = require('internal/validators');

const TOKEN = /&&|\|\||[&|!()]|[^\s&|!()]+/g;
const WORD_OPERATORS = { __proto__: null, and: '&&', or: '||', not: '!' };
const RESERVED_WORDS = "'and', 'or', or 'not'";

let hasWarned = false;

function emitExperimentalWarning() {
  if (hasWarned) return;
  hasWarned = true;
  process.emitWarning('Test tags is an experimental feature and might change at any time', 'ExperimentalWarning');
}

function normalizeTag(tag, index) {
  const name = `options.tags[${index}]`;
  validateString(tag, name);
  let reason;
  if (tag === '') reason = 'must not be empty';
  else if (tag.toLowerCase() in WORD_OPERATORS) reason = `must not be the reserved word ${RESERVED_WORDS}`;
  else if (/[\s&|!()*]/.test(tag))
    reason =
      'contains a forbidden character. Tags must not contain whitespace, operator characters (&, |, !, (, ), *), ' +
      `or be the reserved words ${RESERVED_WORDS}`;
  if (reason) throw createCodedError('ERR_INVALID_ARG_VALUE', name, tag, reason);
  return tag.toLowerCase();
}

/** @type {(inheritedTags: readonly string[], tags: string[]) => readonly string[]} Validates `tags`, too. */
function mergeTags(inheritedTags, tags) {
  validateArray(tags, 'options.tags');
  const ownTags = Array.from(tags, normalizeTag);
  if (ownTags.length > 0) emitExperimentalWarning();
  return Object.freeze([...new Set([...inheritedTags, ...ownTags])]);
}

/** Whether `tag` consists of `parts` with any text between them. */
function matchesWildcard(parts, tag) {
  if (parts.length === 1) return tag === parts[0];
  if (!tag.startsWith(parts[0])) return false;
  let offset = parts[0].length;
  for (const part of parts.slice(1, -1)) {
    const index = tag.indexOf(part, offset);
    if (index === -1) return false;
    offset = index + part.length;
  }
  return tag.slice(offset).endsWith(parts.at(-1));
}

/** @typedef {(tags: readonly string[]) => boolean} TagFilter */

/** @type {(expression: string, name: string) => TagFilter} */
function parseExpression(expression, name) {
  validateString(expression, name);
  if (expression === '') throw createCodedError('ERR_INVALID_ARG_VALUE', name, expression, 'must not be empty');
  const tokens = Array.from(expression.matchAll(TOKEN), ({ 0: text, index }) => ({
    text: WORD_OPERATORS[text.toLowerCase()] ?? text.toLowerCase(),
    index,
  }));
  let tokenIndex = 0;
  const acceptToken = (text) => tokens[tokenIndex]?.text === text && ++tokenIndex > 0;
  const createSyntaxError = (problem) => {
    const reason = `${problem} at position ${tokens[tokenIndex]?.index ?? expression.length}`;
    return createCodedError('ERR_INVALID_ARG_VALUE', name, expression, reason);
  };

  function parseOperand() {
    if (acceptToken('!')) {
      const operand = parseOperand();
      return (tags) => !operand(tags);
    }
    if (acceptToken('(')) {
      const group = parseDisjunction();
      if (!acceptToken(')')) throw createSyntaxError("expected ')'");
      return group;
    }
    const text = tokens[tokenIndex]?.text;
    if (text === undefined || /[&|)]/.test(text)) throw createSyntaxError(`unexpected token '${text ?? 'EOF'}'`);
    tokenIndex++;
    const parts = text.split('*');
    return (tags) => tags.some((tag) => matchesWildcard(parts, tag));
  }

  function parseSequence(parseItem, operator, method) {
    const operands = [parseItem()];
    while (acceptToken(operator)) operands.push(parseItem());
    return (tags) => operands[method]((operand) => operand(tags));
  }

  const parseConjunction = () => parseSequence(parseOperand, '&&', 'every');
  const parseDisjunction = () => parseSequence(parseConjunction, '||', 'some');
  const filter = parseDisjunction();
  if (tokenIndex < tokens.length) throw createSyntaxError('unexpected token');
  return filter;
}

/** @type {(expressions: string[], name: string) => TagFilter} The filter that requires all of `expressions`. */
function compileTagFilter(expressions, name) {
  const filters = expressions.map((expression, index) => parseExpression(expression, `${name}[${index}]`));
  if (filters.length > 0) emitExperimentalWarning();
  return (tags) => filters.every((filter) => filter(tags));
}

module.exports = { mergeTags, compileTagFilter };
