const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, createTempDirectory } = require('../harness');

const directory = createTempDirectory();
const content = Buffer.alloc(3_000_001, 'aé€');
const countDescriptors = () => fs.readdirSync('/proc/self/fd').length;

/** A signal that is aborted as soon as `condition` holds. */
const createSignal = (condition) => Object.defineProperty(new AbortController().signal, 'aborted', { get: condition });

test('a signal that is never aborted does not change the result', async () => {
  const { signal } = new AbortController();
  const path = `${directory}/whole`;
  await fs.promises.writeFile(path, content, { signal, flush: true });
  await fs.promises.appendFile(path, 'é', { signal });
  await fs.promises.appendFile(path, new DataView(new Uint8Array([0, 33, 0]).buffer, 1, 1), { signal });
  const expected = Buffer.concat([content, Buffer.from('é!')]);
  assert.ok(expected.equals(await fs.promises.readFile(path, { signal })));
  assert.ok(`${expected}` === (await fs.promises.readFile(path, { signal, encoding: 'utf8' })));
  await fs.promises.writeFile(path, '', { signal });
  assert.deepEqual(await fs.promises.readFile(path, { signal }), Buffer.alloc(0));
  assert.match(await fs.promises.readFile('/proc/self/status', { signal, encoding: 'latin1' }), /^Name/);
  await assert.rejects(fs.promises.readFile(directory, { signal }), { code: 'EISDIR' });
});

test('an abort stops writeFile between chunks, and closes the file', async () => {
  const path = `${directory}/partial`;
  const initialCount = countDescriptors();
  const signal = createSignal(() => fs.statSync(path, { throwIfNoEntry: false })?.size > 0);
  await assert.rejects(fs.promises.writeFile(path, content, { signal }), { name: 'AbortError' });
  assert.ok(fs.statSync(path).size < content.length);
  assert.equal(countDescriptors(), initialCount);
});

test('an abort stops readFile between chunks', async () => {
  const path = `${directory}/large`;
  fs.writeFileSync(path, content);
  for (const options of [{}, { buffer: Buffer.alloc(content.length) }]) {
    await using handle = await fs.promises.open(path);
    const getPosition = () => Number(/\d+/.exec(fs.readFileSync(`/proc/self/fdinfo/${handle.fd}`, 'utf8'))[0]);
    const signal = createSignal(() => getPosition() > 0);
    await assert.rejects(handle.readFile({ ...options, signal }), { name: 'AbortError' });
    assert.ok(getPosition() < content.length);
  }
});

test('an abort stops readFile of an endless device', async () => {
  let checkCount = 0;
  const signal = createSignal(() => ++checkCount > 10);
  await assert.rejects(fs.promises.readFile('/dev/zero', { signal }), { name: 'AbortError' });
});
