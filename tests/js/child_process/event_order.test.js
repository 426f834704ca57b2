// The order of a child's events. tests/sequences/subjects/child_process.js generates more cases.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('../harness');

const CHANNEL_ONLY = { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] };

/** Blocks until `child` has exited, so that the loop finds all of its events at once. */
function waitUntilZombie(child) {
  while (!fs.readFileSync(`/proc/${child.pid}/stat`, 'latin1').includes(') Z'));
}

test("the output pipes end and finish before 'exit'", async () => {
  // The first child of a process also starts the listener for SIGCHLD.
  for (let index = 0; index < 2; index++) {
    const child = spawn('true');
    waitUntilZombie(child);
    const states = await new Promise((resolve) => {
      child.on('exit', () => resolve([child.stdout.readableEnded, child.stderr.writableFinished]));
    });
    assert.deepEqual(states, [true, true]);
  }
});

test("disconnect clears the channel at once, and emits 'disconnect' on the next tick", async () => {
  const child = spawn('true', CHANNEL_ONLY);
  const events = [];
  child.on('disconnect', () => events.push('disconnect')).disconnect();
  assert.equal(child.channel, null);
  process.nextTick(() => events.push('tick'));
  await once(child, 'exit');
  assert.deepEqual(events, ['disconnect', 'tick']);
});

test('a failed send is reported to its callback, not by its result', async () => {
  const child = spawn('true', CHANNEL_ONLY);
  waitUntilZombie(child);
  const { promise, resolve } = Promise.withResolvers();
  assert.equal(child.send('hello', resolve), true);
  assert.equal((await promise).code, 'EPIPE');
});

test("a child that fails to start emits 'close' as soon as its channel ends", async () => {
  const child = spawn('no-such-program', CHANNEL_ONLY);
  const events = [];
  for (const name of ['error', 'close', 'disconnect']) child.on(name, () => events.push(name));
  await new Promise((resolve) => child.on('disconnect', resolve));
  assert.deepEqual(events, ['error', 'close', 'disconnect']);
});

// Node omits this event.
if (process.versions.mote) {
  test("'close' follows the parent's disconnect", async () => {
    const child = spawn('true', CHANNEL_ONLY);
    child.disconnect();
    assert.deepEqual(await once(child, 'close'), [0, null]);
  });
}

test('a listener that is added after the channel has closed gets no earlier message', async () => {
  const child = spawn(process.execPath, ['-e', 'process.send("early")'], CHANNEL_ONLY);
  await once(child, 'close');
  const messages = [];
  child.on('message', (message) => messages.push(message));
  await new Promise(setImmediate);
  assert.deepEqual(messages, []);
});
