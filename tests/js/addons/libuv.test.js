// requires: dynamic native npm c++ node
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { Worker } = require('node:worker_threads');
const { test, mustCall, spawnRuntimeSync } = require('../harness');

// The structs come from Node's own uv.h, so these tests also check the ABI.
const file = require('./compile')('fixtures/libuv.cc', '-I', require('./node_headers'));
const addon = require(file);
const loadAddon = `const addon = require(${JSON.stringify(file)});`;

const [READABLE, WRITABLE, DISCONNECT] = [1, 2, 4];
const { EAGAIN, EBADF, EBUSY, ECANCELED, EEXIST, ETIMEDOUT } = require('node:os').constants.errno;
const ignore = () => {};

function runScript(code) {
  const { stdout, stderr, status } = spawnRuntimeSync(['-e', loadAddon + code]);
  assert.deepEqual([stderr, status], ['', 0]);
  return stdout;
}

/** Polls `fd` for `events` until the first callback, and returns its status and events. */
function pollOnce(fd, events) {
  const { promise, resolve } = Promise.withResolvers();
  let result;
  const handle = addon.createPoll((event, ...values) => {
    if (event === 'close') return resolve(result);
    result = values;
    addon.close(handle);
  }, fd);
  assert.equal(addon.startPoll(handle, events), 0);
  return promise;
}

test('a poll handle reports the requested events that are ready', async () => {
  const [fd, peer] = addon.createSocketPair();
  assert.deepEqual(await pollOnce(fd, READABLE | WRITABLE), [0, WRITABLE]);
  assert.throws(() => fs.readSync(fd, Buffer.alloc(1)), { code: 'EAGAIN' });
  setTimeout(() => fs.writeSync(peer, 'x'), 5);
  assert.deepEqual(await pollOnce(fd, READABLE), [0, READABLE]);
  fs.closeSync(peer);
  assert.deepEqual(await pollOnce(fd, DISCONNECT), [0, DISCONNECT]);
});

test('a poll handle reports a hang-up as readable, and an error as EBADF', async () => {
  const [first, second] = [addon.createPipe(), addon.createPipe()];
  fs.closeSync(first[1]);
  assert.deepEqual(await pollOnce(first[0], READABLE), [0, READABLE]);
  fs.closeSync(second[0]);
  assert.deepEqual(await pollOnce(second[1], WRITABLE), [-EBADF, 0]);
});

test('a poll handle is level-triggered, does not starve timers, and stops', async () => {
  let callCount = 0;
  const handle = addon.createPoll(() => callCount++, addon.createSocketPair()[0]);
  addon.startPoll(handle, WRITABLE);
  while (callCount < 3) await sleep(1);
  addon.startPoll(handle, 0);
  callCount = 0;
  await sleep(10);
  assert.equal(callCount, 0);
  addon.close(handle);
});

test('a poll handle rejects a regular file, and a descriptor that another handle polls', () => {
  const error = { code: 'EPERM', message: 'operation not permitted' };
  assert.throws(() => addon.createPoll(ignore, fs.openSync(__filename)), error);
  const [fd] = addon.createSocketPair();
  const handles = [addon.createPoll(ignore, fd), addon.createPoll(ignore, fd)];
  assert.deepEqual([addon.startPoll(handles[0], READABLE), addon.startPoll(handles[1], READABLE)], [0, -EEXIST]);
  assert.throws(() => addon.createPoll(ignore, fd), { code: 'EEXIST' });
  for (const handle of handles) addon.close(handle);
});

test('a handle reports its state, and closes asynchronously', async () => {
  const { promise, resolve } = Promise.withResolvers();
  let isClosed = false;
  const handle = addon.startTimer((event) => resolve((isClosed = event === 'close')), 1e9, 0);
  assert.deepEqual(addon.getState(handle), [13, true, true, false, true]);
  addon.setReferenced(handle, 0);
  addon.close(handle);
  assert.deepEqual([addon.getState(handle), isClosed], [[13, false, false, true, true], false]);
  assert.equal(await promise, true);
});

test('timers fire in order of deadline, then of start, with ticks between them', () => {
  const code = `
    const start = (name, timeout) =>
      addon.startTimer(() => (console.log(name), process.nextTick(console.log, 'tick')), timeout, 0);
    start('c', 1000), start('a', 1), start('b', 1);`;
  assert.equal(runScript(code), 'a\ntick\nb\ntick\nc\ntick\n');
});

