// requires: tools hardware
const assert = require('node:assert/strict');
const { test } = require('../harness');
const { build, output } = require('./building');

const createFiles = (version) => ({
  'app.js': 'console.log(typeof require("epoll").Epoll)',
  'node_modules/epoll/package.json': JSON.stringify({ name: 'epoll', version }),
  'node_modules/epoll/index.js': 'module.exports = require("bindings")("epoll.node")',
  'node_modules/epoll/build/Release/epoll.node': '',
});

test('a package with a shim works, and its addon causes no warning', () => {
  const app = build(createFiles('4.0.1'));
  assert.doesNotMatch(app.stderr, /Left out|Could not find/);
  assert.equal(output(app), 'function\n');
});

test('the addon of a version that has no shim is reported', () => {
  assert.match(build(createFiles('99.0.0')).stderr, /epoll.node: a native addon/);
});
