const assert = require('node:assert/strict');
const { test } = require('../harness');

const readText = async (source) => (await Array.fromAsync(source.textStream())).join('');

test('Blob.textStream decodes across parts and removes the BOM', async () => {
  assert.equal(await readText(new Blob(['\ufeffa', Uint8Array.of(0xc3), Uint8Array.of(0xa9, 0xc3)])), 'aé\ufffd');
  assert.deepEqual(await Array.fromAsync(new Blob().textStream()), []);
  assert.throws(() => Blob.prototype.textStream.call({}), { code: 'ERR_INVALID_THIS' });
});

test('textStream consumes the body of a Request or Response', async () => {
  for (const message of [new Response('hé'), new Request('http://localhost/', { method: 'POST', body: 'hé' })]) {
    const text = readText(message);
    assert.equal(message.bodyUsed, true);
    assert.throws(() => message.textStream(), /Body is unusable/);
    await assert.rejects(message.text(), /Body is unusable/);
    assert.equal(await text, 'hé');
  }
});

test('textStream of a null body is empty and leaves it unused', async () => {
  const response = new Response();
  assert.equal(await readText(response), '');
  assert.equal(response.bodyUsed, false);
});
