// Generates a random program from a seed: free-form statements, and scenarios aimed at the engine's fast paths. It uses
// the globals of prelude.js. It is deterministic, and it terminates because loops are counted and calls take `fuel`.
//
// Programs avoid what the specification leaves open (error messages, the keys of an object that changes during
// `for…in` and its traps, the bits of NaN, `**`), and these cases in which V8 departs from it:
//
// - `for (using x = …; ; )` disposes after every iteration.
// - A function declaration in a sloppy block gives the block a completion value.
// - A compound assignment to a private method, or to a private accessor without a setter, throws before it reads.
// - An object pattern evaluates its first target before it rejects a nullish source, unless the first key is computed.
// - A class evaluates its computed keys before it checks that its heritage is a constructor.
// - `for await` and `yield*` close a synchronous iterator whose `next` or `value` throws.
// - After a spread in an object literal, accessors and repeated keys are defined out of order.
// - `1n > [0.5]` converts the object to a number, not to a string and then a BigInt.
// - `super(...iterable)` does not iterate if the base class has the default constructor.
// - Freezing a sealed array that has only holes leaves its `length` writable.
// - `for…in` omits the keys that a proxy in the prototype chain inherits.
// - `object[key] += value` converts `key` twice.

const { createRandom } = require('../sequences/random');
const { createList, statement, syntax } = require('./fragments');
const { generateScenario } = require('./scenarios');
const { Scope } = require('./scope');
const { generateDeclaration, generateStatement, guardStatement } = require('./statements');

/** Returns a fragment; see fragments.js. */
function generateProgram(seed) {
  const random = createRandom(`program ${seed}`);
  const scope = new Scope(random);
  scope.isStrict = random.chance(0.3);
  // Variables are global in a script, and in slots or closures in a function.
  const isInFunction = random.chance(0.7);
  // The initializers are leaves, because no `try` can enclose a declaration.
  const declarationScope = scope.derive({ statementDepth: 0, expressionDepth: 0 });
  const declarations = random.repeat(2, 5, () => generateDeclaration(declarationScope, false));
  scope.variables = declarationScope.variables;
  const sections = random.repeat(2, 4, () =>
    guardStatement(random.chance(0.2) ? generateScenario(random) : generateStatement(scope)),
  );
  const names = scope.variables.map(({ name }) => name);
  const body = createList([
    ...declarations,
    ...sections,
    statement`log(${createList(names, ', ')});`,
    statement`countJobs(6);`,
    statement`for (const closure of closures.slice(0, 40)) ${guardStatement('log(closure());')}`,
  ]);
  const directive = scope.isStrict ? "'use strict';\n" : '';
  return syntax`${directive}const closures = [];\n${isInFunction ? statement`(function () {\n${body}\n})();` : body}`;
}

module.exports = { generateProgram };
