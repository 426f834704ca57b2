// qemu-user 7 lacks the ioctl that reads a terminal's modes.
// requires: native script
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const tty = require('node:tty');
const { test, createTempDirectory } = require('../harness');

test('a terminal has a size, gives raw keys, and is restored at exit', async () => {
  const dir = createTempDirectory({
    'keys.js': `const { stdin, stdout } = process;
      stdin.setRawMode(true).once('data', (key) => { console.log('key', key[0]); process.exit(); });
      console.log(stdin.isTTY, stdout.isTTY, stdout.getWindowSize().join('x'), 'ready');`,
  });
  const line = `stty cols 90 rows 30; FORCE_COLOR=0 '${process.execPath}' ${dir}/keys.js; stty -a`;
  const child = spawn('script', ['-qec', line, '/dev/null']);
  let shown = '';
  child.stdout.on('data', (chunk) => {
    shown += chunk;
    if (shown.endsWith('ready\r\n')) child.stdin.write('\x03');
  });
  await once(child, 'close');
  assert.match(shown, /^true true 90x30 ready\r\nkey 3\r\n[^]* icanon/);
});

test('the environment decides the colours', () => {
  const { getColorDepth, hasColors } = tty.WriteStream.prototype;
  const envs = [{}, { TERM: 'xterm' }, { TERM: 'xterm-256color' }, { FORCE_COLOR: '3' }, { TMUX: '1', NO_COLOR: '1' }];
  assert.deepEqual(envs.map(getColorDepth), [1, 4, 8, 24, 1]);
  assert.equal(hasColors(256, { TERM: 'xterm' }), false);
  assert.equal(tty.isatty(-1), false);
});

test("the raw mode 'io' also turns off output processing", async () => {
  const directory = createTempDirectory({
    'modes.js': `for (const mode of ['io', true, false]) console.log(String(process.stdin.setRawMode(mode).rawMode));
      try { process.stdin.setRawMode('other'); } catch (error) { console.log(error.code); }`,
  });
  const child = spawn('script', ['-qec', `'${process.execPath}' ${directory}/modes.js`, '/dev/null']);
  assert.equal((await child.stdout.toArray()).join(''), 'io\nraw\r\nfalse\r\nERR_INVALID_ARG_VALUE\r\n');
});
