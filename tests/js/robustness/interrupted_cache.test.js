// requires: native strace
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

test('a kill at any step of writing the code cache leaves the program whole', () => {
  for (const step of ['write:when=1', 'write:when=2', '?renameat,?renameat2:when=1']) {
    const cwd = createTempDirectory({
      'app.js': `process.exitCode = ${JSON.stringify('a'.repeat(300_007))}.length % 100`,
    });
    const env = { ...process.env, NODE_COMPILE_CACHE: cwd, MOTE_LOG: undefined };
    const args = ['-o', '/dev/null', '-e', `inject=${step}:signal=KILL`, process.execPath, 'app.js'];
    assert.equal(spawnSync('strace', args, { cwd, env }).signal, 'SIGKILL', step);
    const again = () => spawnRuntimeSync(['app.js'], { cwd, env: { ...env, MOTE_LOG: 'debug' } });
    const outcomes = [again(), again()].map(({ status, stderr }) => `${status} ${/code cache (\w+)/.exec(stderr)[1]}`);
    assert.deepEqual(outcomes, ['7 miss', '7 hit']);
  }
});
