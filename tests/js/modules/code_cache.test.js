const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const padding = `// ${'-'.repeat(10_000)}\n`;

function makeApp(ending = '') {
  const cwd = createTempDirectory({
    'main.js': `${padding}function f(/* é */) { return new Error().stack.split('\\n')[1] }
      import('./a.mjs').then((a) => { console.log(String(f), f().slice(-14), a.n); ${ending} })`,
    'a.mjs': 'import data from "./d.json" with { type: "json" }; export const n = data + 1',
    'd.json': '1',
  });
  const folder = `${cwd}/cache/mote`;
  const start = (env) => {
    const { stdout, stderr } = spawnRuntimeSync(['main.js'], {
      cwd,
      env: { NODE_COMPILE_CACHE: `${cwd}/cache`, MOTE_LOG: 'debug', ...env },
    });
    return { stdout, hits: stderr.match(/code cache hit/g)?.length ?? 0 };
  };
  return { cwd, folder, start, file: () => `${folder}/${fs.readdirSync(folder)[0]}` };
}

test('a second run parses nothing, and sees the same text and positions', () => {
  const { start, file } = makeApp();
  const first = start();
  assert.match(first.stdout, /^function f\(\/\* é \*\/\) .*main\.js:2:30\) 2\n$/);
  const { ino } = fs.statSync(file());
  assert.deepEqual([first.hits, start()], [0, { stdout: first.stdout, hits: 2 }]);
  assert.equal(fs.statSync(file()).ino, ino, 'a run with no miss writes nothing');
  assert.equal(start({ NODE_DISABLE_COMPILE_CACHE: '1' }).hits, 0);
});

test('an edit is seen even when the size and the time stay', () => {
  const { cwd, start } = makeApp();
  fs.utimesSync(`${cwd}/a.mjs`, 0, 0);
  start();
  fs.writeFileSync(`${cwd}/a.mjs`, fs.readFileSync(`${cwd}/a.mjs`, 'utf8').replace('+ 1', '+ 2'));
  fs.utimesSync(`${cwd}/a.mjs`, 0, 0);
  assert.match(start().stdout, / 3\n$/);
});

test('a torn or corrupt cache changes nothing, and is mended', () => {
  const { start, file } = makeApp();
  const { stdout } = start();
  const whole = fs.readFileSync(file());
  const flipped = (at) => whole.map((byte, index) => (index === at ? ~byte : byte));
  for (const damaged of [whole.subarray(0, 100), flipped(3), flipped(78), flipped(whole.length - 9)]) {
    fs.writeFileSync(file(), damaged);
    assert.equal(start().stdout, stdout);
    assert.deepEqual(start(), { stdout, hits: 2 });
  }
});

test('a cache that others can write to is not used', () => {
  const { start, folder } = makeApp();
  const { stdout } = start();
  fs.chmodSync(folder, 0o777);
  assert.deepEqual(start(), { stdout, hits: 0 });
});

test('a service that is killed still leaves its cache', () => {
  const { start } = makeApp('setTimeout(() => process.kill(process.pid, "SIGKILL"), 50)');
  start();
  assert.equal(start().hits, 2);
});

test('enableCompileCache refuses what is no folder name', () => {
  for (const bad of [1, null, { directory: 1 }]) {
    assert.throws(() => require('node:module').enableCompileCache(bad), { code: 'ERR_INVALID_ARG_TYPE' });
  }
});

test('over its size limit, the cache removes only its own files', () => {
  const { cwd, folder: directory, start, file } = makeApp();
  start();
  const staleName = require('node:path').basename(file()).replace(/^\w+/, '0'.repeat(32));
  fs.rmSync(file());
  const foreignNames = ['readings.db', 'a'.repeat(32), `${staleName}.backup`];
  for (const name of [staleName, `${staleName}123`, ...foreignNames]) {
    fs.writeFileSync(`${directory}/${name}`, '');
    fs.truncateSync(`${directory}/${name}`, 65 << 20);
  }
  const linkName = staleName.replace('0', '1');
  fs.symlinkSync(`${cwd}/d.json`, `${directory}/${linkName}`);
  fs.lutimesSync(`${directory}/${linkName}`, 0, 0);
  start();
  assert.equal(start().hits, 2);
  const exists = (name) => fs.existsSync(`${directory}/${name}`);
  assert.deepEqual([staleName, `${staleName}123`, linkName, ...foreignNames].filter(exists), [
    linkName,
    ...foreignNames,
  ]);
});

