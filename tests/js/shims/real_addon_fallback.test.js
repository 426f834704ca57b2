// requires: hardware dynamic npm
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test, createTempDirectory } = require('../harness');

const getPackageDirectory = (name) => path.dirname(require.resolve(`${name}/package.json`));

test('a version outside the range loads its real addon', () => {
  const addon = require('node-gyp-build').path(getPackageDirectory('bufferutil'));
  const directory = createTempDirectory({
    'package.json': '{ "name": "epoll", "version": "99.0.0" }',
    'build/Release/addon.node': fs.readFileSync(addon),
    'index.js': `module.exports = [
      require('bindings')('addon'), require('node-gyp-build')(__dirname), require('./build/Release/addon')];`,
  });
  fs.symlinkSync(path.dirname(getPackageDirectory('bindings')), path.join(directory, 'node_modules'));
  assert.deepEqual(
    require(directory).map(({ mask }) => typeof mask),
    ['function', 'function', 'function'],
  );
});
