// Phrases that the messages in codes/ share.

/**
 * @param {unknown} value
 * @param {object} [options]
 * @returns {string}
 */
const inspect = (value, options) => require('internal/inspect').inspect(value, options);

/**
 * "a", "a or b", "a, b, or c".
 * @param {string[]} items
 * @param {string} [word]
 */
function list(items, word = 'or') {
  if (items.length < 3) return items.join(` ${word} `);
  return `${items.slice(0, -1).join(', ')}, ${word} ${items.at(-1)}`;
}

/**
 * Says what a wrong value was: "type number (1)", "an instance of Map".
 * @param {any} value
 */
function describeValue(value) {
  if (value === null || value === undefined) return `${value}`;
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    const maker = value.constructor;
    return maker && 'name' in Object(maker) ? `an instance of ${maker.name}` : inspect(value, { depth: -1 });
  }
  if (typeof value !== 'string') return `type ${typeof value} (${inspect(value)})`;
  const shown = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${shown.includes("'") ? JSON.stringify(shown) : `'${shown}'`})`;
}

const TYPEOF_NAME = /^(?:string|[fF]unction|number|[oO]bject|boolean|bigint|symbol)$/;
const CLASS_NAME = /^(?:[A-Z][a-z0-9]*)+$/;

/**
 * Says what a value should have been: "of type string or an instance of Buffer".
 * @param {string | string[]} expected type names, class names and free phrases
 */
function describeExpected(expected) {
  const all = [expected].flat();
  let types = all.filter((name) => TYPEOF_NAME.test(name)).map((name) => name.toLowerCase());
  const rest = all.filter((name) => !TYPEOF_NAME.test(name));
  const classes = rest.filter((name) => CLASS_NAME.test(name));
  const phrases = rest.filter((name) => !CLASS_NAME.test(name));
  if (classes.length > 0 && types.includes('object')) {
    types = types.filter((name) => name !== 'object');
    classes.push('Object');
  }
  const parts = [];
  if (types.length > 0) parts.push(`${types.length > 1 ? 'one of' : 'of'} type ${list(types)}`);
  if (classes.length > 0) parts.push(`an instance of ${list(classes)}`);
  if (phrases.length > 1) parts.push(`one of ${list(phrases)}`);
  if (phrases.length === 1) parts.push(/[A-Z]/.test(phrases[0]) ? `an ${phrases[0]}` : phrases[0]);
  return parts.join(' or ');
}

module.exports = { inspect, list, describeValue, describeExpected };
