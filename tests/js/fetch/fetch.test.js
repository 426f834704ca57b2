const assert = require('node:assert/strict');
const zlib = require('node:zlib');
const { test } = require('../harness');
const { withServer, describe } = require('../http/support');

function route(request, response) {
  const { pathname, searchParams } = new URL(request.url, 'http://h');
  if (pathname === '/go')
    response.writeHead(+searchParams.get('status'), { location: searchParams.get('to') ?? request.url }).end();
  else if (pathname === '/hang') response.write('first');
  else if (pathname === '/cut') response.write('first', () => response.destroy());
  else describe(request, response);
}

test('follows redirects by the rules for method, body and credentials', () =>
  withServer({}, route, (origin) =>
    withServer({}, route, async (other) => {
      const init = { method: 'POST', body: 'data', headers: { authorization: 'secret' } };
      const kept = await (await fetch(`${origin}/go?status=307&to=/`, init)).json();
      assert.deepEqual([kept.method, kept.body, kept.headers.authorization], ['POST', 'data', 'secret']);
      const response = await fetch(`${origin}/go?status=302&to=${other}`, init);
      const moved = await response.json();
      assert.deepEqual([moved.method, moved.body, moved.headers.authorization], ['GET', '', undefined]);
      assert.deepEqual([response.redirected, response.url], [true, `${other}/`]);
      assert.equal((await fetch(`${origin}/go?status=301`, { redirect: 'manual' })).status, 301);
      await assert.rejects(
        fetch(`${origin}/go?status=301`),
        (error) => error.cause.message === 'redirect count exceeded',
      );
    }),
  ));

test('decompresses', () => {
  const content = 'text '.repeat(40000);
  const answer = (request, response) => {
    const [, coding, method] = request.url.split('/');
    response.setHeader('content-encoding', coding).end(zlib[method]?.(content) ?? 'not compressed');
  };
  return withServer({}, answer, async (origin) => {
    for (const path of ['gzip/gzipSync', 'deflate/deflateSync', 'deflate/deflateRawSync']) {
      assert.equal(await (await fetch(`${origin}/${path}`)).text(), content);
    }
    await assert.rejects((await fetch(`${origin}/gzip/none`)).text(), TypeError);
  });
});

test('streams both ways', () =>
  withServer(
    {},
    (request, response) => request.pipe(response),
    async (origin) => {
      const body = ReadableStream.from(Array.from({ length: 8 }, () => new Uint8Array(50000)));
      let length = 0;
      for await (const chunk of (await fetch(origin, { method: 'PUT', body, duplex: 'half' })).body)
        length += chunk.length;
      assert.equal(length, 400000);
    },
  ));

test('a body that is aborted or cut short is an error', () =>
  withServer({}, route, async (origin) => {
    const controller = new AbortController();
    const reading = (await fetch(`${origin}/hang`, { signal: controller.signal })).text();
    controller.abort();
    await assert.rejects(reading, { name: 'AbortError' });
    await assert.rejects((await fetch(`${origin}/cut`)).text(), { message: 'terminated' });
  }));
