// requires: native strace unsanitized
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('../harness');

test('a Rust panic prints its message and location', () => {
  // Rust's library panics if the kernel cannot seed a hash table.
  const tracing = ['-o', '/dev/null', '-e', 'inject=getrandom:error=EIO'];
  const { signal, stderr } = spawnSync('strace', [...tracing, process.execPath, '-e', 'new net.BlockList()']);
  assert.match(String(stderr), /^mote has hit a bug: panicked at \S+\.rs:\d+:\d+:\nfailed to generate random data/);
  assert.equal(signal, 'SIGABRT');
});
