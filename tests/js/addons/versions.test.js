// requires: dynamic native npm c++ node
const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');
const compile = require('./compile');

const files = {
  9: compile('fixtures/versioned.cc', '-UNAPI_VERSION', '-DNAPI_VERSION=9'),
  10: compile('fixtures/versioned.cc'),
};
const addon = require(files[10]);
const runScript = (version, code) =>
  spawnRuntimeSync(['-e', `const addon = require(${JSON.stringify(files[version])}); ${code}`]);

test('reports version 10', () => {
  assert.equal(addon.getVersion(), 10);
  assert.deepEqual([process.versions.napi, process.config.variables.napi_build_version], ['10', '10']);
});

test('a reference takes a primitive from version 10, and releases it at a count of 0', () => {
  for (const value of [undefined, null, false, 1.5, 'text', 1n]) {
    assert.deepEqual(addon.cycleReference(value), [value, true, 0]);
    assert.throws(() => require(files[9]).cycleReference(value), { code: '1' });
  }
  for (const value of [{}, () => {}, Symbol(), Symbol.for('registered')])
    assert.deepEqual(addon.cycleReference(value), [value, false, 1]);
});

test('during shutdown, a call that could run JavaScript fails with the status of its version', () => {
  const code = `Object.defineProperty(globalThis, 'accessor', { get: () => console.log('ran') }); addon.readPropertyAtExit()`;
  assert.deepEqual([runScript(9, code).stdout, runScript(10, code).stdout], ['10\n', '23\n']);
});

test('an exception of a thread-safe function is uncaught from version 10, and a warning before', () => {
  const code = `addon.callThreadsafe(() => { throw new Error('from the callback'); })`;
  const [legacy, current] = [runScript(9, code), runScript(10, code)];
  assert.deepEqual([legacy.status, current.status], [0, 1]);
  assert.match(legacy.stderr, /\[DEP0168\]/);
  assert.match(current.stderr, /Error: from the callback/);
});

test('makes a Buffer over part of an ArrayBuffer', () => {
  const { buffer } = Uint8Array.of(1, 2, 3, 4);
  const view = addon.viewBuffer(buffer, 1, 2);
  assert.deepEqual(view, Buffer.of(2, 3));
  assert.equal(view.buffer, buffer);
  assert.equal(addon.viewBuffer(buffer, 4, 0).length, 0);
  assert.throws(() => addon.viewBuffer(buffer, 3, 2), { name: 'RangeError', code: 'ERR_OUT_OF_RANGE' });
});

test('makes property keys and external strings', () => {
  assert.deepEqual(addon.createKeys(), ['café', 'café', '日本', '12']);
  assert.deepEqual(addon.createExternalStrings(), ['café', '日本', true]);
});

test('has experimental functions', async () => {
  const flags = ['-UNAPI_VERSION', '-DNAPI_EXPERIMENTAL', '-w', '-I', require('./node_headers')];
  const experimental = require(compile('fixtures/versioned.cc', ...flags));
  const object = experimental.createObject(null, 'key', 1);
  assert.deepEqual(object, { __proto__: null, key: 1 });
  experimental.setPrototype(object, Object.prototype);
  assert.deepEqual(object, { key: 1 });
  const shared = experimental.createShared();
  assert.equal(`${Buffer.from(shared)}`, 'ab');
  const values = [shared, new ArrayBuffer(1), new Uint8Array(shared), 1];
  assert.deepEqual(values.map(experimental.isShared), [true, false, false, false]);
  await new Promise(experimental.postFinalizer);
});
