const assert = require('node:assert/strict');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const HOOKS = `export const resolve = (specifier, context, next) => next(specifier, context);
  export const load = (url, context, next) => next(url, context);`;
const SETUPS = {
  'no hooks': '',
  registerHooks: 'registerHooks(await import("./hooks.mjs"))',
  'registerHooks without a context':
    'registerHooks({ resolve: (s, _, next) => next(s), load: (u, _, next) => next(u) })',
  register: 'register("./hooks.mjs", import.meta.url)',
  'both kinds': 'register("./hooks.mjs", import.meta.url); registerHooks(await import("./hooks.mjs"))',
};

for (const [name, setup] of Object.entries(SETUPS)) {
  test(`import attributes are checked with ${name}`, () => {
    const cwd = createTempDirectory({
      'hooks.mjs': HOOKS,
      'code.mjs': 'console.log("executed")',
      'code.cjs': 'console.log("executed")',
      'loaded.mjs': '',
      'data.json': '1',
      'static.mjs': 'import "./code.mjs" with { type: "json" }',
      'main.mjs': `import { register, registerHooks } from 'node:module';
        import './loaded.mjs';
        ${setup};
        const json = { type: 'json' };
        for (const [path, attributes] of [
          ['code.mjs', json], ['code.cjs', json], ['loaded.mjs', json], ['static.mjs'],
          ['data.json'], ['data.json', { type: 'css' }], ['data.json', json],
          ['code.mjs', { other: 'x' }],
        ]) {
          console.log(await import('./' + path, { with: attributes }).then((m) => m.default, (error) => error.code));
        }`,
    });
    assert.deepEqual(spawnRuntimeSync(['main.mjs'], { cwd }).stdout.trim().split('\n'), [
      ...Array(4).fill('ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE'),
      'ERR_IMPORT_ATTRIBUTE_MISSING',
      'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED',
      '1',
      'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED',
    ]);
  });
}
