// requires: root native
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { spawnSync } = require('node:child_process');
const { test, createTempDirectory } = require('../harness');

test('a set-uid process ignores the variables that load code', () => {
  const folder = createTempDirectory({ 'planted.js': 'console.log("planted")' });
  const binary = `${folder}/mote`;
  fs.copyFileSync(process.execPath, binary);
  fs.chmodSync(folder, 0o755);
  fs.chownSync(binary, 65534, 65534);
  fs.chmodSync(binary, 0o4755);
  const env = { NODE_OPTIONS: `-r ${folder}/planted.js`, NODE_PATH: folder };
  const source = 'try { require("planted") } catch (error) { console.log(process.geteuid(), error.code) }';
  assert.equal(
    spawnSync(binary, ['-e', source], { cwd: '/', env, encoding: 'utf8' }).stdout,
    '65534 MODULE_NOT_FOUND\n',
  );

  fs.symlinkSync('planted.js', `${folder}/link.js`);
  const printPath = `console.log(require.resolve("${folder}/link.js"))`;
  const inBothThreads = `${printPath}; new worker_threads.Worker('${printPath}', { eval: true, env: { ...process.env } })`;
  const options = { cwd: '/', env: { ...env, NODE_PRESERVE_SYMLINKS: '1' }, encoding: 'utf8' };
  assert.equal(spawnSync(binary, ['-e', inBothThreads], options).stdout, `${folder}/planted.js\n`.repeat(2));
});
