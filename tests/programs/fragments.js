// A program is a tree of source fragments, so that the reducer can delete or replace whole constructs.

/** @typedef {string | number | { kind: string, parts: Fragment[], separator?: string, isQuoted?: boolean }} Fragment */

const createTag =
  (kind) =>
  (strings, ...values) => ({
    kind,
    parts: strings.flatMap((string, index) => (index < values.length ? [string, values[index]] : [string])),
  });

/** Template tag for a statement. */
const statement = createTag('statement');
/** Template tag for an expression. Its text must be valid as the object of a member access. */
const expression = createTag('expression');
/** Template tag for any other syntax, such as a pattern or a class member. */
const syntax = createTag('syntax');

/** A sequence from which the reducer may delete elements. */
const createList = (parts, separator = '\n') => ({ kind: 'list', parts, separator });

/** A string literal that holds the text of `fragment`. */
const quoteFragment = (fragment) => ({ kind: 'syntax', parts: [fragment], isQuoted: true });

function renderFragment(fragment) {
  if (typeof fragment !== 'object') return `${fragment}`;
  const text = fragment.parts.map(renderFragment).join(fragment.separator ?? '');
  return fragment.isQuoted ? JSON.stringify(text) : text;
}

module.exports = { statement, expression, syntax, createList, quoteFragment, renderFragment };
