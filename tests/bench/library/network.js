const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const tls = require('node:tls');

// Both ends run in the one process, on loopback.
module.exports = ({ job, bytes, scratch, after, calledBack, MB }) => {
  const host = '127.0.0.1';
  const sizes = { small: 100, large: 2 * MB };

  async function listen(server) {
    await once(server.listen(0, host), 'listening');
    after(() => server.close());
    return server.address().port;
  }

  let identity;
  function selfSigned() {
    const [key, cert] = [scratch(), scratch()];
    const request = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=bench -addext subjectAltName=IP:${host} -addext basicConstraints=CA:FALSE`;
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
    return { key: fs.readFileSync(key), cert: fs.readFileSync(cert) };
  }

  const transports = {
    net: async (serve) => {
      const port = await listen(net.createServer(serve));
      return () => net.connect(port, host);
    },
    tls: async (serve) => {
      identity ??= selfSigned();
      const port = await listen(tls.createServer(identity, serve));
      const secureContext = tls.createSecureContext({ ca: identity.cert });
      return () => tls.connect({ port, host, secureContext });
    },
  };
  for (const [name, start] of Object.entries(transports)) {
    job(`${name} connect`, {}, async () => {
      const connect = await start((socket) => socket.resume().end('hello'));
      return () => once(connect().resume(), 'close');
    });
    job(`${name} echo`, { ...sizes, native: true }, async (size) => {
      const connect = await start((socket) => socket.setNoDelay().pipe(socket));
      const [socket, data] = [connect().setNoDelay(), bytes(size)];
      let left, finish;
      socket.on('data', (chunk) => {
        left -= chunk.length;
        if (left === 0) finish();
      });
      after(() => socket.end());
      return calledBack((done) => {
        [left, finish] = [size, done];
        socket.write(data);
      });
    });
  }

  async function serveBytes(size) {
    const body = bytes(size);
    const server = http.createServer((request, response) => request.resume().on('end', () => response.end(body)));
    return `http://${host}:${await listen(server)}/`;
  }
  job('http get', sizes, async (size) => {
    const url = await serveBytes(size);
    return calledBack((done) => http.get(url, (response) => response.on('end', done).resume()).on('error', done));
  });
  job('fetch get', sizes, async (size) => {
    const url = await serveBytes(size);
    return async () => (await fetch(url)).arrayBuffer();
  });
  job('fetch stream', sizes, async (size) => {
    const url = await serveBytes(size);
    return async () => (await fetch(url)).body.pipeTo(new WritableStream());
  });
  job('fetch post', sizes, async (size) => {
    const [url, body] = [await serveBytes(2), bytes(size)];
    return async () => (await fetch(url, { method: 'POST', body })).text();
  });
};
