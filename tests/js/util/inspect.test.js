const assert = require('node:assert');
const { inspect, format } = require('node:util');
const { test } = require('../harness');

const range = (length) => Array.from({ length }, (_, i) => i);

test('chooses quotes, and escapes what a terminal would obey', () => {
  assert.equal(inspect("it's"), `"it's"`);
  assert.equal(inspect(`'"`), '`\'"`');
  assert.equal(inspect('\'"`'), "'\\'\"`'");
  assert.equal(inspect('\x1b\n\x9f\ud800😀'), "'\\x1B\\n\\x9F\\ud800😀'");
});

test('breaks lines by length and by depth', () => {
  assert.equal(inspect({ a: { b: { c: { d: 1 } } } }), '{ a: { b: { c: [Object] } } }');
  assert.equal(inspect({ a: { b: { c: { d: 1 } } } }, { depth: null }), '{\n  a: { b: { c: { d: 1 } } }\n}');
  assert.equal(inspect({ a: 1, b: 2 }, { breakLength: 10 }), '{\n  a: 1,\n  b: 2\n}');
});

test('sets long lists in columns, with numbers to the right', () => {
  assert.equal(inspect(range(12)), '[\n   0,  1, 2, 3, 4,\n   5,  6, 7, 8, 9,\n  10, 11\n]');
});

test('does not walk what it does not show', () => {
  const sparse = Object.assign([], { 4000000000: 'end', note: 1 });
  assert.equal(inspect(sparse), "[ <4000000000 empty items>, 'end', note: 1 ]");
  assert.equal(
    inspect(new Uint8Array(1e7), { maxArrayLength: 1 }),
    'Uint8Array(10000000) [ 0, ... 9999999 more items ]',
  );
});

test('looks into iterators and proxies without disturbing them', () => {
  const keys = new Map([
    ['a', 1],
    ['b', 2],
  ]).keys();
  keys.next();
  assert.equal(inspect(keys), "[Map Iterator] { 'b' }");
  assert.equal(keys.next().value, 'b');
  const { proxy, revoke } = Proxy.revocable({ a: 1 }, { ownKeys: assert.fail, get: assert.fail });
  assert.equal(inspect(proxy), 'Proxy({ a: 1 })');
  revoke();
  assert.equal(inspect(proxy), '<Revoked Proxy>');
});

test('names classes, functions and subclasses', () => {
  class Bus extends Map {}
  assert.equal(
    inspect([Bus, async function* poll() {}]),
    '[ [class Bus extends Map], [AsyncGeneratorFunction: poll] ]',
  );
  assert.equal(inspect(new Bus([[1, 2]])), 'Bus(1) [Map] { 1 => 2 }');
});

test('shows an error with its cause and its own properties', () => {
  const error = Object.assign(new Error('outer', { cause: 'inner' }), { stack: 'Error: outer', code: 7 });
  assert.equal(inspect(error), "[Error: outer] { code: 7, [cause]: 'inner' }");
});

test('fills placeholders and appends the rest', () => {
  const ring = {};
  ring.ring = ring;
  assert.equal(format('%s %d%% %i %j %c!', -0, '5', 2.9, ring, 'css', [1]), '-0 5% 2 [Circular] ! [ 1 ]');
  assert.equal(format('%s|%s|%s', { toString: () => 'own' }, { a: { b: 1 } }), 'own|{ a: [Object] }|%s');
});

test('marks each layer of a proxy', () => {
  const createProxy = (target) => new Proxy(target, {});
  assert.equal(inspect(createProxy(createProxy([1]))), 'Proxy(Proxy([ 1 ]))');
  assert.equal(inspect({ a: createProxy({ b: 1 }) }, { depth: 0 }), '{ a: Proxy([Object]) }');
  assert.equal(inspect(createProxy({ [inspect.custom]: () => 'custom' })), 'custom');
  const target = {};
  target.self = createProxy(target);
  assert.equal(inspect(target.self), 'Proxy(<ref *1> { self: [Circular *1] })');
  const { proxy, revoke } = Proxy.revocable({}, {});
  const outer = createProxy(proxy);
  revoke();
  assert.equal(inspect(outer), 'Proxy(<Revoked Proxy>)');
  assert.equal(inspect(outer, { showProxy: true }), 'Proxy [ <Revoked Proxy>, {} ]');
});

test('colours the tokens of a regular expression by kind and depth', () => {
  const listTokens = (regexp) =>
    inspect(regexp, { colors: true }).replaceAll('\x1b[39m', ' ').replaceAll('\x1b[', '').trim();
  assert.equal(listTokens(/^(a+)[b-c]/g), '32m/ 35m^ 31m( 36ma 32m+ 31m) 31m[ 33mb 36m- 33mc 31m] 32m/ 31mg');
  assert.equal(listTokens(/\p{L}{2}/u), '32m/ 31m\\p{ 33mL 31m} 31m{ 36m2 31m} 32m/ 31mu');
  const { regexp: original } = inspect.styles;
  const { colors } = original;
  try {
    original.colors = ['cyan', 'red'];
    assert.equal(listTokens(/(a)/), '36m/ 31m( 31ma 31m) 36m/');
    inspect.styles.regexp = 'red';
    assert.equal(listTokens(/(a)/), '31m/(a)/');
    inspect.styles.regexp = (text) => `<${text}>`;
    assert.equal(listTokens(/(a)/), '</(a)/>');
  } finally {
    inspect.styles.regexp = Object.assign(original, { colors });
  }
});

test('shows both errors of a SuppressedError', () => {
  assert.match(inspect(new SuppressedError(1, 2, 'failed')), /\[error\]: 1,\s+\[suppressed\]: 2/);
});
