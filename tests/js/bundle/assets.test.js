// requires: tools
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, createTempDirectory } = require('../harness');
const { build, output } = require('./building');

const folder = createTempDirectory({
  'app.js': `const fs = require('fs'), at = (name) => __dirname + '/public/' + name;
    const code = (act) => { try { act(); return 'done' } catch (error) { return error.code } };
    Promise.resolve(eval(process.argv[2])).then((value) => console.log(JSON.stringify(value)));`,
  'public/a.txt': 'café au lait',
  'public/a-b/c.bin': Buffer.from([0, 255]),
  'public/a/d': '',
});
fs.mkdirSync(`${folder}/public/empty`);
fs.symlinkSync('a.txt', `${folder}/public/link`);
const app = build(folder, '--asset', 'public');
const ask = (source, options) => JSON.parse(output(app, [source], options));

test('assets read whole, by descriptor and as streams', () => {
  const source = `(async () => [
    fs.readFileSync(at('a/../link'), 'utf8'),
    [...await fs.promises.readFile(at('a-b/c.bin'))],
    (await fs.createReadStream(at('a.txt'), { start: 6, end: 7 }).toArray()).join(),
    fs.fstatSync(fs.openSync(at('a.txt'))).size,
  ])()`;
  assert.deepEqual(ask(source), ['café au lait', [0, 255], 'au', 13]);
});

test('folders list, and entries have a status', () => {
  const source = `(async () => [
    fs.readdirSync(at(''), { recursive: true }),
    (await Array.fromAsync(await fs.promises.opendir(at('a-b')))).map((entry) => entry.name),
    [fs.statSync(at('link')).size, fs.lstatSync(at('link')).isSymbolicLink(), fs.statSync(at('empty')).isDirectory()],
    [fs.realpathSync(at('link')), fs.realpathSync.native(at('a/')), fs.existsSync(at('a/d')), fs.existsSync(at('d'))],
    [at('x'), at('a.txt/x'), at('a')].map((path) => code(() => fs.readFileSync(path))),
  ])()`;
  assert.deepEqual(ask(source), [
    ['a', 'a-b', 'a.txt', 'empty', 'link', 'a/d', 'a-b/c.bin'],
    ['c.bin'],
    [13, true, true],
    ['/@app/public/a.txt', '/@app/public/a', true, false],
    ['ENOENT', 'ENOTDIR', 'EISDIR'],
  ]);
});

test('an open asset has the same status as its path', () => {
  const [byPath, byDescriptor] = ask(`[fs.statSync(at('a.txt')), fs.fstatSync(fs.openSync(at('link')))]`);
  assert.deepEqual(byDescriptor, byPath);
});

test('assets have the time of the executable, so that a new build gets past caches', () => {
  fs.utimesSync(app.file, 1e9, 1e9);
  assert.equal(ask('fs.statSync(at("a.txt")).mtimeMs'), 1e12);
});

test('nothing packed can be changed', () => {
  const source = `[
    () => fs.writeFileSync(at('a.txt'), ''), () => fs.openSync(at('new'), 'a'), () => fs.truncateSync(at('a.txt')),
    () => fs.mkdirSync(at('x/y'), { recursive: true }), () => fs.mkdtempSync(at('x')), () => fs.unlinkSync(at('a.txt')),
    () => fs.rmSync(at('a'), { recursive: true }), () => fs.renameSync(at('a.txt'), 'b'), () => fs.chmodSync(at('a'), 0),
    () => fs.copyFileSync(at('a.txt'), at('b')), () => fs.accessSync(at('a.txt'), fs.constants.W_OK),
  ].map(code)`;
  assert.deepEqual(ask(source), Array(11).fill('EROFS'));
});

test('a relative path finds an asset where the disk has nothing', () => {
  const cwd = createTempDirectory({ 'public/a.txt': 'from the disk' });
  const source = `['public/a.txt', require('path').resolve('public/a-b/c.bin')].map((path) => fs.readFileSync(path).length)`;
  assert.deepEqual(ask(source), [13, 2]);
  assert.equal(ask('fs.readFileSync("./public/a.txt", "utf8")', { cwd }), 'from the disk');
});

