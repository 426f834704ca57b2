const assert = require('node:assert/strict');
const fs = require('node:fs/promises');
const { test, createTempDirectory } = require('../harness');

test('the stack of a rejected system call lists the async functions that await it', async () => {
  const directory = createTempDirectory({});
  const handle = await fs.open(directory);
  const missingPath = `${directory}/missing/file`;
  for (const [code, runOperation] of [
    ['ENOENT', () => fs.readFile(missingPath)],
    ['ENOENT', () => fs.writeFile(missingPath, '')],
    ['ENOENT', () => fs.open(missingPath)],
    ['ENOENT', () => fs.stat(missingPath)],
    ['EISDIR', () => handle.read()],
  ]) {
    async function loadSettings() {
      await runOperation();
    }
    await assert.rejects(loadSettings, { code, stack: new RegExp(`^Error: ${code}: [^]*at async loadSettings `) });
  }
  await handle.close();
});
