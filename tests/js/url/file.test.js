const assert = require('node:assert/strict');
const { test } = require('../harness');

test('a file URL keeps its empty segments, and its host before a drive letter', () => {
  for (const [input, base, expected] of [
    ['file:////server/share', undefined, 'file:////server/share'],
    ['file://localhost//a//b', undefined, 'file:////a//b'],
    ['file://host//a', undefined, 'file://host//a'],
    ['file:/\\/\\a', undefined, 'file:////a'],
    ['file:///a/..//b', undefined, 'file:////b'],
    ['file:///C|/../a', undefined, 'file:///C:/a'],
    ['file://C|/a', undefined, 'file:///C:/a'],
    ['..//a', 'file:///x/y', 'file:////a'],
    ['b', 'file:////a/x', 'file:////a/b'],
    ['#f', 'file:////a?q#g', 'file:////a?q#f'],
    ['', 'file://host//a #f', 'file://host//a%20'],
    ['/C:/a', 'file://host/x', 'file://host/C:/a'],
    ['/b', 'file:///C:/a', 'file:///C:/b'],
    ['C|', 'file://host/x', 'file://host/C:'],
  ]) {
    assert.equal(new URL(input, base).href, expected);
  }
});

test('the components of such a URL are encoded, and its setters keep the path', () => {
  const url = new URL('file://HOST//a b^é?c d#e f');
  assert.deepEqual([url.host, url.pathname, url.search, url.hash], ['host', '//a%20b%5E%C3%A9', '?c%20d', '#e%20f']);
  url.pathname = '//x?//y ';
  assert.equal(url.href, 'file://host//x%3F//y%20?c%20d#e%20f');
  assert.equal(Object.assign(url, { host: 'other', search: 'q', hash: '' }).href, 'file://other//x%3F//y%20?q');
  assert.equal(Object.assign(url, { protocol: 'http' }).href, 'http://other//x%3F//y%20?q');
});
