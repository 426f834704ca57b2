// requires: script native
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const { test, createTempDirectory } = require('../harness');

test("tty_wrap and stdin's handle switch a terminal to raw mode and back", () => {
  const cwd = createTempDirectory({
    'prompt.js': `const { TTY, isTTY } = process.binding('tty_wrap');
      const runStty = (...args) => String(require('child_process').execFileSync('stty', args, { stdio: [0, 'pipe'] }));
      const isCanonical = () => !runStty('-a').includes('-icanon');
      const terminal = new TTY(require('fs').openSync('/dev/tty', 'r'), {});
      const size = [];
      runStty('cols', '90', 'rows', '30');
      const results = [isTTY(0), terminal.getWindowSize(size), size];
      for (const handle of [terminal, process.stdin._handle]) {
        results.push(handle.setRawMode(3), isCanonical(), handle.setRawMode(0), isCanonical());
      }
      console.log(JSON.stringify(results));`,
  });
  const env = { ...process.env, RUNTIME: process.execPath, SHELL: '/bin/sh' };
  const output = execFileSync('script', ['-qec', '"$RUNTIME" prompt.js', '/dev/null'], { cwd, env, encoding: 'utf8' });
  assert.deepEqual(JSON.parse(output), [true, 0, [90, 30], 0, false, 0, true, 0, false, 0, true]);
});

test("spawnSync goes through a replacement of spawn_sync's spawn", () => {
  const binding = process.binding('spawn_sync');
  const { spawn } = binding;
  binding.spawn = (options) => spawn({ ...options, envPairs: [...options.envPairs, 'ADDED=yes'] });
  const { stdout } = spawnSync('sh', ['-c', 'echo $ADDED'], { encoding: 'utf8' });
  binding.spawn = spawn;
  assert.equal(stdout, 'yes\n');
});

test('a binding that is not built loads, and throws when a member is called or replaced', () => {
  const { TCP, constants } = process.binding('tcp_wrap');
  assert.equal(constants.SERVER, 1);
  assert.equal({} instanceof TCP, false);
  assert.throws(() => new TCP(constants.SOCKET), { code: 'ERR_NOT_SUPPORTED', message: /'tcp_wrap'\)\.TCP/ });
  assert.throws(() => Object.assign(process.binding('fs'), { open() {} }), { code: 'ERR_NOT_SUPPORTED' });
  assert.throws(() => process.binding('http_parser'), /No such module: http_parser/);
});

test('natives has a value for each built-in, but no source text', () => {
  if (process.versions.mote === undefined) return;
  const source = process.binding('natives').fs;
  assert.ok(source);
  for (const read of [() => `${source}`, () => source.length, () => source.includes('x')])
    assert.throws(read, { code: 'ERR_NOT_SUPPORTED' });
});
