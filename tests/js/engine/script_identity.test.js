// requires: crypto
const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const hashText = (text) => createHash('sha256').update(text).digest('hex');

function describeCaller() {
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (_, sites) => sites;
  const site = new Error().stack[1];
  Error.prepareStackTrace = prepareStackTrace;
  return [site.getPosition(), site.getScriptHash()];
}

test('a call site has its offset in UTF-16 units, and the hash of its script', () => {
  globalThis.describeCaller = describeCaller;
  for (const prefix of ['', '"é😀"; ', '// é😀\n\n  ', '1;\r\n/* a\r\n b */ ']) {
    const source = `${prefix}(() => describeCaller())()`;
    const expected = [source.indexOf('describeCaller'), hashText(source)];
    assert.deepEqual(vm.runInThisContext(source), expected);
    assert.deepEqual(vm.runInThisContext(source, { lineOffset: 7, columnOffset: 5 }), expected);
    assert.deepEqual([...new vm.Script(source, { lineOffset: 2 }).runInNewContext({ describeCaller })], expected);
    const body = `${prefix}return describeCaller()`;
    assert.deepEqual(vm.compileFunction(body, ['a'])(), [body.indexOf('describeCaller'), hashText(body)]);
  }
});

test('so has one in a module, also from the code cache', () => {
  const directory = createTempDirectory();
  const source = `// ${'é'.repeat(9000)}\n${describeCaller}\nconsole.log(describeCaller().join());\n`;
  const expected = `${source.lastIndexOf('describeCaller')},${hashText(source)}\n`;
  const env = { ...process.env, NODE_COMPILE_CACHE: directory, NODE_DISABLE_COMPILE_CACHE: undefined };
  for (const name of ['main.cjs', 'main.mjs']) {
    const file = path.join(directory, name);
    fs.writeFileSync(file, source);
    for (let run = 0; run < 2; run++) assert.equal(spawnRuntimeSync([file], { env }).stdout, expected);
  }
});
