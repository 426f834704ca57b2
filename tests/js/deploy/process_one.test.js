// requires: unshare
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('../harness');

const NAMESPACES = ['--map-root-user', '--pid', '--fork', '--mount-proc'];
const runAsInit = (source) =>
  spawnSync('unshare', [...NAMESPACES, process.execPath, '-e', source], { encoding: 'utf8' });
const signalled = (name) =>
  `child_process.spawn('sh', ['-c', 'kill -${name} 1']); const timer = setTimeout(() => {}, 60_000);`;

test('SIGTERM and SIGINT end it', () => {
  assert.deepEqual([runAsInit(signalled('TERM')).status, runAsInit(signalled('INT')).status], [143, 130]);
});

test('unless the script handles them', () => {
  const { stdout, status } = runAsInit(
    `process.on('SIGTERM', () => { console.log(process.pid); clearTimeout(timer) }); ${signalled('TERM')}`,
  );
  assert.deepEqual([stdout, status], ['1\n', 0]);
});

test('orphans are reaped, and its own children keep their statuses', () => {
  const { stdout } = runAsInit(`
    child_process.exec('sleep 0.1 >/dev/null 2>&1 & echo $!; exit 7', (error, orphan) => {
      const poll = setInterval(() => {
        if (fs.existsSync('/proc/' + orphan.trim())) return;
        clearInterval(poll);
        console.log(error.code, child_process.spawnSync('sh', ['-c', 'exit 8']).status);
      }, 20);
    });`);
  assert.equal(stdout, '7 8\n');
});
