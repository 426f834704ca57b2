const assert = require('node:assert/strict');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

function output(files, ...args) {
  const { stdout, stderr } = spawnRuntimeSync(args, { cwd: createTempDirectory(files) });
  return stdout.trim() || stderr;
}

test('modules of every kind run in import order', () => {
  const files = {
    'main.js': `import './first.mjs'; import { x } from './old.cjs'; import * as all from './old.cjs';
      import data from './d.json' with { type: 'json' }; import { sep } from 'path'; import n from 'data:text/javascript,export default 3';
      console.log(order.join(), x, Object.keys(all).join(), data.a, sep, await n, import.meta.main, import.meta.filename.endsWith('main.js'))`,
    'first.mjs': 'globalThis.order = ["first", import.meta.main]',
    'old.cjs': 'order.push("old"); exports.x = 1; Object.defineProperty(exports, "y", { value: 2 })',
    'd.json': '{ "a": 2 }',
  };
  assert.equal(output(files, 'main.js'), 'first,false,old 1 default,module.exports,x,y 2 / 3 true true');
});

test('require loads a module unless it awaits or is running', () => {
  const files = {
    'main.cjs': `const code = (name) => { try { require(name) } catch (e) { return e.code ?? e } };
      console.log(Object.keys(require('./a.mjs')).join(), code('./waits.mjs'), code('./cycle.mjs'), code('./throws.mjs'))`,
    'a.mjs': 'export default 1; export const b = 2',
    'waits.mjs': 'import "./await.mjs"',
    'await.mjs': 'await 0',
    'cycle.mjs': 'import "./back.cjs"',
    'back.cjs': 'require("./other.mjs")',
    'other.mjs': 'import "./cycle.mjs"',
    'throws.mjs': 'throw "thrown"',
  };
  assert.equal(
    output(files, 'main.cjs'),
    '__esModule,b,default ERR_REQUIRE_ASYNC_MODULE ERR_REQUIRE_CYCLE_MODULE thrown',
  );
});

test('a graph that failed to load can be imported again', () => {
  const files = {
    'main.mjs': `import fs from 'fs'; const code = (name) => import(name).then(() => 'ok', (e) => e.code);
      const before = [await code('./a.mjs'), await code('./b.mjs')]; fs.writeFileSync('c.mjs', '');
      console.log(...before, await code('./b.mjs'))`,
    'a.mjs': 'import "./b.mjs"; import "./c.mjs"',
    'b.mjs': 'import "./a.mjs"',
  };
  assert.equal(output(files, 'main.mjs'), 'ERR_MODULE_NOT_FOUND ERR_MODULE_NOT_FOUND ok');
});

test('a missing name is a SyntaxError that gives the specifier', () => {
  assert.match(
    output({ 'a.mjs': '' }, '-e', 'import { z } from "./a.mjs"'),
    /'\.\/a\.mjs' does not provide an export named 'z'/,
  );
});

test('--import runs first, and --conditions and --input-type apply', () => {
  const files = {
    'pre.mjs': 'globalThis.pre = await "pre"',
    'node_modules/p/package.json': '{ "exports": { "board": "./b.mjs" } }',
    'node_modules/p/b.mjs': 'export default "board"',
  };
  const source = 'import p from "p"; console.log(pre, p)';
  assert.equal(output(files, '--import', './pre.mjs', '-C', 'board', '--input-type=module', '-e', source), 'pre board');
});

test('import() in generated code resolves from the file that made it', () => {
  const files = {
    'lib/a.cjs': 'new Function("return import(`./b.mjs`)")().then((b) => console.log(b.default))',
    'lib/b.mjs': 'export default 1',
  };
  assert.equal(output(files, 'lib/a.cjs'), '1');
});

test('hooks steer both loaders', () => {
  const source = `require('module').registerHooks({
      resolve: (name, context, next) => next(name === 'alias' ? './a.txt' : name, context),
      load: (url, context, next) => url.endsWith('.txt') ? { format: 'commonjs', source: 'exports.n = 7', shortCircuit: true } : next(url, context),
    });
    import('alias').then(({ n }) => console.log(n, require('alias').n))`;
  assert.equal(output({ 'a.txt': '', 'main.js': source }, 'main.js'), '7 7');
});