test('a write that keeps the content of a packed file starts from that content', () => {
  for (const [write, expected] of [
    ['fs.appendFileSync(path, "!")', 'café au lait!'],
    ['await Promise.all([1, 2, 3].map(() => fs.promises.appendFile(path, "!")))', 'café au lait!!!'],
    ['await new Promise((done) => fs.createWriteStream(path, { flags: "a" }).end("!", done))', 'café au lait!'],
    ['fs.writeSync(fs.openSync(path, "r+"), "C")', 'Café au lait'],
    ['fs.truncateSync(path, 3)', 'caf'],
    ['fs.writeFileSync(path, "new")', 'new'],
  ]) {
    const cwd = createTempDirectory();
    ask(`(async (path) => { ${write}; return 0 })('public/a.txt')`, { cwd });
    assert.equal(fs.readFileSync(`${cwd}/public/a.txt`, 'utf8'), expected);
    assert.deepEqual(fs.readdirSync(`${cwd}/public`), ['a.txt']);
  }
});

test('an exclusive create fails on a packed file, and keeps its content', () => {
  for (const write of [
    'fs.writeFileSync(path, "default", { flag: "wx" })',
    'fs.appendFileSync(path, "default", { flag: "ax" })',
    'fs.copyFileSync(at("a/d"), path, fs.constants.COPYFILE_EXCL)',
  ]) {
    const source = `((path) => [code(() => ${write}), fs.readFileSync(path, 'utf8')])('public/a.txt')`;
    assert.deepEqual(ask(source), ['EEXIST', 'café au lait']);
  }
});

test('cp without force keeps a packed file, and rm reports that it cannot remove one', () => {
  for (const [call, expected] of [
    ['fs.cpSync(at("a/d"), path, { force: false })', 'done'],
    ['fs.cpSync(at("a/d"), path, { force: false, errorOnExist: true })', 'ERR_FS_CP_EEXIST'],
    ['fs.rmSync(path, { force: true })', 'EROFS'],
  ]) {
    const source = `((path) => [code(() => ${call}), fs.readFileSync(path, 'utf8')])('public/a.txt')`;
    assert.deepEqual(ask(source), [expected, 'café au lait']);
  }
});

test('a directory that the disk and the pack both hold lists the entries of both', () => {
  const cwd = createTempDirectory({ 'public/a.txt': '', 'public/b': '' });
  const source = `(async () => [
    fs.readdirSync('public'),
    (await Array.fromAsync(await fs.promises.opendir('public'))).map((entry) => entry.name),
  ])()`;
  assert.deepEqual(ask(source, { cwd }), Array(2).fill(['a', 'a-b', 'a.txt', 'b', 'empty', 'link']));
});

test('assets copy out', () => {
  const cwd = createTempDirectory();
  ask('fs.cpSync(at(""), "public", { recursive: true, dereference: true }) ?? 0', { cwd });
  assert.equal(fs.readFileSync(`${cwd}/public/link`, 'utf8'), 'café au lait');
  assert.deepEqual(fs.readdirSync(`${cwd}/public/a-b`), ['c.bin']);
});

test('an entry that only the pack holds cannot be changed or created again', () => {
  const cases = {
    EROFS: [
      'renameSync("public/a.txt", "b")',
      'renameSync("local", "public/a")',
      'linkSync("public/a.txt", "b")',
      'chmodSync("public/a.txt", 0o600)',
      'chownSync("public/a", 0, 0)',
      'utimesSync("public/a.txt", 0, 0)',
      'unlinkSync("public/link")',
      'rmdirSync("public/empty")',
    ],
    EEXIST: [
      'mkdirSync("public/a")',
      'mkdirSync(at("a"))',
      'mkdirSync("public/a.txt", { recursive: true })',
      'symlinkSync("x", "public/a.txt")',
      'linkSync("local", "public/a.txt")',
    ],
    ENOTDIR: [
      'mkdirSync("public/a.txt/x")',
      'mkdirSync("public/a.txt/x/y", { recursive: true })',
      'writeFileSync("public/a.txt/x", "")',
    ],
    ENOENT: ['chmodSync("public/missing", 0o600)', 'mkdirSync("public/missing/x")'],
  };
  const cwd = createTempDirectory({ local: '' });
  for (const [expected, calls] of Object.entries(cases)) {
    const source = `[${calls.map((call) => `() => fs.${call}`)}].map(code)`;
    assert.deepEqual(ask(source, { cwd }), Array(calls.length).fill(expected));
  }
  assert.deepEqual(fs.readdirSync(cwd), ['local']);
});

test('new entries in a directory that only the pack holds go to the disk', () => {
  for (const call of [
    'mkdirSync("public/a/x")',
    'mkdtempSync("public/a/")',
    'renameSync("local", "public/a/d")',
    'linkSync("local", "public/a/x")',
    'symlinkSync("d", "public/a/x")',
  ]) {
    const cwd = createTempDirectory({ local: '' });
    assert.equal(ask(`code(() => fs.${call})`, { cwd }), 'done', call);
    assert.equal(fs.readdirSync(`${cwd}/public/a`).length, 1);
  }
});
