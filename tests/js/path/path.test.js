const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('../harness');

test('normalize, join and resolve take dots and slashes out', () => {
  assert.equal(path.normalize('a//b/./../c/'), 'a/c/');
  assert.equal(path.normalize('../a/../../b'), '../../b');
  assert.equal(path.normalize('/../a'), '/a');
  assert.equal(path.normalize('a/../'), './');
  assert.equal(path.join('', ''), '.');
  assert.equal(path.resolve('/a', 'b/', '', '../c/'), '/a/c');
  assert.equal(path.resolve('x'), `${process.cwd()}/x`);
  assert.equal(path.relative('/a/bb/c', '/a/b'), '../../b');
});

test('a path comes apart into its pieces', () => {
  assert.deepEqual(path.parse('/a/b.tar.gz/'), { root: '/', dir: '/a', base: 'b.tar.gz', ext: '.gz', name: 'b.tar' });
  assert.deepEqual(['.rc', 'a.', '..', 'a.b/c'].map(path.extname), ['', '.', '', '']);
  assert.deepEqual(['', '/', '/a', 'a/b/', 'a'].map(path.dirname), ['.', '/', '/', 'a', '.']);
  assert.equal(path.basename('/a/b.js', '.js'), 'b');
  assert.equal(path.format({ dir: 'a', name: 'b', ext: 'c' }), 'a/b.c');
});

test('lone surrogates survive', () => {
  assert.equal(path.join('\ud800', '..', 'é\udc00'), 'é\udc00');
});

test('it works without the methods of strings', () => {
  const { slice, charCodeAt } = String.prototype;
  String.prototype.slice = String.prototype.charCodeAt = null;
  const result = path.dirname(path.resolve('/a', 'b/c'));
  Object.assign(String.prototype, { slice, charCodeAt });
  assert.equal(result, '/a/b');
});

test('Windows paths have drives and shares', () => {
  const { win32 } = path;
  assert.equal(win32.resolve('c:/a', 'd:\\b', 'c:x'), 'c:\\a\\x');
  assert.equal(win32.normalize('//host/share/a/../..'), '\\\\host\\share\\');
  assert.equal(win32.normalize('a/../C:/b'), '.\\C:\\b');
  assert.equal(win32.relative('C:\\A\\b', 'c:\\a\\c'), '..\\c');
  assert.equal(win32.parse('C:\\a\\b.txt').dir, 'C:\\a');
});

test('globs match', () => {
  const cases = [
    ['a/b/c.js', '**/*.{js,ts}', true],
    ['a/.b/c.js', '**/*.js', false],
    ['log7', 'log[[:digit:]]', true],
    ['f02', 'f{01..03}', true],
    ['a.md', '!(*.js)', true],
    ['a.js', '!(*.js)', false],
    ['abab', '+(ab)', true],
    ['a'.repeat(60), `${'*a'.repeat(12)}*b`, false],
  ];
  for (const [text, pattern, expected] of cases) assert.equal(path.matchesGlob(text, pattern), expected, pattern);
});
