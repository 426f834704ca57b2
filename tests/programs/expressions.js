// Expressions. Each generator takes a `Scope` and returns a fragment.

module.exports = { generateArguments, generateExpression, generateIterable, generateKey, generateTarget };

const { createList, expression, syntax } = require('./fragments');
const { generateClass, generateFunction, generateMethod } = require('./functions');
const { generatePattern } = require('./patterns');
const values = require('./values');

const ITERATOR_MODES = values.splitWords('plain plain plain promise noReturn nullReturn primitiveReturn throwInReturn');

const LEAVES = {
  any: [...values.PRIMITIVES, ...values.SMALL_INTEGERS, 'symbol'],
  number: [...values.NUMBERS, ...values.SMALL_INTEGERS, ...values.SMALL_INTEGERS],
  string: values.STRINGS,
  object: ['({})', '({ x: 1, y: 2 })', "({ y: 'a', z: null, x: 0 })"],
  array: ['[]', '[1, 2, 3]', "['a', , 0.5]"],
  function: ['log'],
  class: ['Object', 'Array', '(class { x = 1; })'],
};

function generateLeaf(scope, type) {
  const { random } = scope;
  const variable = scope.pickVariable((candidate) => type === 'any' || candidate.type === type);
  if (scope.hasThis && type === 'object' && random.chance(0.4)) return expression`this`;
  return expression`${variable && random.chance(0.7) ? variable.name : random.pick(LEAVES[type])}`;
}

/** A computed key. It is never `length`, nor a large index. */
function generateKey(scope) {
  const key = scope.random.pick(values.KEYS);
  return scope.random.chance(0.15) ? syntax`log(${key})` : key;
}

function generateArguments(scope, formatSpread = (iterable) => syntax`...${iterable}`) {
  const { random } = scope;
  const generateArgument = () =>
    random.chance(0.1) ? formatSpread(generateIterable(scope)) : generateExpression(scope);
  return createList(random.repeat(0, 3, generateArgument), ', ');
}

/** An assignment target that holds a value of `type`, and that type. */
function generateTarget(scope) {
  const { random } = scope;
  const variable = scope.pickVariable(
    ({ isCounter, isConstant, type }) =>
      !isCounter && (random.chance(0.03) || (!isConstant && type !== 'function' && type !== 'class')),
  );
  if (variable && random.chance(0.65)) return { target: variable.name, type: variable.type };
  const target = random.weighted([
    [4, () => syntax`${generateExpression(scope, 'object')}.${random.pick(values.FIELD_NAMES)}`],
    [2, () => syntax`${generateExpression(scope, random.pick(['object', 'array']))}[${generateKey(scope)}]`],
    [scope.privateTargets.length > 0 ? 5 : 0, () => syntax`this.${random.pick(scope.privateTargets)}`],
    [scope.hasSuper ? 1 : 0, () => `super.${random.pick(values.FIELD_NAMES)}`],
    [scope.hasArguments ? 1 : 0, () => `arguments[${random.integer(0, 2)}]`],
  ]);
  return { target, type: 'any' };
}

function generateAssignment(scope) {
  const { random } = scope;
  const { target, type } = generateTarget(scope);
  const isPrimitive = ['any', 'number', 'string'].includes(type);
  return random.weighted([
    [4, () => expression`(${target} = ${generateExpression(scope, type)})`],
    [1, () => expression`(${target} ${random.pick(values.LOGICAL_OPERATORS)}= ${generateExpression(scope, type)})`],
    [isPrimitive ? 2 : 0, () => expression`(${target} += ${generateExpression(scope, type)})`],
    [
      isPrimitive ? 2 : 0,
      () => expression`(${target} ${random.pick(values.ARITHMETIC_OPERATORS)}= ${generateExpression(scope, 'number')})`,
    ],
    [isPrimitive ? 2 : 0, () => expression`(${target}${random.pick(['++', '--'])})`],
    [isPrimitive ? 1 : 0, () => expression`(${random.pick(['++', '--'])}${target})`],
  ]);
}

