const assert = require('node:assert/strict');
const { setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');
const { test } = require('../harness');

test('flags apply to the contexts that are made afterwards', () => {
  const readSettings = () => runInNewContext('[typeof gc, Error.stackTraceLimit].join()');
  setFlagsFromString('--expose_gc --stack-trace-limit=3');
  assert.equal(readSettings(), 'function,3');
  setFlagsFromString('--no-expose-gc --stack-trace-limit 10');
  assert.equal(readSettings(), 'undefined,10');
});

test('a flag that would change what the program sees throws, and one for tuning does not', () => {
  if (process.versions.mote === undefined) return;
  setFlagsFromString('--optimize_for_size --no-lazy --max-old-space-size=100 --no-trace-gc');
  for (const flag of ['--trace-gc', '--use-strict', '--expose-gc-as=collect', '--random-seed=1'])
    assert.throws(() => setFlagsFromString(flag), { code: 'ERR_NOT_SUPPORTED', message: new RegExp(flag) });
});
