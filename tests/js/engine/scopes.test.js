// Which variable a name refers to, next to a direct eval and in the heritage and keys of a class.

const assert = require('node:assert/strict');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

/** Calls the sloppy function `definition` with the argument 1. */
const callDefinition = (definition) => new Function(`return (${definition})(1);`)();

const PARAMETER_CASES = [
  ['(a, get = () => a) => { a = 2; eval(""); return get(); }', 2],
  ['(a, get = () => a) => { a = 2; () => eval(""); return get(); }', 2],
  ['(a, get = () => a) => { eval("a = 2"); return [a, get()]; }', [2, 2]],
  ['(a, get = () => a) => { (() => eval("a++"))(); return [a, get()]; }', [2, 2]],
  ['(a, get = eval("() => a")) => { a = 2; return get(); }', 2],
  ['(a, set = () => (a = 2)) => { set(); return eval("a"); }', 2],
  ['(_, { a } = { a: 1 }, get = () => a) => { eval("a++"); return [a, get()]; }', [2, 2]],
  ['(_, get = () => a, ...a) => { eval("a = 2"); return [a, get()]; }', [2, 2]],
  ['(a, get = () => a) => { var a; eval("a = 2"); return [a, get()]; }', [2, 1]],
  ['() => { "use strict"; return ((a, get = () => a) => { eval("var a = 3"); eval("a++"); return get(); })(1); }', 2],
  ['function (a, get = () => arguments) { eval(""); arguments = 2; return get(); }', 2],
  ['function (a, get = () => eval("arguments[0]")) { return get(); }', 1],
];

const DECLARATION_CASES = [
  ['(a, get = () => a) => { eval("var a"); return [typeof a, get()]; }', ['undefined', 1]],
  ['(a, get = () => a) => { eval("var a = 2"); a++; return [a, get(), delete a, a]; }', [3, 1, true, 1]],
  ['(a, b = 0) => { eval("eval(`var a = 2`)"); return [(() => a)(), (() => eval("a"))()]; }', [2, 2]],
  ['(a, get = () => a) => { eval("{ function a() {} }"); return [typeof a, get()]; }', ['function', 1]],
  ['(a, b = 0) => { var a; eval("var a"); return a; }', 1],
  ['(a, b = eval("var c = 3"), get = () => c) => { eval("var c = 4"); return [c, get()]; }', [4, 3]],
  ['(a) => { eval("var a"); return a; }', 1],
  ['function (a, b = 0) { eval("var arguments"); return typeof arguments; }', 'undefined'],
  ['function () { eval("var arguments = 2"); return arguments; }', 2],
  ['function f() { eval("var f = 2"); return [f, (() => f)(), eval("f")]; }', [2, 2, 2]],
  ['function f() { var f = 2; return [f, eval("f")]; }', [2, 2]],
  ['function f() { return (() => { eval("f = 2"); return typeof f; })(); }', 'function'],
];

test('a direct eval, the body and the parameter list share a parameter', () => {
  for (const [definition, expected] of PARAMETER_CASES) {
    assert.deepEqual(callDefinition(definition), expected, definition);
  }
});

test('a var in a direct eval hides a parameter with its own scope, and the name of the function', () => {
  for (const [definition, expected] of DECLARATION_CASES) {
    assert.deepEqual(callDefinition(definition), expected, definition);
  }
  assert.throws(() => callDefinition('(a, b = eval("var a")) => a'), SyntaxError);
});

test('a direct eval sees the same variables in cached bytecode', () => {
  const cases = [...PARAMETER_CASES, ...DECLARATION_CASES];
  const calls = cases.map(([definition]) => `(${definition})(1)`);
  const padding = '// enough text to be worth caching\n'.repeat(300);
  const directory = createTempDirectory({ 'main.js': `${padding}console.log(JSON.stringify([${calls}]));` });
  const env = { NODE_COMPILE_CACHE: `${directory}/cache` };
  for (let i = 0; i < 2; i++) {
    assert.deepEqual(
      JSON.parse(spawnRuntimeSync([`${directory}/main.js`], { env }).stdout),
      cases.map(([, expected]) => expected),
    );
  }
});

test('the heritage and keys of a class cannot assign to the name of a sloppy function expression', () => {
  for (const statement of [
    'class A { [f = 1]() {} }',
    'class A { [f++]() {} }',
    'class A extends ([f] = [1], Object) {}',
    'with ({}) { class A { [f = 1]() {} } }',
    '(() => { class A { [f = 1]() {} } })();',
    '(() => eval("\'use strict\'; f = 1"))();',
  ]) {
    assert.throws(() => callDefinition(`function f() { ${statement} }`), TypeError, statement);
  }
  assert.equal(callDefinition('function f() { class A { [f]() {} } { f = 1; } return typeof f; }'), 'function');
});

test('return() at a yield in the key of a class runs a sloppy finally block in sloppy mode', () => {
  const generator = callDefinition(`function* (a) {
    try { class A { [a = yield]() {} } } finally { Object.freeze({ x: 1 }).x = 2; }
  }`);
  generator.next();
  assert.deepEqual(generator.return(3), { value: 3, done: true });
});
