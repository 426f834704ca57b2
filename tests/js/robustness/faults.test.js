// requires: unshare setsid ip unsanitized
// A machine that runs out of things, and peers that misbehave.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('../harness');
const { runConfined } = require('./sandbox');

const PRELUDE = `const { once } = events;
  const codeOf = (body) => Promise.try(body).then(() => 'ok', (error) => error.code ?? error.cause?.code ?? error.name);
  const listening = async (server) => (await once(server.listen(0, '127.0.0.1'), 'listening'), server.address().port);
  const hoard = () => { const all = []; try { for (;;) all.push(fs.openSync('/dev/null')) } catch { return all } };`;

/** What `body`, which runs in the sandbox with the prelude's names, resolves to. */
function outcomeOf(body, options) {
  const source = `${PRELUDE} (${body})().then((result) => console.log(JSON.stringify(result)))`;
  const { stdout, stderr, status } = runConfined(['-e', source], options);
  assert.deepEqual([stderr, status], ['', 0]);
  return JSON.parse(stdout);
}

test('a full disk fails each kind of write, and keeps what was acknowledged', () => {
  async function fill() {
    const log = fs.createWriteStream('log');
    const failed = once(log, 'error');
    let acknowledged = 0;
    while (!(await new Promise((done) => log.write(Buffer.alloc(3000, 'a'), done)))) acknowledged += 3000;
    const big = Buffer.alloc(1e5);
    return [
      fs.readFileSync('log', 'latin1').startsWith('a'.repeat(acknowledged)) && acknowledged > 0,
      (await failed)[0].code,
      await codeOf(() => fs.writeFileSync('a', big)),
      await codeOf(() => fs.appendFileSync('log', big)),
      await codeOf(() => fs.promises.writeFile('b', big)),
      await codeOf(() => fs.promises.writeFile('b', [big, big])),
      await codeOf(() => fs.copyFileSync('log', 'c')),
      await codeOf(() => fs.promises.cp('log', 'd')),
    ];
  }
  assert.deepEqual(outcomeOf(fill, { disk: '256k' }), [true, ...Array(7).fill('ENOSPC')]);
});

test('a read-only root fails writes', () => {
  const write = async () => [
    await codeOf(() => fs.writeFileSync('/a', '')),
    await codeOf(() => fs.promises.mkdir('/a/b', { recursive: true })),
    await codeOf(() => once(net.createServer().listen('/socket'), 'listening')),
  ];
  assert.deepEqual(outcomeOf(write), Array(3).fill('EROFS'));
});

test('a program runs when its code cache has no room, or is read-only', () => {
  async function start() {
    fs.writeFileSync('app.js', `console.log(${JSON.stringify('a'.repeat(1e5))}.length)`);
    await codeOf(() => fs.writeFileSync('filler', Buffer.alloc(1e6)));
    const run = (home) => `${child_process.execFileSync('/mote', ['app.js'], { env: { ...process.env, HOME: home } })}`;
    return [run('/scratch'), run('/'), fs.readdirSync('.cache/mote')];
  }
  assert.deepEqual(outcomeOf(start, { disk: '256k' }), ['100000\n', '100000\n', []]);
});

for (const isWarm of [false, true]) {
  test(`with no descriptors left ${isWarm ? 'after' : 'before'} the first I/O, calls fail and later work`, () => {
    async function exhaust() {
      const attempts = [
        () => fs.promises.readFile('/dev/null'),
        () => listening(net.createServer().unref()),
        (socket = dgram.createSocket('udp4')) => once(socket.bind(0).unref(), 'listening'),
        () => once(child_process.spawn('/mote', ['-v']), 'close'),
        () => child_process.execFileSync('/mote', ['-v']),
      ];
      const pause = require('node:timers/promises').setTimeout;
      await pause(1);
      if (process.env.WARM) await fs.promises.stat('.');
      const [held, codes] = [hoard(), []];
      // With a few left, each call may work or fail.
      for (const fd of held.splice(-4)) fs.closeSync(fd);
      for (const attempt of attempts) await codeOf(attempt);
      held.push(...hoard());
      for (const attempt of attempts) codes.push(await codeOf(attempt));
      await pause(5);
      for (const fd of held) fs.closeSync(fd);
      for (const attempt of attempts) codes.push(await codeOf(attempt));
      return codes;
    }
    const codes = outcomeOf(exhaust, { descriptors: 64, env: { WARM: isWarm ? '1' : '' } });
    assert.deepEqual(codes, [...Array(5).fill('EMFILE'), ...Array(5).fill('ok')]);
  });
}

