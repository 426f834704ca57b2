const assert = require('node:assert');
const readline = require('node:readline');
const { PassThrough, Readable } = require('node:stream');
const { test } = require('../harness');

/** Sends each string as one chunk from a terminal, and returns the lines that were entered. */
function type(chunks, options) {
  const input = new PassThrough();
  const rl = readline.createInterface({ input, output: new PassThrough().resume(), terminal: true, ...options });
  const lines = [];
  rl.on('line', (line) => lines.push(line));
  for (const chunk of chunks) input.emit('data', chunk);
  rl.close();
  return lines;
}

test('lines survive any split into chunks', async () => {
  const bytes = Buffer.from('é\r\n\nb\rc');
  const input = Readable.from([...bytes].map((byte) => Buffer.of(byte)));
  assert.deepStrictEqual(await Array.fromAsync(readline.createInterface({ input, crlfDelay: Infinity })), [
    'é',
    '',
    'b',
    'c',
  ]);
});

test('a slow reader gets every line of input that has ended', async () => {
  const input = Readable.from(['x\n'.repeat(3000)]);
  let count = 0;
  for await (const _line of readline.createInterface({ input })) {
    if (count++ === 0) await new Promise(setImmediate);
  }
  assert.equal(count, 3000);
});

test('keys edit the line', () => {
  assert.deepStrictEqual(type(['a😀c', '\x1b[', 'D', '\x7f', 'b', '\r']), ['abc']);
  assert.deepStrictEqual(type(['one two', '\x1bb', '\x0b', '\x01', '\x19', '\r']), ['twoone ']);
  assert.deepStrictEqual(type(['keep', '\x15', '\x1f', '\r']), ['keep']);
});

test('up finds the entries that start with what was typed', () => {
  assert.deepStrictEqual(type(['a', '\x1b[A', '\x1b[A', '\r'], { history: ['a2', 'b', 'a1'] }), ['a1']);
});

test('a typed tab completes, and a pasted one does not', () => {
  const completer = (line) => [['sensor', 'sense'], line];
  assert.deepStrictEqual(type(['s', '\t', '\r', 's\tx\r'], { completer }), ['sens', 's\tx']);
});

test('a question takes the next line, or aborts', async () => {
  const input = new PassThrough();
  const rl = readline.promises.createInterface({ input });
  const controller = new AbortController();
  const abandoned = rl.question('?', { signal: controller.signal });
  controller.abort();
  await assert.rejects(abandoned, { name: 'AbortError' });
  const answer = rl.question('?');
  input.write('yes\n');
  assert.equal(await answer, 'yes');
  rl.close();
  await assert.rejects(rl.question('?'), { code: 'ERR_USE_AFTER_CLOSE' });
});

test('a multi-line history entry is stored in reverse order, and recalled as typed', () => {
  const input = new PassThrough();
  const lineReader = readline.createInterface({ input, terminal: true });
  lineReader.line = 'first\nsecond';
  lineReader.write(null, { name: 'return' });
  assert.deepStrictEqual(lineReader.history, ['second\rfirst']);
  lineReader.write(null, { name: 'up' });
  assert.strictEqual(lineReader.line, 'first\nsecond');
  lineReader.close();
});
