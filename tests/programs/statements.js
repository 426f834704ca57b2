// Declarations and control flow.

module.exports = { generateDeclaration, generateStatement, generateStatements, guardStatement };

const { generateArguments, generateExpression, generateIterable, generateTarget } = require('./expressions');
const { createList, quoteFragment, statement, syntax } = require('./fragments');
const { generateClass, generateFunction } = require('./functions');
const { generatePattern } = require('./patterns');
const { FIELD_NAMES, INTEGERS, PRIMITIVES, SMALL_INTEGERS, STRINGS } = require('./values');

/** After this many statements, a program gets no more nested ones. */
const MAX_STATEMENT_COUNT = 70;
const TYPES = ['any', 'any', 'number', 'number', 'string', 'object', 'object', 'array', 'function'];

function guardStatement(body) {
  return statement`try { ${body} } catch (error) { logError(error); }`;
}

function generateResource(scope, isAsync) {
  const { random } = scope;
  const id = scope.createName('');
  const key = isAsync && random.chance(0.7) ? ', Symbol.asyncDispose' : '';
  return random.weighted([
    [5, () => `createResource(${id}, null${key})`],
    [2, () => `createResource(${id}, () => { throw ${id}; }${key})`],
    [2, () => syntax`createResource(${id}, ${generateFunction(scope, { parameterCount: 0 })}${key})`],
    [1, () => random.pick(['null', 'undefined', 'null', '{}'])],
  ]);
}

const pickUsingKeyword = (scope) => (scope.canAwait && scope.random.chance(0.6) ? 'await using' : 'using');

/** Adds the declared names to `scope`. `allowsUsing` is false where the grammar has no `using` declaration. */
function generateDeclaration(scope, allowsUsing) {
  const { random } = scope;
  const keyword = random.pick(['let', 'let', 'const', 'var']);
  const declare = (type) => scope.declare(keyword[0], type, { isConstant: keyword === 'const' });
  function declareVariable() {
    const type = random.pick(TYPES);
    const value = generateExpression(scope, type);
    return statement`${keyword} ${declare(type)} = ${value};`;
  }
  function declarePattern() {
    const sourceScope = scope.derive();
    const { pattern, generateSource } = generatePattern(scope, () => declare('any'));
    return statement`${keyword} ${pattern} = ${generateSource(sourceScope)};`;
  }
  function declareResource() {
    const usingKeyword = pickUsingKeyword(scope);
    const resource = generateResource(scope, usingKeyword !== 'using');
    return statement`${usingKeyword} ${scope.declare('u', 'any', { isConstant: true })} = ${resource};`;
  }
  function declareClass() {
    const name = scope.createName('C');
    const definition = generateClass(scope, name);
    scope.variables = [...scope.variables, { name, type: 'class' }];
    return statement`${definition}`;
  }
  function declareFunction() {
    const name = scope.declare('f', 'function');
    // The second statement hides a departure of V8: see generate.js.
    return statement`${generateFunction(scope, { kind: 'function', name })} ${name};`;
  }
  const nestedWeight = scope.statementDepth > 0 ? 1 : 0;
  return random.weighted([
    [8, declareVariable],
    [1, () => statement`${random.pick(['let', 'var'])} ${scope.declare('v', 'any')};`],
    [2, declarePattern],
    [allowsUsing ? 1.5 : 0, declareResource],
    [nestedWeight * 1.5, declareClass],
    [nestedWeight * 2, declareFunction],
  ]);
}

/** A list of statements. It adds its declarations to `scope`. */
function generateStatements(scope, allowsUsing = true) {
  const { random } = scope;
  return createList(
    random.repeat(1, 3, () => {
      if (random.chance(0.3)) return generateDeclaration(scope, allowsUsing);
      return random.chance(0.3) ? guardStatement(generateStatement(scope)) : generateStatement(scope);
    }),
  );
}

