const assert = require('node:assert/strict');
const net = require('node:net');
const { test } = require('../harness');
const { formatResponse, withRawServer, fetchText } = require('./support');

const CLOSE = 'Connection: close\r\n';
const respondOk = (socket) => socket.end(formatResponse(200, CLOSE));

/** Runs `body(source, requests, target)`, where `source` redirects to `target`, which receives `requests`. */
const withRedirect = (status, headerLines, body) =>
  withRawServer(respondOk, (target, requests) =>
    withRawServer(
      (socket) => socket.end(formatResponse(status, `${CLOSE}Location: ${target}\r\n${headerLines}`)),
      (source) => body(source, requests, target),
    ),
  );

test('the request line keeps the case of the method and an empty query', () =>
  withRawServer(respondOk, async (origin, requests) => {
    await fetchText(origin, { method: 'Egg' });
    for (const path of ['/a?', '/b?#c', '/d#?']) await fetchText(origin + path);
    assert.deepEqual(
      requests.map(({ line }) => line.replace(' HTTP/1.1', '')),
      ['Egg /', 'GET /a?', 'GET /b?', 'GET /d'],
    );
  }));

test('an empty body has a length only for methods that expect a body', () =>
  withRawServer(respondOk, async (origin, requests) => {
    for (const [method, expected] of Object.entries({
      PROPFIND: '0',
      QUERY: '0',
      POST: '0',
      DELETE: null,
      Egg: null,
    })) {
      for (const body of [undefined, '']) {
        await fetchText(origin, { method, body });
        const { headers } = requests.pop();
        assert.deepEqual([headers.get('content-length'), headers.get('transfer-encoding')], [expected, null], method);
      }
    }
  }));

test('port 0 is not replaced by the default port', async () => {
  const { connect } = net.Socket.prototype;
  const ports = [];
  net.Socket.prototype.connect = function (...args) {
    ports.push(Number(args.flat()[0].port));
    process.nextTick(() => this.destroy(new Error('mock connection failure')));
    this.connecting = true;
    return this;
  };
  try {
    await assert.rejects(fetch('http://127.0.0.1:0/'), TypeError);
  } finally {
    net.Socket.prototype.connect = connect;
  }
  assert.deepEqual(ports, [0]);
});

test('a conditional request bypasses caches', () =>
  withRawServer(respondOk, async (origin, requests) => {
    for (const name of ['if-match', 'if-none-match', 'if-modified-since', 'if-unmodified-since', 'if-range']) {
      await fetchText(origin, { headers: { [name]: 'x' } });
      const { headers } = requests.pop();
      assert.deepEqual([headers.get('cache-control'), headers.get('pragma')], ['no-cache', 'no-cache']);
    }
    await fetchText(origin, { headers: { 'if-match': 'x' }, cache: 'force-cache' });
    assert.equal(requests.pop().headers.get('cache-control'), null);
  }));

test('421 is retried once, unless the body is a stream', () =>
  withRawServer(
    (socket) => socket.end(formatResponse(421, CLOSE)),
    async (origin, requests) => {
      assert.equal((await fetch(origin, { method: 'POST', body: 'x' })).status, 421);
      assert.equal(requests.length, 2);
      const body = new Blob(['x']).stream();
      assert.equal((await fetch(origin, { method: 'POST', body, duplex: 'half' })).status, 421);
      assert.equal(requests.length, 3);
    },
  ));

test('101 and 407 reject', async () => {
  for (const status of [101, 407]) {
    await withRawServer(
      (socket) => socket.end(formatResponse(status, CLOSE)),
      (origin) => assert.rejects(fetch(origin), { message: 'fetch failed' }),
    );
  }
});

test('the mode governs a cross-origin redirect', () =>
  withRedirect(302, '', async (source, requests) => {
    await assert.rejects(fetch(source, { mode: 'same-origin' }), { message: 'fetch failed' });
    assert.equal(requests.length, 0);
    assert.equal((await fetch(source)).type, 'cors');
    const opaque = await fetch(source, { mode: 'no-cors' });
    assert.deepEqual([opaque.type, opaque.status, await opaque.text()], ['opaque', 0, '']);
    assert.throws(() => new Request(source, { mode: 'no-cors', method: 'PUT' }), TypeError);
    assert.throws(() => new Request(source, { cache: 'only-if-cached' }), TypeError);
  }));

test('303 removes the body headers only when it changes the method', () =>
  withRedirect(303, '', async (source, requests) => {
    for (const [method, expected] of Object.entries({ GET: 'a/b', HEAD: 'a/b', PUT: null })) {
      await fetchText(source, { method, headers: { 'content-type': 'a/b' } });
      assert.equal(requests.pop().headers.get('content-type'), expected);
    }
  }));

test('the Referrer-Policy of a redirect can only restrict the referrer', async () => {
  for (const [referrerPolicy, header, expected] of [
    ['unsafe-url', 'no-referrer', null],
    ['unsafe-url', 'no-referrer, origin, unknown', 'http://a.test/'],
    ['unsafe-url', 'unknown', 'http://a.test/private?'],
    ['origin', 'unsafe-url', 'http://a.test/'],
    ['no-referrer', 'unsafe-url', null],
  ]) {
    await withRedirect(302, `Referrer-Policy: ${header}\r\n`, async (source, requests) => {
      await fetchText(source, { referrer: 'http://user:secret@a.test/private?#fragment', referrerPolicy });
      assert.equal(requests[0].headers.get('referer'), expected);
    });
  }
});

test('a response keeps more headers than maxHeadersCount allows by default', () =>
  withRawServer(
    (socket) => socket.end(formatResponse(200, `${'a: 1\r\n'.repeat(1100)}Last: yes\r\n`)),
    async (origin) => assert.equal((await fetch(origin)).headers.get('last'), 'yes'),
  ));
