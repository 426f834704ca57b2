// requires: hardware npm stty
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { setImmediate: waitForImmediate, setTimeout: delay } = require('node:timers/promises');
const pty = require('@lydell/node-pty');
const { test, createTempDirectory } = require('../harness');

const IS_MOTE = 'mote' in process.versions;

/** Starts a program. `result` resolves to its output, exit code and signal. */
function startProgram(file, args, options) {
  const terminal = pty.spawn(file, args, options);
  const session = { terminal, output: '' };
  terminal.onData((text) => (session.output += text));
  session.result = new Promise((resolve) => terminal.onExit((exit) => resolve({ ...exit, output: session.output })));
  return session;
}

const startShell = (script, options) => startProgram('sh', ['-c', script], options);

async function waitUntil(predicate) {
  while (!predicate()) await delay(5);
}

test('the child leads a session whose controlling terminal is the slave', async () => {
  const { terminal, result } = startShell('tty; echo reachable > /dev/tty; cut -d" " -f5,6,8 /proc/$$/stat; exit 3');
  const { pid, ptsName } = terminal;
  const output = `${ptsName}\r\nreachable\r\n${pid} ${pid} ${pid}\r\n`;
  assert.deepEqual(await result, { exitCode: 3, signal: 0, output });
});

test('passes the arguments, the environment and the working directory', async () => {
  const cwd = `${createTempDirectory({ 'é dir/file': '' })}/é dir`;
  const options = { cwd, name: 'vt100', env: { PATH: process.env.PATH, VALUE: 'ü x' } };
  const { result } = startProgram('sh', ['-c', 'echo "$TERM|$VALUE|$1|$2|$(pwd -P)"', 'sh', '', '$a b'], options);
  assert.equal((await result).output, `vt100|ü x||$a b|${cwd}\r\n`);
});

test('sets the modes of node-pty, with IUTF8 only for UTF-8', async () => {
  const readModes = async (encoding) => (await startShell('stty -a', { encoding }).result).output.split(/\s+/);
  const modes = await readModes('utf8');
  for (const mode of 'iutf8 ixany imaxbel brkint icrnl hupcl icanon echo isig onlcr'.split(' '))
    assert.ok(modes.includes(mode), mode);
  assert.ok((await readModes(null)).includes('-iutf8'));
});

test('resize changes the size and sends SIGWINCH', async () => {
  const script = 'trap "stty size; exit" WINCH; stty size; while :; do sleep 0.05; done';
  const session = startShell(script, { cols: 100, rows: 30 });
  await waitUntil(() => session.output.endsWith('\n'));
  session.terminal.resize(132, 43);
  assert.equal((await session.result).output, '30 100\r\n43 132\r\n');
  await waitForImmediate();
  assert.throws(() => session.terminal.resize(80, 24), { message: 'ioctl(2) failed, EBADF' });
});

test('echoes input, and turns control characters into EOF and signals', async () => {
  const session = startProgram('cat');
  session.terminal.write('héllo\r');
  await waitUntil(() => session.output === 'héllo\r\nhéllo\r\n');
  session.terminal.write('\x04');
  assert.equal((await session.result).exitCode, 0);

  const { terminal, result } = startProgram('cat');
  await waitUntil(() => fs.readFileSync(`/proc/${terminal.pid}/comm`, 'utf8') === 'cat\n');
  terminal.write('\x03');
  assert.deepEqual(await result, { exitCode: 0, signal: 2, output: '^C' });
});

test('kill and destroy end the child', async () => {
  const cases = [
    [(terminal) => terminal.kill(), 1],
    [(terminal) => terminal.kill('SIGKILL'), 9],
    [(terminal) => terminal.destroy(), 1],
  ];
  for (const [endChild, expectedSignal] of cases) {
    const session = startShell('echo started; exec sleep 60');
    await waitUntil(() => session.output !== '');
    endChild(session.terminal);
    assert.equal((await session.result).signal, expectedSignal);
  }
});

test('process names the foreground job', async () => {
  const { terminal, result } = startProgram('sh', ['-i'], { env: { PATH: process.env.PATH } });
  terminal.write('sleep 60\r');
  await waitUntil(() => terminal.process === 'sleep');
  terminal.write('\x03');
  await waitUntil(() => terminal.process === 'sh');
  terminal.write('exit 7\r');
  assert.equal((await result).exitCode, 7);
  assert.equal(terminal.process, 'sh');
});