test('the cache directory cannot be a link, nor lie under a link of another user', () => {
  const { cwd, folder: directory, start } = makeApp();
  const target = createTempDirectory();
  fs.mkdirSync(`${cwd}/cache`);
  fs.symlinkSync(target, directory);
  start();
  assert.deepEqual(fs.readdirSync(target), []);
  // The emulator runs in a user namespace that has no other user.
  if (process.geteuid() === 0 && !process.env.MOTE_UNDER_QEMU) {
    fs.lchownSync(directory, 65534, 65534);
    start({ NODE_COMPILE_CACHE: directory });
    assert.deepEqual(fs.readdirSync(target), []);
    fs.lchownSync(directory, 0, 0);
  }
  start({ NODE_COMPILE_CACHE: directory });
  assert.deepEqual(fs.readdirSync(target), ['mote']);
});

/** Runs a small program that calls `enableCompileCache(options)`, loads a module and flushes. */
function runWithCompileCache(cwd, options, env) {
  fs.writeFileSync(`${cwd}/a.js`, '');
  fs.writeFileSync(
    `${cwd}/main.js`,
    `const { enableCompileCache, flushCompileCache, getCompileCacheDir } = require('node:module');
    const result = enableCompileCache(${JSON.stringify(options) ?? ''});
    require('./a.js');
    flushCompileCache();
    const directory = getCompileCacheDir();
    const fileCount = directory && require('node:fs').readdirSync(directory).length;
    console.log(JSON.stringify({ result, directory, fileCount, second: enableCompileCache('/dev/null/x') }));`,
  );
  const defaults = { NODE_COMPILE_CACHE: '', NODE_DISABLE_COMPILE_CACHE: '', XDG_CACHE_HOME: `${cwd}/xdg` };
  const { stdout, stderr } = spawnRuntimeSync(['main.js'], { cwd, env: { ...defaults, MOTE_LOG: 'debug', ...env } });
  return { ...JSON.parse(stdout), isHit: stderr.includes('code cache hit') };
}

test('enableCompileCache uses its directory, and flushCompileCache writes there', () => {
  const cwd = createTempDirectory();
  const directory = `${cwd}/chosen/mote`;
  const result = { status: 1, directory: `${cwd}/chosen` };
  const expected = { result, directory, fileCount: 1, second: { status: 2, directory } };
  assert.deepEqual(runWithCompileCache(cwd, 'chosen'), { ...expected, isHit: false });
  assert.deepEqual(runWithCompileCache(cwd, { directory: 'chosen' }), { ...expected, isHit: true });
  assert.equal(fs.existsSync(`${cwd}/xdg`), false);
});

test('enableCompileCache follows the environment, and reports a failure', () => {
  const cwd = createTempDirectory();
  for (const [options, env, status, directory] of [
    [undefined, {}, 1, `${cwd}/xdg/mote`],
    [undefined, { XDG_CACHE_HOME: '/dev/null', TMPDIR: cwd }, 1, `${cwd}/node-compile-cache/mote`],
    ['chosen', { NODE_COMPILE_CACHE: 'variable' }, 2, `${cwd}/variable/mote`],
    ['chosen', { NODE_DISABLE_COMPILE_CACHE: '1' }, 3, undefined],
    ['/dev/null/x', {}, 0, `${cwd}/xdg/mote`],
    ['/dev/null/x', { XDG_CACHE_HOME: '/dev/null' }, 0, undefined],
  ]) {
    const actual = runWithCompileCache(cwd, options, env);
    assert.deepEqual([actual.result.status, actual.directory], [status, directory]);
  }
});
