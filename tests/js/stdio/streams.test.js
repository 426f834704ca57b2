const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const inShell = (line, script) => spawnSync('sh', ['-c', line, process.execPath, script], { encoding: 'utf8' });

test('no output is lost at exit', () => {
  const script = 'process.stdout.write("x".repeat(5e5)); process.stdout.write(Buffer.alloc(5e5)); process.exit()';
  assert.equal(inShell('"$0" -e "$1" | (sleep 0.1; wc -c)', script).stdout.trim(), '1000000');
});

test('writing a string loads no streams', () => {
  const script = `const { stdout } = process; stdout.write(stdout.isTTY + ' ');
    stdout.write('' + process.moduleLoadList.some((name) => /writable/.test(name)))`;
  assert.equal(spawnRuntimeSync(['-e', script]).stdout, 'undefined false');
});

test('a write that was taken early obeys the stream', () => {
  const script = `const write = process.stdout.write.bind(process.stdout); process.stdout.cork(); write('b');
    fs.writeSync(1, 'a'); process.stdout.uncork(); write(' ' + (process.stdout instanceof net.Socket))`;
  assert.equal(spawnRuntimeSync(['-e', script]).stdout, 'ab true');
});

test('a closed pipe is an error event', () => {
  const script = `process.stdout.on('error', (error) => { console.error(error.code); process.exit(); });
    setInterval(() => process.stdout.write('x'), 1)`;
  assert.equal(inShell('"$0" -e "$1" | true', script).stderr, 'EPIPE\n');
});

test('input is piped to output, on pipes and on files', () => {
  const script = 'process.stdin.pipe(process.stdout)';
  assert.equal(spawnRuntimeSync(['-e', script], { input: 'héllo' }).stdout, 'héllo');
  const dir = createTempDirectory({ in: 'from a file' });
  spawnRuntimeSync(['-e', script], { stdio: [fs.openSync(`${dir}/in`), fs.openSync(`${dir}/out`, 'w')] });
  assert.equal(fs.readFileSync(`${dir}/out`, 'utf8'), 'from a file');
});

test('paused input lets the program end', async () => {
  const child = spawn(process.execPath, [
    '-e',
    'process.stdin.once("data", () => setImmediate(() => process.stdin.pause()))',
  ]);
  child.stdin.write('x');
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});
