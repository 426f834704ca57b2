// requires: unshare
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const LIMIT = 40 * 2 ** 20;

/** Runs with a folder of ours in the place of the control groups' files. */
function runLimited(source, files = { 'memory.max': `${LIMIT}\n`, 'memory.current': '1000\n' }) {
  const groups = createTempDirectory(files);
  const enter = 'mount --bind "$0" /sys/fs/cgroup && exec "$1" -e "$2"';
  return spawnSync('unshare', ['--map-root-user', '--mount', 'sh', '-c', enter, groups, process.execPath, source], {
    encoding: 'utf8',
  });
}

test('the limit of the control group is reported', () => {
  assert.equal(
    runLimited('console.log(process.constrainedMemory(), process.availableMemory())').stdout,
    `${LIMIT} ${LIMIT - 1000}\n`,
  );
});

test('cyclic garbage is collected before the limit, even beside a large live heap', () => {
  const { stdout, status } = runLimited(`const live = Buffer.alloc(22e6);
    for (let i = 0; i < 3000; i++) { const ring = { load: new ArrayBuffer(5e4) }; ring.self = ring }
    console.log(live.length)`);
  assert.deepEqual([stdout, status], ['22000000\n', 0]);
});

test('running out of heap ends the process with a message', () => {
  const source = 'for (const all = []; ; ) try { all.push(new Array(1000).fill(0)) } catch {}';
  for (const { status, stderr } of [runLimited(source), spawnRuntimeSync(['--max-old-space-size=16', '-e', source])]) {
    assert.equal(status, 134);
    assert.match(stderr, /JavaScript heap out of memory/);
  }
});

test('an endless file and a compressed bomb are refused before the kernel would kill', () => {
  const { stdout } = runLimited(`const bomb = Buffer.concat(Array(100).fill(zlib.gzipSync(Buffer.alloc(1e6))));
    for (const read of [() => fs.readFileSync('/dev/zero'), () => zlib.gunzipSync(bomb)]) {
      try { read() } catch (error) { console.log(error.code) }
    }`);
  assert.equal(stdout, 'ENOMEM\nZ_MEM_ERROR\n');
});

test('one huge allocation can be caught', () => {
  assert.equal(
    runLimited('try { new ArrayBuffer(1e9) } catch (error) { console.log(error.name) }').stdout,
    'RangeError\n',
  );
});

test('memory.high is reported, but live data may exceed it', () => {
  const source = `const retained = Array.from({ length: 40 }, () => Buffer.alloc(2 ** 20));
    console.log(retained.length, process.constrainedMemory(), v8.getHeapStatistics().heap_size_limit >> 20)`;
  const { stdout } = runLimited(source, { 'memory.high': `${2 ** 25}\n`, 'memory.max': `${2 ** 27}\n` });
  assert.equal(stdout, `40 ${2 ** 25} 94\n`);
});

test('the values that mean no limit give 0', () => {
  const source = 'console.log(process.constrainedMemory())';
  for (const value of ['8796093018112', '9223372036854771712']) {
    assert.equal(runLimited(source, { 'memory/memory.limit_in_bytes': `${value}\n` }).stdout, '0\n');
  }
  assert.equal(runLimited(source, { 'memory.max': 'max\n', 'memory.high': 'max\n' }).stdout, '0\n');
});

test("shared buffers that outlive their workers count against the process's limit", () => {
  const { stdout } = runLimited(`const retained = [];
    (async () => {
      const source = 'require("worker_threads").parentPort.postMessage(new SharedArrayBuffer(8e6))';
      while (retained.length < 10) {
        const worker = new worker_threads.Worker(source, { eval: true });
        await events.once(worker.on('message', (buffer) => retained.push(buffer)), 'exit');
      }
    })().catch((error) => console.log(error.name, retained.length >= 2 && retained.length <= 3))`);
  assert.equal(stdout, 'RangeError true\n');
});
