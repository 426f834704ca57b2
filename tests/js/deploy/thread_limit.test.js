// requires: native strace mkfifo
const assert = require('node:assert/strict');
const { spawnSync, execFileSync } = require('node:child_process');
const { test, createTempDirectory } = require('../harness');

/** Runs `script` while the calls that create a thread fail. `range` is strace's, and counts from 1. */
function runWithFailingClone(range, script, redirection = '') {
  const injection = `inject=clone,clone3:error=EAGAIN:when=${range}`;
  const command = `strace -f -o /dev/null -e ${injection} "$0" -e "$1" ${redirection}`;
  return spawnSync('sh', ['-c', command, process.execPath, script], { encoding: 'utf8', timeout: 30_000 }).stdout;
}

test('work runs on the threads that exist', () => {
  const script = `Promise.all(Array.from({ length: 20 }, () => fs.promises.stat('/'))).then((all) => console.log(all.length))`;
  assert.equal(runWithFailingClone('2+', script), '20\n');
});

test('a request fails with EAGAIN when no thread can be created', () => {
  assert.equal(runWithFailingClone('1+', 'fs.stat("/", (error) => console.log(error.code))'), 'EAGAIN\n');
});

test('the pool grows again after a failure, while its only thread is blocked', () => {
  const fifo = `${createTempDirectory()}/fifo`;
  execFileSync('mkfifo', [fifo]);
  const script = `fs.open('${fifo}', () => console.log('open'));
    fs.stat('/', () => { console.log('stat'); fs.openSync('${fifo}', 'w'); })`;
  for (const range of ['1', '2..4']) assert.equal(runWithFailingClone(range, script), 'stat\nopen\n');
});

test('a worker and the thread of the loader hooks fail with a coded error', () => {
  for (const call of [
    'new worker_threads.Worker("", { eval: true })',
    'require("module").register("data:text/javascript,")',
  ]) {
    const script = `try { ${call} } catch (error) { console.log(error.code) }`;
    assert.equal(runWithFailingClone('1+', script), 'ERR_WORKER_INIT_FAILED\n');
  }
});

test('output to a stalled reader blocks, and is complete', () => {
  assert.equal(runWithFailingClone('1+', 'console.log("x".repeat(3e5))', '| (sleep 0.5; wc -c)').trim(), '300001');
});
