const assert = require('node:assert/strict');
const fs = require('node:fs');
const { createRequire } = require('node:module');
const { pathToFileURL } = require('node:url');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const named = (name) => `module.exports = '${name}'`;
const root = createTempDirectory({
  'package.json': JSON.stringify({
    name: 'app',
    exports: './self.js',
    imports: { '#in/*': './in/*.js', '#dep': 'plain' },
  }),
  'self.js': named('self'),
  'in/a.js': named('inner'),
  'importer.mjs': 'export default (specifier) => import(specifier).then((found) => found.default)',
  'node_modules/plain/package.json': '\ufeff{ "main": "lib" }',
  'node_modules/plain/lib/index.js': named('plain'),
  'node_modules/@s/mapped/package.json': JSON.stringify({
    exports: {
      '.': { import: './i.js', default: './r.js' },
      './x/*': './x/*.js',
      './x/secret': null,
      './out': './../a.js',
    },
  }),
  'node_modules/@s/mapped/i.js': named('import'),
  'node_modules/@s/mapped/r.js': named('require'),
  'node_modules/@s/mapped/x/é y.js': named('pattern'),
  'broken.json': '{',
});
const load = createRequire(`${root}/main.js`);
const importer = async (specifier) => (await import(pathToFileURL(`${root}/importer.mjs`))).default(specifier);

test('both loaders agree', async () => {
  const found = { plain: 'plain', app: 'self', '#in/a': 'inner', '#dep': 'plain', '@s/mapped/x/é y': 'pattern' };
  for (const [request, value] of Object.entries(found))
    assert.deepEqual([load(request), await importer(request)], [value, value]);
  const refused = {
    '@s/mapped/x/secret': 'ERR_PACKAGE_PATH_NOT_EXPORTED',
    '@s/mapped/r.js': 'ERR_PACKAGE_PATH_NOT_EXPORTED',
    '@s/mapped/out': 'ERR_INVALID_PACKAGE_TARGET',
    '@s/mapped/x/../r': 'ERR_INVALID_MODULE_SPECIFIER',
    '@s/mapped/x/%2e%2e/r': 'ERR_INVALID_MODULE_SPECIFIER',
    '#none': 'ERR_PACKAGE_IMPORT_NOT_DEFINED',
  };
  for (const [request, code] of Object.entries(refused)) {
    assert.throws(() => load(request), { code });
    await assert.rejects(importer(request), { code });
  }
});

test('conditions choose by loader', async () => {
  assert.deepEqual([load('@s/mapped'), await importer('@s/mapped')], ['require', 'import']);
});

test('a link is the module that it leads to', () => {
  fs.symlinkSync('../in', `${root}/node_modules/linked`);
  assert.equal(load.resolve('linked/a'), `${root}/in/a.js`);
});

test('errors say where', () => {
  assert.throws(() => load('./absent'), { code: 'MODULE_NOT_FOUND', requireStack: [`${root}/main.js`] });
  assert.throws(() => load('./broken'), { name: 'SyntaxError', message: /broken\.json: / });
});

test('NODE_PATH is searched', () => {
  assert.equal(
    spawnRuntimeSync(['-p', 'require("a")'], { env: { NODE_PATH: `/nowhere:${root}/in` } }).stdout,
    'inner\n',
  );
});

test('require finds the files of a replaced Module._stat', () => {
  const source = `const Module = require('node:module');
    const kinds = { '/virtual/directory': 1, '/virtual/directory/index.js': 0, '/virtual/file.json': 0 };
    Module._stat = (path) => kinds[path] ?? -2;
    fs.realpathSync = (path) => path;
    console.log(require.resolve('/virtual/directory'), require.resolve('/virtual/file'));`;
  const { stdout } = spawnRuntimeSync(['-e', source]);
  assert.equal(stdout, '/virtual/directory/index.js /virtual/file.json\n');
});
