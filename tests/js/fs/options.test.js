const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { promisify } = require('node:util');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const directory = createTempDirectory({ hello: 'hello world', empty: '', 'tree/a/b/y.js': '', 'tree/a/x.js': '' });
const file = `${directory}/hello`;
const missingPath = `${directory}/missing`;

test('mkstemp creates and opens a private file', async () => {
  for (const { path, fd } of [fs.mkstempSync(`${directory}/t-`), await promisify(fs.mkstemp)(`${directory}/t-`)]) {
    assert.match(path, /\/t-\w{6}$/);
    fs.writeSync(fd, 'data');
    fs.closeSync(fd);
    assert.deepEqual([fs.readFileSync(path, 'utf8'), fs.statSync(path).mode & 0o777], ['data', 0o600]);
  }
  const { path, handle } = await fs.promises.mkstemp(Buffer.from(`${directory}/t-`));
  await handle.writeFile('data');
  await handle.close();
  assert.ok(Buffer.isBuffer(path));
  assert.equal(fs.readFileSync(path, 'utf8'), 'data');
  assert.throws(() => fs.mkstempSync(`${missingPath}/`), {
    code: 'ENOENT',
    syscall: 'mkstemp',
    path: `${missingPath}/XXXXXX`,
  });
});

test('openAsBlobSync returns the content, and throws for a missing file', async () => {
  const blob = fs.openAsBlobSync(file, { type: 'text/plain' });
  assert.deepEqual([blob.type, await blob.text()], ['text/plain', 'hello world']);
  for (const open of [fs.openAsBlob, fs.openAsBlobSync]) assert.throws(() => open(missingPath), { code: 'ENOENT' });
});

test('readFile reads into `options.buffer`', async () => {
  async function readWithHandle(path, options) {
    await using handle = await fs.promises.open(path);
    return await handle.readFile(options);
  }
  const readSync = async (path, options) => fs.readFileSync(path, options);
  for (const read of [readSync, promisify(fs.readFile), fs.promises.readFile, readWithHandle]) {
    const memory = Buffer.alloc(16, '.');
    const content = await read(file, { buffer: new Uint16Array(memory.buffer, 2, 6) });
    assert.deepEqual([`${content}`, `${memory}`], ['hello world', '..hello world...']);
    assert.equal(content.buffer, memory.buffer);
    assert.equal(await read(file, { buffer: (size) => Buffer.alloc(size), encoding: 'utf8' }), 'hello world');
    assert.equal((await read(`${directory}/empty`, { buffer: (size) => Buffer.alloc(size) })).length, 0);
    assert.deepEqual(await read('/proc/version', { buffer: Buffer.alloc(4096) }), fs.readFileSync('/proc/version'));
    for (const path of [file, '/proc/version']) {
      await assert.rejects(read(path, { buffer: Buffer.alloc(3) }), { code: 'ERR_INVALID_ARG_VALUE' });
    }
    for (const buffer of [null, () => 1])
      await assert.rejects(read(file, { buffer }), { code: 'ERR_INVALID_ARG_TYPE' });
  }
});

test('an aligned Buffer serves for O_DIRECT', async () => {
  const { O_RDWR, O_CREAT, O_DIRECT } = fs.constants;
  const open = (flags) => fs.promises.open(`${directory}/direct`, O_RDWR | O_CREAT | flags);
  // tmpfs before Linux 6.6 refuses the flag.
  await using handle = await open(O_DIRECT).catch(() => open(0));
  const [source, target] = [Buffer.allocUnsafeSlow(4096, 4096).fill('abc'), Buffer.allocUnsafe(4096, 4096)];
  await handle.write(source, 0, 4096, 0);
  fs.writeSync(handle.fd, source, 0, 4096, 4096);
  await handle.read(target, 0, 4096, 4096);
  assert.deepEqual(target, source);
  fs.readSync(handle.fd, target.fill(0), 0, 4096, 0);
  assert.deepEqual(target, source);
});

