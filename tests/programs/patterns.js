// Destructuring patterns.

module.exports = { generatePattern };

const { generateExpression, generateIterable, generateKey } = require('./expressions');
const { createList, syntax } = require('./fragments');
const { FIELD_NAMES } = require('./values');

/**
 * Returns `{ pattern, generateSource }`. `createTarget()` returns each name or assignment target, `generateDefault()`
 * each default value, and `generateSource(scope)` a value that the pattern probably accepts.
 */
function generatePattern(scope, createTarget, options = {}) {
  const { random } = scope;
  const { generateDefault = () => generateExpression(scope), isAssignment = false, depth = 0 } = options;
  function generateElement() {
    if (depth < 2 && random.chance(0.12)) {
      const { pattern, generateSource } = generatePattern(scope, createTarget, { ...options, depth: depth + 1 });
      return syntax`${pattern} = ${generateSource(scope.derive({ expressionDepth: 0, statementDepth: 0 }))}`;
    }
    const initializer = random.chance(0.4) ? syntax` = ${generateDefault()}` : '';
    return syntax`${createTarget()}${initializer}`;
  }
  const isArray = random.chance(0.5);
  const elements = random.repeat(0, 3, () => {
    if (isArray) return random.chance(0.15) ? '' : generateElement();
    return syntax`${random.chance(0.7) ? random.pick(FIELD_NAMES) : syntax`[${generateKey(scope)}]`}: ${generateElement()}`;
  });
  if (random.chance(0.25)) elements.push(syntax`...${createTarget()}`);
  const list = createList(elements, ', ');
  // A computed first key makes V8 check for a nullish source before it evaluates a target.
  const firstProperty = isAssignment && !isArray ? syntax`['x']: ${createTarget()}, ` : '';
  return isArray
    ? { pattern: syntax`[${list}]`, generateSource: generateIterable }
    : {
        pattern: syntax`{ ${firstProperty}${list} }`,
        generateSource: (sourceScope) => generateExpression(sourceScope, 'object'),
      };
}
