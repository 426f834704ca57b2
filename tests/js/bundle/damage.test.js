// requires: tools
const assert = require('node:assert/strict');
const fs = require('node:fs');
const zlib = require('node:zlib');
const { test, createTempDirectory } = require('../harness');
const { build, start, output } = require('./building');

const LONG_TEXT = 'a line of text\n'.repeat(100);
const app = build(
  {
    'app.js': `const fs = require('fs');
      const readers = {
        asset: () => fs.readFileSync(__dirname + '/site/short.txt', 'utf8'),
        descriptor: () => fs.readFileSync(fs.openSync(__dirname + '/site/short.txt'), 'utf8'),
        append: () => fs.appendFileSync('site/short.txt', ''),
        compressed: () => fs.readFileSync(__dirname + '/site/long.txt', 'utf8'),
        json: () => require('./data.json'),
        script: () => require('./script.js'),
        manifest: () => require('a'),
      };
      try { console.log(readers[process.argv[2]]()) } catch (error) { console.log(error.code) }`,
    'data.json': '"JSON_100"',
    'script.js': 'module.exports = "CODE_100" // SOURCE_100',
    'site/short.txt': 'ASSET_100',
    'site/long.txt': LONG_TEXT,
    'node_modules/a/package.json': '{"main":"MAIN_100"}',
    'node_modules/a/MAIN_100.js': '',
    'node_modules/a/index.js': '',
  },
  '--asset',
  'site',
);
const original = fs.readFileSync(app.file);
const packOffset = fs.statSync(process.execPath).size;
const file = `${createTempDirectory()}/damaged`;

/** Writes a copy of the app in which one bit of the byte at `offset` differs. */
function flipBit(offset) {
  assert.ok(offset > 100);
  fs.writeFileSync(file, Buffer.from(original).fill(original[offset] ^ 1, offset, offset + 1), { mode: 0o755 });
  return { file };
}

test('a changed byte in a file fails each read of it, and the message names the file', () => {
  for (const [reader, storedBytes, name] of [
    ['asset', 'ASSET_100', 'site/short.txt'],
    ['descriptor', 'ASSET_100', 'site/short.txt'],
    ['append', 'ASSET_100', 'site/short.txt'],
    ['compressed', zlib.deflateRawSync(LONG_TEXT), 'site/long.txt'],
    ['json', 'JSON_100', 'data.json'],
    ['script', 'SOURCE_100', 'script.js'],
    ['manifest', 'MAIN_100"', 'node_modules/a/package.json'],
  ]) {
    const { stdout, stderr } = start(flipBit(original.indexOf(storedBytes, packOffset) + 6), [reader]);
    assert.equal(stdout, 'EIO\n');
    assert.ok(stderr.includes(`is damaged: the checksum of /@app/${name} does not match`), stderr);
  }
});

test('damaged bytecode is replaced by compiling the source', () => {
  assert.equal(output(flipBit(original.lastIndexOf('CODE_100') + 5), ['script']), 'CODE_100\n');
});

test('a changed number in the slot, or in the header of the index, stops the start', () => {
  const numbersOffset = original.indexOf('\x01mote app slot\x02\x03') + 128;
  const indexOffset = original.readUInt32LE(numbersOffset + 4);
  for (const offset of [numbersOffset, numbersOffset + 4, numbersOffset + 8, indexOffset, indexOffset + 4]) {
    const { stderr, status } = start(flipBit(offset), ['asset']);
    assert.match(stderr, /damaged|truncated/);
    assert.equal(status, 9);
  }
});

/** Writes a copy of the app whose index has been through `edit`, and has a valid checksum. */
function editIndex(edit) {
  const bytes = Buffer.from(original);
  const numbersOffset = bytes.indexOf('\x01mote app slot\x02\x03') + 128;
  const index = bytes.subarray(bytes.readUInt32LE(numbersOffset + 4));
  edit(index);
  bytes.writeUInt32LE(zlib.crc32(index), numbersOffset + 8);
  fs.writeFileSync(file, bytes, { mode: 0o755 });
  return { file };
}

test('a main row outside the index stops the start', () => {
  const damaged = editIndex((index) => index.writeUInt32LE(index.readUInt32LE(0), 4));
  const { stderr, status } = start(damaged, ['asset']);
  assert.match(stderr, /damaged/);
  assert.equal(status, 9);
});

test('a size that the compressed content cannot have is reported as damage, not as a lack of memory', () => {
  const sizeAndChecksum = new Uint8Array(Uint32Array.of(LONG_TEXT.length, zlib.crc32(LONG_TEXT)).buffer);
  const damaged = editIndex((index) => index.writeUInt32LE(2 ** 32 - 1, index.indexOf(sizeAndChecksum)));
  const { stdout, stderr } = start(damaged, ['compressed']);
  assert.equal(stdout, 'EIO\n');
  assert.match(stderr, /is damaged/);
});