test('a failure to start is printed, and the exit code is 1', async () => {
  const directory = createTempDirectory({ 'not-executable': '' });
  const cases = [
    [`${directory}/missing`, {}, 'execvp(3) failed.: No such file or directory\r\n'],
    [`${directory}/not-executable`, {}, 'execvp(3) failed.: Permission denied\r\n'],
    ['sh', { cwd: `${directory}/missing` }, 'chdir(2) failed.: No such file or directory\r\n'],
  ];
  for (const [file, options, output] of cases)
    assert.deepEqual(await startProgram(file, [], options).result, { exitCode: 1, signal: 0, output });
});

test('uid and gid apply, or the child does not run', async () => {
  const { output } = await startShell('id -u; id -g', { uid: 4711, gid: 4712, cwd: '/' }).result;
  // The root of a user namespace may lack these ids.
  const isPermitted = spawnSync('true', { uid: 4711, gid: 4712, cwd: '/' }).status === 0;
  if (!isPermitted) return assert.match(output, /^setgid\(2\) failed\.: [\w ]+\r\n$/);
  assert.equal(output, '4711\r\n4712\r\n');
  // The addon ignores a uid that comes without a gid.
  if (IS_MOTE) assert.equal((await startShell('id -u', { uid: 4711, cwd: '/' }).result).output, '4711\r\n');
});

test('input larger than the buffer of the terminal arrives whole', async () => {
  const session = startShell('stty raw -echo; echo ready; head -c 200000 | wc -c');
  await waitUntil(() => session.output !== '');
  session.terminal.write('x'.repeat(200_000));
  assert.equal((await session.result).output, 'ready\n200000\n');
});

test('open gives a connected master and slave', async () => {
  const { master, slave } = pty.open({ cols: 90, rows: 20 });
  master.on('error', () => {});
  slave.write('from slave\n');
  assert.deepEqual(await once(master, 'data'), ['from slave\r\n']);
  master.write('from master\n');
  assert.deepEqual(await once(slave, 'data'), ['from master\n']);
  slave.destroy();
  master.destroy();
});

test('a terminal works in a Pipe of pipe_wrap, as in node-pty up to 1.0', async () => {
  const { master, slave } = require('@lydell/node-pty/requireBinary').requireBinary('pty.node').open(80, 24);
  const { Pipe, constants } = process.binding('pipe_wrap');
  const handle = new Pipe(constants.SOCKET);
  assert.equal(handle.open(master), 0);
  const socket = new (require('node:net').Socket)({ handle });
  socket.write('echoed');
  assert.equal(`${(await once(socket, 'data'))[0]}`.at(0), 'e');
  fs.closeSync(slave);
  socket.destroy();
  await once(socket, 'close');
});

test('no descriptor is left open after an exit or a failure to start', async () => {
  const countDescriptors = () => fs.readdirSync('/proc/self/fd').length;
  await waitForImmediate();
  const expectedCount = countDescriptors();
  await Promise.all(['true', '/missing', 'false'].map((file) => startProgram(file).result));
  await waitForImmediate();
  assert.equal(countDescriptors(), expectedCount);
});

// The addon fails these.
if (IS_MOTE) {
  test('a child inherits no other terminal', async () => {
    const other = startProgram('cat');
    const { output } = await startShell('ls -1 /proc/$$/fd; :').result;
    assert.equal(output, '0\r\n1\r\n2\r\n');
    other.terminal.kill();
    await other.result;
  });

  test('a slow consumer and a paused one get all the output before the exit', async () => {
    const slow = startShell('head -c 30000 /dev/zero');
    slow.terminal.onData(() => {
      slow.terminal.pause();
      setTimeout(() => slow.terminal.resume(), 120);
    });
    assert.equal((await slow.result).output.length, 30_000);

    const paused = startShell('head -c 6000 /dev/zero; printf é');
    paused.terminal.pause();
    assert.equal((await paused.result).output, `${'\0'.repeat(6000)}é`);
  });

  test('the exit is reported while a background process keeps writing', async () => {
    const { result } = startShell('trap "" HUP; yes & sleep 0.05; exit 4');
    assert.equal((await result).exitCode, 4);
  });

  test('an argument with a NUL is refused', () => {
    assert.throws(() => pty.spawn('echo', ['a\0b']), { code: 'EINVAL' });
  });
}