function generateIterable(scope, isAsync = false, isDelegated = false) {
  const { random } = scope;
  function createIterator(key) {
    const modes =
      (isAsync || isDelegated) && key === '' ? ITERATOR_MODES : [...ITERATOR_MODES, 'throwInNext', 'throwInValue'];
    return expression`createIterator(${generateArrayLiteral(scope)}, '${random.pick(modes)}'${key})`;
  }
  const callGenerator = (kind) => expression`(${generateFunction(scope, { kind })})(${generateArguments(scope)})`;
  const generatorWeight = scope.statementDepth > 0 ? 1 : 0;
  return random.weighted([
    [4, () => generateExpression(scope, 'array')],
    [3, () => createIterator('')],
    [0.5, () => generateExpression(scope, 'string')],
    [0.5, () => expression`(new Set(${generateExpression(scope, 'array')}))`],
    [scope.hasArguments ? 1 : 0, () => expression`arguments`],
    [generatorWeight, () => callGenerator('function*')],
    [isAsync ? 4 : 0, () => createIterator(', Symbol.asyncIterator')],
    [isAsync ? generatorWeight * 3 : 0, () => callGenerator('async function*')],
    [isAsync ? 1 : 0, () => expression`createIterator([Promise.resolve(1), Promise.reject(2), 3])`],
  ]);
}

function generateArrayLiteral(outerScope) {
  const scope = outerScope.derive({ expressionDepth: outerScope.expressionDepth - 1 });
  const { random } = scope;
  const generateElement = () =>
    random.weighted([
      [8, () => generateExpression(scope)],
      [1, ''],
      [scope.expressionDepth > 0 ? 1 : 0, () => syntax`...${generateIterable(scope)}`],
    ]);
  return expression`[${createList(random.repeat(0, 4, generateElement), ', ')}]`;
}

function generateObjectLiteral(scope) {
  const { random } = scope;
  const hasSpread = random.chance(0.25);
  const unusedNames = [...values.FIELD_NAMES, 'w'];
  const pickName = () => (hasSpread ? unusedNames.shift() : random.pick(values.FIELD_NAMES));
  const generateProperty = () =>
    random.weighted([
      [hasSpread ? 0 : 1, () => scope.pickVariable(() => true)?.name ?? 'log'],
      [6, () => syntax`${pickName()}: ${generateExpression(scope)}`],
      [hasSpread ? 0 : 2, () => syntax`[${generateKey(scope)}]: ${generateExpression(scope)}`],
      [0.5, () => syntax`[createCoercible(() => ${generateKey({ random })})]: ${generateExpression(scope)}`],
      [
        hasSpread ? 4 : 0,
        () => syntax`...${generateExpression(scope, random.pick(['object', 'object', 'array', 'string']))}`,
      ],
      [hasSpread ? 0 : 4, () => generateMethod(scope, random.pick(values.FIELD_NAMES))],
      [hasSpread ? 0 : 0.5, () => syntax`valueOf() ${generateFunction(scope, { kind: 'body' })}`],
    ]);
  const properties = random.repeat(0, 4, generateProperty);
  if (random.chance(0.2)) properties.push(syntax`__proto__: ${generateExpression(scope, 'object')}`);
  return expression`({ ${createList(properties, ', ')} })`;
}

/** Operators without parentheses, which tests precedence. */
function generateOperatorChain(scope) {
  const { random } = scope;
  const operators = [...values.ARITHMETIC_OPERATORS, ...values.COMPARISON_OPERATORS, '&&', '||', '&&', '||'];
  const generateLink = () =>
    syntax` ${random.pick(operators)} ${random.pick(['', '', '', '!', '-'])}${generateExpression(scope)}`;
  return expression`(${generateExpression(scope)}${createList(random.repeat(2, 4, generateLink), '')})`;
}

function generateCall(scope) {
  const { random } = scope;
  const callee = generateExpression(scope, 'function');
  const args = generateArguments(scope);
  return random.weighted([
    [6, () => expression`${callee}(${args})`],
    [1, () => expression`(${callee}?.(${args}))`],
    [1, () => expression`${callee}.call(${generateExpression(scope, 'object')}, ${args})`],
    [1, () => expression`${callee}.apply(null, ${scope.hasArguments ? 'arguments' : syntax`[${args}]`})`],
    [1, () => expression`${callee}.bind(${generateExpression(scope)}, ${args})(1)`],
  ]);
}

