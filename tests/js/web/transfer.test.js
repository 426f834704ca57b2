const assert = require('node:assert');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const { test } = require('../harness');

const moved = (value) => structuredClone(value, { transfer: [value] });

test('data passes through transferred streams of each kind', async () => {
  const got = [];
  const closed = Promise.withResolvers();
  const doubler = new TransformStream({ transform: (n, controller) => controller.enqueue(n * 2) });
  const sink = new WritableStream({ write: (n) => void got.push(n), close: closed.resolve });
  await moved(ReadableStream.from([1, 2, 3]))
    .pipeThrough(moved(doubler))
    .pipeTo(moved(sink));
  await closed.promise;
  assert.deepStrictEqual(got, [2, 4, 6]);
});

test('errors and cancellations cross', async () => {
  await assert.rejects(
    moved(new ReadableStream({ pull: () => Promise.reject(new Error('dry')) }))
      .getReader()
      .read(),
    /dry/,
  );
  assert.equal(await new Promise((cancel) => moved(new ReadableStream({ cancel })).cancel('enough')), 'enough');
});

test('a locked stream is refused', () => {
  const stream = new ReadableStream();
  stream.getReader();
  assert.throws(() => moved(stream), { name: 'DataCloneError' });
});

test('a worker lives until its stream has been read', async () => {
  const program = `const s = ReadableStream.from('abc'); require('worker_threads').parentPort.postMessage(s, [s]);`;
  const [stream] = await once(new Worker(program, { eval: true }), 'message');
  assert.deepStrictEqual(await Array.fromAsync(stream), ['a', 'b', 'c']);
});

test('a transferred signal keeps its reason', () => {
  assert.equal(moved(require('node:util').transferableAbortSignal(AbortSignal.abort('why'))).reason, 'why');
});

test('a TransformStream cannot be transferred together with one of its sides', () => {
  for (const side of ['readable', 'writable']) {
    const stream = new TransformStream();
    const transfer = [stream[side], stream];
    assert.throws(() => structuredClone(transfer, { transfer }), { name: 'DataCloneError' });
  }
});