test('a server with no descriptors left serves its clients once there are some', () => {
  async function serve() {
    const server = net.createServer((socket) => socket.end('served'));
    const port = await listening(server);
    const ask = async () => `${await once(net.connect(port, '127.0.0.1'), 'data')}`;
    await ask();
    while (await util.promisify(server.getConnections).call(server)) await new Promise(setImmediate);
    const held = hoard();
    fs.closeSync(held.pop());
    setTimeout(() => held.forEach((fd) => void fs.closeSync(fd)), 100);
    return ask().finally(() => server.close());
  }
  assert.equal(outcomeOf(serve, { descriptors: 64 }), 'served');
});

test('a peer that resets is an error for the reader, the writer, a client and a server', () => {
  async function reset() {
    const half = 'HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc';
    const rude = net.createServer((peer) => peer.once('data', () => peer.write(half, () => peer.resetAndDestroy())));
    const web = http.createServer();
    const [port, webPort] = [await listening(rude.unref()), await listening(web.unref())];
    const url = `http://127.0.0.1:${port}`;
    const client = net.connect(webPort, '127.0.0.1');
    client.write('POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nabc');
    const [request] = await once(web, 'request');
    client.resetAndDestroy();
    const held = setInterval(() => {}, 1000);
    return [
      await codeOf(() => request.toArray()),
      await codeOf(() => once(net.connect(port, '127.0.0.1').end(Buffer.alloc(2e7)), 'finish')),
      await codeOf(async () =>
        (
          await once(
            http.get(url).on('error', () => {}),
            'response',
          )
        )[0].toArray(),
      ),
      await codeOf(async () => (await fetch(url)).text()),
      clearInterval(held) ?? 'end',
    ];
  }
  assert.match(outcomeOf(reset).join(), /^ECONNRESET,(ECONNRESET|EPIPE),ECONNRESET,(ECONNRESET|UND_ERR_SOCKET),end$/);
});

test('a peer that stalls times out, and holds a writer back', () => {
  async function stall() {
    const silent = net.createServer({ pauseOnConnect: true }, (peer) => peer.unref());
    const web = http.createServer({ headersTimeout: 50, requestTimeout: 50, connectionsCheckingInterval: 10 });
    const [port, webPort] = [await listening(silent.unref()), await listening(web.unref())];
    const slow = net.connect(webPort, '127.0.0.1');
    slow.write('GET / HTTP/1.1\r\n');
    const answer = `${await slow.toArray()}`.slice(9, 12);

    let made = 0;
    const chunk = Buffer.alloc(65536);
    const endless = new stream.Readable({ read: () => endless.push(chunk, void made++) });
    const writer = endless.pipe(net.connect(port, '127.0.0.1')).setTimeout(200);
    await once(writer, 'timeout');
    writer.destroy();
    const aborted = await codeOf(() => fetch(`http://127.0.0.1:${port}`, { signal: AbortSignal.timeout(50) }));
    return [answer, made * chunk.length < 64e6, aborted];
  }
  assert.deepEqual(outcomeOf(stall), ['408', true, DOMException.TIMEOUT_ERR]);
});

test('a user id of 2³¹ or more stays positive', () => {
  const source = 'process.getuid() + " " + process.getegid()';
  const args = ['--map-user=4000000000', '--map-group=4000000001', process.execPath, '-p', source];
  assert.equal(spawnSync('unshare', args, { encoding: 'utf8' }).stdout, '4000000000 4000000001\n');
});
