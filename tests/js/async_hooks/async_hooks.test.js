// Also patches 101 and 133.
const assert = require('node:assert');
const fs = require('node:fs');
const { AsyncLocalStorage, AsyncResource, createHook, executionAsyncId } = require('node:async_hooks');
const { test } = require('../harness');

const WAYS = {
  then: (done) => Promise.resolve().then(done),
  await: async (done) => done(await null),
  thenable: (done) => Promise.resolve({ then: () => done() }),
  generator: async (done) => {
    for await (const _ of (async function* () {
      yield 1;
    })())
      done();
  },
  microtask: queueMicrotask,
  tick: process.nextTick,
  timer: (done) => setTimeout(done),
  immediate: setImmediate,
  file: (done) => fs.stat(__filename, done),
};

const inEachWay = (start) =>
  Promise.all(Object.entries(WAYS).map(([name, way]) => new Promise((resolve) => start(name, way, resolve))));

test('a store follows every kind of callback, and no further', async () => {
  const storage = new AsyncLocalStorage();
  const found = await inEachWay((name, way, resolve) =>
    storage.run(name, () => way(() => resolve(storage.getStore()))),
  );
  assert.deepStrictEqual(found, Object.keys(WAYS));
  assert.strictEqual(storage.getStore(), undefined);
});

test('a reaction has the store of its `then`, not that of the resolver', async () => {
  const storage = new AsyncLocalStorage();
  const { promise, resolve } = Promise.withResolvers();
  const seen = storage.run('waiter', () => promise.then(() => storage.getStore()));
  storage.run('resolver', resolve);
  assert.strictEqual(await seen, 'waiter');
});

test('storages are independent, and are restored after a throw', () => {
  const [one, other] = [new AsyncLocalStorage({ defaultValue: 0 }), new AsyncLocalStorage()];
  const both = () => [one.getStore(), other.getStore()];
  assert.deepStrictEqual(
    one.run(1, () => other.run(2, () => one.exit(both))),
    [undefined, 2],
  );
  assert.throws(() => one.run(1, assert.fail));
  assert.deepStrictEqual(both(), [0, undefined]);
});

test('a resource takes its store and its id along', () => {
  const storage = new AsyncLocalStorage();
  const resource = storage.run('made', () => new AsyncResource('job'));
  const read = resource.bind(() => [storage.getStore(), executionAsyncId()]);
  assert.deepStrictEqual(storage.run('called', read), ['made', resource.asyncId()]);
});

test('hooks can carry a value themselves', async () => {
  const values = new Map();
  const hook = createHook({ init: (id) => values.set(id, values.get(executionAsyncId())) }).enable();
  const found = await inEachWay((name, way, resolve) =>
    setImmediate(() => {
      values.set(executionAsyncId(), name);
      way(() => resolve(values.get(executionAsyncId())));
    }),
  );
  hook.disable();
  assert.deepStrictEqual(found, Object.keys(WAYS));
});

test('hooks hear the life of a tick', async () => {
  const events = [];
  let tick;
  const note = (event) => (id) => id === tick && events.push(event);
  const init = (id, type) => {
    if (type === 'TickObject') tick ??= id;
  };
  const hook = createHook({ init, before: note('before'), after: note('after'), destroy: note('destroy') }).enable();
  process.nextTick(() => events.push('run'));
  await new Promise((resolve) => setTimeout(resolve, 20));
  hook.disable();
  assert.deepStrictEqual(events, ['before', 'run', 'after', 'destroy']);
});
