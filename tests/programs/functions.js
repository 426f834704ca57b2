// Functions, methods and classes.

module.exports = { generateClass, generateFunction, generateMethod };

const { generateArguments, generateExpression, generateKey } = require('./expressions');
const { createList, expression, statement, syntax } = require('./fragments');
const { generatePattern } = require('./patterns');
const { generateStatements } = require('./statements');
const { FIELD_NAMES, PRIMITIVES } = require('./values');

/** An expression that runs before any function body could take fuel, so it takes its own. */
function generateInitializer(scope) {
  return scope.random.weighted([
    [2, () => scope.random.pick(PRIMITIVES)],
    [2, () => scope.pickVariable(() => true)?.name ?? 'null'],
    [2, () => generateFunction(scope, { kind: 'arrow', parameterCount: 0 })],
    [4, () => syntax`--fuel > 0 && ${generateExpression(scope)}`],
  ]);
}

/** Declares the parameters in `scope`. Returns them, and whether they are all plain names. */
function generateParameters(scope, count, allowsRest) {
  const { random } = scope;
  const declareParameter = () => scope.declare('p', 'any');
  if (random.chance(0.65))
    return { parameters: random.repeat(count, count, declareParameter).join(', '), isSimple: true };
  const generateDefault = () =>
    generateInitializer(scope.derive({ canAwait: false, canYield: false, statementDepth: 0, expressionDepth: 1 }));
  const parameters = random.repeat(count, count, () => {
    if (random.chance(0.4)) return declareParameter();
    if (random.chance(0.7)) {
      const initializer = generateDefault();
      return syntax`${declareParameter()} = ${initializer}`;
    }
    const patternScope = scope.derive({ canAwait: false, canYield: false, statementDepth: 0, expressionDepth: 0 });
    const { pattern } = generatePattern(patternScope, declareParameter, { generateDefault });
    return syntax`${pattern} = 'ab'`;
  });
  if (allowsRest && random.chance(0.4)) parameters.push(`...${scope.declare('p', 'array')}`);
  return { parameters: createList(parameters, ', '), isSimple: false };
}

/** Mostly nothing. Otherwise variables that need wide instructions, or a `var` that `eval` or a parameter also declares. */
function generateUnusualDeclaration(scope) {
  const { random } = scope;
  const name = scope.pickVariable((variable) => /^[pv]/.test(variable.name))?.name ?? 'unused';
  return random.weighted([
    [90, ''],
    [1, () => `var ${Array.from({ length: random.integer(250, 256) }, (_, index) => `w${index}`).join()};`],
    [3, () => `var ${name};`],
    [2, () => `var ${name} = ${random.pick(PRIMITIVES)};`],
    [2, () => `eval("var ${name} = 4");`],
    [1, () => `{ function ${name}() {} }`],
  ]);
}

/**
 * `kind` is the text before the name, such as 'async function*'; or 'arrow', 'async arrow', or 'body' for a body alone.
 * With `isMethod`, the result starts at the parameters. `generatePrologue(scope)` returns the first statement.
 */
function generateFunction(outerScope, options = {}) {
  const { random } = outerScope;
  const {
    kind = random.pick(['arrow', 'arrow', 'function']),
    name = '',
    parameterCount = kind === 'body' ? 0 : random.integer(0, 3),
    isMethod = false,
    generatePrologue = () => '',
  } = options;
  const isArrow = kind.endsWith('arrow');
  const scope = outerScope.deriveFunction({
    canAwait: kind.startsWith('async'),
    canYield: kind.endsWith('*'),
    canReturn: true,
    expressionDepth: Math.min(2, outerScope.statementDepth > 0 ? 2 : outerScope.expressionDepth - 1),
    ...(!isArrow && { hasArguments: true, hasNewTarget: true, hasSuper: isMethod, hasThis: isMethod }),
    ...(!isArrow && !isMethod && { privateNames: [], privateTargets: [] }),
  });
  const hasFixedCount = kind === 'body' || 'parameterCount' in options;
  const { parameters, isSimple } = generateParameters(scope, parameterCount, !hasFixedCount);
  const directive = isSimple && !scope.isStrict && random.chance(0.15) ? "'use strict'; " : '';
  if (directive) scope.isStrict = true;
  const prologue = createList([generatePrologue(scope), generateUnusualDeclaration(scope)], ' ');
  const statements = scope.statementDepth >= 0 ? generateStatements(scope) : '';
  const result = createList(random.chance(0.85) ? [statement`return ${generateExpression(scope)};`] : []);
  const body = syntax`{ ${directive}if (--fuel < 0) return;\n${prologue}${statements}\n${result} }`;
  if (kind === 'body') return body;
  if (isMethod) return syntax`(${parameters}) ${body}`;
  if (isArrow) return syntax`${scope.canAwait ? 'async ' : ''}(${parameters}) => ${body}`;
  return syntax`${kind} ${name}(${parameters}) ${body}`;
}

