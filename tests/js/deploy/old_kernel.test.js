// requires: native strace
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('../harness');

const CALLS_AFTER_3_17 = 'statx,close_range,clone3,copy_file_range,pidfd_open,epoll_pwait2,faccessat2,openat2,pwritev2';

function runWithout(systemCalls, script) {
  const command = `strace -f -o /dev/null -e inject=${systemCalls}:error=ENOSYS "$0" -e "$1" | cat`;
  return spawnSync('sh', ['-c', command, process.execPath, script], { encoding: 'utf8' });
}

test('the system calls of Linux 3.17 are enough', () => {
  const script =
    'fs.stat("/", (_, stats) => child_process.exec("echo hi", (_, text) => console.log(stats.isDirectory(), text)))';
  assert.equal(runWithout(CALLS_AFTER_3_17, script).stdout, 'true hi\n\n');
});

test('an older kernel is refused at start', () => {
  const { stdout, stderr } = runWithout(`${CALLS_AFTER_3_17},getrandom,memfd_create`, 'console.log("started")');
  assert.equal(stdout, '');
  assert.match(stderr, /Linux 3\.17 or later is required/);
});
