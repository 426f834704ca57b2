const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');

const runAndThrow = (source) => spawnRuntimeSync(['-e', `${source}; throw 'error'`]);
const addCapture = (name, result) =>
  `process.addUncaughtExceptionCaptureCallback((error) => { console.log('${name}', error); return ${result}; });`;
const SET_CAPTURE = "process.setUncaughtExceptionCaptureCallback(() => console.log('set'));";

test('added capture callbacks run latest first, until one returns true', () => {
  const { stdout, status } = runAndThrow(addCapture('a', true) + addCapture('b', true) + addCapture('c', 1));
  assert.deepEqual([stdout, status], ['c error\nb error\n', 0]);
  assert.equal(runAndThrow(addCapture('a', false)).status, 1);
  assert.equal(runAndThrow(addCapture('a', true) + SET_CAPTURE).stdout, 'set\n');
  assert.throws(() => process.addUncaughtExceptionCaptureCallback(null), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('a capture callback and domains can be used together', () => {
  const enterDomain = "require('domain').create().on('error', () => console.log('domain')).enter();";
  assert.equal(runAndThrow(`${SET_CAPTURE} require('domain')`).stdout, 'set\n');
  assert.equal(runAndThrow(`require('domain'); ${SET_CAPTURE}`).stdout, 'set\n');
  assert.equal(runAndThrow(SET_CAPTURE + enterDomain).stdout, 'domain\n');
});

test('process.domain is null at first, and undefined after a domain is left', () => {
  const source = `const first = process.domain; require('domain').create().run(() => {});
    [first, process.domain, 'members' in require('domain').Domain.prototype]`;
  assert.equal(spawnRuntimeSync(['-p', source]).stdout, '[ null, undefined, true ]\n');
});