function generateMemberAccess(scope) {
  const { random } = scope;
  const generateObject = () => generateExpression(scope, 'object');
  const field = random.pick(values.FIELD_NAMES);
  const privateName = random.pick(scope.privateNames);
  const privateWeight = privateName ? 2 : 0;
  return random.weighted([
    [5, () => expression`${generateObject()}.${field}`],
    [
      3,
      () => expression`${generateExpression(scope, random.pick(['object', 'array', 'string']))}[${generateKey(scope)}]`,
    ],
    [1, () => expression`${generateExpression(scope, 'array')}[${generateExpression(scope, 'number')}]`],
    [1, () => expression`${generateExpression(scope, random.pick(['array', 'string', 'function']))}.length`],
    [1, () => expression`(${generateExpression(scope)}?.${field}${random.pick(['', '?.x', '?.[0]', '.y'])})`],
    [1, () => expression`(${generateObject()}.${field}?.(${generateArguments(scope)}))`],
    [0.3, () => expression`(${generateObject()}?.${field})?.(${generateArguments(scope)})`],
    [1, () => expression`(delete ${generateObject()}${random.pick(['.', '?.'])}${field})`],
    [1, () => expression`(delete ${generateExpression(scope, 'array')}[${generateKey(scope)}])`],
    [1, () => expression`(${generateKey(scope)} in ${generateExpression(scope, random.pick(['object', 'array']))})`],
    [privateWeight * 2, () => expression`this.${privateName}`],
    [privateWeight / 2, () => expression`(this?.${privateName}?.(${generateArguments(scope)}))`],
    [privateWeight, () => expression`(${privateName} in ${generateObject()})`],
    [scope.hasSuper ? 3 : 0, () => expression`super${random.pick([`.${field}`, `['${field}']`])}`],
    [scope.hasSuper ? 1 : 0, () => expression`(super.${field}?.(${generateArguments(scope)}))`],
    [scope.hasArguments ? 2 : 0, () => expression`arguments${random.pick(['[0]', '[1]', '[2]', '.length', ''])}`],
    [scope.hasNewTarget ? 0.5 : 0, () => expression`new.target`],
  ]);
}