function generateBlock(outerScope, changes) {
  const scope = outerScope.derive({ statementDepth: outerScope.statementDepth - 1, ...changes });
  const { random } = scope;
  if (random.chance(0.85)) return statement`{\n${generateStatements(scope)}\n}`;
  // A variable that is used in its temporal dead zone, and may shadow another.
  const shadowed = random.chance(0.5) && scope.pickVariable(({ name }) => /^[lc]/.test(name));
  const name = shadowed ? shadowed.name : scope.declare('l', 'any');
  const use = random.pick([
    `log(${name});`,
    `${name} = 1;`,
    `log(typeof ${name});`,
    `${name}++;`,
    `(() => ${name})();`,
  ]);
  const before = createList([guardStatement(use), captureVariables(scope), guardStatement(generateStatement(scope))]);
  const initializer = random.chance(0.7) ? syntax` = ${generateExpression(scope)}` : '';
  return statement`{\n${before}\nlet ${name}${initializer};\n${generateStatements(scope)}\n}`;
}

/** Saves a closure over recent variables, which the end of the program calls. */
function captureVariables(scope) {
  const names = scope.variables.slice(-scope.random.integer(1, 3)).map(({ name }) => name);
  return statement`closures.push(() => [${createList(names, ', ')}]);`;
}

/** `labels` are the names before the loop. Counters only increase, and other loops take fuel, so each loop ends. */
function generateLoop(outerScope, labels = []) {
  const { random } = outerScope;
  const scope = outerScope.derive();
  const limit = random.integer(1, 3);
  const declareCounter = () => scope.declare('i', 'number', { isCounter: true });
  function generateBody(prologue = '') {
    const loopLabels = [...scope.labels, ...labels.map((name) => ({ name, isLoop: true }))];
    const capture = createList(random.chance(0.5) ? [captureVariables(scope)] : []);
    const block = generateBlock(scope, { canBreak: true, canContinue: true, labels: loopLabels });
    return syntax`{ ${prologue}${capture} ${block} }`;
  }
  function generateCounted() {
    const counter = declareCounter();
    const capture = () => (random.chance(0.15) ? `closures.push(() => ${counter}), ` : '');
    const extra = random.chance(0.2) ? `, ${scope.declare('l', 'function')} = () => ${counter}` : '';
    const head = `${random.pick(['let', 'let', 'let', 'var'])} ${counter} = 0${extra}`;
    const update = random.pick([`${counter}++`, `++${counter}`, `${counter} += 1`]);
    return random.weighted([
      [6, () => syntax`for (${head}; ${capture()}${counter} < ${limit}; ${capture()}${update}) ${generateBody()}`],
      [1, () => syntax`for (${head}; ${counter}++ < ${limit}; ) ${generateBody()}`],
      [1, () => syntax`for (${head}; ; ${update}) ${generateBody(`if (${counter} >= ${limit}) break; `)}`],
      [1, () => syntax`for (${head}; ; ) ${generateBody(`if (${counter}++ >= ${limit}) break; `)}`],
    ]);
  }
  function generateHead(isIn) {
    const keyword = random.pick(['let', 'const', 'const', 'var']);
    const declare = () => scope.declare(keyword[0], 'any', { isConstant: keyword === 'const' });
    return random.weighted([
      [6, () => `${keyword} ${declare()}`],
      [1, () => generateTarget(scope).target],
      [isIn ? 0.3 : 1, () => syntax`${keyword} ${generatePattern(scope, declare).pattern}`],
    ]);
  }
  const takeFuel = 'if (--fuel < 0) break; ';
  const isAsync = scope.canAwait && random.chance(0.6);
  const keyword = isAsync ? 'for await' : 'for';
  const usingKeyword = pickUsingKeyword(scope);
  const generateUsing = () => `${usingKeyword} ${scope.declare('u', 'any', { isConstant: true })}`;
  const createResource = () => generateResource(outerScope, usingKeyword !== 'using');
  const prefix = labels.map((name) => `${name}: `).join('');
  function generateWhile() {
    const counter = declareCounter();
    const loop = random.weighted([
      [2, () => syntax`while (${counter}++ < ${limit}) ${generateBody()}`],
      [2, () => syntax`do ${generateBody()} while (++${counter} < ${limit});`],
    ]);
    return statement`{ let ${counter} = 0; ${prefix}${loop} }`;
  }
  return random.weighted([
    [5, () => statement`${prefix}${generateCounted()}`],
    [2, generateWhile],
    [
      4,
      () =>
        statement`${prefix}${keyword} (${generateHead(false)} of ${generateIterable(outerScope, isAsync)}) ${generateBody(takeFuel)}`,
    ],
    [
      0.5,
      () =>
        statement`${prefix}${keyword} (${generateUsing()} of [${createResource()}, ${createResource()}]) ${generateBody()}`,
    ],
    // The keys of an object that changes during the loop are not specified, so this iterates over a copy.
    [
      1,
      () =>
        statement`${prefix}for (${generateHead(true)} in { ...${generateExpression(outerScope, 'object')} }) ${generateBody(takeFuel)}`,
    ],
  ]);
}

