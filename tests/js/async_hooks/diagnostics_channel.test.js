const assert = require('node:assert');
const channels = require('node:diagnostics_channel');
const { AsyncLocalStorage } = require('node:async_hooks');
const { test } = require('../harness');

function record(name) {
  const events = [];
  const names = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
  const handlers = Object.fromEntries(names.map((event) => [event, () => events.push(event)]));
  const tracing = channels.tracingChannel(name);
  tracing.subscribe(handlers);
  return { tracing, events, stop: () => tracing.unsubscribe(handlers) };
}

test('a subscriber may leave during a publication', () => {
  const heard = [];
  const once = (message) => heard.push(`once ${message}`, channels.unsubscribe('news', once));
  channels.subscribe('news', once);
  channels.subscribe('news', (message, name) => heard.push(`${name} ${message}`));
  for (const message of [1, 2]) channels.channel('news').publish(message);
  assert.deepStrictEqual(heard, ['once 1', true, 'news 1', 'news 2']);
  assert.deepStrictEqual(['news', 'quiet'].map(channels.hasSubscribers), [true, false]);
});

test('runStores enters the bound stores', () => {
  const storage = new AsyncLocalStorage();
  const channel = channels.channel('stores');
  channel.bindStore(storage, (message) => message * 2);
  assert.strictEqual(
    channel.runStores(4, () => storage.getStore()),
    8,
  );
  assert.deepStrictEqual([channel.unbindStore(storage), channel.hasSubscribers], [true, false]);
});

test('traces a rejection and a callback', async () => {
  const { tracing, events } = record('work');
  await assert.rejects(tracing.tracePromise(() => Promise.reject(new Error('no'))));
  assert.deepStrictEqual(events.splice(0), ['start', 'end', 'error', 'asyncStart', 'asyncEnd']);
  await new Promise((resolve) => tracing.traceCallback(setImmediate, 0, {}, undefined, resolve));
  assert.deepStrictEqual(events, ['start', 'end', 'asyncStart', 'asyncEnd']);
});

test('require() is traced', () => {
  const { events, stop } = record('module.require');
  require('node:os');
  assert.deepStrictEqual([stop(), events], [true, ['start', 'end']]);
});
