// requires: zip
const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const zlib = require('node:zlib');
const { test, createTempDirectory } = require('../harness');

const { ZipBuffer, ZipEntry, createZipArchive, createZipArchiveSync } = zlib;
const text = Buffer.from('hello hello hello hello hello');
const serialize = (entries, options) => Buffer.concat([...createZipArchiveSync(entries, options)]);

/** Opens a one-entry archive after `modify(bytes, centralHeaderOffset)` has changed it. */
function openModified(modify, options) {
  const bytes = serialize([ZipEntry.createSync('a', text, options)]);
  modify(bytes, bytes.lastIndexOf('PK\x01\x02'));
  return [...ZipEntry.read(bytes)][0];
}

test('entries keep their content and metadata', async () => {
  const modified = new Date(1700000001000);
  const large = Buffer.alloc(300000, 'sensor data ');
  const entries = [
    await ZipEntry.create('é.txt', text, { modified, mode: 0o4750, comment: 'café' }),
    ZipEntry.createSync('directory/', new ArrayBuffer(0)),
    ZipEntry.createSymlink('link', 'é.txt'),
    ZipEntry.createStream('stream', Readable.from([large, text])),
  ];
  const archive = new ZipBuffer(await buffer(createZipArchive(entries, 'naïve')));
  assert.deepEqual([archive.comment, ...archive.keys()], ['naïve', 'é.txt', 'directory/', 'link', 'stream']);
  const file = archive.get('é.txt');
  assert.deepEqual([file.modified, file.mode, file.comment, file.method], [modified, 0o4750, 'café', 8]);
  assert.deepEqual(await file.content(), text);
  assert.deepEqual(zlib.inflateRawSync(file.rawContentSync()), text);
  assert.ok(file.isFile && archive.get('directory/').isDirectory && archive.get('link').isSymlink);
  assert.deepEqual(await buffer(archive.get('stream').contentIterator()), Buffer.concat([large, text]));
  assert.equal(entries[3].size, large.length + text.length);

  archive.addSync('new', Buffer.from('x'));
  assert.equal(archive.delete('link'), true);
  const copy = new ZipBuffer(await archive.toBuffer());
  assert.deepEqual([copy.comment, copy.size, copy.get('new').compressed], ['naïve', 4, false]);
  assert.equal(copy.get('stream').contentSync().length, large.length + text.length);
  assert.throws(() => copy.get('link'), { code: 'ERR_ZIP_ENTRY_NOT_FOUND' });
});

test('an archive may follow other data, with or without baseOffset', () => {
  for (const baseOffset of [0, text.length]) {
    const bytes = Buffer.concat([text, serialize([ZipEntry.createSync('a', text)], { baseOffset })]);
    assert.deepEqual(new ZipBuffer(bytes).get('a').contentSync(), text);
  }
  assert.equal(new ZipBuffer(serialize([])).size, 0);
});

test('a name that is not UTF-8 is decoded as CP437', () => {
  const entry = openModified((bytes, central) => {
    bytes[central + 9] = 0;
    bytes[central + 46] = 0x82;
  });
  assert.deepEqual([entry.name, entry.nameBuffer], ['é', Buffer.of(0x82)]);
});

test('damaged content is a coded error', async () => {
  const cases = [
    [14, 16, 0, 'ERR_ZIP_ENTRY_CORRUPT'], // CRC-32
    [22, 24, 5, 'ERR_ZIP_ENTRY_CORRUPT'], // Inflates beyond the declared size.
    [22, 24, 99, 'ERR_ZIP_ENTRY_CORRUPT'],
    [18, 20, 4, 'ERR_ZIP_ENTRY_CORRUPT'], // Truncated deflate data.
    [6, 8, 1, 'ERR_ZIP_UNSUPPORTED_FEATURE'], // Encrypted.
    [8, 10, 12, 'ERR_ZIP_UNSUPPORTED_FEATURE'], // bzip2
  ];
  for (const [localOffset, centralOffset, value, code] of cases) {
    const entry = openModified((bytes, central) => {
      bytes[localOffset] = bytes[central + centralOffset] = value;
    });
    assert.throws(() => entry.contentSync(), { code });
    await assert.rejects(entry.content(), { code });
    // For truncated data, Node's iterator throws the codec's own error.
    if (localOffset !== 18 || process.versions.mote) await assert.rejects(buffer(entry.contentIterator()), { code });
  }
});

