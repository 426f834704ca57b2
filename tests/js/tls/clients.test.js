// requires: crypto openssl curl
// Other programs' clients against mote's servers.
const assert = require('node:assert/strict');
const https = require('node:https');
const { test } = require('../harness');
const { host, listening, serving, output } = require('./loopback');
const { folder, issue, authority } = require('./pki');

const root = authority('Root');
const server = issue({ issuer: root, type: 'rsa' });
const device = issue({ name: 'device', issuer: root, extensions: ['extendedKeyUsage=clientAuth'] });

test('curl, with and without a client certificate', async () => {
  const options = { ...server, ca: root.cert, requestCert: true };
  const answer = (request, response) =>
    response.end(`${request.socket.getProtocol()} ${request.socket.getPeerCertificate().subject.CN}`);
  await listening(https.createServer(options, answer), async (port) => {
    const curl = (...args) =>
      output('curl', ['-q', '-sS', '--noproxy', '*', '--cacert', root.certFile, ...args, `https://${host}:${port}/`]);
    const identity = ['--cert', device.certFile, '--key', device.keyFile];
    assert.equal((await curl(...identity)).stdout, 'TLSv1.3 device');
    assert.equal((await curl(...identity, '--tls-max', '1.2')).stdout, 'TLSv1.2 device');
    assert.notEqual((await curl()).status, 0);
  });
});

test('openssl s_client verifies, agrees on a protocol, and resumes', async () => {
  const tell = (socket) => socket.end(`name=${socket.servername} resumed=${socket.isSessionReused()}\n`).resume();
  await serving(
    { ...server, ALPNProtocols: ['mqtt'] },
    async (port) => {
      const common = [
        's_client',
        '-connect',
        `${host}:${port}`,
        '-ign_eof',
        '-CAfile',
        root.certFile,
        '-verify_return_error',
      ];
      const client = (...args) => output('openssl', [...common, '-servername', 'localhost', '-alpn', 'mqtt', ...args]);
      for (const version of ['-tls1_2', '-tls1_3']) {
        const first = await client(version, '-sess_out', `${folder}/session`);
        assert.match(first.stdout, /Verification: OK/);
        assert.match(first.stdout, /ALPN protocol: mqtt[^]*name=localhost resumed=false/);
        assert.match((await client(version, '-sess_in', `${folder}/session`)).stdout, /resumed=true/);
      }
      assert.notEqual((await client('-tls1_1', '-cipher', 'ALL@SECLEVEL=0')).status, 0);
    },
    tell,
  );
});