/** For each type, `[weight, generator]` pairs. `generate(type)` makes an operand. */
const PRODUCTIONS = {
  any: (scope, { random } = scope, generate = (type) => generateExpression(scope, type)) => [
    [6, () => generate(random.pick(['number', 'number', 'string', 'object', 'array', 'function']))],
    [5, () => generateAssignment(scope)],
    [5, () => generateMemberAccess(scope)],
    [4, () => generateCall(scope)],
    [3, () => expression`(${generate()} ${random.pick(values.COMPARISON_OPERATORS)} ${generate()})`],
    [2, () => expression`(${generate()} ${random.pick(values.ARITHMETIC_OPERATORS)} ${generate()})`],
    [3, () => expression`(${generate()} ${random.pick(values.LOGICAL_OPERATORS)} ${generate()})`],
    [2, () => generateOperatorChain(scope)],
    [2, () => expression`(${random.pick(['!', '!', '!!', 'void ', 'typeof ', '-', '+', '~'])}${generate()})`],
    [
      1,
      () =>
        expression`(typeof ${generate()} ${random.pick(values.EQUALITY_OPERATORS)} ${random.pick(values.TYPE_NAMES)})`,
    ],
    [0.5, () => expression`(${generate()} instanceof ${generate('class')})`],
    [0.5, () => expression`tag\`a\${${generate()}}b\``],
    [1, () => expression`createCoercible(${generateFunction(scope, { kind: 'arrow', parameterCount: 0 })})`],
    [
      1,
      () => expression`${generate('array')}.${random.pick(['push', 'unshift', 'includes', 'indexOf'])}(${generate()})`,
    ],
    [0.5, () => expression`${generate('array')}.${random.pick(['pop', 'shift'])}()`],
    [1, () => generateDestructuringAssignment(scope)],
    [scope.canYield ? 6 : 0, () => expression`(yield ${generate()})`],
    [scope.canYield ? 2 : 0, () => expression`(yield* ${generateIterable(scope, scope.canAwait, true)})`],
    [scope.canAwait ? 5 : 0, () => expression`(await ${generate()})`],
    [
      scope.canAwait ? 1 : 0,
      () => expression`(await Promise.${random.pick(['resolve', 'resolve', 'reject'])}(${generate()}))`,
    ],
  ],
  number: (scope, { random } = scope, generate = (type) => generateExpression(scope, type)) => [
    [6, () => expression`(${generate('number')} ${random.pick(values.ARITHMETIC_OPERATORS)} ${generate('number')})`],
    [1, () => expression`(${random.pick(['-', '+', '~'])}${generate()})`],
    [
      1,
      () =>
        expression`Math.${random.pick(['abs', 'floor', 'round', 'trunc', 'sign', 'fround'])}(${generate('number')})`,
    ],
    [1, () => expression`Math.${random.pick(['min', 'max', 'imul'])}(${generate('number')}, ${generate('number')})`],
  ],
  string: (scope, { random } = scope, generate = (type) => generateExpression(scope, type)) => [
    [3, () => expression`(${generate('string')} + ${generate()})`],
    [2, () => expression`\`\${${generate()}}-\${${generate()}}\``],
    [1, () => expression`String(${generate()}).slice(${random.pick(values.SMALL_INTEGERS)})`],
  ],
  object: (scope, { random } = scope, generate = (type) => generateExpression(scope, type)) => [
    [6, () => generateObjectLiteral(scope)],
    [3, () => expression`(new (${generate('class')})(${createList(random.repeat(0, 1, () => generate('string')))}))`],
    [1, () => expression`Object.create(${generate('object')})`],
    [
      1,
      () => expression`Object.${random.pick(['freeze', 'seal', 'preventExtensions'])}(${generateObjectLiteral(scope)})`,
    ],
    [1, () => expression`createProxy(${generateObjectLiteral(scope)})`],
    [1, () => expression`createProxy({ x: 1 }, ${generateFunction(scope, { kind: 'arrow', parameterCount: 0 })})`],
  ],
  array: (scope, { random } = scope, generate = (type) => generateExpression(scope, type)) => [
    [6, () => generateArrayLiteral(scope)],
    [1, () => expression`Array(${random.integer(0, 4)})`],
    [1, () => expression`${generate('array')}.${random.pick(['map', 'filter'])}(${generate('function')})`],
    [1, () => expression`${generate('array')}.slice(${random.pick(values.SMALL_INTEGERS)})`],
    [1, () => expression`Object.${random.pick(['keys', 'values', 'entries'])}(${generate('object')})`],
  ],
  function: (scope) => [
    [4, () => expression`(${generateFunction(scope)})`],
    [1, () => expression`(${generateFunction(scope, { kind: 'function', name: scope.declare('n', 'any') })})`],
  ],
  class: (scope) => [
    [3, () => expression`(${generateClass(scope)})`],
    [1, () => expression`(${generateFunction(scope, { kind: 'function' })})`],
  ],
};

function generateDestructuringAssignment(scope) {
  const { pattern, generateSource } = generatePattern(scope, () => generateTarget(scope).target, {
    isAssignment: true,
  });
  return expression`(${pattern} = ${generateSource(scope)})`;
}

/** An expression whose value probably has `type`; see `Variable` in scope.js. */
function generateExpression(outerScope, type = 'any') {
  const { random } = outerScope;
  if (outerScope.expressionDepth <= 0 || random.chance(0.35)) return generateLeaf(outerScope, type);
  const scope = outerScope.derive({ expressionDepth: outerScope.expressionDepth - 1 });
  return random.weighted([
    [20, () => random.weighted(PRODUCTIONS[type](scope))],
    [2, () => expression`log(${generateExpression(scope, type)})`],
    [1, () => expression`(${generateExpression(scope)}, ${generateExpression(scope, type)})`],
    [
      2,
      () =>
        expression`(${generateExpression(scope)} ? ${generateExpression(scope, type)} : ${generateLeaf(scope, type)})`,
    ],
  ]);
}
