// Calls in unusual orders, reduced from tests/sequences.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Duplex, PassThrough, Readable, Transform, Writable } = require('node:stream');
const { test, mustCall, mustNotCall } = require('../harness');

const waitForImmediate = () => new Promise(setImmediate);
const createReadable = (options) => new Readable({ read() {}, ...options });

test('setEncoding after the end of the source keeps the last bytes', () => {
  const stream = createReadable();
  stream.push('defgh');
  stream.push(null);
  assert.equal(stream.setEncoding('base64').read(), 'ZGVmZ2g=');
});

test('unshift does not decode a Buffer, and read returns text', () => {
  const stream = createReadable({ encoding: 'hex' });
  stream.unshift(Buffer.from('yz'));
  assert.equal(stream.readableLength, 2);
  assert.equal(stream.read(), 'yz');
});

test('a push that the decoder rejects still answers _read', () => {
  const stream = createReadable({ objectMode: true, encoding: 'utf8', read: mustCall(undefined, 2) });
  stream.read();
  assert.throws(() => stream.push({}), { code: 'ERR_INVALID_ARG_TYPE' });
  stream.read();
});

test("a 'readable' listener that is added after push(null) is called", async () => {
  const stream = createReadable();
  stream.push(null);
  await waitForImmediate();
  stream.on('readable', mustCall());
  await once(stream, 'end');
});

test("removeAllListeners('data') leaves the stream flowing", async () => {
  const stream = createReadable().on('data', mustNotCall());
  await waitForImmediate();
  stream.removeAllListeners('data').push('a');
  assert.equal(stream.readableLength, 0);
  stream.removeAllListeners('readable');
  await waitForImmediate();
  assert.equal(stream.readableFlowing, true);
});

test('a read during _construct is repeated with a highWaterMark of 0', () => {
  createReadable({ highWaterMark: 0, construct: setImmediate, read: mustCall() }).read();
});

test('a flowing stream removes its only Buffer before it calls _read', async () => {
  for (const [toChunk, expected] of [
    [Buffer.from, [0, 0, 0, 0]],
    [String, [0, 0, 1, 1]],
  ]) {
    const lengths = [];
    const stream = createReadable({
      read() {
        this.push(lengths.push(this.readableLength) < 4 ? toChunk('a') : null);
      },
    });
    await once(stream.on('data', mustCall(undefined, 3)), 'end');
    assert.deepEqual(lengths, expected);
  }
});

test('end after destroy sets writableEnded', () => {
  assert.equal(new Writable().destroy().end().writableEnded, true);
});

test("setDefaultEncoding turns 'UTF-8' into 'utf8'", () => {
  const write = mustCall((_chunk, encoding) => assert.equal(encoding, 'utf8'));
  new Writable({ decodeStrings: false, write }).setDefaultEncoding('UTF-8').write('a');
});

test('a write from the callback of a failed queued write gets its callback', () => {
  const error = new Error('write');
  const stream = new Writable({ write: (_chunk, _encoding, callback) => setImmediate(callback, error) });
  stream.on('error', mustCall()).write('a');
  const onFailure = mustCall((actual) => assert.equal(actual, error));
  stream.write('b', () => stream.write('c', onFailure));
});

test('a write callback runs before _final', async () => {
  const events = [];
  const stream = new Writable({
    write: (chunk, _encoding, callback) => (chunk.length === 1 ? setImmediate(callback) : callback()),
    final: (callback) => callback(void events.push('final')),
  });
  stream.write('a', () => events.push('written'));
  await once(stream.end('bc'), 'finish');
  assert.deepEqual(events, ['written', 'final']);
});

test("a stream that is ended inside a write does not wait a tick for 'drain'", async () => {
  const stream = new PassThrough({ highWaterMark: 0 });
  stream.once('data', () => stream.end('z')).on('data', () => {});
  await waitForImmediate();
  let hasPrefinished = false;
  stream.on('prefinish', () => (hasPrefinished = true)).write('a');
  assert.equal(hasPrefinished, true);
});

test('writes that wait for _construct reach _writev although the readable side has failed', () => {
  const stream = new Duplex({ autoDestroy: false, construct: setImmediate, writev: mustCall() });
  stream.on('error', mustCall()).write('a');
  stream.write('b');
  stream.push(7);
});

test('a Transform with a highWaterMark of 0 keeps its writableHighWaterMark', () => {
  assert.equal(new Transform({ highWaterMark: 0, writableHighWaterMark: 4 }).writableHighWaterMark, 4);
});

test('a Duplex has no writableAborted', () => {
  assert.equal('writableAborted' in new Duplex(), false);
});

test('a pipe goes on to its other destination after a write fails', async () => {
  const source = Readable.from(['a', 'b', 'c'], { objectMode: false });
  const failing = new Writable({ write: (_chunk, _encoding, callback) => callback(new Error('write')) });
  source.pipe(failing).on('error', mustCall());
  assert.equal((await source.pipe(new PassThrough()).toArray()).join(''), 'abc');
});

// Node throws a TypeError in the first, and emits undefined in the second.
if (process.versions.mote) {
  test('a write callback may read the chunk that the outer read was about to take', async () => {
    const stream = new PassThrough({ highWaterMark: 2, encoding: 'utf8' });
    const chunks = [];
    stream.write('0123456789', () => stream.read(3));
    stream.on('data', (chunk) => chunks.push(chunk));
    await waitForImmediate();
    assert.equal(chunks.join(''), '0123456789');
  });

  test('setEncoding in object mode keeps the count of objects', () => {
    const stream = createReadable({ objectMode: true });
    stream.push(Buffer.from('abc'));
    assert.equal(stream.setEncoding('utf8').readableLength, 1);
  });
}

test("a 'readable' listener is called after a read that reached the end of the source", async () => {
  const stream = createReadable({ autoDestroy: false, read: () => stream.push(null) });
  stream.push('a');
  stream.read();
  await once(stream.on('readable', mustCall()), 'end');
});

test("the callback of end precedes 'close' if a corked write destroys the stream", async () => {
  const stream = new PassThrough().on('data', () => stream.destroy());
  const events = [];
  stream.on('close', () => events.push('close')).cork();
  stream.end('a', (error) => events.push(error.code));
  await waitForImmediate();
  assert.deepEqual(events, ['ERR_STREAM_DESTROYED', 'close']);
});

// Node never calls the callback.
if (process.versions.mote) {
  test('the callback of end gets an error if the write of its chunk destroys the stream', async () => {
    const stream = new PassThrough().on('data', () => stream.destroy());
    const errorCodes = [];
    stream.end('a', (error) => errorCodes.push(error.code));
    await waitForImmediate();
    assert.deepEqual(errorCodes, ['ERR_STREAM_DESTROYED']);
  });
}

test('after an empty push, `_read` is called before the next chunk leaves the buffer', async () => {
  const lengths = [];
  const reads = [[Buffer.from('a')], [Buffer.alloc(0), Buffer.from('yz')], [null]];
  const source = new Readable({
    highWaterMark: 1,
    read() {
      const index = lengths.push(this.readableLength) - 1;
      const pushAll = () => reads[index].forEach((chunk) => this.push(chunk));
      if (index === 0) process.nextTick(pushAll);
      else pushAll();
    },
  });
  source.pause().read(0);
  await new Promise(setImmediate);
  await new Promise((resolve) =>
    source
      .on('data', () => {})
      .resume()
      .on('end', resolve),
  );
  assert.deepEqual(lengths, [0, 0, 2]);
});
