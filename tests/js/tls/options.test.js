// requires: crypto
const assert = require('node:assert/strict');
const { PassThrough } = require('node:stream');
const tls = require('node:tls');
const { test, spawnRuntimeSync } = require('../harness');

test('options set the defaults', () => {
  const show = ['-p', '[tls.DEFAULT_MIN_VERSION, tls.DEFAULT_MAX_VERSION, tls.DEFAULT_CIPHERS].join()'];
  assert.equal(
    spawnRuntimeSync(['--tls-min-v1.3', '--tls-cipher-list=HIGH', ...show]).stdout,
    'TLSv1.3,TLSv1.3,HIGH\n',
  );
  assert.match(spawnRuntimeSync(show, { env: { NODE_OPTIONS: '--tls-max-v1.2' } }).stdout, /^TLSv1.2,TLSv1.2,/);
  assert.equal(spawnRuntimeSync(['--tls-min-v1.3', '--tls-max-v1.2', ...show]).status, 9);
});

test('--use-openssl-ca leaves the bundled roots out', () => {
  const env = { SSL_CERT_FILE: '/dev/null', SSL_CERT_DIR: '/no/such/folder', NODE_EXTRA_CA_CERTS: '' };
  assert.equal(spawnRuntimeSync(['--use-openssl-ca', '-p', 'tls.getCACertificates().length'], { env }).stdout, '0\n');
});

test('a handle shows the stream that it runs over', () => {
  const stream = new PassThrough();
  const socket = new tls.TLSSocket(stream);
  assert.equal(socket._handle._parentWrap, stream);
  socket.destroy();
});

test('in -e, crypto is the module unless the source declares it', () => {
  assert.equal(
    spawnRuntimeSync(['-p', '[typeof crypto.randomBytes, typeof globalThis.crypto.randomBytes].join()']).stdout,
    'function,undefined\n',
  );
  assert.equal(spawnRuntimeSync(['-p', 'const crypto = 1; crypto']).stdout, '1\n');
});
