// requires: dynamic native npm c++
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { Worker } = require('node:worker_threads');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');
const compile = require('./compile');

const root = path.join(__dirname, '../../..');
const variant = (macro) => compile('fixtures/registration.cc', `-D${macro}`);

test('runs the example, which the manual quotes whole', () => {
  const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
  const main = path.join(compile(path.join(root, 'examples/addon/counter.cc')), '../main.js');
  fs.writeFileSync(main, read('examples/addon/main.js'));
  assert.equal(spawnRuntimeSync([main]).stdout, '11 12\n42\n');
  for (const name of ['counter.cc', 'main.js'])
    assert.ok(read('docs/addons.md').includes(read(`examples/addon/${name}`)));
});

test('loads an addon that a constructor registers, again and in a worker', async () => {
  const file = variant('BY_CONSTRUCTOR');
  const url = pathToFileURL(file).href;
  assert.equal(require(file), url);
  const target = { exports: {} };
  process.dlopen(target, file);
  assert.equal(target.exports, url);
  const code = 'const t = require("node:worker_threads"); t.parentPort.postMessage(require(t.workerData))';
  assert.deepEqual(await once(new Worker(code, { eval: true, workerData: file }), 'message'), [url]);
});

test('throws what the initialiser throws', () => {
  assert.throws(() => require(variant('THROWS')), { code: 'NO_DEVICE' });
});

test('says why an addon cannot load', () => {
  const refuses = (file, message) => assert.throws(() => require(file), { code: 'ERR_DLOPEN_FAILED', message });
  refuses(variant('ON_V8'), /V8's own API/);
  refuses(variant('ON_LIBUV'), /uv_spawn.*function of libuv/);
  refuses(variant('NOTHING'), /did not self-register/);
  refuses(compile('fixtures/registration.cc', '-DTHROWS', '-UNAPI_VERSION', '-DNAPI_VERSION=11'), /newer Node-API/);
  refuses(path.join(createTempDirectory({ 'text.node': 'text' }), 'text.node'), /text\.node: file too short/);
});

test('exports every function of Node-API 10', () => {
  const names = Object.values(require('node-api-headers').symbols.v10).flat();
  const source = `extern "C" { ${names.map((name) => `void ${name}();`).join('')}
    void (*all[])() = { ${names} };
    void* napi_register_module_v1(void*, void* exports) { return exports; } }`;
  assert.deepEqual(require(compile(path.join(createTempDirectory({ 'all.cc': source }), 'all.cc'))), {});
});
