const assert = require('node:assert/strict');
const { test, createTempDirectory, mustNotCall } = require('../harness');

/** The names in the namespace of a CommonJS module, whose `source` does not run. */
async function importNames(source) {
  const directory = createTempDirectory({
    'main.cjs': `return;\n${source}`,
    'one.cjs': 'exports.one = 1',
    'two.cjs': 'exports.two = 2',
    'cycle.cjs': 'exports.cycle = 1; module.exports = require("./main.cjs")',
    'esm.mjs': 'exports.ghost = 1; export const esm = 1',
  });
  const names = Object.keys(await import(`${directory}/main.cjs`));
  return names.filter((name) => name !== 'default' && name !== 'module.exports').join();
}

async function assertNames(cases) {
  for (const [source, expected] of cases) assert.equal(await importNames(source), expected, source.slice(0, 200));
}

test('comments, strings, templates and regular expressions export nothing', () =>
  assertNames([
    ['// exports.a = 1\r\n/* exports.b = 1 /*/ exports.c = 1; /*/ exports.d = 1 */', 'c'],
    [`"exports.a = 1 \\" exports.b = 1"; 'exports.c = 1 \\\r\n exports.d = 1 \\\\'; exports.e = 1`, 'e'],
    [`\`exports.a = 1 \${(exports.b = { c: \`\\\` exports.d = 1\` })} exports.e = 1\`; exports.f = 1`, 'b,f'],
    ['x = /exports.a = "[/]exports.b = 1/; if (x) /exports.c = `/.test(x); exports.d = 1', 'd'],
    ['function f() { return /exports.a = 1/ } /exports.b = 1/.test(x)', ''],
    ['// module.exports = require("./one.cjs")\n"module.exports = { a }"', ''],
  ]));

test('a division does not start a regular expression', () =>
  assertNames(
    ['x', 'x++', 'x[0]', 'f(x)', 'x.return', 'x.if(y)', '1.', '"x"', '`x`', '{}', '/x/g'].map((operand) => [
      `y = ${operand} / 2; exports.a = 1 / 2`,
      'a',
    ]),
  ));

test('assignments and definitions', () =>
  assertNames([
    ['exports.a = module . exports /**/ ["b"] = exports.é = exports["\\x63\\u{64}"] = 1', 'a,b,cd,é'],
    ['other.exports.a = myexports.b = other.module.exports.c = 1; f(exports, "d", 1)', ''],
    ['Object.defineProperty(exports, "a", { value: 1 })', 'a'],
    ['Object.defineProperty(exports, "a", { enumerable: true, get: function () { return b.c; } })', 'a'],
    ['Object.defineProperty(exports, "a", { enumerable: true, get() { return load(); } })', ''],
    ['module.exports = { a, "b": c, ...d, e: f.g, h }', 'a,b,e'],
    ['module.exports = { a, get b() {}, c }', 'a'],
    ['module.exports = { a: 1, b }', ''],
  ]));

test('re-exports', () => {
  const createLoop = (body) => `var m = require("./one.cjs"); Object.keys(m).forEach(function (k) { ${body} });`;
  return assertNames([
    ['module.exports = require("./one.cjs"); module.exports = require("./two.cjs")', 'two'],
    ['module.exports = { ...require("./one.cjs"), ...require("./two.cjs") }', 'one,two'],
    ['tslib.__exportStar(require("./one.cjs"), exports); __export(require("./missing.cjs"))', 'one'],
    [createLoop('if (k === "default" || k === "__esModule") return; exports[k] = m[k];'), 'one'],
    [createLoop("if (k !== 'default' && !exports.hasOwnProperty(k)) exports[k] = m[k];"), 'one'],
    [createLoop('console.log(k);'), ''],
    ['module.exports = require("./cycle.cjs")', 'cycle'],
    ['module.exports = require("./esm.mjs")', ''],
  ]);
});

test('importing runs no lazy getter', async () => {
  const directory = createTempDirectory({
    'lazy.cjs': `module.exports = { get a() { return loadLazily(); } };
      Object.defineProperty(module.exports, 'b', { enumerable: true, get() { return loadLazily(); } });`,
  });
  globalThis.loadLazily = mustNotCall();
  assert.deepEqual(Object.keys(await import(`${directory}/lazy.cjs`)), ['default', 'module.exports']);
});

test('a name in a comment cannot be imported', async () => {
  const directory = createTempDirectory({ 'a.cjs': '// exports.a = 1', 'main.mjs': 'import { a } from "./a.cjs"' });
  await assert.rejects(import(`${directory}/main.mjs`), { name: 'SyntaxError', message: /export 'a' not found/ });
});

test('malformed source gives a SyntaxError', async () => {
  for (const source of ['exports["\\u{x}"] = 1', 'exports["', '`${', '/*', 'x = /[', '}}))', 'exports.a = "\\']) {
    await assert.rejects(importNames(source), SyntaxError, source);
  }
});
