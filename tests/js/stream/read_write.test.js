const assert = require('node:assert/strict');
const { Readable, Writable, isDestroyed } = require('node:stream');
const { test, spawnRuntimeSync } = require('../harness');

function createReadable(options) {
  const readable = new Readable(options);
  for (const chunk of ['ab', 'cd', 'ef', null]) readable.push(chunk);
  return readable;
}

test('read() without a size returns one buffer, or all the decoded text', async () => {
  const readable = createReadable();
  assert.deepEqual([readable.read(3), readable.read(), readable.read(), readable.read()].map(String), [
    'abc',
    'd',
    'ef',
    'null',
  ]);
  assert.deepEqual((await createReadable().toArray()).map(String), ['ab', 'cd', 'ef']);
  assert.equal(createReadable({ encoding: 'utf8' }).read(), 'abcdef');
});

test("write() refuses a string with the encoding 'buffer'", () => {
  for (const decodeStrings of [true, false]) {
    assert.throws(() => new Writable({ decodeStrings }).write('a', 'buffer'), { code: 'ERR_UNKNOWN_ENCODING' });
  }
});

test('isDestroyed is null for a value that is not a Node stream', () => {
  assert.deepEqual([{}, new Readable(), new Writable().destroy()].map(isDestroyed), [null, false, true]);
});

test('Duplex.toWeb warns of options.type only', () => {
  const getWarnings = (option) =>
    spawnRuntimeSync(['-e', `stream.Duplex.toWeb(new stream.PassThrough(), { ${option}: 'bytes' })`]).stderr;
  assert.match(getWarnings('type'), /DEP0201/);
  assert.equal(getWarnings('readableType'), '');
});

test('internal helpers are not exported', () => {
  assert.equal('adoptMethods' in Writable, false);
  assert.equal('kCapture' in Writable, false);
});
