// requires: hardware
const assert = require('node:assert/strict');
const path = require('node:path');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

/** Returns the files of a package in `directory` whose index.js exports `expression`. */
const definePackage = (directory, name, version, expression) => ({
  [`node_modules/${directory}/package.json`]: JSON.stringify({ name, version, main: 'lib/index.js' }),
  [`node_modules/${directory}/lib/package.json`]: '{ "type": "commonjs" }',
  [`node_modules/${directory}/lib/index.js`]: `module.exports = ${expression};`,
});

function requirePackage(name, version, expression, files) {
  const directory = createTempDirectory({ ...definePackage('alias', name, version, expression), ...files });
  return require(path.join(directory, 'node_modules/alias'));
}

const LOCATORS = {
  'node_modules/bindings/index.js': 'module.exports = () => require("./absent.node");',
  'node_modules/node-gyp-build/index.js': 'module.exports = () => require("./absent.node");',
};
const REQUESTS = [
  "require('bindings')('epoll.node')",
  "require('node-gyp-build')(__dirname)",
  "require('../build/Release/epoll.node')",
  "require('../build/Release/epoll')",
  "require([__dirname, '../prebuilds', process.arch, 'epoll.node'].join('/'))",
  "require('@scope/platform-package/epoll.node')",
];

test('a package gets its shim however it asks for an addon that does not exist', () => {
  const byPath = [
    "require(require('bindings')({ bindings: 'epoll', path: true }))",
    "require(require('node-gyp-build').path(__dirname))",
  ];
  const addons = requirePackage('epoll', '4.0.2', `[${[...REQUESTS, ...byPath]}]`);
  assert.equal(addons[0].Epoll.EPOLLPRI, 2);
  assert.equal(new Set(addons).size, 1);
});

test("a package's existing addon is replaced, whoever requires it", () => {
  const directory = createTempDirectory({
    ...definePackage('epoll', 'epoll', '4.0.2', '0'),
    'node_modules/epoll/prebuilds/addon.node': 'not a library',
  });
  assert.equal(require(path.join(directory, 'node_modules/epoll/prebuilds/addon')).Epoll.EPOLLIN, 1);
});

test('other files and other packages load as usual', () => {
  const files = { 'node_modules/alias/build/Release/config.json': '7' };
  assert.equal(requirePackage('epoll', '4.0.2', "require('../build/Release/config.json')", files), 7);
  for (const name of ['other', 'constructor']) {
    for (const request of REQUESTS) {
      assert.throws(() => requirePackage(name, '4.0.2', request, LOCATORS), { code: 'MODULE_NOT_FOUND' });
    }
  }
});

test('a version outside the range gets an error that names both', () => {
  for (const version of ['1.9.9', '5.0.0', '5.0.0-beta.1', '20.0.0', 'latest']) {
    for (const request of REQUESTS) {
      assert.throws(
        () => requirePackage('epoll', version, request, LOCATORS),
        ({ code, message }) =>
          code === 'ERR_SHIM_VERSION' && message.includes(`epoll@${version} `) && message.includes('>=2.0.0 <5.0.0'),
      );
    }
  }
  for (const version of ['2.0.0', '4.10.0-beta.1']) assert.ok(requirePackage('epoll', version, REQUESTS[0]).Epoll);
});

test('an ES module can import a shimmed package, and the log names the shim', () => {
  const cwd = createTempDirectory({
    ...definePackage('epoll', 'epoll', '4.0.2', REQUESTS[0]),
    'main.mjs': "import epoll from 'epoll'; console.log(epoll.Epoll.EPOLLOUT);",
  });
  const { stdout, stderr } = spawnRuntimeSync(['main.mjs'], { cwd, env: { MOTE_LOG: 'debug' } });
  assert.equal(stdout, '4\n');
  assert.match(stderr, /shim: shims\/epoll replaces the addon of epoll@4\.0\.2/);
});

test('a program that asks for no addon does not load the table', () => {
  const cwd = createTempDirectory({
    'main.js': "require('./other'); console.log(process.moduleLoadList.filter((id) => /shims|addon/.test(id)));",
    'other.js': '',
  });
  assert.equal(spawnRuntimeSync(['main.js'], { cwd }).stdout, '[]\n');
});

test('source that a hook of module.register supplies gets its shim', () => {
  const cwd = createTempDirectory({
    ...definePackage('epoll', 'epoll', '4.0.2', "require('bindings')('epoll.node')"),
    'hooks.mjs': `import { readFileSync } from 'node:fs';
      export async function load(url, context, nextLoad) {
        if (!url.includes('/epoll/')) return nextLoad(url, context);
        return { format: 'commonjs', source: readFileSync(new URL(url)), shortCircuit: true };
      }`,
    'main.mjs': "import epoll from 'epoll'; console.log(epoll.Epoll.EPOLLIN);",
  });
  const { stdout, stderr } = spawnRuntimeSync(['--loader', './hooks.mjs', 'main.mjs'], { cwd });
  assert.equal(stdout, '1\n', stderr);
});
