const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('../harness');

test('ErrorEvent converts its fields and has defaults', () => {
  const getFields = ({ message, filename, lineno, colno, error }) => [message, filename, lineno, colno, error];
  assert.deepEqual(getFields(new ErrorEvent('error')), ['', '', 0, 0, undefined]);
  const event = new ErrorEvent('failure', { message: 1, filename: 'a.js', lineno: '2', colno: 3.7, error: null });
  assert.deepEqual(getFields(event), ['1', 'a.js', 2, 3, null]);
  assert.equal(event.type, 'failure');
  assert.throws(() => new ErrorEvent(), TypeError);
});

test('a failed WebSocket dispatches an ErrorEvent', async () => {
  const server = net.createServer((socket) =>
    socket.resume().end('HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  const event = await new Promise((resolve) => socket.addEventListener('error', resolve));
  server.close();
  assert.ok(event instanceof ErrorEvent);
  assert.ok(event.error instanceof TypeError);
  assert.equal(event.message, event.error.message);
});

test('QuotaExceededError is a DOMException with validated amounts', () => {
  const error = new QuotaExceededError();
  assert.ok(error instanceof DOMException);
  assert.deepEqual([error.name, error.code, error.quota, error.requested], ['QuotaExceededError', 22, null, null]);
  for (const options of [{ quota: -1 }, { requested: -1 }, { quota: 2, requested: 1 }]) {
    assert.throws(() => new QuotaExceededError('', options), RangeError);
  }
  assert.throws(() => new QuotaExceededError('', { quota: Number.NaN }), TypeError);
});

test('a clone of a QuotaExceededError keeps its class and fields', () => {
  const error = new QuotaExceededError('full', { quota: 5 });
  const [clone, alias] = structuredClone([error, error]);
  assert.ok(clone instanceof QuotaExceededError);
  assert.equal(clone, alias);
  assert.deepEqual([clone.message, clone.quota, clone.requested, clone.stack], ['full', 5, null, error.stack]);
});
