const assert = require('node:assert');
const { Readable, Writable, Duplex, Transform, PassThrough, compose, duplexPair } = require('node:stream');
const { pipeline, finished } = require('node:stream/promises');
const { text } = require('node:stream/consumers');
const { test } = require('../harness');

const turn = () => new Promise(setImmediate);

test('a stalled sink bounds what an endless source makes', async () => {
  let made = 0;
  const source = new Readable({ highWaterMark: 4, read: () => source.push('x', void made++) });
  source.pipe(new PassThrough({ highWaterMark: 4 })).pipe(new Writable({ highWaterMark: 4, write() {} }));
  await turn();
  assert.ok(made >= 4 && made <= 20, `made ${made}`);
});

test('read(n) cuts and joins chunks, and unshift puts them back', () => {
  const stream = new Readable({ read() {} });
  for (const chunk of ['ab', 'cde', 'f', null]) stream.push(chunk);
  assert.equal(`${stream.read(3)}`, 'abc');
  stream.unshift('C');
  assert.equal(`${stream.read(9)}`, 'Cdef');
});

test('a long buffer keeps its order', async () => {
  const numbers = Array.from({ length: 3000 }, (_, n) => n);
  const stream = new PassThrough({ objectMode: true });
  for (const n of numbers) stream.write(n);
  assert.deepStrictEqual(await stream.end().toArray(), numbers);
});

test('a character split between chunks is decoded whole', async () => {
  const source = Readable.from([Buffer.of(0xc3), Buffer.of(0xa9)], { objectMode: false }).setEncoding('utf8');
  assert.deepStrictEqual(await source.toArray(), ['é']);
});

test('corked writes go out together, and events come in order', async () => {
  const log = [];
  const stream = new Writable({
    construct: (done) => done(null, log.push('construct')),
    writev: (writes, done) => done(null, log.push(writes.length)),
    final: (done) => done(null, log.push('final')),
  });
  for (const type of ['finish', 'close']) stream.on(type, () => log.push(type));
  stream.cork();
  stream.write('a', () => log.push('written'));
  await finished(stream.end('b'));
  assert.deepStrictEqual(log, ['construct', 2, 'final', 'written', 'finish', 'close']);
});

test('old-style subclasses work, and a Duplex is a Writable', async () => {
  function Upper() {
    Transform.call(this);
  }
  require('node:util').inherits(Upper, Transform);
  Upper.prototype._transform = (chunk, _, done) => done(null, `${chunk}`.toUpperCase());
  assert.ok(new Upper() instanceof Writable);
  assert.equal(await text(new Upper().end('a')), 'A');
});

test('a pipeline reports the first real error and destroys every stream', async () => {
  const streams = [
    Readable.from('x'),
    new Transform({ transform: (_, __, done) => done(new Error('bad')) }),
    new PassThrough(),
  ];
  await assert.rejects(pipeline(streams), /bad/);
  assert.ok(streams.every((stream) => stream.destroyed));
});

test('functions compose into a duplex stream', async () => {
  async function* twice(source) {
    for await (const chunk of source) yield `${chunk}${chunk}`;
  }
  const composed = compose(twice, Duplex.from(twice));
  assert.equal(await text(composed.end('a')), 'aaaa');
});

test('map keeps order and its limit on concurrency', async () => {
  let running = 0;
  let most = 0;
  async function slowly(n) {
    most = Math.max(most, ++running);
    for (let i = n; i < 5; i++) await turn();
    running--;
    return n * 2;
  }
  assert.deepStrictEqual(
    await Readable.from([1, 2, 3, 4]).map(slowly, { concurrency: 2 }).drop(1).toArray(),
    [4, 6, 8],
  );
  assert.equal(most, 2);
});

test('leaving a loop destroys the stream and closes its generator', async () => {
  let closed = false;
  const stream = Readable.from(
    (function* () {
      try {
        for (;;) yield 1;
      } finally {
        closed = true;
      }
    })(),
  );
  for await (const _ of stream) break;
  await turn();
  assert.deepStrictEqual([stream.destroyed, closed], [true, true]);
});

test('each side of a pair reads the other', async () => {
  const [left, right] = duplexPair();
  left.end('ping');
  assert.equal(await text(right), 'ping');
});

test('a pipeline hears the error of an old-style source that nothing reads', async () => {
  const { Stream, promises } = require('node:stream');
  const source = new Stream();
  process.nextTick(() => source.emit('error', new Error('gone')));
  await assert.rejects(
    promises.pipeline(source, () => new Promise(setImmediate)),
    { message: 'gone' },
  );
});
