const assert = require('node:assert/strict');
const { test } = require('../harness');

test('Headers joins, sorts and checks its fields', () => {
  const headers = new Headers([
    ['B', ' 1 '],
    ['b', '2'],
    ['Set-Cookie', 'x'],
    ['set-cookie', 'y'],
    ['A', '0'],
  ]);
  assert.deepEqual([...headers].flat(), ['a', '0', 'b', '1, 2', 'set-cookie', 'x', 'set-cookie', 'y']);
  assert.throws(() => headers.set('a', 'x\ny'), TypeError);
  assert.throws(() => Response.error().headers.set('a', 'b'), { message: 'immutable' });
});

test('a body is read once, and a clone has its own', async () => {
  const response = new Response('\ufeff{"a":1}');
  const copy = response.clone();
  assert.deepEqual(await response.json(), { a: 1 });
  await assert.rejects(response.text(), TypeError);
  assert.equal((await copy.body.getReader().read()).value.length, 10);
  assert.deepEqual([response.bodyUsed, copy.bodyUsed], [true, true]);
});

test('a Request takes over the body of another', async () => {
  const first = new Request('http://127.0.0.1/', { method: 'post', body: new URLSearchParams({ a: 'b c' }) });
  const second = new Request(first, { redirect: 'manual' });
  assert.deepEqual([first.bodyUsed, second.method, second.redirect], [true, 'POST', 'manual']);
  assert.equal((await second.formData()).get('a'), 'b c');
  assert.throws(() => new Request('http://127.0.0.1/', { body: 'x' }), TypeError);
});

test('FormData survives encoding', async () => {
  const form = new FormData();
  form.append('na"mé', 'a\nb');
  form.append('file', new Blob([new Uint8Array([0, 255, 13, 10])], { type: 'a/b' }), 'é.bin');
  const copy = await new Response(form).formData();
  const file = copy.get('file');
  assert.deepEqual([copy.get('na"mé'), file.name, file.type], ['a\r\nb', 'é.bin', 'a/b']);
  assert.deepEqual([...(await file.bytes())], [0, 255, 13, 10]);
});

test('fetch reads data: and blob: URLs', async () => {
  assert.equal(await (await fetch('data:text/plain;base64,aGk=')).text(), 'hi');
  const url = URL.createObjectURL(new Blob(['kept']));
  assert.equal(await (await fetch(url)).text(), 'kept');
  URL.revokeObjectURL(url);
  await assert.rejects(fetch(url), { message: 'fetch failed' });
});
