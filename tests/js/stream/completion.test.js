// When `finished`, `pipeline` and the async iterator report, reduced from tests/sequences.

const assert = require('node:assert/strict');
const { Duplex, PassThrough, Readable, Transform, Writable, finished, promises } = require('node:stream');
const { test, mustCall } = require('../harness');

const waitForImmediate = () => new Promise(setImmediate);
const DONE = { done: true, value: undefined };

test('finished reports the outcome that a closed stream had at the call', async () => {
  const stream = new Writable().destroy();
  const controller = new AbortController();
  const outcome = promises.finished(stream, { signal: controller.signal });
  stream.end();
  controller.abort();
  await assert.rejects(outcome, { code: 'ERR_STREAM_PREMATURE_CLOSE' });
});

test("finished on a destroyed stream handles its 'error', and reports after 'close'", async () => {
  const events = [];
  const stream = new Readable().destroy(new Error('cause'));
  finished(stream, (error) => events.push(error.message));
  stream.on('close', () => events.push('close'));
  await waitForImmediate();
  assert.deepEqual(events, ['close', 'cause']);
});

test("finished with an aborted signal ignores a later 'finish'", async () => {
  const stream = new Writable({ autoDestroy: false });
  stream.end();
  await assert.rejects(promises.finished(stream, { signal: AbortSignal.abort() }), { name: 'AbortError' });
});

test('pipeline with an aborted signal destroys its streams later, even if it throws', async () => {
  const options = { signal: AbortSignal.abort() };
  for (const [destination, code] of [
    [new PassThrough(), 'ABORT_ERR'],
    [undefined, 'ERR_INVALID_ARG_TYPE'],
  ]) {
    const source = new PassThrough();
    const result = promises.pipeline(source, destination, options);
    assert.equal(source.destroyed, false);
    await assert.rejects(result, { code });
    await waitForImmediate();
    assert.equal(source.destroyed, true);
  }
});

test("pipeline aborts its functions' signal a tick after the last one settles", async () => {
  await promises.pipeline(['a'], async (_source, { signal }) => {
    process.nextTick(mustCall(() => assert.equal(signal.aborted, false)));
    signal.onabort = mustCall();
  });
});

test('pipeline with end: false reports a failed destination while its source is suspended', async () => {
  async function* generate() {
    await new Promise(() => {});
  }
  const destination = new Duplex({ read() {} });
  const result = promises.pipeline(generate, new Transform(), destination, { end: false });
  destination.destroy(new Error('destination'));
  await assert.rejects(result, /destination/);
});

test('the iterator answers every queued call after an error', async () => {
  const stream = new PassThrough();
  const iterator = stream[Symbol.asyncIterator]();
  const [first, ...rest] = [iterator.next(), iterator.next(), iterator.next(), iterator.return()];
  stream.destroy(new Error('cause'));
  await assert.rejects(first, /cause/);
  assert.deepEqual(await Promise.all(rest), [DONE, DONE, DONE]);
});

test('the iterator gives a buffered chunk in one promise job', async () => {
  const stream = new Readable({ objectMode: true, read() {} });
  stream.push('a');
  let result;
  stream[Symbol.asyncIterator]()
    .next()
    .then((value) => (result = value));
  await undefined;
  assert.deepEqual(result, { done: false, value: 'a' });
});

test('the iterator awaits a chunk that is a promise', async () => {
  const stream = new Readable({ objectMode: true, read() {} });
  for (const chunk of [Promise.resolve(1), 2, Promise.reject(new Error('chunk'))]) stream.push(chunk);
  const values = [];
  await assert.rejects(async () => {
    for await (const value of stream.on('error', () => {})) values.push(value);
  }, /chunk/);
  assert.deepEqual(values, [1, 2]);
  assert.equal(stream.destroyed, true);
});

test("the iterator's throw includes the stream's error", async () => {
  const stream = new PassThrough().end('a');
  const iterator = stream[Symbol.asyncIterator]();
  await iterator.next();
  const errors = [new Error('thrown'), new Error('stream')];
  stream.destroy(errors[1]);
  await waitForImmediate();
  await assert.rejects(iterator.throw(errors[0]), { errors });
});

test("the iterator's results print as those of a generator do", async () => {
  const iterator = Readable.from([1])[Symbol.asyncIterator]();
  for (const method of ['next', 'next', 'return']) {
    assert.deepEqual(Object.keys(await iterator[method]()), ['value', 'done']);
  }
});
