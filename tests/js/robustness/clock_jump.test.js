// requires: dynamic native cc unsanitized
// The wall clock cannot be set for one process, so a preloaded library adds $YEARS to what libc reports.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const SHIM = `#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
int clock_gettime(clockid_t clock, struct timespec *now) {
  int status = syscall(SYS_clock_gettime, clock, now);
  if (clock == CLOCK_REALTIME && getenv("YEARS")) now->tv_sec += atol(getenv("YEARS")) * 31557600;
  return status;
}
int gettimeofday(struct timeval *result, void *zone) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
  return 0;
}`;

async function jump(years) {
  const server = require('node:http').createServer((_, response) => setTimeout(() => response.end('served'), 20));
  await require('node:events').once(server.listen(0, '127.0.0.1'), 'listening');
  const [wall, steady] = [Date.now(), performance.now()];
  const distant = setTimeout(() => console.log('too early'), 1e6);
  server.on('request', () => (process.env.YEARS = years));
  const response = await fetch(`http://127.0.0.1:${server.address().port}`);
  const waited = Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  const elapsed = performance.now() - steady;
  console.log(
    await response.text(),
    Math.round((Date.now() - wall) / 31557600e3),
    elapsed > 15 && elapsed < 1e6,
    waited,
  );
  clearTimeout(distant);
  server.close();
}

test('timers, waits and a request in flight ignore a jump of the wall clock', () => {
  const cwd = createTempDirectory({ 'shim.c': SHIM });
  execFileSync('cc', ['-shared', '-fPIC', '-o', 'shim.so', 'shim.c'], { cwd });
  for (const years of [30, -30, -100, 9000]) {
    const { stdout, stderr } = spawnRuntimeSync(['-e', `(${jump})(${years})`], {
      env: { LD_PRELOAD: `${cwd}/shim.so` },
      timeout: 30_000,
    });
    assert.deepEqual([stdout, stderr], [`served ${years} true timed-out\n`, '']);
  }
});
