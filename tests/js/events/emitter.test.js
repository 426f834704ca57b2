const assert = require('node:assert');
const EventEmitter = require('node:events');
const { test } = require('../harness');

test('an emit reaches the listeners that were there when it began', () => {
  const emitter = new EventEmitter();
  const heard = [];
  const second = () => heard.push('second');
  emitter.on('x', () => {
    heard.push('first');
    emitter.on('x', () => heard.push('late'));
    emitter.off('x', second);
  });
  emitter.on('x', second);
  emitter.emit('x');
  assert.deepStrictEqual(heard, ['first', 'second']);
});

test('instances do not share the table of an emitter that is their prototype', () => {
  function Child() {
    EventEmitter.call(this);
  }
  Child.prototype = new EventEmitter();
  new Child().on('x', () => {});
  assert.equal(new Child().listenerCount('x'), 0);
});

test('works without the methods of arrays', () => {
  const names = ['push', 'splice', 'slice', 'unshift', 'indexOf', Symbol.iterator];
  const saved = names.map((name) => Array.prototype[name]);
  const emitter = new EventEmitter();
  let sum = 0;
  for (let i = 0; i < names.length; i++) Array.prototype[names[i]] = undefined;
  try {
    for (let i = 0; i < 3; i++) emitter.prependOnceListener('x', (n) => (sum += n));
    emitter.emit('x', 2);
    emitter.emit('x', 2);
  } finally {
    for (let i = 0; i < names.length; i++) Array.prototype[names[i]] = saved[i];
  }
  assert.equal(sum, 6);
});

test('an unheard error is thrown', () => {
  assert.throws(() => new EventEmitter().emit('error', 'text'), { code: 'ERR_UNHANDLED_ERROR', context: 'text' });
});

test('a rejected listener becomes an error event on request', async () => {
  const emitter = new EventEmitter({ captureRejections: true });
  emitter.on('x', () => Promise.reject(new Error('late'))).emit('x');
  assert.equal((await EventEmitter.once(emitter, 'error'))[0].message, 'late');
});

test('on() yields what was emitted, then the error, and leaves no listener', async () => {
  const emitter = new EventEmitter();
  const events = EventEmitter.on(emitter, 'x');
  emitter.emit('x', 1, 2);
  emitter.emit('error', new Error('over'));
  assert.deepStrictEqual((await events.next()).value, [1, 2]);
  await assert.rejects(events.next(), /over/);
  assert.deepStrictEqual(emitter.eventNames(), []);
});

test('once() hears an abort that another listener tries to hide', async () => {
  const controller = new AbortController();
  controller.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
  const waiting = EventEmitter.once(new EventEmitter(), 'x', { signal: controller.signal });
  controller.abort('why');
  await assert.rejects(waiting, { name: 'AbortError', cause: 'why' });
});
