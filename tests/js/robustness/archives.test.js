// requires: zip
// A damaged ZIP archive gives a coded error or the original content, never other bytes.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { buffer } = require('node:stream/consumers');
const { ZipBuffer, ZipEntry, ZipFile, createZipArchive } = require('node:zlib');
const { test, createTempDirectory } = require('../harness');
const { repeat } = require('./random');

const content = Buffer.from('hello hello hello hello hello');
const path = `${createTempDirectory()}/damaged.zip`;

/** Calls `read`, and returns undefined if it rejects the archive. */
async function tryRead(read) {
  try {
    return await read();
  } catch (error) {
    if (!/^ERR_ZIP_/.test(error.code)) throw error;
  }
}

test('damaged ZIP archives', async () => {
  const options = { modified: new Date(1e12 + 1000), comment: 'é' };
  const entries = [
    ZipEntry.createSync('deflated', content, options),
    ZipEntry.createSync('stored/é', content, { ...options, method: 'store' }),
    ZipEntry.createStream('streamed', new Blob([content]).stream(), options),
  ];
  const original = await buffer(createZipArchive(entries, 'comment'));
  await repeat(300, 'ZIP archives', async (random) => {
    // Most damage that changes the length is found at once, so half of the rounds only overwrite bytes.
    const bytes = random.oneIn(2) ? random.damage(original) : Buffer.from(original);
    const start = random.below(bytes.length);
    bytes.fill(random.pick([0, 255, random.below(256)]), start, Math.min(start + random.pick([1, 4]), bytes.length));
    fs.writeFileSync(path, bytes);
    const file = await tryRead(() => ZipFile.open(path, { writable: true }));
    const archive = await tryRead(() => new ZipBuffer(bytes));
    assert.equal(file?.size, archive?.size, bytes.toString('hex'));
    if (file === undefined) return;
    await file.add('added', content);
    await file.close();
    const updated = new ZipBuffer(fs.readFileSync(path));
    assert.deepEqual(updated.get('added').contentSync(), content);
    for (const entry of [...archive.values(), ...updated.values()]) {
      for (const read of [() => entry.contentSync(), () => buffer(entry.contentIterator())]) {
        assert.deepEqual((await tryRead(read)) ?? content, content, bytes.toString('hex'));
      }
    }
  });
});
