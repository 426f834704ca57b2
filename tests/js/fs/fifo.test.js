// requires: mkfifo
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { test, createTempDirectory } = require('../harness');

function createFifo() {
  const path = `${createTempDirectory()}/fifo`;
  execFileSync('mkfifo', [path]);
  return path;
}

test('readFile reads a FIFO to its end, with or without a signal', async () => {
  const path = createFifo();
  const expected = Buffer.alloc(200000, 'abc');
  for (const signal of [undefined, new AbortController().signal]) {
    const [actual] = await Promise.all([fs.promises.readFile(path, { signal }), fs.promises.writeFile(path, expected)]);
    assert.deepEqual(actual, expected);
  }
});

test('an abort ends readFile while the writer of a FIFO is still writing', async () => {
  const path = createFifo();
  const controller = new AbortController();
  const fd = fs.openSync(path, 'r+');
  const timer = setInterval(() => fs.writeSync(fd, 'x'), 5);
  setTimeout(() => controller.abort(), 30);
  await assert.rejects(fs.promises.readFile(path, { signal: controller.signal }), { name: 'AbortError' });
  clearInterval(timer);
  fs.closeSync(fd);
});