function generateSwitch(outerScope) {
  const { random } = outerScope;
  const scope = outerScope.derive({ statementDepth: outerScope.statementDepth - 1, canBreak: true });
  const constants = random.pick([SMALL_INTEGERS, SMALL_INTEGERS, INTEGERS, STRINGS, PRIMITIVES]);
  const heads = random.repeat(
    1,
    3,
    () => syntax`case ${random.chance(0.8) ? random.pick(constants) : generateExpression(scope)}:`,
  );
  if (random.chance(0.7)) heads.splice(random.integer(0, heads.length), 0, 'default:');
  const clauses = heads.map((head) =>
    random.chance(0.2) ? head : syntax`${head} ${generateStatements(scope, false)}${random.pick(['', ' break;'])}`,
  );
  return statement`switch (${generateExpression(outerScope, random.pick(['any', 'number']))}) {\n${createList(clauses)}\n}`;
}

function generateTry(scope) {
  const { random } = scope;
  function generateCatch() {
    const catchScope = scope.derive();
    const declare = () => catchScope.declare('e', 'any');
    const binding = random.weighted([
      [6, () => `(${declare()}) `],
      [1, ''],
      [1, () => syntax`({ x: ${declare()} = ${generateExpression(scope)} }) `],
    ]);
    return syntax` catch ${binding}{ ${createList([captureVariables(catchScope), generateBlock(catchScope)])} }`;
  }
  const hasCatch = random.chance(0.6);
  const block = syntax`{ ${createList([generateBlock(scope), ...random.repeat(0, 1, () => generateJump(scope, 3))])} }`;
  const finalizer = !hasCatch || random.chance(0.5) ? syntax` finally { ${generateBlock(scope)} }` : '';
  return statement`try ${block}${hasCatch ? generateCatch() : ''}${finalizer}`;
}

function generateJump(scope, throwWeight = 0.5) {
  const { random } = scope;
  const label = random.pick(scope.labels);
  const jump = random.weighted([
    [scope.canBreak ? 2 : 0, 'break;'],
    [scope.canContinue ? 3 : 0, 'continue;'],
    [label ? 3 : 0, () => `break ${label.name};`],
    [label?.isLoop ? 4 : 0, () => `continue ${label.name};`],
    [scope.canReturn ? 1.5 : 0, () => syntax`return ${random.chance(0.8) ? generateExpression(scope) : ''};`],
    [throwWeight, () => syntax`throw ${generateExpression(scope)};`],
  ]);
  return random.chance(0.6) ? statement`if (${generateExpression(scope)}) ${jump}` : statement`${jump}`;
}

function generateLabeled(scope) {
  const { random } = scope;
  const names = random.repeat(1, 2, () => scope.createName('label'));
  if (random.chance(0.7)) return generateLoop(scope, names);
  const labels = [...scope.labels, ...names.map((name) => ({ name, isLoop: false }))];
  const generateBody = random.pick([generateBlock, generateSwitch, generateTry]);
  return statement`${names.join(': ')}: ${generateBody(scope.derive({ labels }))}`;
}

function generateEval(outerScope) {
  const scope = outerScope.deriveFunction();
  const body = generateStatements(scope, false);
  return statement`log(eval(${quoteFragment(body)}));`;
}

