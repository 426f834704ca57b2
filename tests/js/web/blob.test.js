const assert = require('node:assert/strict');
const { test } = require('../harness');

test('a blob keeps what its sources held when it was made', async () => {
  const source = Uint8Array.of(98, 99);
  const blob = new Blob(['a', source, new Blob(['dé'])], { type: 'Text/Plain' });
  source.fill(0);
  (await blob.bytes()).fill(0);
  assert.deepEqual([blob.size, blob.type, await blob.text()], [6, 'text/plain', 'abcdé']);
  assert.equal(await blob.slice(2, -2).text(), 'cd');
  assert.equal(blob.slice(4, 1).size, 0);
});

test('streams a large file whole', async () => {
  const file = new File(['x'.repeat(200000), 'end'], 'log.txt', { lastModified: 5 });
  const chunks = [];
  for await (const chunk of file.stream()) chunks.push(chunk);
  assert.equal(Buffer.concat(chunks).toString(), await file.text());
  assert.deepEqual([file.name, file.lastModified, file.size], ['log.txt', 5, 200003]);
});