test('the asynchronous stat takes `throwIfNoEntry` and `signal`', async () => {
  for (const stat of [promisify(fs.stat), fs.promises.stat]) {
    assert.equal(await stat(missingPath, { throwIfNoEntry: false }), undefined);
    assert.equal((await stat(file, { signal: new AbortController().signal })).size, 11);
    await assert.rejects(stat(file, { signal: AbortSignal.abort() }), { name: 'AbortError' });
  }
  await assert.rejects(fs.promises.lstat(file, { signal: AbortSignal.abort() }), { name: 'AbortError' });
});

test('rmdir refuses `recursive` and removes nothing', async () => {
  const expected = { code: 'ERR_INVALID_ARG_VALUE' };
  assert.throws(() => fs.rmdirSync(`${directory}/tree`, { recursive: true }), expected);
  await assert.rejects(fs.promises.rmdir(`${directory}/tree`, { recursive: false }), expected);
  assert.ok(fs.existsSync(`${directory}/tree/a/x.js`));
});

test('glob stops at `maxDepth`', () => {
  const glob = (pattern, maxDepth) => fs.globSync(pattern, { cwd: `${directory}/tree`, maxDepth }).sort();
  assert.deepEqual(glob('**', 0), ['.']);
  assert.deepEqual(glob('**', 2), ['.', 'a', 'a/b', 'a/x.js']);
  assert.deepEqual(glob('a/b/y.js', 2), []);
  assert.deepEqual(glob(`${directory}/tree/**/*.js`, 2), [`${directory}/tree/a/x.js`]);
  assert.throws(() => glob('*', -1), { code: 'ERR_OUT_OF_RANGE' });
});

test('Utf8Stream fails after `maxWriteRetries`', async () => {
  let writeCount = 0;
  const write = (...args) => {
    writeCount++;
    process.nextTick(args.at(-1), Object.assign(new Error('busy'), { code: 'EAGAIN' }));
  };
  const stream = new fs.Utf8Stream({ fd: 1, sync: false, maxWriteRetries: 2, fs: { write } });
  stream.write('data');
  const [error] = await once(stream, 'error');
  assert.deepEqual([error.code, writeCount], ['EAGAIN', 3]);
});

test('a FileHandle that is collected while open is an uncaught error', () => {
  const script = `fs.promises.open(${JSON.stringify(file)}).then(() => { setInterval(gc, 5) })`;
  const { status, stderr } = spawnRuntimeSync(['--expose-gc', '-e', script], { timeout: 50000 });
  assert.equal(status, 1);
  assert.match(stderr, /closed during garbage collection.*\/hello\)[^]*ERR_INVALID_STATE/);
});

test('the access modes are only in `constants`, and streams have no open()', () => {
  assert.deepEqual(
    ['F_OK', 'R_OK', 'W_OK', 'X_OK'].filter((name) => name in fs),
    [],
  );
  assert.deepEqual([fs.ReadStream.prototype.open, fs.WriteStream.prototype.open], [undefined, undefined]);
  assert.equal(fs.constants.UV_FS_O_TEMPORARY, 0);
  assert.throws(() => fs.createReadStream(file, { windowsHandle: 1n }), {
    code: 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM',
  });
});

// Node writes a split character again from its first byte, which corrupts the file.
if ('mote' in process.versions) {
  test('Utf8Stream writes each byte once, however many partial writes split its characters', async () => {
    for (const sync of [true, false]) {
      const text = '中a🌍'.repeat(sync ? 2500 : 10);
      const written = [];
      const writeSync = (_fd, data) => written[written.push(Buffer.from(data.slice(0, 3)).subarray(0, 3)) - 1].length;
      const write = (fd, data, callback) => process.nextTick(callback, null, writeSync(fd, data));
      const stream = new fs.Utf8Stream({ dest: `${directory}/partial`, sync, fs: { write, writeSync } });
      stream.write(text);
      stream.end();
      await once(stream, 'finish');
      assert.equal(Buffer.concat(written).toString(), text);
    }
  });
}
