// The messages of failed comparisons, with their diffs.

const { inspect } = require('internal/inspect');
const { isNonNullObject } = require('internal/util');

const HEADLINES = {
  __proto__: null,
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
};

/** One item to a line, and nothing hidden by the value's own inspect method. */
const IN_FULL = {
  compact: false,
  customInspect: false,
  depth: 1000,
  maxArrayLength: Infinity,
  showHidden: false,
  showProxy: false,
  sorted: true,
  getters: true,
};

const CONTEXT_LINES = 5;
const MAX_LINES = 50;

function painter() {
  const isColored = require('internal/inspect/colors').wantsColors(process.stderr);
  const paint = (code) => (text) => (isColored ? `\x1b[${code}m${text}\x1b[39m` : text);
  return { isColored, green: paint(32), red: paint(31), blue: paint(34), gray: paint(90), plain: paint(39) };
}

/** A copy of an error without its stack, which would differ from any other. */
function withoutStack(error) {
  const copy = Object.assign(Object.create(Object.getPrototypeOf(error)), error);
  Object.defineProperty(copy, 'message', { value: error.message });
  if (Object.hasOwn(error, 'cause')) {
    const { cause } = error;
    Object.defineProperty(copy, 'cause', {
      value: cause instanceof Error && cause !== error ? withoutStack(cause) : cause,
    });
  }
  return copy;
}

function lineDiff(actual, expected, { isStructure, isPartial, colors }) {
  // A line is the same whether or not another item follows it.
  const same = (a, b) => a === b || (isStructure && (`${a},` === b || a === `${b},`));
  const steps = require('internal/diff').diff(actual, expected, same, (a, b) => (a.endsWith(',') ? a : b));
  const lines = [];
  let shared = [];
  let hasGaps = false;
  for (const { 0: side, 1: line } of steps) {
    if (side === 0) {
      shared.push(`  ${line}`);
      continue;
    }
    if (shared.length > CONTEXT_LINES + 2) {
      shared = [...shared.slice(0, CONTEXT_LINES), colors.blue('...'), shared.at(-1)];
      hasGaps = true;
    }
    lines.push(...shared.splice(0));
    if (side === -1) lines.push(`${colors.red('-')} ${line}`);
    else lines.push(isPartial && colors.isColored ? colors.gray(`  ${line}`) : `${colors.green('+')} ${line}`);
  }
  return { text: [...lines, ...shared.slice(0, CONTEXT_LINES)].join('\n'), hasGaps };
}

/** For two values of one line each, not both objects. */
function valueDiff(actual, expected, left, right, legend, colors) {
  const strings = [actual, expected].filter((value) => typeof value === 'string').length;
  if (left.length + right.length - 2 * strings <= 12) return `\n${left} !== ${right}`;
  if (strings === 2 && colors.isColored) {
    const steps = require('internal/diff').diff(left, right);
    const marked = steps.map(([side, character]) => [colors.red, colors.plain, colors.green][side + 1](character));
    return `${colors.green('actual')} ${colors.red('expected')}\n\n${marked.join('')}`;
  }
  const stacked = `${legend}\n\n${colors.green('+')} ${left}\n${colors.red('-')} ${right}`;
  const width = process.stderr.isTTY ? process.stderr.columns : 80;
  if (left.length + right.length > width) return stacked;
  const at = left.split('').findIndex((character, i) => character !== right[i]);
  return at >= 3 ? `${stacked}\n${' '.repeat(at + 2)}^` : stacked;
}

function describeDifference({ actual, expected, operator, message, diff }) {
  const colors = painter();
  const left = inspect(actual, IN_FULL);
  const right = inspect(expected, IN_FULL);
  const areReferences =
    (isNonNullObject(actual) && isNonNullObject(expected)) ||
    (typeof actual === 'function' && typeof expected === 'function');
  const headline =
    operator === 'strictEqual' && areReferences
      ? 'Expected "actual" to be reference-equal to "expected":'
      : HEADLINES[operator];
  const legend = `${colors.green('+ actual')} ${colors.red('- expected')}`;

  if (!left.includes('\n') && !right.includes('\n') && !(isNonNullObject(actual) && isNonNullObject(expected))) {
    return `${message || headline}\n${valueDiff(actual, expected, left, right, legend, colors)}\n`;
  }
  const lines = left.split('\n');
  if (left === right) {
    const isCut = lines.length > MAX_LINES && diff !== 'full';
    const body = isCut ? `\n... Skipped lines\n${lines.slice(0, MAX_LINES).join('\n')}\n...}` : `\n${left}`;
    return `${message || 'Values have same structure but are not reference-equal:'}\n${body}\n`;
  }
  const isPartial = operator === 'partialDeepStrictEqual';
  const { text, hasGaps } = lineDiff(lines, right.split('\n'), {
    isStructure: isNonNullObject(actual),
    isPartial,
    colors,
  });
  return `${message || headline}\n${legend}${hasGaps ? '\n... Skipped lines' : ''}\n\n${text}\n`;
}

function describeSameness({ actual, operator, diff }) {
  const isReference = operator === 'notStrictEqual' && Object(actual) === actual;
  const headline = isReference ? 'Expected "actual" not to be reference-equal to "expected":' : HEADLINES[operator];
  let lines = inspect(actual, IN_FULL).split('\n');
  if (lines.length === 1) return `${headline}${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`;
  if (lines.length > MAX_LINES && diff !== 'full') lines = [...lines.slice(0, MAX_LINES - 4), painter().blue('...')];
  return `${headline}\n\n${lines.join('\n')}\n`;
}

function describeLoosely({ actual, expected, operator, diff }) {
  const cut = (text, limit) => (text.length > limit && diff !== 'full' ? `${text.slice(0, limit - 3)}...` : text);
  const left = inspect(actual, IN_FULL);
  const right = inspect(expected, IN_FULL);
  const joined = (link) => cut(left, 512) + link + cut(right, 512);
  if (operator === 'deepEqual')
    return `Expected values to be loosely deep-equal:\n\n${joined('\n\nshould loosely deep-equal\n\n')}`;
  if (operator !== 'notDeepEqual') return joined(` ${operator} `);
  if (left === right) return cut(`Expected "actual" not to be loosely deep-equal to:\n\n${left}`, 1024);
  return `Expected values not to be loosely deep-equal:\n\n${joined('\n\nshould not loosely deep-equal\n\n')}`;
}

/**
 * @param {{ actual: any, expected: any, operator: string, message: any, diff: string }} facts
 * @returns {string}
 */
function compose(facts) {
  const { actual, expected, operator, message } = facts;
  const showsDiff = operator in HEADLINES && !operator.startsWith('not');
  if (message !== undefined && message !== null) return showsDiff ? describeDifference(facts) : String(message);
  if ([actual, expected].every((value) => value instanceof Error && 'stack' in value)) {
    facts = { ...facts, actual: withoutStack(actual), expected: withoutStack(expected) };
  }
  if (showsDiff) return describeDifference(facts);
  return operator in HEADLINES ? describeSameness(facts) : describeLoosely(facts);
}

module.exports = { compose };
