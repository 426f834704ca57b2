// requires: crypto openssl
const assert = require('node:assert/strict');
const { X509Certificate } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const tls = require('node:tls');
const { test } = require('../harness');
const { host, listening, serving, exchange, textOf, output } = require('./loopback');
const { AUTHORITY, LOCAL, PAST, FUTURE, folder, openssl, issue, authority, revoke } = require('./pki');

const root = authority('Root');
const good = issue({ issuer: root });
const ca = root.cert;
const withChain = (leaf, ...issuers) => ({ key: leaf.key, cert: [leaf, ...issuers].map(({ cert }) => cert).join('') });

const accepts = async (server, client) => assert.equal(await exchange(server, client), 'hello');
const refuses = async (code, server, client) => assert.equal((await exchange(server, client)).code, code);

test('accepts a certificate from a trusted authority, by name or by address', async () => {
  await accepts(good, { ca });
  await accepts(good, { ca, servername: 'localhost', maxVersion: 'TLSv1.2' });
  await accepts(good, { ca: `\ufeff${ca.replaceAll('\n', '\r\n')}` });
});

test('refuses an untrusted certificate by default', async () => {
  await refuses('UNABLE_TO_VERIFY_LEAF_SIGNATURE', good, {});
  await refuses('SELF_SIGNED_CERT_IN_CHAIN', withChain(good, root), {});
  await refuses('DEPTH_ZERO_SELF_SIGNED_CERT', issue(), { ca });
  await refuses('UNABLE_TO_VERIFY_LEAF_SIGNATURE', good, { rejectUnauthorized: undefined });
  await refuses('UNABLE_TO_VERIFY_LEAF_SIGNATURE', good, { ca: [] });
});

test("refuses a certificate from another authority of the trusted one's name", async () => {
  const extensions = [LOCAL, 'authorityKeyIdentifier=none'];
  await refuses('CERT_SIGNATURE_FAILURE', issue({ issuer: authority('Root'), extensions }), { ca });
});

test('refuses a certificate, or a root, outside its dates', async () => {
  await refuses('CERT_HAS_EXPIRED', issue({ issuer: root, dates: PAST }), { ca });
  await refuses('CERT_NOT_YET_VALID', issue({ issuer: root, dates: FUTURE }), { ca });
  const old = authority('Old', { dates: PAST });
  await refuses('CERT_HAS_EXPIRED', issue({ issuer: old }), { ca: old.cert });
});

test('refuses a certificate for another name', async () => {
  await refuses('ERR_TLS_CERT_ALTNAME_INVALID', good, { ca, servername: 'other.test' });
  const named = issue({ issuer: root, extensions: ['subjectAltName=DNS:*.devices.test'] });
  await accepts(named, { ca, servername: 'one.devices.test' });
  for (const servername of ['', 'localhost', 'devices.test', 'a.b.devices.test']) {
    await refuses('ERR_TLS_CERT_ALTNAME_INVALID', named, { ca, servername });
  }
});

test('refuses a certificate for another purpose, or one that is revoked', async () => {
  await refuses('INVALID_PURPOSE', issue({ issuer: root, extensions: [LOCAL, 'extendedKeyUsage=clientAuth'] }), { ca });
  const revoked = issue({ issuer: root });
  const crl = revoke(root, revoked);
  await refuses('CERT_REVOKED', revoked, { ca, crl });
  await accepts(good, { ca, crl });
});

test('follows intermediates up to a root, and stops short of it only when told to', async () => {
  const middle = authority('Middle', { issuer: root });
  const leaf = issue({ issuer: middle });
  await accepts(withChain(leaf, middle), { ca });
  await accepts(leaf, { ca: [ca, middle.cert] });
  await refuses('UNABLE_TO_GET_ISSUER_CERT_LOCALLY', withChain(leaf, middle), {});
  await refuses('UNABLE_TO_GET_ISSUER_CERT', leaf, { ca: middle.cert });
  await accepts(leaf, { ca: middle.cert, allowPartialTrustChain: true });
});

test('a certificate that is no authority vouches for no other', async () => {
  const extensions = [LOCAL, 'basicConstraints=CA:FALSE'];
  const [pinned, plain] = [issue({ name: 'Pinned', extensions }), issue({ name: 'Plain', issuer: root, extensions })];
  await refuses('INVALID_PURPOSE', issue({ issuer: pinned }), { ca: pinned.cert });
  await refuses('INVALID_PURPOSE', withChain(issue({ issuer: plain }), plain), { ca });
});

test('name constraints bind a certificate that has only a common name', async () => {
  const bound = authority('Bound', { extensions: [AUTHORITY, 'nameConstraints=critical,permitted;DNS:.inside.test'] });
  const leaf = issue({ name: 'outside.test', issuer: bound, extensions: ['basicConstraints=CA:FALSE'] });
  assert.ok((await exchange(leaf, { ca: bound.cert, servername: 'outside.test' })) instanceof Error);
});

test('accepts a self-signed certificate that is passed as ca', async () => {
  openssl(
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-keyout',
    'own.key',
    '-out',
    'own.crt',
    '-subj',
    '/CN=localhost',
  );
  const [key, cert] = ['key', 'crt'].map((ending) => fs.readFileSync(`${folder}/own.${ending}`));
  await accepts({ key, cert }, { ca: cert, servername: 'localhost' });
  await accepts({ key, cert }, { ca: cert, servername: 'localhost', maxVersion: 'TLSv1.2' });
  await refuses('ERR_TLS_CERT_ALTNAME_INVALID', { key, cert }, { ca: cert, servername: 'other.test' });
});