function generateWith(scope) {
  const { random } = scope;
  const names = random.repeat(1, 2, () => scope.pickVariable(({ isCounter }) => !isCounter)?.name ?? 'x');
  const properties = names.map((name) =>
    random.pick([`${name}: 7`, `get ${name}() { return log('with'); }`, `set ${name}(value) { log(value); }`]),
  );
  if (random.chance(0.2)) properties.push(`[Symbol.unscopables]: { ${names[0]}: true }`);
  return statement`with ({ ${createList(properties, ', ')} }) ${generateBlock(scope)}`;
}

function generateCoroutineCall(scope) {
  const { random } = scope;
  const kind = random.pick(['function*', 'function*', 'async function*', 'async function', 'async arrow']);
  const call = syntax`(${generateFunction(scope, { kind })})(${generateArguments(scope)})`;
  if (!kind.endsWith('*')) return statement`observePromise(${call});`;
  const methods = random.repeat(1, 5, () =>
    random.pick(["'next'", "'next'", "'next'", "'next'", "'return'", "'throw'"]),
  );
  return statement`driveGenerator(${call}, [${createList(["'next'", ...methods], ', ')}]);`;
}

function generateClassUse(outerScope) {
  const { random } = outerScope;
  const scope = outerScope.derive();
  const name = scope.createName('C');
  const definition = generateClass(scope, name);
  const instance = scope.declare('c', 'object', { isConstant: true });
  const uses = FIELD_NAMES.map((field) => {
    const member = `${random.chance(0.8) ? instance : name}.${field}`;
    return guardStatement(`log(typeof ${member} === 'function' ? ${member}(1, 2) : ${member} = 3, ${instance});`);
  });
  return statement`{ ${definition}\nconst ${instance} = new ${name}('a', ${generateArguments(outerScope)});\n${createList(uses)} }`;
}

/** A statement that declares nothing in `scope`. */
function generateStatement(scope) {
  const { random } = scope;
  const canNest = scope.totals.statementCount++ < MAX_STATEMENT_COUNT && scope.statementDepth > 0;
  const canJump = scope.canBreak || scope.canReturn || scope.labels.length > 0;
  const generateElse = () => (random.chance(0.5) ? syntax` else ${generateBlock(scope)}` : '');
  const simple = [
    [
      6,
      () =>
        statement`log(${createList(
          random.repeat(1, 2, () => generateExpression(scope)),
          ', ',
        )});`,
    ],
    [2, () => statement`${generateExpression(scope)};`],
    [2, () => captureVariables(scope)],
    [2, () => generateUpdate(scope)],
    [canJump ? 3 : 0, () => generateJump(scope)],
    [scope.canYield ? 4 : 0, () => statement`log(yield ${generateExpression(scope)});`],
    [scope.canAwait ? 3 : 0, () => statement`log(await ${generateExpression(scope)});`],
  ];
  if (!canNest || random.chance(0.9 - scope.statementDepth * 0.2)) return random.weighted(simple);
  return random.weighted([
    [5, () => generateLoop(scope)],
    [3, () => generateLabeled(scope)],
    [4, () => generateTry(scope)],
    [2, () => generateSwitch(scope)],
    [2, () => statement`if (${generateExpression(scope)}) ${generateBlock(scope)}${generateElse()}`],
    [1, () => generateBlock(scope)],
    [3, () => statement`log((${generateFunction(scope)})(${generateArguments(scope)}));`],
    [4, () => generateCoroutineCall(scope)],
    [2, () => generateClassUse(scope)],
    [1, () => generateEval(scope)],
    [scope.isStrict ? 0 : 1, () => generateWith(scope)],
  ]);
}

/** An assignment whose value is unused, which has instructions of its own. */
function generateUpdate(scope) {
  const { random } = scope;
  const { target, type } = generateTarget(scope);
  const generateValue = () => generateExpression(scope.derive({ expressionDepth: random.integer(0, 2) }), type);
  if (!['any', 'number', 'string'].includes(type)) return statement`${target} = ${generateValue()};`;
  return random.weighted([
    [2, () => statement`${target} = ${generateValue()};`],
    [2, () => statement`${target} += ${generateValue()};`],
    [1, () => statement`${target}${random.pick(['++', '--'])};`],
  ]);
}
