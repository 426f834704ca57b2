const assert = require('node:assert');
const { test } = require('../harness');

const COMPONENTS = ['protocol', 'username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash'];
const getPatterns = (pattern) => COMPONENTS.map((name) => pattern[name]);

test('a pattern string is split into normalized components', () => {
  assert.equal(require('node:url').URLPattern, URLPattern);
  const pattern = new URLPattern('http{s}?://:user@{:sub.}?Café.test:8080/é/(.*)\\?q=:query#top');
  const expected = ['http{s}?', ':user', '*', '{:sub.}?xn--caf-dma.test', '8080', '/%C3%A9/*', 'q=:query', 'top'];
  assert.deepEqual(getPatterns(pattern), expected);
  const relative = new URLPattern(':id', 'https://a.test:443/b/c/d?e');
  assert.deepEqual(getPatterns(relative), ['https', '*', '*', 'a.test', '', '/b/c/:id', '*', '*']);
});

test('exec returns the groups of each component', () => {
  const pattern = new URLPattern({ hostname: ':room.home.test', pathname: '/lamp/:id(\\d+)/:action?/:rest*' });
  const result = pattern.exec('/lamp/12', 'http://hall.home.test');
  assert.deepEqual(result.inputs, ['/lamp/12', 'http://hall.home.test']);
  assert.deepEqual(result.hostname, { groups: { room: 'hall' }, input: 'hall.home.test' });
  assert.deepStrictEqual(result.pathname.groups, { id: '12', action: undefined, rest: undefined });
  assert.equal(pattern.exec({ hostname: 'A.home.test', pathname: '/lamp/1/on/x/y' }).pathname.groups.rest, 'x/y');
  assert.equal(pattern.exec('http://a.b.home.test/lamp/1'), null);
  assert.equal(pattern.test('not a URL'), false);
  assert.equal(pattern.hasRegExpGroups, true);
});

test('ignoreCase applies to the path', () => {
  assert.equal(new URLPattern({ pathname: '/a' }).test({ pathname: '/A' }), false);
  assert.equal(new URLPattern({ pathname: '/a' }, { ignoreCase: true }).test({ pathname: '/A' }), true);
});

test('an invalid pattern or argument is a coded error', () => {
  for (const input of ['/relative', { pathname: '/:a/:a' }, { pathname: '{' }, { hash: '(\\m)' }, { port: 'x' }]) {
    assert.throws(() => new URLPattern(input), { name: 'TypeError', code: 'ERR_INVALID_URL_PATTERN' });
  }
  assert.throws(() => URLPattern(), { code: 'ERR_CONSTRUCT_CALL_REQUIRED' });
  assert.throws(() => new URLPattern(1), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => new URLPattern().test({}, 'http://a.test'), { code: 'ERR_OPERATION_FAILED' });
});
