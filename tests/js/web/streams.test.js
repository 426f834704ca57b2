const assert = require('node:assert');
const { Readable, Writable } = require('node:stream');
const { test } = require('../harness');

const turn = () => new Promise(setImmediate);

test('a pipe reads no further than its sink has room for', async () => {
  let pulls = 0;
  const source = new ReadableStream({ pull: (controller) => controller.enqueue(++pulls) }, { highWaterMark: 0 });
  source.pipeTo(new WritableStream({ write: () => new Promise(() => {}) }, { highWaterMark: 3 }));
  await turn();
  assert.equal(pulls, 3);
});

test('a failed sink cancels the source and frees both', async () => {
  let reason;
  const source = new ReadableStream({
    pull: (controller) => controller.enqueue(1),
    cancel: (why) => void (reason = why),
  });
  const sink = new WritableStream({ write: () => Promise.reject('full') });
  await assert.rejects(source.pipeTo(sink), (error) => error === 'full');
  assert.deepStrictEqual([reason, source.locked, sink.locked], ['full', false, false]);
});

test('a BYOB read takes whole elements and keeps the rest', async () => {
  const source = new ReadableStream({
    type: 'bytes',
    start: (controller) => controller.enqueue(Uint8Array.of(1, 0, 2, 0, 3)),
  });
  const reader = source.getReader({ mode: 'byob' });
  assert.deepStrictEqual((await reader.read(new Uint16Array(4))).value, Uint16Array.of(1, 2));
  assert.deepStrictEqual((await reader.read(new Uint8Array(4))).value, Uint8Array.of(3));
});

test('both branches of a byte stream get bytes of their own', async () => {
  let left = 2;
  const pull = (controller) => (left-- > 0 ? controller.enqueue(Uint8Array.of(left)) : controller.close());
  const branches = new ReadableStream({ type: 'bytes', pull }).tee();
  const [one, other] = await Promise.all(branches.map((branch) => Array.fromAsync(branch)));
  assert.deepStrictEqual(one, [Uint8Array.of(1), Uint8Array.of(0)]);
  assert.deepStrictEqual(other, one);
  assert.notEqual(one[0].buffer, other[0].buffer);
});

test('text survives a split surrogate pair', async () => {
  const source = ReadableStream.from(['a\ud83d', '\ude00b']);
  const parts = await Array.fromAsync(source.pipeThrough(new TextEncoderStream()).pipeThrough(new TextDecoderStream()));
  assert.equal(parts.join(''), 'a😀b');
});

test('Node streams pass through their web forms', async () => {
  const got = [];
  const sink = new Writable({ objectMode: true, write: (chunk, _, done) => done(null, got.push(chunk)) });
  await Readable.toWeb(Readable.fromWeb(ReadableStream.from([1, 2]), { objectMode: true })).pipeTo(
    Writable.toWeb(sink),
  );
  assert.deepStrictEqual([got, sink.writableFinished], [[1, 2], true]);
});

test('decompression refuses what follows the data', async () => {
  const packed = require('node:zlib').deflateSync('a');
  const output = ReadableStream.from([packed, Uint8Array.of(7)]).pipeThrough(new DecompressionStream('deflate'));
  await assert.rejects(Array.fromAsync(output), { code: 'ERR_TRAILING_JUNK_AFTER_STREAM_END' });
});

test('ReadableStreamTee clones the chunks of the second branch on request', async () => {
  const { ReadableStreamTee } = require('node:stream/web');
  const chunk = { value: 1 };
  for (const cloneForBranch2 of [false, true]) {
    const branches = ReadableStreamTee(ReadableStream.from([chunk]), cloneForBranch2);
    const [[first], [second]] = await Promise.all(branches.map((branch) => Array.fromAsync(branch)));
    assert.equal(first, chunk);
    assert.deepEqual(second, chunk);
    assert.equal(second !== chunk, cloneForBranch2);
  }
  assert.throws(() => ReadableStreamTee({}), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => ReadableStreamTee(new ReadableStream(), 1), { code: 'ERR_INVALID_ARG_TYPE' });

  // Node throws an uncaught exception here; the standard errors both branches.
  if (!process.versions.mote) return;
  const branches = ReadableStreamTee(ReadableStream.from([() => {}]), true);
  await Promise.all(branches.map((branch) => assert.rejects(Array.fromAsync(branch), { name: 'DataCloneError' })));
});
