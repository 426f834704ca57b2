// requires: crypto
const assert = require('node:assert/strict');
const { PassThrough } = require('node:stream');
const tls = require('node:tls');
const { test, spawnRuntimeSync } = require('../harness');

test('an IP address is not a valid servername', () => {
  for (const servername of ['127.0.0.1', '::1']) {
    assert.throws(() => tls.connect({ socket: new PassThrough(), servername }), { code: 'ERR_INVALID_ARG_VALUE' });
  }
});

test('checkServerIdentity compares the IDNA form of the host name', () => {
  assert.equal(tls.checkServerIdentity('bücher.example', { subjectaltname: 'DNS:xn--bcher-kva.example' }), undefined);
  const error = tls.checkServerIdentity('a。b.example.com', { subjectaltname: 'DNS:*.example.com' });
  assert.equal(error.code, 'ERR_TLS_CERT_ALTNAME_INVALID');
});

test('_tls_common and _tls_wrap load with a deprecation warning', () => {
  const source = `require('tls').connect === require('_tls_wrap').connect &&
    require('_tls_common').translatePeerCertificate({ infoAccess: 'a:b\\na:"c"\\n' }).infoAccess.a.join()`;
  const { stdout, stderr } = spawnRuntimeSync(['-p', source]);
  assert.equal(stdout, 'b,c\n');
  assert.equal(stderr.match(/DEP0192/g).length, 2);
});
