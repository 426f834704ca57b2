const assert = require('node:assert/strict');
const os = require('node:os');
const { test } = require('../harness');

test('process.config has the ARM version on 32-bit ARM only', () => {
  const { arm_version: version, arm_float_abi: floatAbi } = process.config.variables;
  if (process.arch !== 'arm') return assert.deepEqual([version, floatAbi], [undefined, undefined]);
  assert.match(`${version} ${floatAbi}`, /^(6 soft|6 hard|7 hard)$/);
  // A prebuild for a later version than the CPU's would crash.
  assert.ok(version <= (/^armv(\d)/.exec(os.machine())?.[1] ?? '8'));
});
