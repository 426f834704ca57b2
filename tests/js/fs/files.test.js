const assert = require('node:assert/strict');
const fs = require('node:fs');
const { promisify } = require('node:util');
const { test, createTempDirectory } = require('../harness');

test('the three forms agree, in results and in errors', async () => {
  const dir = createTempDirectory({ 'é.txt': '\ufeffhé\r\n' });
  const forms = [async (...args) => fs.readFileSync(...args), promisify(fs.readFile), fs.promises.readFile];
  for (const read of forms) {
    assert.equal(await read(`${dir}/é.txt`, 'utf8'), '\ufeffhé\r\n');
    assert.equal(await read(Buffer.from(`${dir}/é.txt`), 'hex'), 'efbbbf68c3a90d0a');
    await assert.rejects(read(`${dir}/none`), { code: 'ENOENT', syscall: 'open', path: `${dir}/none` });
    await assert.rejects(read('a\0b'), { code: 'ERR_INVALID_ARG_VALUE' });
  }
});

test('the functions are plain properties', () => {
  for (const name of ['readFile', 'cpSync', 'watch', 'createReadStream']) {
    const { value, writable, enumerable } = Object.getOwnPropertyDescriptor(fs, name);
    assert.deepEqual([value.name, writable, enumerable], [name, true, true]);
  }
});

test('a file may pass 4 GiB', async () => {
  const file = `${createTempDirectory()}/sparse`;
  const position = 2 ** 32 + 5;
  const handle = await fs.promises.open(file, 'w+');
  await handle.write('end', position);
  assert.equal(fs.statSync(file).size, position + 3);
  const bytes = Buffer.alloc(3);
  fs.readSync(handle.fd, bytes, 0, 3, BigInt(position));
  assert.equal(`${bytes}`, 'end');
  assert.throws(() => fs.readFileSync(file), { code: 'ERR_FS_FILE_TOO_LARGE' });
  await handle.truncate(position);
  assert.equal((await handle.stat({ bigint: true })).size, BigInt(position));
  await handle.close();
  await assert.rejects(handle.stat(), { code: 'EBADF' });
});

test('times may pass 2038', () => {
  const dir = createTempDirectory({ a: '' });
  const time = new Date('2050-01-02T03:04:05.678Z');
  fs.utimesSync(`${dir}/a`, time, time);
  fs.cpSync(`${dir}/a`, `${dir}/b`, { preserveTimestamps: true });
  assert.deepEqual(fs.statSync(`${dir}/b`).mtime, time);
  assert.equal(fs.statSync(`${dir}/a`, { bigint: true }).mtimeNs, BigInt(+time) * 1000000n);
});

test('a file that hides its size is read whole', () => {
  assert.match(fs.readFileSync('/proc/self/status', 'utf8'), /^Name:/);
});

test('an aborted write leaves the file alone', async () => {
  const file = `${createTempDirectory({ a: 'old' })}/a`;
  await assert.rejects(fs.promises.writeFile(file, 'new', { signal: AbortSignal.abort() }), { name: 'AbortError' });
  assert.equal(fs.readFileSync(file, 'utf8'), 'old');
});

test('copying a file onto itself loses nothing', () => {
  const dir = createTempDirectory({ a: 'kept' });
  fs.linkSync(`${dir}/a`, `${dir}/b`);
  fs.copyFileSync(`${dir}/a`, `${dir}/b`);
  assert.equal(fs.readFileSync(`${dir}/a`, 'utf8'), 'kept');
});

test('streams copy a range', async () => {
  const dir = createTempDirectory({ a: '0123456789' });
  const source = fs.createReadStream(`${dir}/a`, { start: 2, end: 7, highWaterMark: 2 });
  await require('node:stream/promises').pipeline(source, fs.createWriteStream(`${dir}/b`));
  assert.equal(fs.readFileSync(`${dir}/b`, 'utf8'), '234567');
});

test('closing a handle waits for its stream', async () => {
  const file = `${createTempDirectory()}/a`;
  const handle = await fs.promises.open(file, 'w');
  const stream = handle.createWriteStream();
  stream.write('a');
  stream.write('b');
  await handle.close();
  assert.deepEqual([fs.readFileSync(file, 'utf8'), handle.fd], ['ab', -1]);
});

test('writeFile takes an iterable', async () => {
  const file = `${createTempDirectory()}/a`;
  await fs.promises.writeFile(file, ['a', Buffer.from('b')]);
  await fs.promises.appendFile(file, new Set(['c']));
  assert.equal(fs.readFileSync(file, 'utf8'), 'abc');
});

test('a Utf8Stream holds back short writes until it ends', async () => {
  const dest = `${createTempDirectory()}/logs/a`;
  const log = new fs.Utf8Stream({ dest, mkdir: true, minLength: 100, sync: true });
  log.write('é\n');
  assert.equal(fs.readFileSync(dest, 'utf8'), '');
  log.end();
  await require('node:events').once(log, 'close');
  assert.equal(fs.readFileSync(dest, 'utf8'), 'é\n');
});

test('a Utf8Stream writes to the file that it was last told to open', async () => {
  const folder = createTempDirectory();
  const log = new fs.Utf8Stream({ dest: `${folder}/first`, minLength: 100 });
  log.reopen(`${folder}/second`);
  log.reopen(`${folder}/third`);
  log.write('line');
  log.end();
  await new Promise((resolve) => log.on('close', resolve));
  assert.equal(fs.readFileSync(`${folder}/third`, 'utf8'), 'line');
});

test('a Utf8Stream that is ending keeps what it could not write', async () => {
  const dest = `${createTempDirectory()}/log`;
  let failures = 1;
  const write = (fd, data, done) => (failures-- > 0 ? setImmediate(done, new Error('full')) : fs.write(fd, data, done));
  const log = new fs.Utf8Stream({ dest, fs: { write } }).on('error', () => log.write('b'));
  log.write('a');
  log.end();
  await new Promise((resolve) => log.on('finish', resolve));
  assert.equal(fs.readFileSync(dest, 'utf8'), 'ab');
});

test('a Utf8Stream that is destroyed while it flushes still calls back', async () => {
  const dest = `${createTempDirectory()}/log`;
  const log = new fs.Utf8Stream({ fd: fs.openSync(dest, 'w'), minLength: 100 });
  log.write('a');
  const flushed = new Promise((resolve) => log.flush(resolve));
  log.destroy();
  assert.ifError(await flushed);
  assert.equal(fs.readFileSync(dest, 'utf8'), 'a');
});

test('a synchronous Utf8Stream that cannot reopen throws, tells its listeners, and keeps its file', async () => {
  const folder = createTempDirectory();
  const log = new fs.Utf8Stream({ dest: `${folder}/log`, sync: true });
  const heard = new Promise((resolve) => log.on('error', resolve));
  assert.throws(() => log.reopen(`${folder}/none/log`), { code: 'ENOENT' });
  assert.equal((await heard).code, 'ENOENT');
  log.write('a');
  log.end();
  assert.equal(fs.readFileSync(`${folder}/log`, 'utf8'), 'a');
});
