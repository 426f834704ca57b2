// requires: hardware npm
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { createSocket } = require('unix-dgram');
const { test, createTempDirectory } = require('../harness');

for (const name of ['NOTIFY_SOCKET', 'WATCHDOG_USEC', 'WATCHDOG_PID']) delete process.env[name];

const notify = require('sd-notify');

const directory = createTempDirectory();

/** Runs `source` with `NOTIFY_SOCKET` set to `address`, and resolves to the first `messageCount` messages. */
async function collectMessages(address, source, messageCount) {
  const messages = [];
  const socket = createSocket('unix_dgram', (message) => messages.push(`${message}`));
  socket.bind(address.replace(/^@/, '\0'));
  const env = { ...process.env, NOTIFY_SOCKET: address };
  const args = ['-e', `const notify = require('sd-notify'); ${source}`];
  assert.deepEqual(await once(spawn(process.execPath, args, { env, stdio: 'inherit' }), 'exit'), [0, null]);
  while (messages.length < messageCount) await once(socket, 'message');
  socket.close();
  return messages.slice(0, messageCount);
}

test('sends each state, even just before the process exits', async () => {
  const source = `notify.ready(); notify.sendStatus('é 100%s'); notify.sendState('RELOADING=1'); notify.watchdog();
    notify.stopping(process.pid); notify.stopping(process.ppid); process.exit();`;
  const expected = ['READY=1', 'STATUS=é 100%s\n', 'RELOADING=1', 'WATCHDOG=1', 'STOPPING=1', 'STOPPING=1'];
  assert.deepEqual(await collectMessages(`${directory}/states`, source, expected.length), expected);
});

test('loses no message when the queue is full', async () => {
  const expected = Array.from({ length: 600 }, (_, index) => `INDEX=${index}`);
  const source = `for (let index = 0; index < 600; index++) notify.sendState('INDEX=' + index);`;
  assert.deepEqual(await collectMessages(`${directory}/burst`, source, expected.length), expected);
});

test('the watchdog mode sends keep-alive messages until it is stopped', async () => {
  const source = 'notify.startWatchdogMode(5); setTimeout(notify.stopWatchdogMode, 100);';
  assert.deepEqual(await collectMessages(`${directory}/watchdog`, source, 1), ['WATCHDOG=1']);
});

// The addon of unix-dgram cannot bind an abstract address.
if ('mote' in process.versions) {
  test('an address that starts with @ is abstract', async () => {
    assert.deepEqual(await collectMessages(`@${directory}/abstract`, 'notify.ready();', 1), ['READY=1']);
  });
}

test('does nothing without a listening socket', () => {
  assert.equal(notify.ready(), undefined);
  process.env.NOTIFY_SOCKET = `${directory}/missing`;
  assert.equal(notify.ready(), undefined);
  delete process.env.NOTIFY_SOCKET;
});

test('watchdogInterval reads WATCHDOG_USEC, if WATCHDOG_PID is absent or names this process', () => {
  const cases = [
    [{}, 0],
    [{ WATCHDOG_USEC: '30000999' }, 30_000],
    [{ WATCHDOG_USEC: '2000000', WATCHDOG_PID: `${process.pid}` }, 2000],
    [{ WATCHDOG_USEC: '2000000', WATCHDOG_PID: `${process.pid + 1}` }, 0],
    [{ WATCHDOG_USEC: '2000000', WATCHDOG_PID: '' }, 0],
    ...['0', '-5000', '5000s', '1e6', '', '18446744073709551615'].map((text) => [{ WATCHDOG_USEC: text }, 0]),
  ];
  for (const [env, expected] of cases) {
    Object.assign(process.env, env);
    assert.equal(notify.watchdogInterval(), expected, JSON.stringify(env));
    for (const name in env) delete process.env[name];
  }
});
