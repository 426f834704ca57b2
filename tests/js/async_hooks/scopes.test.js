const assert = require('node:assert/strict');
const { AsyncLocalStorage, AsyncResource, createHook } = require('node:async_hooks');
const { BoundedChannel, boundedChannel, channel, tracingChannel } = require('node:diagnostics_channel');
const { once } = require('node:events');
const { test } = require('../harness');

/** Logs each event of `group` with the store that is current. */
function logEvents(group, storage) {
  const log = [];
  const events = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
  group.subscribe(Object.fromEntries(events.map((event) => [event, () => log.push(`${event}:${storage.getStore()}`)])));
  return log;
}

test('a RunScope restores only its own storage, once', async () => {
  const [storage, other] = [new AsyncLocalStorage({ defaultValue: 'default' }), new AsyncLocalStorage()];
  const scope = storage.withScope('inner');
  other.enterWith('other');
  await null;
  assert.equal(storage.getStore(), 'inner');
  scope[Symbol.dispose]();
  assert.deepEqual([storage.getStore(), other.getStore()], ['default', 'other']);
  storage.enterWith('later');
  scope.dispose();
  assert.equal(storage.getStore(), 'later');
});

test('a bound function has no asyncResource', () => {
  assert.ok(!('asyncResource' in AsyncResource.bind(() => {})));
});

test('trackPromises hides promises from that hook only', async () => {
  const [hidden, tracked] = [new Set(), new Set()];
  const hooks = [
    createHook({ init: (_, type) => hidden.add(type), trackPromises: false }).enable(),
    createHook({ init: (_, type) => tracked.add(type) }).enable(),
  ];
  await new Promise((resolve) => setImmediate(resolve));
  for (const hook of hooks) hook.disable();
  assert.deepEqual([hidden.has('Immediate'), hidden.has('PROMISE'), tracked.has('PROMISE')], [true, false, true]);
  assert.throws(() => createHook({ trackPromises: false, promiseResolve() {} }), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('withStoreScope enters the stores and then publishes', () => {
  const [storage, target, seen] = [new AsyncLocalStorage(), channel('store-scope'), []];
  target.bindStore(storage, (message) => message * 2);
  target.subscribe((message) => seen.push(message, storage.getStore()));
  const scope = target.withStoreScope(4);
  seen.push(storage.getStore());
  scope[Symbol.dispose]();
  assert.deepEqual([...seen, storage.getStore()], [4, 8, 8, undefined]);
});

test('a BoundedChannel publishes end inside the stores, also after a throw', () => {
  const [storage, bounded] = [new AsyncLocalStorage(), boundedChannel('bounded')];
  assert.ok(bounded instanceof BoundedChannel && !bounded.hasSubscribers);
  const inactiveScope = bounded.withScope();
  bounded.start.bindStore(storage, ({ id }) => id);
  const log = logEvents(bounded, storage);
  inactiveScope[Symbol.dispose]();
  assert.equal(bounded.run({ id: 1 }, Math.max, undefined, 2, 3), 3);
  assert.throws(() => bounded.run({ id: 2 }, JSON.parse, undefined, '{'), SyntaxError);
  assert.deepEqual([...log, storage.getStore()], ['start:1', 'end:1', 'start:2', 'end:2', undefined]);
  assert.throws(() => boundedChannel(1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('tracePromise returns a thenable itself, and enters the stores of asyncStart', async () => {
  const [storage, tracing] = [new AsyncLocalStorage(), tracingChannel('thenable')];
  tracing.start.bindStore(storage, () => 'sync');
  tracing.asyncStart.bindStore(storage, () => 'async');
  const log = logEvents(tracing, storage);
  const thenable = class extends Promise {}.reject(new Error('expected'));
  assert.equal(
    tracing.tracePromise(() => thenable),
    thenable,
  );
  await assert.rejects(thenable, /expected/);
  assert.deepEqual(log, ['start:sync', 'end:sync', 'error:sync', 'asyncStart:async', 'asyncEnd:async']);
});

test('tracePromise returns any other value with a warning', async () => {
  const tracing = tracingChannel('non-thenable');
  const [log, context] = [logEvents(tracing, new AsyncLocalStorage()), {}];
  assert.equal(tracing.tracePromise(Number, context, undefined, '7'), 7);
  const [warning] = await once(process, 'warning');
  assert.match(warning.message, /'Number', which returned a non-thenable/);
  assert.deepEqual([log.length, context.result], [2, 7]);
});
