const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { Worker } = require('node:worker_threads');
const { test, createTempDirectory } = require('../harness');

test('a worker closes its open directories when it ends, without a warning', async () => {
  const directory = createTempDirectory({ 'a/b/c': '' });
  const source = `const fs = require('node:fs'), path = ${JSON.stringify(directory)};
    process.on('warning', (warning) => { throw warning });
    fs.opendirSync(path).closeSync();
    if (fs.mkstempSync) fs.closeSync(fs.mkstempSync(path + '/a/b/').fd);
    globalThis.recursive = fs.opendirSync(path, { recursive: true });
    while (recursive.readSync().name !== 'b');
    fs.promises.opendir(path).then((opened) => { globalThis.opened = opened });`;
  for (const trackUnmanagedFds of [true, false]) {
    await once(new Worker(source, { eval: true, trackUnmanagedFds }), 'exit');
    const paths = fs
      .readdirSync('/proc/self/fd')
      .map((fd) => `/proc/self/fd/${fd}`)
      .filter((link) => fs.existsSync(link) && fs.readlinkSync(link).startsWith(directory));
    assert.deepEqual(paths, []);
  }
});

test('cp between absolute paths works after the working directory is deleted', async () => {
  const root = createTempDirectory({ 'source/a': 'content' });
  fs.symlinkSync('a', `${root}/source/link`);
  const deleted = createTempDirectory();
  process.chdir(deleted);
  fs.rmdirSync(deleted);
  fs.cpSync(`${root}/source`, `${root}/sync`, { recursive: true });
  await fs.promises.cp(`${root}/source`, `${root}/async`, { recursive: true, filter: () => true });
  for (const name of ['sync', 'async']) assert.equal(fs.readFileSync(`${root}/${name}/link`, 'utf8'), 'content');
});