test('a timer repeats until it is closed', () => {
  let callCount = 0;
  const listener = mustCall((event) => {
    assert.equal(event, ++callCount <= 3 ? 'timer' : 'close');
    if (callCount === 3) addon.close(handle);
  }, 4);
  const handle = addon.startTimer(listener, 0, 2);
});

test('only an active, referenced handle keeps the process alive', () => {
  const code = `
    addon.createPoll(console.log, addon.createSocketPair()[0]);
    for (const handle of [addon.createAsync(console.log), addon.startTimer(console.log, 1e9, 0)])
      addon.setReferenced(handle, 0);
    const timer = addon.startTimer(console.log, 20, 0);
    addon.setReferenced(timer, 0), addon.setReferenced(timer, 1);`;
  assert.equal(runScript(code), 'timer 0 0\n');
});

test('an async handle coalesces the sends of another thread, and fires again', async () => {
  let callCount = 0;
  const handle = addon.createAsync(() => callCount++);
  for (const expected of [1, 2]) {
    addon.sendFromThread(handle);
    while (callCount < expected) await sleep(1);
    await sleep(5);
    assert.equal(callCount, expected);
  }
  addon.close(handle);
});

test('idle, prepare and check handles run in that order in each iteration', () => {
  const code = `
    const events = [];
    const listener = (event) => event !== 'close' && events.push(event) === 9 && handles.forEach(addon.close);
    const handles = [addon.startCheck(listener), addon.startPrepare(listener), addon.startIdle(listener)];
    process.on('exit', () => console.log(events.join(' ')));`;
  assert.equal(runScript(code).trim(), 'idle prepare check '.repeat(3).trim());
});

test('a check handle does not stop the loop from blocking', async () => {
  let callCount = 0;
  const handle = addon.startCheck(() => callCount++);
  await sleep(200);
  addon.close(handle);
  assert.ok(callCount >= 1 && callCount < 20, `${callCount} calls`);
});

test('runs queued work, and cancels work that has not started', async () => {
  let request;
  const queueWork = () => new Promise((resolve) => (request = addon.queueWork((_, ...values) => resolve(values))));
  addon.setPoolBlocked(1);
  const results = Array.from({ length: 5 }, queueWork);
  assert.equal(addon.cancelWork(request), 0);
  addon.setPoolBlocked(0);
  assert.deepEqual(await Promise.all(results), [...Array(4).fill([0, 1]), [-ECANCELED, 1]]);
});

test('has threads and locks', () => {
  assert.deepEqual(addon.useLocks(), [4001, -EAGAIN, -EBUSY, -EBUSY, -ETIMEDOUT]);
});

test('describes errors, the version and the time', () => {
  assert.deepEqual(addon.describeError(-4095), ['EOF', 'end of file', 'end ']);
  assert.deepEqual(addon.describeError(-9999), ['Unknown system error -9999', 'Unknown system error -9999', 'Unkn']);
  const number = process.versions.uv.split('.').reduce((total, part) => total * 256 + Number(part), 0);
  assert.deepEqual(addon.getVersion(), [process.versions.uv, number]);
  const times = [Number(process.hrtime.bigint()), addon.getHrtime(), Number(process.hrtime.bigint())];
  assert.ok(times[0] <= times[1] && times[1] <= times[2], `${times}`);
});

test('a worker has its own loop', async () => {
  const code = `
    const { parentPort } = require('node:worker_threads');
    const handle = addon.createAsync((event) => event === 'async' ? addon.close(handle) : parentPort.postMessage(event));
    addon.sendFromThread(handle);`;
  const worker = new Worker(loadAddon + code, { eval: true });
  assert.deepEqual(await Promise.all([once(worker, 'message'), once(worker, 'exit')]), [['close'], [0]]);
});

test('waits for an async clean-up hook, on the main thread and in a terminated worker', () => {
  assert.equal(runScript('addon.addSlowCleanupHook()'), 'hook finished\n');
  const workerCode = `${loadAddon} addon.addSlowCleanupHook(); require('worker_threads').parentPort.postMessage(0); for (;;);`;
  const code = `
    const worker = new (require('worker_threads').Worker)(${JSON.stringify(workerCode)}, { eval: true });
    worker.on('message', () => worker.terminate());`;
  assert.equal(runScript(code), 'hook finished\n');
});
