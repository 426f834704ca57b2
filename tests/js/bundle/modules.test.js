// requires: tools
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, createTempDirectory } = require('../harness');
const { build, start, output } = require('./building');

test('CommonJS, ES and JSON modules load, as bytecode and only when asked for', () => {
  const app = build({
    'app.js': `#!/usr/bin/env node
      const never = () => require('./never');
      console.log(require('./data.json').n, require('./lib').twice + '', require('./typeless').kind, require.main === module);
      import('./é x.mjs').then((loaded) => console.log(loaded.default));`,
    'data.json': '\ufeff{ "n": 1 }',
    'never.js': 'console.log("loaded too early")',
    'lib/package.json': '{ "main": "inner" }',
    'lib/inner.js': '\ufeffexports.twice = (n) => n * 2;\r\n',
    'typeless.js': 'export const kind = "module";',
    'é x.mjs': 'import { twice } from "./lib/inner.js"; export default `${twice(2)} ${import.meta.filename}`;',
  });
  const { stdout, stderr } = start(app, [], { env: { MOTE_LOG: 'debug' } });
  assert.equal(stdout, '1 (n) => n * 2 module true\n4 /@app/é x.mjs\n');
  assert.deepEqual(stderr.match(/(?<=bytecode hit for ).*/g), [
    '/@app/app.js',
    '/@app/lib/inner.js',
    'file:///@app/typeless.js',
    'file:///@app/%C3%A9%20x.mjs',
  ]);
});

test('every argument goes to the app', () => {
  const app = build({ 'app.js': 'console.log(JSON.stringify([process.argv.slice(1), process.execArgv]))' });
  for (const args of [[], ['--version', '-e', '1', ''], ['--', '--help'], ['/@app/app.js']]) {
    assert.deepEqual(JSON.parse(output(app, args)), [['/@app/app.js', ...args], []]);
  }
});

test('a package is packed whole, with what it depends on, and a miss names --include', () => {
  const files = {
    'app.js': `// require('unused')
      require('a');
      const [verb, name] = process.argv.slice(2);
      (async () => (verb === 'import' ? (await import(name)).default : require(name)))()
        .then(console.log, (error) => console.log(error.code, /--include/.test(error.message)));`,
    'plugins/one.js': 'module.exports = require("c")',
    'other.js': '',
    'node_modules/a/package.json': '{ "dependencies": { "b": "1" }, "devDependencies": { "unused": "1" } }',
    'node_modules/a/index.js': '',
    'node_modules/a/locale/fr.json': '"oui"',
    'node_modules/a/test/broken.js': 'require("unused"); <div/>',
    'node_modules/b/index.js': 'module.exports = "b"',
    'node_modules/c/index.js': 'module.exports = "c"',
    'node_modules/unused/index.js': '',
  };
  const app = build(files, '--include', 'plugins');
  assert.match(app.stdout, /2 modules of the app\n.*6 modules and 0 data files of 3 packages\n/);
  assert.equal(output(app, ['require', 'a/locale/fr']), 'oui\n');
  assert.equal(output(app, ['import', 'b']), 'b\n');
  assert.equal(output(app, ['require', './plugins/one']), 'c\n');
  assert.equal(output(app, ['require', 'unused']), 'MODULE_NOT_FOUND true\n');
  assert.equal(output(app, ['import', './other.js']), 'ERR_MODULE_NOT_FOUND true\n');
});

test('a reached module of a package that does not compile is reported', () => {
  const app = build({ 'app.js': 'if (0 > process.pid) require("a")', 'node_modules/a/index.js': '<div/>' });
  assert.match(app.stdout, /1 module did not compile, .*: node_modules\/a\/index.js/);
});

test('functions have their source text, whether or not their module is compressed or precompiled', () => {
  for (const paddingLength of [0, 2 << 20]) {
    const padding = `//${' '.repeat(paddingLength + 500)}\n`;
    const app = build({
      'app.js': `${padding}const load = (name) => import('a/' + name);
        (async () => {
          const modules = [require('./reached'), await import('./reached.mjs'), await load('x.js'), await load('x.mjs')];
          for (const { getText } of modules) console.log(String(getText));
          try { require('a') } catch (error) { console.log(error.message.trim().split('\\n').at(-1).trim()) }
        })()`,
      'reached.js': `\ufeff#!/bin/node\nexports.getText = () => 'é1'\n//${' '.repeat(500)}`,
      'reached.mjs': `\ufeffexport const getText = () => 'é2'\n//${' '.repeat(500)}`,
      'node_modules/a/index.js': 'const assert = require("assert");\nassert.ok(1 > 2)',
      'node_modules/a/x.js': `exports.getText = () => 'é3'\n//${' '.repeat(500)}`,
      'node_modules/a/x.mjs': `export const getText = () => 'é4'\n//${' '.repeat(500)}`,
    });
    assert.equal(output(app), "() => 'é1'\n() => 'é2'\n() => 'é3'\n() => 'é4'\nassert.ok(1 > 2)\n");
    assert.ok(fs.statSync(app.file).size - fs.statSync(process.execPath).size < 20000);
  }
});

test('linked packages stay one module each', () => {
  const folder = createTempDirectory({
    'app.js': 'console.log(require("a").b === require("b"), require.resolve("a"))',
    'node_modules/.store/a/node_modules/a/index.js': 'exports.b = require("b")',
    'packages/b/index.js': '',
  });
  fs.symlinkSync('.store/a/node_modules/a', `${folder}/node_modules/a`);
  fs.symlinkSync('../packages/b', `${folder}/node_modules/b`);
  fs.symlinkSync(`${folder}/packages/b`, `${folder}/node_modules/.store/a/node_modules/b`);
  assert.equal(output(build(folder)), 'true /@app/node_modules/.store/a/node_modules/a/index.js\n');
});

test('a source that the program changes is compiled afresh', () => {
  const app = build({
    'app.js': `const { prototype } = require('module'), { _compile } = prototype;
      prototype._compile = function (source, name) { return _compile.call(this, source.replace('1', '2'), name) };
      console.log(require('./one'));`,
    'one.js': 'module.exports = 1',
  });
  assert.equal(output(app), '2\n');
});

test('workers and children run their own scripts', () => {
  const app = build({
    'app.js': `const { fork, execFileSync, execSync } = require('child_process');
      const { Worker } = require('worker_threads'), { once } = require('events'), path = require('path');
      const cluster = require('cluster');
      if (cluster.isWorker) process.send(process.argv.slice(2), () => process.disconnect());
      else (async () => {
        console.log('main');
        const child = path.join(__dirname, 'jobs', 'child.js'), text = { encoding: 'utf8' };
        console.log(...await once(new Worker('./thread.mjs'), 'message'));
        console.log((await once(fork(child, ['--a'], { execArgv: ['--no-warnings'] }), 'message'))[0]);
        console.log(execFileSync(process.execPath, ['jobs/child.js', 'b'], { ...text, env: {} }).trim());
        console.log(execSync('"' + process.execPath + '" -p 6*7', text).trim());
        console.log((await once(cluster.fork(), 'message'))[0]);
      })();`,
    'thread.mjs': 'import { parentPort } from "worker_threads"; parentPort.postMessage(import.meta.url)',
    'jobs/child.js': `const text = ['child', process.argv[2], 'MOTE_CHILD_OF' in process.env].join(' ');
      if (process.send) process.send(text); else console.log(text);`,
  });
  assert.equal(output(app, ['-x']), "main\nfile:///@app/thread.mjs\nchild --a false\nchild b false\n42\n[ '-x' ]\n");
});
