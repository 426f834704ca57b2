const assert = require('node:assert/strict');
const { createRequire, registerHooks } = require('node:module');
const { test, mustCall, createTempDirectory, spawnRuntimeSync } = require('../harness');

function runProgram(files, ...args) {
  const { stdout, stderr } = spawnRuntimeSync(args, { cwd: createTempDirectory(files) });
  return stdout.trim() || stderr;
}

const PATCH_EXTENSIONS = `const original = require.extensions['.js'];
  require.extensions['.js'] = (module, filename) => {
    const compile = module._compile;
    module._compile = (source, ...rest) => compile.call(module, source.replace('old', 'new'), ...rest);
    original(module, filename);
  };`;

test('require.extensions sees an imported CommonJS module, but not a main ES module', () => {
  const files = {
    'patch.cjs': PATCH_EXTENSIONS,
    'hooks.cjs': 'require("module").registerHooks({ load: (url, context, next) => next(url, context) })',
    'dependency.js': 'module.exports = "old"',
    'main.mjs': 'import value from "./dependency.js"; console.log(value, "old", import.meta.main)',
  };
  assert.equal(runProgram(files, '-r', './patch.cjs', 'main.mjs'), 'new old true');
  assert.equal(runProgram(files, '--import', './patch.cjs', 'main.mjs'), 'new old true');
  assert.equal(runProgram(files, '-r', './patch.cjs', '-r', './hooks.cjs', 'main.mjs'), 'new old true');
});

test('hooks of -r resolve a main ES module under the import conditions', () => {
  const files = {
    'hooks.cjs': `require('module').registerHooks({ resolve(specifier, context, next) {
      console.log(specifier.startsWith('file:'), context.conditions.includes('import'));
      return next(specifier);
    } })`,
    'main.mjs': '',
  };
  assert.equal(runProgram(files, '-r', './hooks.cjs', 'main.mjs'), 'true true');
});

test('the format that resolve gives an absolute path reaches load', () => {
  const directory = createTempDirectory({ 'value.custom': '' });
  using _hooks = registerHooks({
    resolve: (specifier, context, next) => ({ ...next(specifier, context), format: 'custom' }),
    load: (_url, { format }) => ({ format: 'commonjs', source: `module.exports = '${format}'`, shortCircuit: true }),
  });
  assert.equal(require(`${directory}/value.custom`), 'custom');
});

test('disposal deregisters hooks, which see the URL given to createRequire', () => {
  const parentURL = 'file:///app/main.js?version=1';
  const { resolve } = createRequire(parentURL);
  {
    using _hooks = registerHooks({
      resolve: mustCall((_specifier, context) => {
        assert.equal(context.parentURL, parentURL);
        return { url: 'node:path', shortCircuit: true };
      }),
    });
    assert.equal(resolve('os'), 'path');
  }
  assert.equal(resolve('os'), 'os');
});

test('the default steps check conditions and import attributes', async () => {
  const directory = createTempDirectory({ 'data.json': '1' });
  {
    using _hooks = registerHooks({ load: (url, context, next) => next(url, context) });
    await assert.rejects(import(`${directory}/data.json`), { code: 'ERR_IMPORT_ATTRIBUTE_MISSING' });
  }
  using _hooks = registerHooks({ resolve: (specifier, _context, next) => next(specifier, { conditions: 'node' }) });
  assert.throws(() => require(`${directory}/data.json`), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('require goes through the hooks of register in a module whose source they supplied', () => {
  const files = {
    'hooks.mjs': `import { readFileSync } from 'node:fs';
      export async function load(url, context, next) {
        const loaded = await next(url, context);
        if (!url.startsWith('file:')) return loaded;
        return { ...loaded, source: readFileSync(new URL(url), 'utf8').replace('old', 'new') };
      }`,
    'main.cjs': 'console.log(require("./a.cjs"), require("./b.mjs").b, require("./c"), require("path").sep)',
    'a.cjs': 'module.exports = "old"',
    'b.mjs': 'export const b = "old"',
    'c.json': '"old"',
  };
  assert.equal(runProgram(files, '--loader', './hooks.mjs', 'main.cjs'), 'new new new /');
});

test('an asynchronous resolve hook must return a URL', () => {
  const files = { 'hooks.mjs': 'export const resolve = () => ({ url: "a.js", shortCircuit: true })', 'main.mjs': '' };
  assert.match(
    runProgram(files, '--loader', './hooks.mjs', 'main.mjs'),
    /ERR_INVALID_RETURN_PROPERTY_VALUE.*hooks\.mjs/,
  );
});

test('deprecated features of the loaders warn', () => {
  const files = {
    'package.json': '{ "name": "app", "exports": { "./*": "./*index.js" } }',
    'lib/index.js': '',
    'lib/sub/xindex.js': '',
    'main.js': `process.on('warning', ({ code }) => console.log(code));
      for (const _ of [1, 2]) require('module').register('data:text/javascript,');
      module.parent;
      require.resolve('app/lib/');
      require.resolve('app/lib/sub//x');`,
  };
  assert.deepEqual(runProgram(files, '--pending-deprecation', 'main.js').split('\n'), [
    'DEP0205',
    'DEP0144',
    'DEP0155',
    'DEP0166',
  ]);
});

test('ERR_REQUIRE_ASYNC_MODULE lists the requiring modules', () => {
  const directory = createTempDirectory({ 'a.cjs': 'require("./b.mjs")', 'b.mjs': 'await 1' });
  assert.throws(
    () => require(`${directory}/a.cjs`),
    (error) => {
      assert.deepEqual(error.requireStack, [`${directory}/a.cjs`, __filename]);
      assert.deepEqual({ ...error }, { code: 'ERR_REQUIRE_ASYNC_MODULE' });
      return true;
    },
  );
});
