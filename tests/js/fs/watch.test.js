const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

test('closing one watcher leaves another on the same file', async () => {
  const file = `${createTempDirectory({ a: '' })}/a`;
  const [first, second] = [fs.watch(file), fs.watch(file)];
  first.close();
  fs.appendFileSync(file, 'x');
  assert.deepEqual(await once(second, 'change'), ['change', 'a']);
  second.close();
});

test('there can be more watchers than inotify instances', () => {
  const dir = createTempDirectory();
  const watchers = Array.from({ length: 200 }, () => fs.watch(dir));
  assert.equal(new Set(watchers).size, 200);
  for (const watcher of watchers) watcher.close();
});

test('a recursive watcher sees into new folders, and skips what it ignores', async () => {
  const dir = createTempDirectory();
  const seen = [];
  const watcher = fs.watch(dir, { recursive: true, ignore: '*.tmp' }, (_, name) => seen.push(name));
  fs.mkdirSync(`${dir}/a/b`, { recursive: true });
  fs.writeFileSync(`${dir}/a/b/c.tmp`, '');
  fs.writeFileSync(`${dir}/a/b/d`, '');
  while (!seen.includes('a/b/d')) await once(watcher, 'change');
  watcher.close();
  assert.deepEqual([...new Set(seen)], ['a', 'a/b', 'a/b/d']);
});

test('a watcher that is not persistent lets the program end', () => {
  assert.equal(
    spawnRuntimeSync(['-e', 'fs.watch(".", { persistent: false }); fs.watchFile(".", () => {}).unref()']).status,
    0,
  );
});

test('watchFile reports a missing file, then its arrival', async () => {
  const file = `${createTempDirectory()}/a`;
  const watcher = fs.watchFile(file, { interval: 5 }, () => {});
  assert.equal((await once(watcher, 'change'))[0].ino, 0);
  fs.writeFileSync(file, '');
  const [now, before] = await once(watcher, 'change');
  fs.unwatchFile(file);
  assert.deepEqual([now.isFile(), before.ino], [true, 0]);
});

test('watchers rescan after the inotify queue overflows', async () => {
  const queueSize = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  if (queueSize > 65536) return console.log(`skipped: max_queued_events is ${queueSize}`);
  const root = createTempDirectory({ a: '', b: '', 'old/file': '' });
  const other = createTempDirectory({ file: '' });
  const names = new Set();
  const watcher = fs.watch(root, { recursive: true }, (_, name) => names.add(name));
  const [fileWatcher, directoryWatcher] = [fs.watch(`${other}/file`), fs.watch(other)];
  // The kernel merges consecutive identical events.
  for (let i = 0; i <= queueSize; i++) fs.utimesSync(`${root}/${i % 2 ? 'a' : 'b'}`, 0, 0);
  fs.renameSync(`${root}/old`, `${root}/new`);
  fs.appendFileSync(`${other}/file`, 'x');
  const fileEvent = once(fileWatcher, 'change');
  const otherNames = new Set();
  directoryWatcher.on('change', (_, name) => otherNames.add(name));
  assert.deepEqual(await fileEvent, ['change', 'file']);
  while (!otherNames.has('file')) await once(directoryWatcher, 'change');
  while (!names.has('new/file')) await once(watcher, 'change');
  fs.writeFileSync(`${root}/new/later`, '');
  while (!names.has('new/later')) await once(watcher, 'change');
  assert.equal(names.has('old/later'), false);
  for (const each of [watcher, fileWatcher, directoryWatcher]) each.close();
});
