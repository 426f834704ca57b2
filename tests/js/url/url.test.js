const assert = require('node:assert/strict');
const querystring = require('node:querystring');
const url = require('node:url');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

test('splits a URL into its components', () => {
  const { href, origin, username, password, host, port, pathname, search, hash } = new URL(
    '../b^c?q=é#top',
    'HTTPS://me:p%40ss@Bücher.example:8443/x/y/z',
  );
  assert.equal(href, 'https://me:p%40ss@xn--bcher-kva.example:8443/x/b%5Ec?q=%C3%A9#top');
  assert.equal(origin, 'https://xn--bcher-kva.example:8443');
  assert.deepEqual([username, password, host, port], ['me', 'p%40ss', 'xn--bcher-kva.example:8443', '8443']);
  assert.deepEqual([pathname, search, hash], ['/x/b%5Ec', '?q=%C3%A9', '#top']);
  const mail = new URL('mailto:a@b?#');
  assert.deepEqual(
    [mail.host, mail.password, mail.port, mail.pathname, mail.search, mail.hash],
    ['', '', '', 'a@b', '', ''],
  );
});

test('follows the standard on extra slashes and a last space', () => {
  assert.equal(new URL('///b/c', 'http://a/').href, 'http://b/c');
  assert.equal(new URL('data:a  #b').href, 'data:a %20#b');
});

test('refuses what is not a URL', () => {
  assert.throws(() => new URL('/path'), { code: 'ERR_INVALID_URL', input: '/path' });
  assert.equal(URL.canParse('http://a b'), false);
  assert.equal(URL.parse('x', 'no base'), null);
  assert.equal(new URL(`${'blob:'.repeat(20000)}http://a`).origin, 'null');
});

test('keeps searchParams and the URL in step', () => {
  const address = new URL('http://a/?b=2&a=1#x');
  address.searchParams.append('c', 'x y\ud800');
  address.searchParams.sort();
  address.port = 'not a port';
  assert.equal(address.href, 'http://a/?a=1&b=2&c=x+y%EF%BF%BD#x');
  address.search = 'z=z&z=1';
  assert.deepEqual(address.searchParams.getAll('z'), ['z', '1']);
  address.searchParams.delete('z');
  assert.equal(`${address}`, 'http://a/#x');
});

test('any path comes back from its file URL', () => {
  for (const path of ['/a b/é#?%\\\n', '/dir/', '/c|/x', '/%2e%2e/x']) {
    assert.equal(url.fileURLToPath(url.pathToFileURL(path)), path);
  }
  assert.throws(() => url.fileURLToPath('file:///a%2Fb'), { code: 'ERR_INVALID_FILE_URL_PATH' });
});

test('the legacy API parses, formats and resolves', () => {
  const parsed = url.parse('http://u:p@[::1]:80/a b?x=1&x=2#h', true);
  assert.deepEqual([parsed.auth, parsed.hostname, parsed.path], ['u:p', '::1', '/a%20b?x=1&x=2']);
  assert.deepEqual(parsed.query.x, ['1', '2']);
  assert.equal(
    url.format({ protocol: 'https', host: 'h', pathname: 'a?', query: { k: 'v w' } }),
    'https://h/a%3F?k=v%20w',
  );
  assert.equal(url.resolve('a/b', '../../c'), '../c');
  assert.equal(url.resolve('https://u:p@one/x', '//two/y'), 'https://two/y');
});

test('querystring puts up with bad escapes and stops at maxKeys', () => {
  assert.deepEqual({ ...querystring.parse('a=%zz+1&b&a=%C3%A9') }, { a: ['%zz 1', 'é'], b: '' });
  assert.deepEqual({ ...querystring.parse('a:1;b:2;c:3', ';', ':', { maxKeys: 2 }) }, { a: '1', b: '2' });
  assert.equal(querystring.stringify({ a: [1, true], b: null, c: [] }), 'a=1&a=true&b=');
});

test('punycode converts both ways', () => {
  const punycode = require('node:punycode');
  assert.equal(punycode.toASCII('me@mañana.example'), 'me@xn--maana-pta.example');
  assert.equal(punycode.toUnicode('xn--maana-pta.example'), 'mañana.example');
  assert.throws(() => punycode.decode('é-'), RangeError);
});

test('url.parse rejects a port that is not a number', () => {
  assert.throws(() => url.parse('git+ssh://git@host:user/repo'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('url.parse warns unless a package calls it', () => {
  const source = "require('node:url').parse('/a');";
  const cwd = createTempDirectory({ 'app.js': source + source, 'node_modules/package/index.js': source });
  assert.equal(spawnRuntimeSync(['app.js'], { cwd }).stderr.match(/DEP0169/g).length, 1);
  assert.equal(spawnRuntimeSync(['node_modules/package/index.js'], { cwd }).stderr, '');
});

test('URLSearchParams converts null to a string', () => {
  assert.equal(`${new URLSearchParams(null)}`, 'null=');
});

test('the server name of a UNC path ends at a URL delimiter', () => {
  assert.equal(url.pathToFileURL('\\\\ho\tst#name\\share', { windows: true }).href, 'file://host/share');
});

test('a backslash is path text in a scheme that is not special', () => {
  assert.equal(new URL('\\\\b', 'app://host/a').href, 'app://host/\\\\b');
});
