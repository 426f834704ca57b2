// qemu-user 7 lacks the ioctl that reads a terminal's modes.
// requires: native repl script
const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const { test, createTempDirectory } = require('../harness');

/** Starts the REPL on a pseudo-terminal, which script(1) provides. */
function open(home) {
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TERM: 'xterm-256color',
    SHELL: '/bin/sh',
    RUNTIME: process.execPath,
  };
  const child = spawn('script', ['-qec', 'exec "$RUNTIME"', '/dev/null'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const signal = AbortSignal.timeout(60_000);
  return {
    /** Types, then waits until the terminal shows `pattern`. */
    async type(keys, pattern) {
      screen = '';
      child.stdin.write(keys);
      while (!pattern.test(screen))
        await once(child.stdout, 'data', { signal }).catch(() => assert.fail(`${child.kill()}: ${screen}`));
    },
    async leave() {
      child.stdin.write('\x04');
      return (await once(child, 'close'))[0];
    },
  };
}

test('colours, completion, Ctrl+C and history work on a terminal', async () => {
  const home = createTempDirectory();
  const first = open(home);
  await first.type('', /> /);
  await first.type('Math.cb', /cb/);
  await first.type('\t', /rt/);
  await first.type('(\r', /\| /);
  await first.type('343)\r', /\[33m7.*> /s);
  await first.type('console.log("spin" + "ning"); for (;;);\r', /spinning/);
  await first.type('\x03', /interrupted by `SIGINT`.*> /s);
  await first.type('await new Promise(() => setImmediate(console.log, "wait" + "ing"))\r', /waiting/);
  await first.type('\x03', /interrupted by `SIGINT`.*> /s);
  await first.type('6 * 7\r', /42.*> /s);
  assert.equal(await first.leave(), 0);
  assert.match(readFileSync(`${home}/.node_repl_history`, 'utf8'), /^6 \* 7\n.*\n343\)\rMath\.cbrt\(\n?$/s);

  const second = open(home);
  await second.type('', /> /);
  await second.type('\x1b[A', /6 \* 7/);
  await second.type('\r', /42.*> /s);
  assert.equal(await second.leave(), 0);
});
