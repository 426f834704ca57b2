// The index of a built app, followed by its data. pack.rs has the checks.

const { deflateRawSync } = require('node:zlib');

const [DIRECTORY, FILE, LINK] = [0o40755, 0o100644, 0o120777];
const ROW_SIZE = 44;

/** Each entry is a path, a mode, the stored content and optionally the inflated size. */
function encodePack(entries) {
  const numbers = [entries.length, 0];
  let data = '';
  const appendData = (text) => [8 + ROW_SIZE * entries.length + data.length, text.length, (data += text)].slice(0, 2);
  for (const [path, mode, content = '', size = content.length] of entries) {
    numbers.push(...appendData(path), ...appendData(content), size, 0, ...appendData('b'), 0, 0, mode);
  }
  return Buffer.concat([new Uint8Array(Uint32Array.from(numbers).buffer), Buffer.from(data, 'latin1')]);
}

const ENTRIES = [
  ['./a', LINK, '/@app/a'],
  ['/@app', DIRECTORY],
  ['/@app/a', DIRECTORY],
  ['/@app/a/a', FILE, deflateRawSync('a'.repeat(100)).toString('latin1'), 100],
  ['/@app/b', LINK, '/@app/a'],
];

module.exports = { check: fuzzer.checkPack, seeds: [encodePack(ENTRIES), encodePack(ENTRIES.slice(1, 3))] };
