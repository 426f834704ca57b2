const assert = require('node:assert/strict');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const NOT_DEFINED = 'ERR_SOURCE_PHASE_NOT_DEFINED';
const FILES = {
  'code.mjs': 'console.log("executed"); export default 1',
  'code.cjs': 'console.log("executed")',
  'unresolved.mjs': 'import "./missing.mjs"',
  'invalid.mjs': 'x y',
  'data.json': '1',
  'hooks.mjs': 'export const resolve = (specifier, context, next) => next(specifier, context)',
  'empty.wasm': '\0asm\x01\0\0\0',
};

/** Runs `source` as a module and returns its output lines. The second run must match, from the code cache. */
function runModule(source, files = {}) {
  const padding = `// ${'-'.repeat(10_000)}\n`;
  const prologue = 'const printCode = (error) => console.log(error.code ?? error.name);';
  const cwd = createTempDirectory({ ...FILES, ...files, 'main.mjs': padding + prologue + source });
  const options = { cwd, env: { NODE_COMPILE_CACHE: `${cwd}/cache` } };
  const getOutput = () => spawnRuntimeSync(['--experimental-vm-modules', 'main.mjs'], options).stdout;
  const output = getOutput();
  assert.equal(getOutput(), output);
  return output.trim().split('\n');
}

for (const setup of ['', '(await import("node:module")).register("./hooks.mjs", import.meta.url)']) {
  test(`import.source() loads one module and rejects${setup && ', with asynchronous hooks'}`, () => {
    const lines = runModule(`${setup};
      for (const specifier of ['./code.mjs', './code.cjs', './unresolved.mjs', 'fs', './invalid.mjs', './data.json', './missing.mjs'])
        await import.source(specifier).catch(printCode);`);
    const loadErrors = ['SyntaxError', 'ERR_IMPORT_ATTRIBUTE_MISSING', 'ERR_MODULE_NOT_FOUND'];
    assert.deepEqual(lines, [...Array(4).fill(NOT_DEFINED), ...loadErrors]);
  });
}

test('a source-phase declaration fails before any module is evaluated', () => {
  const files = {
    'a.mjs': 'import source x from "./code.mjs"; export { x }',
    'b.mjs': 'import "./code.mjs"; import source from from "./code.mjs"',
    'c.mjs': 'import source\nsource\nfrom "fs"; import "fs"',
  };
  const lines = runModule('for (const name of "abc") await import("./" + name + ".mjs").catch(printCode)', files);
  assert.deepEqual(lines, Array(3).fill(NOT_DEFINED));
});

test('`source` is still a valid name for a default import', () => {
  for (const clause of ['source', 'source, * as namespace', 'source, {}'])
    assert.deepEqual(runModule(`import ${clause} from "./code.mjs"; console.log(source)`), ['executed', '1']);
});

test('import.source is only valid as a call with one argument', () => {
  const invalid = ['import.source', 'import.source()', 'new import.source("a")', 'import.source("a", {})'];
  for (const source of invalid) assert.throws(() => new Function(source), SyntaxError, source);
});

test('node:vm reports the phase', () => {
  const lines = runModule(`import vm from 'node:vm';
    const dependency = new vm.SourceTextModule('', { identifier: 'dependency' });
    const root = new vm.SourceTextModule('import "a"; import source x from "a"; import source y from "b"; import "b"');
    console.log(root.moduleRequests.map(({ phase }) => phase).join());
    await root.link(() => dependency).catch(printCode);
    const importModuleDynamically = (_specifier, _referrer, _attributes, phase) => (console.log(phase), dependency);
    await vm.runInThisContext('import.source("a")', { importModuleDynamically }).catch((error) => console.log(String(error.message)));`);
  const message = "Source phase import object is not defined for module 'dependency'";
  assert.deepEqual(lines, ['evaluation,source,source,evaluation', NOT_DEFINED, 'source', message]);
});

test('a WebAssembly module is reported as not supported', () => {
  const lines = runModule(`for (const url of ['./empty.wasm', 'data:application/wasm;base64,AGFzbQEAAAA='])
    await import.source(url).then((source) => console.log(source.constructor.name), printCode);`);
  assert.deepEqual(lines, Array(2).fill(process.versions.mote ? 'ERR_NOT_SUPPORTED' : 'Module'));
});
