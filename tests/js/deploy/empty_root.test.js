// requires: static unshare chroot
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { spawnSync } = require('node:child_process');
const { test, createTempDirectory } = require('../harness');

/** Runs a script in a read-only root that holds only it and the binary, as a user whom nothing knows. */
function runAlone(source, redirections = '') {
  const root = createTempDirectory({ 'app.js': `// ${'-'.repeat(10_000)}\n${source}` });
  fs.copyFileSync(process.execPath, `${root}/mote`);
  const enter = `mount --bind -o ro "$0" "$0" && exec unshare --map-user=4711 --root="$0" /mote /app.js ${redirections}`;
  const env = { PATH: process.env.PATH, QEMU_CPU: process.env.QEMU_CPU };
  return spawnSync('unshare', ['--map-root-user', '--mount', 'sh', '-c', enter, root], { encoding: 'utf8', env });
}

test('a server, a child and a worker run with no /proc, /etc, /tmp, /dev or HOME', () => {
  const { stdout, stderr } = runAlone(`
    const fs = require('fs'), os = require('os');
    console.log(fs.readdirSync('/').join(), process.execPath, process.getuid(), process.memoryUsage().rss > 0, os.freemem() > 0);
    try { fs.writeFileSync('/x', '') } catch (error) { console.log(error.code) }
    console.log(require('child_process').execFileSync(process.execPath, ['-p', '6 * 7'], { encoding: 'utf8' }).trim());
    const server = require('http').createServer((_, response) => response.end('served')).listen(0, '127.0.0.1', async () => {
      console.log(await (await fetch('http://localhost:' + server.address().port)).text());
      server.close();
      new (require('worker_threads').Worker)('console.log("worker")', { eval: true });
    });`);
  assert.equal(stderr, '');
  assert.equal(stdout, 'app.js,mote /mote 4711 true true\nEROFS\n42\nserved\nworker\n');
});

test('closed standard descriptors are not reused for files', () => {
  const { stdout, status } = runAlone(
    'console.error("lost"); console.log(require("fs").openSync("/app.js") > 2)',
    '<&- 2>&-',
  );
  assert.deepEqual([stdout, status], ['true\n', 0]);
});
