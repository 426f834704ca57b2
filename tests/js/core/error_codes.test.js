const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('../harness');

const root = path.join(__dirname, '../../../builtins');

/** The first group of each match in the JavaScript below `folder`. */
function findAll(folder, pattern) {
  const files = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.js'));
  const matchesIn = (name) => fs.readFileSync(path.join(folder, name), 'utf8').matchAll(pattern);
  return files.flatMap((name) => Array.from(matchesIn(name), (match) => match[1]));
}

const defined = findAll(path.join(root, 'internal/errors/codes'), /^ {2}([A-Z][A-Z\d_]+):/gm);

test('no code is defined twice', () => {
  assert.deepEqual(
    defined.filter((code, index) => defined.indexOf(code) !== index),
    [],
  );
});

test('every code that is thrown is defined', () => {
  const used = new Set(findAll(root, /createCodedError(?:As)?\(\s*(?:\w+,\s*)?'(\w+)'/g));
  assert.ok(used.size > 100);
  assert.deepEqual([...used.difference(new Set(defined))], []);
});