/** The parameters and the body of a method. */
function generateMethodTail(outerScope, options) {
  const scope = outerScope.derive({ statementDepth: Math.min(outerScope.statementDepth, 1) });
  return generateFunction(scope, { kind: 'function', isMethod: true, ...options });
}

/** A method or an accessor of an object or a class. */
function generateMethod(scope, key) {
  const generateTail = (options) => generateMethodTail(scope, options);
  return scope.random.weighted([
    [3, () => syntax`${key}${generateTail()}`],
    [3, () => syntax`get ${key}${generateTail({ parameterCount: 0 })}`],
    [2, () => syntax`set ${key}${generateTail({ parameterCount: 1 })}`],
    [0.4, () => syntax`*${key}${generateTail({ kind: 'function*' })}`],
    [0.4, () => syntax`async ${key}${generateTail({ kind: 'async function' })}`],
  ]);
}

function generateSuperCall(scope) {
  // A single number would be the length of an Array.
  const argumentScope = scope.derive({ hasThis: false, hasSuper: false });
  const call = expression`super('a', ${generateArguments(argumentScope, (iterable) => syntax`...[...${iterable}]`)})`;
  return scope.random.weighted([
    [12, () => syntax`${call};`],
    [2, () => syntax`(() => ${call})();`],
    [1, () => syntax`eval('super()');`],
    [1, () => syntax`try { log(this); } catch (error) { logError(error); } ${call};`],
    [1, () => syntax`${call}; try { super(); } catch (error) { logError(error); }`],
    [0.5, ''],
  ]);
}

function generateClass(outerScope, name = '') {
  const { random } = outerScope;
  const keyScope = outerScope.derive({ isStrict: true });
  const heritage = random.chance(0.5) ? syntax` extends toConstructor(${generateExpression(keyScope, 'class')})` : '';
  const ownNames = random.repeat(0, 1, () => outerScope.createName('#m'));
  const ownTargets = random.repeat(0, 2, () => outerScope.createName('#t'));
  const scope = keyScope.derive({
    privateNames: [...outerScope.privateNames, ...ownNames, ...ownTargets],
    privateTargets: [...outerScope.privateTargets, ...ownTargets],
  });
  const deriveInitializerScope = () =>
    scope.deriveFunction({ hasArguments: false, hasNewTarget: true, hasSuper: true, hasThis: true });
  function generateMember(key, staticProbability) {
    const modifier = random.chance(staticProbability) ? 'static ' : '';
    return random.weighted([
      [4, () => syntax`${modifier}${generateMethod(scope, key)}`],
      [4, () => syntax`${modifier}${key} = ${generateInitializer(deriveInitializerScope())};`],
      [1, () => syntax`${modifier}${key};`],
    ]);
  }
  function generateWritableMember(key) {
    const modifier = random.chance(0.1) ? 'static ' : '';
    if (random.chance(0.7)) return syntax`${modifier}${key} = ${generateInitializer(deriveInitializerScope())};`;
    const [getter, setter] = [0, 1].map((parameterCount) => generateMethodTail(scope, { parameterCount }));
    return syntax`${modifier}get ${key}${getter}\n${modifier}set ${key}${setter}`;
  }
  const members = [
    ...ownNames.map((key) => generateMember(key, 0.1)),
    ...ownTargets.map(generateWritableMember),
    ...random.repeat(0, 3, () =>
      generateMember(random.chance(0.8) ? random.pick(FIELD_NAMES) : syntax`[${generateKey(scope)}]`, 0.2),
    ),
  ];
  if (scope.statementDepth > 0 && random.chance(0.15)) {
    members.push(syntax`static { ${generateStatements(deriveInitializerScope())} }`);
  }
  if (random.chance(0.6)) {
    const options = { kind: 'function', isMethod: true, ...(heritage && { generatePrologue: generateSuperCall }) };
    members.push(syntax`constructor${generateFunction(scope, options)}`);
  }
  return syntax`class ${name}${heritage} {\n${createList(members)}\n}`;
}
