// requires: dynamic native npm
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const { test } = require('../harness');

// The expected values are Node's.
const SALT = '$2b$04$abcdefghijklmnopqrstuu';
const HASH = `${SALT}m174eFeoTj0DHmtuueFaS3Wde4P7wHG`;

test('bcrypt', async () => {
  const bcrypt = require('bcrypt');
  assert.equal(bcrypt.hashSync('pässword', SALT), HASH);
  assert.equal(await bcrypt.hash('pässword', SALT), HASH);
  assert.deepEqual([await bcrypt.compare('pässword', HASH), bcrypt.compareSync('password', HASH)], [true, false]);
  await assert.rejects(bcrypt.hash('a', 'no salt'), /Invalid salt/);
  assert.throws(() => bcrypt.hashSync('a', 'no salt'), /Invalid salt/);
});

test('bufferutil', () => {
  const { mask, unmask } = require('bufferutil');
  assert.match(`${mask}`, /native code/);
  const [key, output] = [Buffer.of(1, 2, 3, 4), Buffer.alloc(5)];
  mask(Buffer.from('hello'), key, output, 0, 5);
  assert.equal(`${output}`, 'igohn');
  unmask(output, key);
  assert.equal(`${output}`, 'hello');
});

test('@node-rs/crc32', () => {
  const { crc32, crc32c } = require('@node-rs/crc32');
  assert.deepEqual([crc32('hello'), crc32c(Buffer.from('hello'), 5)], [907060870, 1109748304]);
  assert.throws(() => crc32({}), { code: 'InvalidArg' });
});

test('they load in a worker too', async () => {
  const code = `
    require('bufferutil');
    require('bcrypt').hash('pässword', '${SALT}').then((hash) =>
      require('node:worker_threads').parentPort.postMessage([hash, require('@node-rs/crc32').crc32('hello')]));`;
  const worker = new Worker(code, { eval: true });
  assert.deepEqual(await Promise.all([once(worker, 'message'), once(worker, 'exit')]), [[[HASH, 907060870]], [0]]);
});

test('the report names the C library', () => {
  const { header, sharedObjects } = process.report.getReport();
  assert.match(header.glibcVersionRuntime, /^2\.\d+/);
  assert.match(header.glibcVersionCompiler, /^2\.\d+$/);
  assert.ok(sharedObjects.some((file) => /\/libc[.-]/.test(file)));
});
