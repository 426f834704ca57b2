const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, createTempDirectory } = require('../harness');

const project = () =>
  createTempDirectory({ 'a.js': '', 'lib/b.js': '', 'lib/c.md': '', 'lib/deep/d.js': '', '.git/e.js': '' });
const listAll = (dir) => fs.readdirSync(dir, { recursive: true }).sort();

test('mkdir returns the first folder that it made', () => {
  const dir = createTempDirectory({ file: '' });
  assert.equal(fs.mkdirSync(`${dir}/a/b/c`, { recursive: true }), `${dir}/a`);
  assert.equal(fs.mkdirSync(`${dir}/a/b`, { recursive: true }), undefined);
  assert.equal(fs.mkdirSync(`${dir}/d/e/.`, { recursive: true }), `${dir}/d`);
  assert.throws(() => fs.mkdirSync(`${dir}/file/a`, { recursive: true }), { code: 'ENOTDIR' });
});

test('readdir and opendir walk a tree', async () => {
  const dir = `${project()}/lib`;
  assert.deepEqual(listAll(dir), ['b.js', 'c.md', 'deep', 'deep/d.js']);
  const last = fs.readdirSync(dir, { recursive: true, withFileTypes: true }).at(-1);
  assert.deepEqual([last.parentPath, last.name, last.isFile()], [`${dir}/deep`, 'd.js', true]);
  const entries = await Array.fromAsync(await fs.promises.opendir(dir, { recursive: true }));
  assert.deepEqual(entries.map(({ name }) => name).sort(), ['b.js', 'c.md', 'd.js', 'deep']);
});

test('a walk does not go round a loop of links', () => {
  const dir = createTempDirectory({ 'a/file': '' });
  fs.symlinkSync('..', `${dir}/a/up`);
  assert.deepEqual(listAll(dir), ['a', 'a/file', 'a/up']);
});

test('cp copies a tree, through a filter or not, but not into itself', async () => {
  const [dir, out] = [project(), createTempDirectory()];
  fs.cpSync(dir, `${out}/all`, { recursive: true });
  assert.deepEqual(listAll(`${out}/all`), listAll(dir));
  await fs.promises.cp(`${dir}/lib`, `${out}/some`, { recursive: true, filter: async (path) => !path.endsWith('.js') });
  assert.deepEqual(listAll(`${out}/some`), ['c.md', 'deep']);
  fs.symlinkSync(`${dir}/lib`, `${out}/link`);
  assert.throws(() => fs.cpSync(dir, `${out}/link/copy`, { recursive: true }), { code: 'ERR_FS_CP_EINVAL' });
});

test('rm removes a link, not what it leads to', () => {
  const [kept, dir] = [createTempDirectory({ a: '' }), project()];
  fs.symlinkSync(kept, `${dir}/lib/link`);
  assert.throws(() => fs.rmSync(`${dir}/lib`), { code: 'ERR_FS_EISDIR' });
  assert.throws(() => fs.rmSync(`${dir}/lib/link/`, { recursive: true }), { code: 'ENOTDIR' });
  assert.throws(() => fs.rmSync(`${kept}/.`, { recursive: true }), { code: 'EINVAL' });
  fs.rmSync(`${dir}/lib`, { recursive: true });
  assert.deepEqual([fs.existsSync(`${dir}/lib`), listAll(kept)], [false, ['a']]);
});

test('realpath follows links, and stops in a loop', () => {
  const dir = project();
  fs.symlinkSync('lib/deep', `${dir}/short`);
  fs.symlinkSync('loop', `${dir}/loop`);
  assert.equal(fs.realpathSync(`${dir}/short/d.js`), `${dir}/lib/deep/d.js`);
  assert.throws(() => fs.realpathSync(`${dir}/loop`), { code: 'ELOOP' });
});

test('glob finds and excludes', async () => {
  const cwd = project();
  assert.deepEqual(fs.globSync('**/*.js', { cwd }).sort(), ['a.js', 'lib/b.js', 'lib/deep/d.js']);
  assert.deepEqual(fs.globSync(['*/', '.git/*'], { cwd }).sort(), ['.git/e.js', 'lib']);
  const found = await Array.fromAsync(fs.promises.glob('lib/**/*.{js,md}', { cwd, exclude: ['**/deep'] }));
  assert.deepEqual(found.sort(), ['lib/b.js', 'lib/c.md']);
});

test('glob goes through a link only by a literal name, or with followSymlinks', () => {
  const cwd = createTempDirectory({ 'target/file': '', 'tree/other': '' });
  fs.symlinkSync('../target', `${cwd}/tree/link`);
  for (const pattern of ['tree/*/file', 'tree/**/file', '**/link/file']) {
    assert.deepEqual(fs.globSync(pattern, { cwd }), [], pattern);
    assert.deepEqual(fs.globSync(pattern, { cwd, followSymlinks: true }), ['tree/link/file'], pattern);
  }
  for (const pattern of ['tree/link/*', '*/link/file']) {
    assert.deepEqual(fs.globSync(pattern, { cwd }), ['tree/link/file'], pattern);
  }
});