test('import() gives the same module again after its file has gone', () => {
  const files = {
    'main.mjs': `import * as a from './a.mjs'; import { rmSync } from 'fs'; const b = await import('./b.mjs');
      rmSync('a.mjs'); rmSync('b.mjs'); console.log(a === await import('./a.mjs'), b === await import('./b.mjs'))`,
    'a.mjs': '',
    'b.mjs': '',
  };
  assert.equal(output(files, 'main.mjs'), 'true true');
});

test('errors say what someone who expected CommonJS should do', () => {
  const files = {
    'package.json': '{ "type": "module" }',
    'short.js': 'import "./old"',
    'old.js': 'require("fs")',
    'new.cjs': 'export default 1',
  };
  assert.match(output(files, 'short.js'), /Did you mean to import "\.\/old\.js"\?/);
  assert.match(output(files, 'old.js'), /in ES module scope, you can use import instead\n.*'\.cjs' file extension/);
  assert.match(output(files, 'new.cjs'), /Failed to load the ES module/);
});

test('a program that ends at a top-level await is told which', () => {
  const files = { 'main.mjs': 'import "./stuck.mjs"', 'stuck.mjs': 'await 1;\nawait new Promise(() => {});\nawait 3;' };
  assert.match(output(files, 'main.mjs'), /^Warning: .* at file:.*stuck\.mjs:2\nawait new Promise/);
});

test('a cycle through require never gives an ES module empty exports', () => {
  const files = { 'main.cjs': 'require("./a.mjs")', 'a.mjs': 'import "./b.cjs"', 'b.cjs': 'require("./a.mjs")' };
  assert.match(output(files, 'main.cjs'), /Cannot require\(\) ES Module .*a\.mjs in a cycle/);
  assert.match(output(files, 'b.cjs'), /Cannot import CommonJS Module \.\/b\.cjs in a cycle/);
});

test('a CommonJS cycle warns of a name that is not there yet, and leaves the exports plain', () => {
  const files = {
    'main.js': `process.on('warning', (w) => console.log(w.message.split(' ')[3]));
      const a = require('./a'); console.log(Object.getPrototypeOf(a) === Object.prototype, a.absent)`,
    'a.js': 'exports.early = 1; require("./b"); exports.late = 2',
    'b.js': 'const { early, late, toString } = require("./a")',
  };
  assert.equal(output(files, 'main.js'), "true undefined\n'late'");
});

test('--no-require-module refuses an ES module', () => {
  const files = { 'a.mjs': 'export {}' };
  assert.match(output(files, '--no-experimental-require-module', '-e', 'require("./a.mjs")'), /ERR_REQUIRE_ESM/);
});

test('in an ES package, a required file with no extension is an ES module', () => {
  const files = {
    'package.json': '{ "type": "module" }',
    'main.cjs': 'try { require("./script") } catch (error) { console.log(error.name, require("./module").a) }',
    script: 'exports.a = 1',
    module: 'export const a = 2',
  };
  assert.equal(output(files, 'main.cjs'), 'ReferenceError 2');
});

test('a file URL with a host names itself and its importer', () => {
  const files = {
    'main.mjs': 'import("file://far/a.js").catch((e) => console.log(e.input, e.module === import.meta.url))',
  };
  assert.equal(output(files, 'main.mjs'), 'file://far/a.js true');
});

test('an error in a module given with -e shows its line', () => {
  for (const source of ['let let', 'null.x'])
    assert.ok(output({}, '--input-type=module', '-e', source).includes(`:1\n${source}\n`));
});

test('import.meta.resolve takes a parent only with its option', () => {
  const args = ['--input-type=module', '-e', 'console.log(import.meta.resolve("./b.js", "file:///parent/a.js"))'];
  assert.equal(spawnRuntimeSync(['--experimental-import-meta-resolve', ...args]).stdout, 'file:///parent/b.js\n');
  assert.doesNotMatch(spawnRuntimeSync(args).stdout, /parent/);
  const invalid = [
    '--experimental-import-meta-resolve',
    '--input-type=module',
    '-e',
    'import.meta.resolve("./b.js", 1)',
  ];
  assert.match(spawnRuntimeSync(invalid).stderr, /ERR_INVALID_ARG_TYPE/);
});
