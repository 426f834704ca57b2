// requires: crypto openssl
const assert = require('node:assert/strict');
const { createHash, randomBytes } = require('node:crypto');
const { once } = require('node:events');
const net = require('node:net');
const { Duplex } = require('node:stream');
const tls = require('node:tls');
const { test } = require('../harness');
const { host, listening, serving, exchange, textOf } = require('./loopback');
const { openssl, issue, authority } = require('./pki');

const root = authority('Root');
const good = issue({ issuer: root });
const ca = root.cert;
const echo = (socket) => socket.pipe(socket);

async function connected(options) {
  const socket = tls.connect({ host, ca, ...options });
  await once(socket, 'secureConnect');
  return socket;
}

test('serves with each type of key, in both versions', async () => {
  for (const type of ['rsa', 'p384', 'ed25519']) {
    const server = issue({ issuer: root, type });
    for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) assert.equal(await exchange(server, { ca, maxVersion }), 'hello');
  }
});

test('reads a PKCS #12 file and an encrypted key', async () => {
  const pfx = openssl('pkcs12', '-export', '-in', good.certFile, '-inkey', good.keyFile, '-passout', 'pass:sésame');
  assert.equal(await exchange({ pfx, passphrase: 'sésame' }, { ca }), 'hello');
  assert.throws(() => tls.createSecureContext({ pfx, passphrase: 'wrong' }), /mac verify failure/);
  const key = openssl('pkey', '-in', good.keyFile, '-aes256', '-passout', 'pass:open');
  assert.equal(await exchange({ cert: good.cert, key, passphrase: 'open' }, { ca }), 'hello');
});

test('carries much data whole past a slow reader', async () => {
  const data = randomBytes(3 << 20);
  await serving(
    good,
    async (port) => {
      const hash = createHash('sha256');
      for await (const chunk of tls.connect({ host, port, ca }).end(data)) {
        hash.update(chunk);
        await new Promise(setImmediate);
      }
      assert.equal(hash.digest('hex'), createHash('sha256').update(data).digest('hex'));
    },
    echo,
  );
});

test('chooses a certificate by SNI and a protocol by ALPN', async () => {
  const other = issue({ name: 'other.test', issuer: root, extensions: ['subjectAltName=DNS:other.test'] });
  await serving({ ...good, ALPNProtocols: ['mqtt', 'http/1.1'] }, async (port, server) => {
    server.addContext('*.test', other);
    const socket = await connected({ port, servername: 'other.test', ALPNProtocols: ['h2', 'mqtt'] });
    const certificate = socket.getPeerCertificate(true);
    assert.deepEqual(
      [socket.alpnProtocol, certificate.subject.CN, certificate.issuerCertificate.subject.CN],
      ['mqtt', 'other.test', 'Root'],
    );
    socket.destroy();
    await assert.rejects(connected({ port, ALPNProtocols: ['h2'] }), {
      code: 'ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL',
    });
  });
});

test('keeps to the ciphers and versions that it is given', async () => {
  await serving(good, async (port) => {
    const socket = await connected({ port, ciphers: 'ECDHE+AESGCM:!AES256', maxVersion: 'TLSv1.2' });
    assert.deepEqual([socket.getProtocol(), socket.getCipher().name], ['TLSv1.2', 'ECDHE-ECDSA-AES128-GCM-SHA256']);
    socket.destroy();
  });
  const error = await exchange({ ...good, minVersion: 'TLSv1.3' }, { ca, maxVersion: 'TLSv1.2' });
  assert.equal(error.code, 'ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION');
});

test('resumes a session, and still checks the server', async () => {
  for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
    await serving(good, async (port) => {
      const [session] = await once(tls.connect({ host, port, ca, maxVersion }).resume(), 'session');
      const socket = await connected({ port, session, maxVersion });
      assert.deepEqual([socket.isSessionReused(), socket.authorized], [true, true]);
      assert.equal(await textOf(socket), 'hello');
    });
  }
});

test('upgrades an open socket', async () => {
  const server = net.createServer((plain) =>
    plain.once('data', () => {
      plain.write('go');
      echo(new tls.TLSSocket(plain, { isServer: true, ...good }));
    }),
  );
  await listening(server, async (port) => {
    const socket = net.connect(port, host);
    socket.write('STARTTLS');
    await once(socket, 'data');
    socket.on('data', () => assert.fail('the plain socket saw encrypted bytes'));
    assert.equal(await textOf(tls.connect({ socket, host, ca }).end('ping')), 'ping');
  });
});

test('runs over any Duplex, and over itself', async () => {
  await serving(good, async (port) => {
    const plain = net.connect(port, host);
    const socket = Duplex.from({ readable: plain, writable: plain }).on('error', () => {});
    assert.equal(await textOf(tls.connect({ socket, host, ca })), 'hello');
  });
  await serving(
    good,
    async (port) => {
      assert.equal(await textOf(tls.connect({ socket: await connected({ port }), host, ca }).end('inner')), 'inner');
    },
    (outer) => echo(new tls.TLSSocket(outer, { isServer: true, ...good })),
  );
});

test('a client that speaks no TLS, or nothing, does not harm the server', async () => {
  await serving({ ...good, handshakeTimeout: 50 }, async (port, server) => {
    for (const [text, code] of [
      ['not a hello\r\n', /^ERR_SSL_/],
      ['', /^ERR_TLS_HANDSHAKE_TIMEOUT$/],
    ]) {
      const plain = net.connect(port, host).on('error', () => {});
      plain.write(text);
      assert.match((await once(server, 'tlsClientError'))[0].code, code);
      plain.destroy();
    }
  });
});

test('a changed record is an error, not data', async () => {
  await serving(
    good,
    async (port) => {
      let tampers = false;
      const relay = net.createServer((client) => {
        const upstream = net.connect(port, host).on('error', () => {});
        client
          .on('error', () => {})
          .on('close', () => upstream.destroy())
          .pipe(upstream);
        upstream.on('data', (chunk) => {
          if (tampers) chunk[chunk.length - 1] ^= 1;
          client.write(chunk);
        });
      });
      await listening(relay, async (relayPort) => {
        const socket = await connected({ port: relayPort });
        tampers = true;
        socket.write('ping');
        await assert.rejects(textOf(socket), { code: 'ERR_SSL_DECRYPTION_FAILED_OR_BAD_RECORD_MAC' });
      });
    },
    (socket) => echo(socket.on('error', () => {})),
  );
});

test("one read() for each 'readable' event receives records that arrive together", async () => {
  const data = randomBytes(100_000);
  const received = await serving(
    good,
    async (port) => {
      const socket = await connected({ port });
      const chunks = [];
      socket.on('readable', () => chunks.push(socket.read() ?? Buffer.alloc(0)));
      await once(socket, 'end');
      return Buffer.concat(chunks);
    },
    (socket) => socket.end(data),
  );
  assert.deepEqual(received, data);
});
