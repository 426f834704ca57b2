// Rare syntax: early errors, the sloppy-mode rules of Annex B, and module names and completion.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const evaluate = (source) => vm.runInContext(source, vm.createContext(vm.constants.DONT_CONTEXTIFY));

/** Writes `files` and returns the result of running `main.mjs`. */
function runModules(files) {
  const directory = createTempDirectory();
  for (const [name, source] of Object.entries(files)) fs.writeFileSync(path.join(directory, name), source);
  return spawnRuntimeSync([path.join(directory, 'main.mjs')]);
}

test('invalid syntax is an early error', () => {
  const sources = [
    '1 + {} = 0',
    'a || [b] = c',
    '({ a() => 0 })',
    '({ [a, b]: 0 })',
    '({ get a(...b) {} })',
    '({ set a(b, ...c) {} })',
    'var { "a", b } = c',
    'new a?.b()',
    'for (a => 0 in 1; ; );',
    'async await => 1',
    'async (a = (b = await) => {}) => {}',
    'function* f() { (function* yield() {}); }',
    '"use strict"; f() &&= 1',
    'f() &&= 1',
    '[f()] = []',
    'f`` = 1',
    'new F(...a) = 1',
  ];
  for (const source of sources) assert.throws(() => new vm.Script(source), SyntaxError, source);
});

test('rare valid syntax has the specified value', () => {
  const cases = [
    ['((a = `8` / 2, b = `9` / 3) => a + b)()', 7],
    ['new (class { get\n*f() { yield 1; } })().f().next().value', 1],
    ['for (var f = () => {} in {}); f.name', 'f'],
    ['try { 1; throw 2; } catch {}', undefined],
    ['(function () { eval("var a = 1"); eval("var a"); return a; })()', 1],
    ['(0, eval)("let undefined = 1; undefined")', 1],
    ['(function (f = () => arguments) { var arguments = 0; return typeof f(); })()', 'object'],
    ['(function () { eval("function f() { \'use strict\'; return this; }"); with ({}) return f(); })()', undefined],
    ['(function () { try { throw 1; } catch (x) { eval("var x"); } x = 2; })(); typeof x', 'undefined'],
  ];
  for (const [source, expected] of cases) assert.equal(evaluate(source), expected, source);
});

test('a strict-mode assignment to a deleted `with` binding throws', () => {
  const source = `var scope = Object.create(new Uint8Array(1), { NaN: { value: 1, configurable: true } });
    with (scope) (function () { 'use strict'; NaN = delete scope.NaN; })()`;
  // V8 throws a TypeError, as it resolves the name again and finds the global.
  assert.throws(() => evaluate(source), { message: /NaN is not defined|read only property 'NaN'/ });
});

test('in sloppy mode, assigning to a call throws after the call', () => {
  for (const statement of ['f() = g()', 'f(...[]) += g()', 'this.f()++', '--f()', 'for (f() of [1]) g()']) {
    const source = `var log = ''; function f() { log += 'f'; } function g() { log += 'g'; }
      try { ${statement} } catch (error) { log += error.name; } log`;
    assert.equal(evaluate(source), 'fReferenceError', statement);
  }
});

test('a function in a block is also assigned to a var', () => {
  const cases = [
    ['{ function f() {} var inner = f; } return inner === f', true],
    ['{ function f() { return 1; } function f() { return 2; } } return f()', 2],
    ['if (false) function f() { return 1; } else function f() { return 2; } return f()', 2],
    ['{ function f() { return 1; } } { { function f() { return 2; } } let f; } return f()', 1],
    ['var before = typeof arguments; { function arguments() {} } return before + typeof arguments', 'objectfunction'],
    ['var o = { f: 1 }; with (o) eval("{ function f() {} }"); return typeof f + o.f', 'function1'],
  ];
  for (const [body, expected] of cases) assert.equal(evaluate(`(function () { ${body} })()`), expected, body);
});

test('a module can be imported after a dependency of it has finished its top-level await', () => {
  const { stdout } = runModules({
    'main.mjs': 'import "./parent.mjs"; await import("./late.mjs"); console.log("done");',
    'late.mjs': 'import "./parent.mjs";',
    'parent.mjs': 'import "./awaiting.mjs";',
    'awaiting.mjs': 'await 0;',
  });
  assert.equal(stdout, 'done\n');
});

test('a failed module rejects before its importer', () => {
  const { stdout } = runModules({
    'main.mjs': `const gate = (globalThis.gate = Promise.withResolvers());
      const started = (globalThis.started = Promise.withResolvers());
      import('./failing.mjs').catch(() => console.log('failing'));
      import('./parent.mjs').catch(() => console.log('parent'));
      await started.promise;
      gate.reject(new Error());`,
    'parent.mjs': 'import "./failing.mjs"; import "./started.mjs";',
    'started.mjs': 'started.resolve();',
    'failing.mjs': 'await gate.promise;',
  });
  assert.equal(stdout, 'failing\nparent\n');
});

test('"*" is an ordinary export name, and a lone surrogate is not a name', () => {
  const { stdout } = runModules({
    'main.mjs': 'import { "*" as star, all } from "./forward.mjs"; console.log(star, all["*"]);',
    'forward.mjs': 'export { "*" } from "./star.mjs"; export * as all from "./star.mjs";',
    'star.mjs': 'const value = 1; export { value as "*" };',
  });
  assert.equal(stdout, '1 1\n');
  const { stderr } = runModules({ 'main.mjs': 'import { "\\ud83d" as name } from "node:os";' });
  assert.match(stderr, /SyntaxError: Invalid module export name/);
});
