const assert = require('node:assert/strict');
const { EventEmitter, getEventListeners, setMaxListeners } = require('node:events');
const { test, mustCall, mustNotCall } = require('../harness');

const indices = Array.from({ length: 2000 }, (_, index) => index);

test('many once listeners each run once, in order', () => {
  const [emitter, target, controller] = [new EventEmitter(), new EventTarget(), new AbortController()];
  setMaxListeners(0, emitter, target);
  const options = { once: true };
  for (const [source, add, emit] of [
    [emitter, (listener) => emitter.once('abort', listener), () => emitter.emit('abort')],
    [
      target,
      (listener) => target.addEventListener('abort', listener, options),
      () => target.dispatchEvent(new Event('abort')),
    ],
    [
      controller.signal,
      (listener) => controller.signal.addEventListener('abort', listener, options),
      () => controller.abort(),
    ],
  ]) {
    const calls = [];
    for (const index of indices) add(() => calls.push(index));
    emit();
    emit();
    assert.deepEqual([calls, getEventListeners(source, 'abort')], [indices, []]);
  }
});

test('one signal removes many listeners', () => {
  const [target, controller] = [new EventTarget(), new AbortController()];
  setMaxListeners(0, target);
  for (const index of indices) target.addEventListener('a', () => index, { signal: controller.signal });
  controller.abort();
  assert.deepEqual([getEventListeners(target, 'a'), getEventListeners(controller.signal, 'abort')], [[], []]);
});

test('an emitter removes the last match, and a running emit keeps its listeners', () => {
  const emitter = new EventEmitter();
  const repeated = mustCall(undefined, 2);
  const remover = () => emitter.off('a', repeated);
  emitter.on('a', repeated).on('a', remover).once('a', repeated).prependListener('a', Number);
  emitter.emit('a');
  assert.deepEqual(emitter.listeners('a'), [Number, repeated, remover]);
});

test('a long list also loses the last match, whether or not it is wrapped', () => {
  const emitter = new EventEmitter().setMaxListeners(0);
  const listeners = indices.slice(0, 200).map((index) => () => index);
  for (const listener of listeners) emitter.on('a', listener);
  emitter.off('a', listeners.pop()).off('a', Number);
  emitter.once('a', listeners[0]).on('a', listeners[1]).off('a', listeners[0]).off('a', listeners[1]);
  emitter.prependOnceListener('a', Number).off('a', Number);
  assert.deepEqual(emitter.rawListeners('a'), listeners);
});

test('a dispatch skips listeners that are removed or added during it', () => {
  const target = new EventTarget();
  const removed = mustNotCall();
  target.addEventListener('a', () => target.removeEventListener('a', removed));
  target.addEventListener('a', removed);
  target.addEventListener(
    'a',
    mustCall(() => target.addEventListener('a', removed)),
  );
  target.dispatchEvent(new Event('a'));
});

test('a listener is registered once with capture and once without', () => {
  const target = new EventTarget();
  const listener = mustCall(undefined, 3);
  for (const options of [true, false, { capture: true }, {}]) target.addEventListener('a', listener, options);
  target.dispatchEvent(new Event('a'));
  target.removeEventListener('a', listener, { capture: true });
  target.dispatchEvent(new Event('a'));
});
