// requires: zip
const assert = require('node:assert');
const fs = require('node:fs');
const { buffer } = require('node:stream/consumers');
const { ZipBuffer, ZipEntry, ZipFile, createZipArchiveSync } = require('node:zlib');
const { test, createTempDirectory } = require('../harness');

const isMote = 'mote' in process.versions;
const text = Buffer.from('hello hello hello hello hello');

function createArchiveFile(names = ['a', 'b']) {
  const entries = names.map((name) => ZipEntry.createSync(name, text));
  return `${createTempDirectory({ 'a.zip': Buffer.concat([...createZipArchiveSync(entries, 'note')]) })}/a.zip`;
}

function readNames(path) {
  const entries = [...ZipEntry.read(fs.readFileSync(path))];
  for (const entry of entries) entry.contentSync();
  return entries.map((entry) => entry.name).sort();
}

test('concurrent updates are all applied', async () => {
  const path = createArchiveFile();
  const file = await ZipFile.open(path, { writable: true });
  const updates = Promise.all([file.add('c', text), file.delete('a'), file.add('b', Buffer.from('new'))]);
  assert.throws(() => file.deleteSync('b'), { code: 'ERR_INVALID_STATE' });
  await updates;
  file.addSync('d', text);
  assert.equal(file.deleteSync('missing'), false);
  assert.deepEqual(readNames(path), ['b', 'c', 'd']);
  assert.equal(`${await buffer(await file.stream('b'))}`, 'new');
  const compacted = file.compactSync();
  assert.deepEqual(await buffer(file.compact()), compacted);
  assert.ok(compacted.length < fs.statSync(path).size);
  assert.equal(new ZipBuffer(compacted).comment, 'note');
  await file.close();
});

test('a streaming entry is readable once it is added, until the file is closed', async () => {
  const file = ZipFile.openSync(createArchiveFile(), { writable: true });
  const entry = await file.addEntry(ZipEntry.createStream('c', new Blob([text]).stream()));
  assert.deepEqual(entry.contentSync(), text);
  const pendingRead = entry.content();
  await file.close();
  assert.deepEqual(await pendingRead, text);
  assert.throws(() => entry.contentSync(), { code: 'ERR_INVALID_STATE' });
});

test('a source that fails leaves the archive as it was', async () => {
  const path = createArchiveFile();
  const before = fs.readFileSync(path);
  await using file = await ZipFile.open(path, { writable: true });
  async function* generateChunks() {
    for (let count = 0; count < 5; count++) {
      yield Buffer.alloc(500000, 1);
      // This is what a killed process leaves.
      if (isMote) assert.deepEqual(readNames(path), ['a', 'b']);
    }
    throw new Error('source failed');
  }
  await assert.rejects(
    file.addEntry(ZipEntry.createStream('a', generateChunks(), { method: 'store' })),
    /source failed/,
  );
  assert.deepEqual(fs.readFileSync(path), before);
  await file.add('c', text);
  assert.deepEqual(readNames(path), ['a', 'b', 'c']);
});

test('a read-only file rejects updates', async () => {
  using file = ZipFile.openSync(createArchiveFile());
  await assert.rejects(file.delete('a'), { code: 'ERR_ZIP_NOT_WRITABLE' });
  assert.deepEqual(
    (await Array.fromAsync(file)).map((entry) => entry.name),
    ['a', 'b'],
  );
});

if (isMote) {
  test('an update keeps entries with duplicate names, and those of another writer', () => {
    const path = createArchiveFile(['a', 'a']);
    using first = ZipFile.openSync(path, { writable: true });
    using second = ZipFile.openSync(path, { writable: true });
    first.addSync('b', text);
    assert.throws(() => second.addSync('c', text), { code: 'ERR_INVALID_STATE' });
    assert.deepEqual(readNames(path), ['a', 'a', 'b']);
  });
}

test('offsets beyond 4 GiB use ZIP64', () => {
  const path = `${createTempDirectory()}/sparse.zip`;
  const baseOffset = 2 ** 32 + 5;
  const bytes = Buffer.concat([...createZipArchiveSync([ZipEntry.createSync('a', text)], { baseOffset })]);
  assert.ok(bytes.includes('PK\x06\x06'));
  const fd = fs.openSync(path, 'w');
  fs.writeSync(fd, bytes, 0, bytes.length, baseOffset);
  fs.closeSync(fd);
  {
    using file = ZipFile.openSync(path, { writable: true });
    file.addSync('b', text);
  }
  using file = ZipFile.openSync(path);
  assert.deepEqual(
    [...file.valuesSync()].map((entry) => entry.contentSync()),
    [text, text],
  );
});

test('a replaced entry keeps its position in the directory', () => {
  const path = createArchiveFile(['a', 'b', 'c']);
  const file = ZipFile.openSync(path, { writable: true });
  file.addSync('b', Buffer.from('new'));
  file.closeSync();
  const archive = new ZipBuffer(fs.readFileSync(path));
  assert.deepStrictEqual([...archive.keys(), `${archive.get('b').contentSync()}`], ['a', 'b', 'c', 'new']);
});

test('a streaming entry that addEntrySync refused can still be added', async () => {
  const file = await ZipFile.open(createArchiveFile(), { writable: true });
  const entry = ZipEntry.createStream('c', new Blob([text]).stream());
  assert.throws(() => file.addEntrySync(entry), { code: 'ERR_INVALID_STATE' });
  await file.addEntry(entry);
  assert.deepStrictEqual(await (await file.get('c')).content(), text);
  await file.close();
});
