const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');

test('an unsupported module loads, and its functions throw a coded error that names them', () => {
  assert.throws(() => require('node:ffi').dlopen('libm.so.6'), { code: 'ERR_NOT_SUPPORTED', message: /ffi\.dlopen/ });
  assert.throws(() => new (require('node:ffi').DynamicLibrary)('libm.so.6'), { code: 'ERR_NOT_SUPPORTED' });
  assert.throws(() => require('node:trace_events').createTracing({}), { code: 'ERR_NOT_SUPPORTED' });
});

test('the modules that Node keeps behind a flag are unknown', () => {
  for (const id of ['node:quic', 'node:dtls', 'node:vfs', 'node:stream/iter']) {
    assert.throws(() => require(id), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
  }
});

test('the modules that Node removed are not found', () => {
  for (const name of ['duplex', 'passthrough', 'readable', 'transform', 'wrap', 'writable']) {
    assert.throws(() => require(`_stream_${name}`), { code: 'MODULE_NOT_FOUND' });
  }
});

test('the option of an unsupported feature exits with 9 and a coded error that names it', () => {
  const experiments = ['quic', 'dtls', 'vfs', 'stream-iter', 'shadow-realm'].map((name) => `--experimental-${name}`);
  for (const option of [...experiments, '--trace-events-enabled', '--permission']) {
    const { status, stdout, stderr } = spawnRuntimeSync([option, '-p', '1']);
    assert.deepEqual([status, stdout], [9, '']);
    assert.ok(stderr.includes(`${option} is not supported in mote (ERR_NOT_SUPPORTED)`), stderr);
  }
});

test('an option that turns an unsupported feature off is accepted', () => {
  const env = { NODE_OPTIONS: '--no-experimental-webstorage --no-webstorage' };
  const options = ['--no-experimental-ffi', '--no-experimental-sqlite', '--no-experimental-strip-types'];
  assert.equal(spawnRuntimeSync([...options, '-p', '1'], { env }).stdout, '1\n');
});