test('a self-signed ca must be the very certificate, in date, and for the name', async () => {
  const own = (options) => issue({ extensions: [AUTHORITY, LOCAL], ...options });
  await refuses('DEPTH_ZERO_SELF_SIGNED_CERT', own(), { ca: own().cert });
  const [expired, early] = [own({ dates: PAST }), own({ dates: FUTURE })];
  await refuses('CERT_HAS_EXPIRED', expired, { ca: expired.cert });
  await refuses('CERT_NOT_YET_VALID', early, { ca: early.cert });
  const withAltName = own({ name: 'common.test' });
  await refuses('ERR_TLS_CERT_ALTNAME_INVALID', withAltName, { ca: withAltName.cert, servername: 'common.test' });
});

test('a peer must hold the key of the certificate that it shows', async () => {
  const [trusted, other] = [issue(), issue()];
  const [wanted, own] = [trusted, other].map(({ cert }) =>
    new X509Certificate(cert).publicKey.export({ type: 'spki', format: 'der' }),
  );
  const raw = Buffer.from(new X509Certificate(trusted.cert).raw);
  own.copy(raw, raw.indexOf(wanted));
  // TLS 1.2 sends certificates in the clear, so a relay can turn the server's back into the trusted one.
  await serving({ key: other.key, cert: `${new X509Certificate(raw)}`, maxVersion: 'TLSv1.2' }, (port) => {
    const relay = net.createServer((client) => {
      const upstream = net.connect(port, host).on('error', () => {});
      client
        .on('error', () => {})
        .on('close', () => upstream.destroy())
        .pipe(upstream);
      upstream.on('data', (chunk) => {
        if (chunk.includes(own)) wanted.copy(chunk, chunk.indexOf(own));
        client.write(chunk);
      });
    });
    const connect = (relayPort) => textOf(tls.connect({ host, port: relayPort, ca: trusted.cert }));
    return assert.rejects(listening(relay, connect), { message: /bad signature/ });
  });
  assert.throws(() => tls.createServer({ key: other.key, cert: trusted.cert }), {
    code: 'ERR_OSSL_X509_KEY_VALUES_MISMATCH',
  });
});

test('sends nothing to a server that it refuses', async () => {
  let received = '';
  const record = (socket) => socket.on('error', () => {}).on('data', (chunk) => (received += chunk));
  for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
    await serving(
      good,
      async (port, server) => {
        tls
          .connect({ host, port, maxVersion })
          .on('error', () => {})
          .end('secret');
        await once((await once(server, 'connection'))[0], 'close');
      },
      record,
    );
  }
  assert.equal(received, '');
});

test('a server verifies its clients', async () => {
  const server = { ...good, ca, requestCert: true };
  await accepts(server, { ca, ...issue({ name: 'device', issuer: root }) });
  await refuses('ERR_SSL_TLSV13_ALERT_CERTIFICATE_REQUIRED', server, { ca });
  for (const client of [issue(), issue({ issuer: root, dates: PAST })]) {
    assert.notEqual(await exchange(server, { ca, ...client }), 'hello');
  }
  const tell = (socket) => socket.end(`${socket.authorized} ${socket.authorizationError}`);
  const ask = (port) => textOf(tls.connect({ host, port, ca, ...issue() }));
  assert.equal(await serving({ ...server, rejectUnauthorized: false }, ask, tell), 'false DEPTH_ZERO_SELF_SIGNED_CERT');
});

test('takes more roots from the environment', async () => {
  await serving(good, async (port) => {
    const script = `require('tls').connect(${port}, '${host}').on('error', (e) => console.log(e.code)).pipe(process.stdout)`;
    const run = async (env, ...flags) =>
      (await output(process.execPath, [...flags, '-e', script], { env })).stdout.trim();
    assert.equal(await run({ NODE_EXTRA_CA_CERTS: root.certFile }), 'hello');
    assert.equal(await run({ SSL_CERT_FILE: root.certFile }, '--use-system-ca'), 'hello');
    assert.equal(await run({ SSL_CERT_FILE: root.certFile }), 'UNABLE_TO_VERIFY_LEAF_SIGNATURE');
    assert.equal(await run({ NODE_TLS_REJECT_UNAUTHORIZED: '0' }), 'hello');
  });
});

test('has built-in roots, each of which signs itself', () => {
  assert.ok(tls.rootCertificates.length > 50);
  for (const pem of tls.rootCertificates.slice(0, 5)) {
    const certificate = new X509Certificate(pem);
    assert.ok(certificate.verify(certificate.publicKey));
  }
});

if (process.versions.mote) {
  test('says how to mend a certificate that webpki refuses', async () => {
    const marked = issue({ issuer: root, extensions: [AUTHORITY, LOCAL] });
    assert.match((await exchange(marked, { ca })).message, /CA:FALSE/);
    const request = openssl('req', '-new', '-key', good.keyFile, '-subj', '/CN=localhost');
    fs.writeFileSync(`${folder}/bare.csr`, request);
    const bare = openssl(
      'x509',
      '-req',
      '-in',
      'bare.csr',
      '-CA',
      root.certFile,
      '-CAkey',
      root.keyFile,
      '-set_serial',
      '1',
      '-text',
    );
    // OpenSSL 3.2 and later write version 3.
    const outcome = await exchange({ key: good.key, cert: bare }, { ca, servername: 'localhost' });
    assert.match(outcome.message ?? outcome, bare.includes('Version: 1') ? /needs X.509 version 3/ : /^hello$/);
  });

  test('says so when the clock is not set', async () => {
    const [early, { now }] = [issue({ issuer: root, dates: FUTURE }), Date];
    assert.doesNotMatch((await exchange(early, { ca })).message, /clock/);
    Date.now = () => 5000;
    const error = await exchange(early, { ca }).finally(() => (Date.now = now));
    assert.match(error.message, /clock reads 1970-01-01.* not to be set/);
  });
}
