// requires: native node
// A short run of tests/programs.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const RUNNER = require.resolve('../../programs/run.js');

test(
  'generated programs give the traces that Node gives',
  () => {
    const { status, stdout, stderr } = spawnRuntimeSync([RUNNER, '300']);
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /^(29\d|300) agreed/m);
    assert.match(stdout, /^(2[6-9]\d|300) of 300 ran to their end/m);
  },
  { timeout: 200_000 },
);

test('a program that differs is reduced and printed', () => {
  // A runtime whose programs see a wrong `log`.
  const directory = createTempDirectory({
    'break.js': `const vm = require('node:vm');
      vm.Script = class extends vm.Script {
        constructor(source) { super(source.replace("record('log',", "record('wrong',")); }
      };`,
    runtime: `#!/bin/sh\nexec '${process.execPath}' --require "$(dirname "$0")/break.js" "$@"\n`,
  });
  const runtime = path.join(directory, 'runtime');
  fs.chmodSync(runtime, 0o755);
  const { status, stdout } = spawnRuntimeSync([RUNNER, '1', '7', runtime]);
  assert.equal(status, 1);
  assert.match(stdout, /^FAILED: seed 7\n/);
  assert.match(stdout, /node: log[^]*mote: wrong/);
  assert.ok(stdout.indexOf('node: log') < 400, stdout);
});
