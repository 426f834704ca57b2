// requires: static
const assert = require('node:assert/strict');
const path = require('node:path');
const { test, createTempDirectory } = require('../harness');

test('the static build says that it cannot load an addon', () => {
  const file = path.join(createTempDirectory({ 'any.node': '' }), 'any.node');
  assert.throws(() => require(file), { code: 'ERR_DLOPEN_FAILED', message: /static build/ });
  const { header } = process.report.getReport();
  assert.deepEqual([header.glibcVersionRuntime, header.glibcVersionCompiler], [undefined, undefined]);
});
