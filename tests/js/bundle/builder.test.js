// requires: tools
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');
const { tryBuild, build, start, output } = require('./building');

const KEY = `-----BEGIN PRIVATE KEY-----\n${'A'.repeat(64)}\n-----END PRIVATE KEY-----\n`;

/** A copy of an executable, changed by `change`. */
function altered(original, change) {
  const file = `${createTempDirectory()}/copy`;
  const bytes = fs.readFileSync(original);
  fs.writeFileSync(file, change(bytes) ?? bytes, { mode: 0o755 });
  return file;
}

test('the same sources give the same bytes, wherever and whenever they are', () => {
  const files = {
    'app.js': 'require("a"); import("./b.mjs")',
    'b.mjs': '',
    'node_modules/a/index.js': '',
    'site/x': '',
  };
  const other = createTempDirectory(Object.fromEntries(Object.entries(files).reverse()));
  fs.utimesSync(`${other}/app.js`, 0, 0);
  const second = `${other}/site/app`;
  for (let round = 0; round < 2; round++) {
    spawnRuntimeSync([
      '--build',
      `${other}/app.js`,
      '--asset',
      `${other}/site`,
      '--runtime',
      process.execPath,
      '--output',
      second,
    ]);
  }
  assert.ok(fs.readFileSync(build(files, '--asset', 'site').file).equals(fs.readFileSync(second)));
});

test('dotfiles and keys are packed only if named, and addons are reported', () => {
  const folder = createTempDirectory({
    'app.js': `require('a'); /* require('./old.json') */
      console.log(require('fs').readdirSync(__dirname, { recursive: true }).sort().join())`,
    '.env': 'A=1',
    'old.json': '1',
    'site/.hidden/x': '',
    'site/.named': '',
    'site/account.json': JSON.stringify({ private_key: KEY }),
    'site/cert.pem': '-----BEGIN CERTIFICATE-----',
    'site/named.key': KEY,
    'site/tls.pem': KEY,
    'node_modules/a/index.js': '',
    'node_modules/a/.rc.js': '',
    'node_modules/a/fast.node': '',
  });
  fs.symlinkSync('../.env', `${folder}/site/settings`);
  const app = build(folder, '--asset', 'site', '--asset', 'site/.named', '--asset', 'site/named.key');
  const packed =
    'app.js,node_modules,node_modules/a,node_modules/a/index.js,site,site/.named,site/cert.pem,site/named.key';
  assert.equal(output(app), `${packed}\n`);
  assert.deepEqual(app.stderr.match(/(?<=Left out ).*/g), [
    '.env: a dotfile',
    'node_modules/a/fast.node: a native addon, which cannot be packed',
    'site/.hidden: a dotfile',
    'site/account.json: a private key',
    'site/tls.pem: a private key',
  ]);
});

test('a truncated or damaged copy says so', () => {
  const { file } = build({ 'app.js': 'console.log("whole")' });
  for (const [change, message] of [
    [(bytes) => bytes.subarray(0, -1), /truncated/],
    [(bytes) => bytes.subarray(0, fs.statSync(process.execPath).size), /truncated/],
    [(bytes) => bytes.fill(0, bytes.length - 8), /damaged/],
  ]) {
    const { stdout, stderr, status } = start({ file: altered(file, change) });
    assert.deepEqual([stdout, status], ['', 9]);
    assert.match(stderr, message);
  }
});

test('a runtime that does not match is refused', () => {
  const folder = createTempDirectory({ 'app.js': '' });
  const overwrite = (offset) => (bytes) => void bytes.write('~', bytes.indexOf('mote app slot\x02\x03') + offset);
  for (const [runtime, message] of [
    [altered(process.execPath, overwrite(15)), /is mote ~.*versions must match/],
    [altered(process.execPath, overwrite(50)), /another engine/],
    [altered(process.execPath, overwrite(0)), /not a mote/],
    [altered(process.execPath, (bytes) => bytes.subarray(0, -100)), /truncated/],
    [tryBuild(folder).file, /already holds an app/],
    ['app.js', /not a mote/],
  ]) {
    const { file, stderr, status } = tryBuild(folder, '--runtime', runtime);
    assert.match(stderr, message);
    assert.deepEqual([status, fs.existsSync(file)], [1, false]);
  }
});

test('bad input stops the build and loses nothing', () => {
  const folder = createTempDirectory({
    'app.js': 'require("./lib")',
    'lib.js': '1',
    'bad.js': '\nlet let',
    'lost.mjs': 'import "gone"',
  });
  for (const [options, message] of [
    [['--build', 'none.js'], /there is no script none.js/],
    [['--build', 'bad.js'], /bad.js:2: SyntaxError/],
    [['--build', 'lost.mjs'], /Cannot find package 'gone'/],
    [['--asset', 'none'], /--asset none is no file or folder/],
    [['--asset', 'lib.js', 'bad.js'], /bad.js follows no option/],
    [['--expose-gc'], /does not keep --expose-gc/],
    [['--output', 'lib.js'], /would overwrite/],
    [['--output', '.'], /is not a file/],
  ]) {
    const { stderr, status } = tryBuild(folder, ...options);
    assert.match(stderr, message);
    assert.equal(status, 1);
  }
  assert.deepEqual(fs.readdirSync(folder), ['app.js', 'bad.js', 'lib.js', 'lost.mjs']);
  assert.equal(fs.readFileSync(`${folder}/lib.js`, 'utf8'), '1');
  assert.match(spawnRuntimeSync(['--build', 'app.js']).stderr, /--build and --output go together/);
});
