const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const diagnosticsChannel = require('node:diagnostics_channel');
const { once } = require('node:events');
const { Worker, locks } = require('node:worker_threads');
const { test, mustCall, mustNotCall, spawnRuntimeSync } = require('../harness');

/** Requests a lock that stays held until `release` is called. */
function holdLock(name, options = {}) {
  const { promise, resolve } = Promise.withResolvers();
  return { release: resolve, result: locks.request(name, options, () => promise) };
}

const isAvailable = (name, mode) => locks.request(name, { mode, ifAvailable: true }, (lock) => lock !== null);

/** A pending request does not keep the loop alive. */
async function keepAliveUntil(promise) {
  const timer = setInterval(() => {}, 1000);
  try {
    return await promise;
  } finally {
    clearInterval(timer);
  }
}

test('request settles with the result of the callback, and releases the lock', async () => {
  assert.equal(navigator.locks, locks);
  assert.deepEqual(await locks.request(7, (lock) => [lock.name, lock.mode, `${lock}`]), [
    '7',
    'exclusive',
    '[object Lock]',
  ]);
  await assert.rejects(
    locks.request('7', () => Promise.reject(new RangeError('failed'))),
    RangeError,
  );
  assert.equal(await isAvailable('7'), true);
});

test('grants requests in order, and consecutive shared requests together', async () => {
  const holders = ['shared', 'shared', 'exclusive', 'shared'].map((mode) => holdLock('order', { mode }));
  const expectedModes = [['shared', 'shared'], ['shared'], ['exclusive'], ['shared']];
  assert.equal(await isAvailable('order', 'shared'), false);
  for (const [index, holder] of holders.entries()) {
    const { held, pending } = await locks.query();
    assert.deepEqual(
      held.map(({ mode }) => mode),
      expectedModes[index],
    );
    assert.equal(held.length + pending.length, holders.length - index);
    holder.release();
    await holder.result;
  }
  assert.deepEqual(await locks.query(), { held: [], pending: [] });
});

test('names that differ in a lone surrogate are different locks', async () => {
  await locks.request('\ud800', async () => assert.equal(await isAvailable('\ud801'), true));
});

test('steal rejects the holder and precedes pending requests', async () => {
  const holder = holdLock('steal');
  const order = [];
  const pending = locks.request('steal', () => order.push('pending'));
  const firstStealer = holdLock('steal', { steal: true });
  const secondStealer = locks.request('steal', { steal: true }, () => order.push('stealer'));
  await Promise.all([holder, firstStealer].map(({ result }) => assert.rejects(result, { name: 'AbortError' })));
  await Promise.all([pending, secondStealer]);
  assert.deepEqual(order, ['stealer', 'pending']);
});

test('a signal aborts a pending request but not a granted one', async () => {
  const holder = holdLock('signal');
  const controller = new AbortController();
  const aborted = locks.request('signal', { signal: controller.signal }, mustNotCall());
  controller.abort(new RangeError('aborted'));
  await assert.rejects(aborted, RangeError);
  holder.release();
  const late = new AbortController();
  assert.equal(await locks.request('signal', { signal: late.signal }, () => late.abort() ?? 'done'), 'done');
});

test('rejects invalid arguments', async () => {
  const { signal } = new AbortController();
  await assert.rejects(locks.request('a'), { code: 'ERR_INVALID_ARG_TYPE' });
  await assert.rejects(locks.request('a', { mode: 'other' }, mustNotCall()), { code: 'ERR_INVALID_ARG_VALUE' });
  await assert.rejects(locks.request('-a', mustNotCall()), { name: 'NotSupportedError' });
  for (const options of [{ ifAvailable: true }, { mode: 'shared' }, { signal }]) {
    await assert.rejects(locks.request('a', { steal: true, ...options }, mustNotCall()), { name: 'NotSupportedError' });
  }
});

test('a queued callback runs in the context of its request', async () => {
  // Node runs it in the context of the previous holder.
  if (!process.versions.mote) return;
  const storage = new AsyncLocalStorage();
  const holder = holdLock('context');
  const result = storage.run('store', () => locks.request('context', () => storage.getStore()));
  holder.release();
  assert.equal(await result, 'store');
});

test('publishes to diagnostics channels', async () => {
  const names = ['start', 'grant', 'miss', 'end'].map((name) => `locks.request.${name}`);
  const events = [];
  const record = (_message, name) => events.push(name.split('.').at(-1));
  for (const name of names) diagnosticsChannel.subscribe(name, record);
  await locks.request('channel', () => isAvailable('channel'));
  for (const name of names) diagnosticsChannel.unsubscribe(name, record);
  assert.deepEqual(events, ['start', 'grant', 'start', 'miss', 'end', 'end']);
});

test('the locks of a terminated worker are released', async () => {
  const source = `
    const { locks, parentPort } = require('node:worker_threads');
    locks.request('thread', () => new Promise(() => parentPort.on('message', () => {}).postMessage('held')));
    locks.request('thread', () => {});`;
  const worker = new Worker(source, { eval: true });
  await once(worker, 'message');
  assert.equal(await isAvailable('thread'), false);
  await worker.terminate();
  await keepAliveUntil(locks.request('thread', mustCall()));
});

test('an exclusive lock serializes threads', async () => {
  const counter = new Int32Array(new SharedArrayBuffer(4));
  const source = `
    const { locks, workerData: counter } = require('node:worker_threads');
    const timer = setInterval(() => {}, 1000);
    const increment = async () => {
      const value = counter[0];
      await new Promise(setImmediate);
      counter[0] = value + 1;
    };
    (async () => {
      for (let count = 0; count < 50; count++) await locks.request('counter', increment);
      clearInterval(timer);
    })();`;
  await Promise.all([0, 1].map(() => once(new Worker(source, { eval: true, workerData: counter }), 'exit')));
  assert.equal(counter[0], 100);
});

test('queued requests run before the process exits, and a deadlock does not keep it alive', () => {
  const source = `
    for (const index of [0, 1, 2]) navigator.locks.request('a', async () => console.log(index));
    navigator.locks.request('b', () => navigator.locks.request('b', () => {}));`;
  assert.equal(spawnRuntimeSync(['-e', source], { env: { NO_COLOR: '1' } }).stdout, '0\n1\n2\n');
});
