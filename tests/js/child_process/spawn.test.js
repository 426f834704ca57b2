const assert = require('node:assert/strict');
const { spawn, spawnSync, exec, execFileSync, execSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { promisify } = require('node:util');
const { test, createTempDirectory } = require('../harness');

test('large input and output flow at the same time', () => {
  const input = Buffer.alloc(900_000, 'abc');
  assert.ok(spawnSync('cat', { input }).stdout.equals(input));
});

test('arguments stay text', () => {
  assert.equal(execFileSync('printf', ['%s', '$(a) é "b"'], { encoding: 'utf8' }), '$(a) é "b"');
});

test('limits end the child', () => {
  const slow = spawnSync('sleep', ['60'], { timeout: 20, killSignal: 'SIGKILL' });
  assert.deepEqual([slow.error.code, slow.signal, slow.status], ['ETIMEDOUT', 'SIGKILL', null]);
  assert.equal(spawnSync('yes', { maxBuffer: 1000 }).error.code, 'ENOBUFS');
});

test('failures are told apart', async () => {
  assert.equal(spawnSync('no-such-program').error.code, 'ENOENT');
  assert.equal((await once(spawn('no-such-program'), 'error'))[0].syscall, 'spawn no-such-program');
  assert.throws(() => execSync('exit 3'), { status: 3 });
  await assert.rejects(promisify(exec)('echo no >&2; exit 4'), { code: 4, stderr: 'no\n' });
});

test("the search uses the child's PATH, and a script needs no #! line", () => {
  const dir = createTempDirectory({ greet: 'echo "$1 $PWD"' });
  fs.chmodSync(`${dir}/greet`, 0o755);
  assert.equal(`${execFileSync('greet', ['hi'], { env: { PATH: `/none:${dir}` }, cwd: dir })}`, `hi ${dir}\n`);
});

test('a child starts with default signals', () => {
  assert.equal(spawnSync('sh', ['-c', 'kill -PIPE $$']).signal, 'SIGPIPE');
});

test('descriptors can be swapped and added', async () => {
  const child = spawn('sh', ['-c', 'read line <&3; echo "$line" >&4'], { stdio: ['ignore', 2, 1, 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  child.stdio[3].end('hello\n');
  assert.equal(`${(await once(child.stdio[4], 'data'))[0]}`, 'hello\n');
  assert.deepEqual(await closed, [0, null]);
});

test('each of many children gives its own status', async () => {
  const statuses = [...Array(12).keys()];
  const exits = statuses.map((status) => once(spawn('sh', ['-c', `exit ${status}`], { stdio: 'ignore' }), 'exit'));
  assert.equal(spawnSync('false').status, 1);
  assert.deepEqual(
    (await Promise.all(exits)).map(([status]) => status),
    statuses,
  );
});

test('the output has arrived by the exit', async () => {
  for (let round = 0; round < 10; round++) {
    let size = 0;
    const child = spawn('head', ['-c', '150000', '/dev/zero']);
    child.stdout.on('data', (chunk) => (size += chunk.length));
    await once(child, 'exit');
    assert.equal(size, 150000);
  }
});

test('kill works only while the child runs', async () => {
  const child = spawn('sleep', ['60']);
  assert.equal(child.kill(), true);
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGTERM']);
  assert.equal(child.kill(), false);
});