test('a damaged directory, or entries that overlap, are a coded error', () => {
  const bytes = serialize([ZipEntry.createSync('a', text), ZipEntry.createSync('b', text)]);
  const expected = { code: 'ERR_ZIP_INVALID_ARCHIVE' };
  for (let length = 0; length < bytes.length; length += 7) {
    assert.throws(() => new ZipBuffer(bytes.subarray(0, length)), expected);
  }
  bytes[bytes.lastIndexOf('PK\x01\x02') + 42] = 0;
  assert.throws(() => new ZipBuffer(bytes), expected);
  assert.throws(() => openModified((bytes) => bytes.fill(0, 8, 9)), expected);
  assert.throws(() => openModified((bytes) => bytes.fill(1, bytes.length - 18, bytes.length - 17)), {
    code: 'ERR_ZIP_UNSUPPORTED_FEATURE',
  });
});

test('the content size limit applies to buffers and not to iterators', async () => {
  const entry = ZipEntry.createSync('a', text);
  const limit = zlib.getMaxZipContentSize();
  assert.equal(limit, 256 * 2 ** 20);
  zlib.setMaxZipContentSize(5);
  try {
    assert.throws(() => entry.contentSync(), { code: 'ERR_ZIP_ENTRY_TOO_LARGE' });
    assert.deepEqual(entry.contentSync({ maxSize: 100 }), text);
    assert.deepEqual(await buffer(entry.contentIterator()), text);
    await assert.rejects(buffer(entry.contentIterator({ maxSize: 5 })), { code: 'ERR_ZIP_ENTRY_TOO_LARGE' });
  } finally {
    zlib.setMaxZipContentSize(limit);
  }
});

test('an abandoned archive destroys the sources of its entries', async () => {
  const sources = [Readable.from([text]), Readable.from([text]), Readable.from([text]), Readable.from([text])];
  const entries = sources.map((source, index) => ZipEntry.createStream(`${index}`, source));
  assert.throws(() => serialize(entries.slice(0, 2)), { code: 'ERR_INVALID_STATE' });
  const stream = createZipArchive(entries.slice(2));
  await once(stream, 'readable');
  await once(stream.destroy(), 'close');
  // Node does not destroy a source whose header is written and whose data is not yet read.
  if (!process.versions.mote) sources.splice(2, 1);
  assert.ok(sources.every((source) => source.destroyed));
});

test('zipFiles archives files, directories and links', async () => {
  const directory = createTempDirectory({ file: text });
  fs.chmodSync(`${directory}/file`, 0o640);
  fs.symlinkSync('file', `${directory}/link`);
  const files = Object.entries({ [directory]: 'root', [`${directory}/file`]: 'file', [`${directory}/link`]: 'link' });
  for (const followSymlinks of [true, false]) {
    const archive = new ZipBuffer(await buffer(zlib.zipFiles(files, { followSymlinks })));
    assert.deepEqual([...archive.keys(), archive.get('file').mode], ['root/', 'file', 'link', 0o640]);
    assert.equal(`${archive.get('link').contentSync()}`, followSymlinks ? `${text}` : 'file');
  }
  await assert.rejects(buffer(zlib.zipFiles([[`${directory}/missing`, 'a']])), { code: 'ENOENT' });
});

test("an archive's comment may contain the signature of the end record", () => {
  const comment = 'see PK\x05\x06, which starts the last record of an archive';
  const archive = new ZipBuffer(serialize([ZipEntry.createSync('a', text)], { comment }));
  assert.deepStrictEqual([archive.comment, archive.get('a').contentSync()], [comment, text]);
});

test('zipFiles takes an async iterable', async () => {
  const directory = createTempDirectory({ é: 'content' });
  const archive = new ZipBuffer(await buffer(zlib.zipFiles(Readable.from([[`${directory}/é`, 'ü']]))));
  assert.strictEqual(archive.get('ü').contentSync().toString(), 'content');
});
