// requires: unshare
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test, createTempDirectory } = require('../harness');

const program = `
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');

// A zombie still takes a signal; a reaped process does not.
function exists(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

(async () => {
  const orphan = Number(spawnSync('sh', ['-c', 'sleep 0.05 >&- 2>&- & echo $!']).stdout);
  const exits = [3, 4, 5].map((status) => once(spawn('sh', ['-c', 'exit ' + status]), 'exit'));
  const statuses = (await Promise.all(exits)).map(([status]) => status);
  while (exists(orphan)) await new Promise((resolve) => setTimeout(resolve, 10));
  console.log([process.pid, orphan > 1, ...statuses].join(' '));
})();
`;

test('process 1 reaps orphans, and still gets the statuses of its own children', () => {
  const script = `${createTempDirectory({ 'init.js': program })}/init.js`;
  const args = ['--map-root-user', '--pid', '--fork', '--kill-child', process.execPath, script];
  const options = { encoding: 'utf8', timeout: 60_000, killSignal: 'SIGKILL' };
  assert.equal(spawnSync('unshare', args, options).stdout, '1 true 3 4 5\n');
});
