const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('../harness');

/** Returns what `script` wrote to standard error, followed by its exit status. */
function runPipedTo(reader, script) {
  const command = `("$0" -e "$1"; echo "status $?" >&2) | ${reader}`;
  return spawnSync('sh', ['-c', command, process.execPath, script], { encoding: 'utf8' }).stderr;
}

const SET_UPS = ['', 'process.stdout;', 'process.stdout.cork;'];

test('a program that logs for ever ends with EPIPE', () => {
  for (const setUp of SET_UPS)
    assert.match(runPipedTo('head -1', `${setUp} setInterval(() => console.log('line'), 1)`), /EPIPE[^]*status 1\n$/);
});

test('a script that only prints runs to its end', () => {
  for (const setUp of SET_UPS) {
    const script = `${setUp} for (let index = 0; index < 300; index++) console.log('x'.repeat(999)); console.error('end')`;
    for (const reader of ['head -1', 'sleep 0.3']) assert.equal(runPipedTo(reader, script), 'end\nstatus 0\n');
  }
});

test("an 'error' listener keeps the program running", () => {
  const script = `let errorCount = 0; const timer = setInterval(() => console.log('line'), 1);
    process.stdout.on('error', (error) => ++errorCount === 3 && (clearInterval(timer), console.error(error.code)))`;
  assert.equal(runPipedTo('head -1', script), 'EPIPE\nstatus 0\n');
});

test('a queued write fails when the reader closes the pipe', () => {
  const script = `process.stdout.on('error', (error) => console.error('event', error.code));
    process.stdout.write('x'.repeat(3e5), (error) => console.error('callback', error.code))`;
  assert.equal(runPipedTo('(head -c 1; sleep 0.2)', script), 'callback EPIPE\nevent EPIPE\nstatus 0\n');
});
