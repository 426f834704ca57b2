// File streams and FileHandle in unusual orders, reduced from tests/sequences.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { test, mustCall, createTempDirectory } = require('../harness');

const createFile = () => `${createTempDirectory({ file: 'content' })}/file`;

test('a read stream with a highWaterMark of 0 reads the file', async () => {
  assert.equal((await fs.createReadStream(createFile(), { highWaterMark: 0 }).toArray()).join(''), 'content');
});

test('a failed read sets errored without autoClose', async () => {
  const stream = fs.createReadStream(createTempDirectory(), { autoClose: false }).resume();
  await once(stream, 'error');
  assert.equal(stream.errored.code, 'EISDIR');
  assert.equal(stream.destroyed, false);
  stream.close();
});

test('destroy during a write is an error, after the callback', async () => {
  const stream = fs.createWriteStream(createFile());
  await once(stream, 'ready');
  stream.write(
    'a',
    mustCall(() => assert.equal(stream.pending, false)),
  );
  const [error] = await once(stream.destroy(), 'error');
  assert.equal(error.code, 'ERR_STREAM_DESTROYED');
});

test('the error of a write takes precedence over that of the flush', async () => {
  const [error] = await once(fs.createWriteStream('/dev/full', { flush: true }).end('a'), 'error');
  assert.equal(error.code, 'ENOSPC');
});

test("a stream closes before its handle's close resolves", async () => {
  const handle = await fs.promises.open(createFile());
  let isClosed = false;
  handle.createReadStream().on('close', () => (isClosed = true));
  await handle.close();
  assert.equal(isClosed, true);
});

test('close waits for all of an iterable that writeFile is writing', async () => {
  const file = createFile();
  const handle = await fs.promises.open(file, 'w');
  await Promise.all([handle.writeFile(['a', 'b', 'c']), handle.close()]);
  assert.equal(fs.readFileSync(file, 'utf8'), 'abc');
  await assert.rejects(handle.writeFile([]), { code: 'EBADF' });
});

test('the arguments of a handle', async () => {
  await using handle = await fs.promises.open(createFile(), 'r+');
  assert.equal((await handle.read(undefined, 1, 3)).bytesRead, 7);
  assert.equal((await handle.write(Buffer.alloc(0), undefined, 3)).bytesWritten, 0);
  assert.equal((await handle.write(Buffer.from('abcdef'), null, 3)).bytesWritten, 6);
  await assert.rejects(handle.readv([]), { code: 'EINVAL' });
  await assert.rejects(handle.stat(null), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('an empty transfer resolves without a tick', async () => {
  await using handle = await fs.promises.open(createFile(), 'r+');
  let hasTicked = false;
  process.nextTick(() => (hasTicked = true));
  await handle.writev([]);
  await handle.read(Buffer.alloc(1), 0, 0);
  assert.equal(hasTicked, false);
});

test('getAsyncId is unique, and outlasts the descriptor', async () => {
  const ids = [];
  for (const file of [createFile(), createFile()]) {
    const handle = await fs.promises.open(file);
    ids.push(handle.getAsyncId());
    await handle.close();
    assert.equal(handle.getAsyncId(), ids.at(-1));
  }
  const { AsyncResource } = require('node:async_hooks');
  assert.ok(ids[0] < ids[1] && ids[1] < new AsyncResource('test').asyncId());
});

// Node has an unhandled rejection here.
if (process.versions.mote) {
  test('a handle closes after its web stream has failed', async () => {
    const handle = await fs.promises.open(createFile(), 'w');
    await assert.rejects(handle.readableWebStream().getReader().read(), { code: 'EBADF' });
    await handle.close();
    assert.equal(handle.fd, -1);
  });
}

test('a writev of empty buffers checks the descriptor and does not reach the device', () => {
  const buffers = [Buffer.alloc(0), Buffer.alloc(0)];
  const [writable, readable] = ['w', 'r'].map((flags) => fs.openSync('/dev/full', flags));
  assert.equal(fs.writevSync(writable, buffers), 0);
  // qemu-user answers an empty writev itself.
  if (!process.env.MOTE_UNDER_QEMU) assert.throws(() => fs.writevSync(readable, buffers), { code: 'EBADF' });
  for (const fd of [writable, readable]) fs.closeSync(fd);
});
