const assert = require('node:assert');
const { test, spawnRuntimeSync } = require('../harness');

test('a listener is added once, and only a cancelable event can be cancelled', () => {
  const target = new EventTarget();
  let calls = 0;
  const listener = (event) => {
    calls++;
    event.preventDefault();
  };
  target.addEventListener('x', listener);
  target.addEventListener('x', listener);
  assert.equal(target.dispatchEvent(new Event('x')), true);
  assert.equal(target.dispatchEvent(new CustomEvent('x', { cancelable: true })), false);
  assert.equal(calls, 2);
});

test('a handler keeps its place when it is replaced', () => {
  const controller = new AbortController();
  const order = [];
  controller.signal.onabort = () => order.push('old');
  controller.signal.addEventListener('abort', () => order.push('listener'));
  controller.signal.onabort = (event) => order.push(event.isTrusted);
  controller.abort();
  assert.deepStrictEqual(order, [true, 'listener']);
});

test('a combined signal lives only while it is listened to', () => {
  const program = `
    const source = new AbortController();
    const unheard = new WeakRef(AbortSignal.any([source.signal]));
    AbortSignal.any([source.signal]).onabort = () => console.log('combined');
    AbortSignal.any([AbortSignal.timeout(50)]).onabort = () => console.log('timed out');
    setImmediate(() => { gc(); console.log(unheard.deref()); source.abort(); });
    setTimeout(() => {}, 60);`;
  const lines = spawnRuntimeSync(['--expose-gc', '-e', program]).stdout.trim().split('\n');
  assert.deepStrictEqual(lines.sort(), ['combined', 'timed out', 'undefined']);
});

test('a DOMException is an error with a legacy code', () => {
  const error = new DOMException('gone', { name: 'NotFoundError', cause: 1 });
  assert.deepStrictEqual([error instanceof Error, error.code, error.cause], [true, DOMException.NOT_FOUND_ERR, 1]);
  assert.match(error.stack, /^NotFoundError: gone\n/);
});

test('an EventTarget has its listener limit under a public symbol, and warns once', async () => {
  const { kMaxEventTargetListeners, kMaxEventTargetListenersWarned, setMaxListeners } = require('node:events');
  const target = new EventTarget();
  assert.deepEqual([target[kMaxEventTargetListeners], target[kMaxEventTargetListenersWarned]], [10, false]);
  setMaxListeners(1, target);
  const types = [];
  const { emitWarning } = process;
  process.emitWarning = (warning) => types.push(warning.type);
  for (const type of ['a', 'a', 'b', 'b']) target.addEventListener(type, () => {});
  process.emitWarning = emitWarning;
  assert.deepEqual(types, ['a']);
  assert.deepEqual([target[kMaxEventTargetListeners], target[kMaxEventTargetListenersWarned]], [1, true]);
});
