// Regular expressions, arrays, numbers and JSON take short cuts only where no program can tell.
const assert = require('node:assert/strict');
const { test } = require('../harness');

test('a pattern matches the same before and after it is optimized', () => {
  const cases = [
    [/^b/, 'ab', null],
    [/^b|c/m, 'a\nb', ['b']],
    [/(a*)ab/, 'xaaab', ['aaab', 'aa']],
    [/(\d{2,3})\d$/, '12345', ['2345', '234']],
    [/<(.*?)>/, 'a<b><c>', ['<b>', 'b']],
    [/(?<=(\w+))!/, 'ab!', ['!', 'ab']],
    [/(?!a+b)\w+/, 'aab', ['b']],
    [/(.+)😀/u, '😀😀😀', ['😀😀😀', '😀😀']],
    [/[k-s]+/iu, 'aKſ\u212a', ['Kſ\u212a']],
    [/(?:x|(y))+$/, 'yx', ['yx', undefined]],
    [/[^€]*€/, 'aĀ€', ['aĀ€']],
  ];
  for (const [pattern, text, expected] of cases) {
    for (let i = 0; i < 20; i++) assert.deepEqual(pattern.exec(text)?.slice() ?? null, expected, String(pattern));
  }
});

test('replace, split, match and test keep their results, lastIndex and the statics', () => {
  assert.equal('a1b2'.replace(/(\d)(x)?/g, '[$1$2$&]'), 'a[11]b[22]');
  assert.equal('😀'.replace(/(?:)/gu, '-'), '-😀-');
  const last = () => RegExp.$1;
  assert.equal('ab'.replace(/(\w)/g, last), 'bb');
  assert.deepEqual('a1b'.split(/(\d)|(x)|$/), ['a', '1', undefined, 'b']);
  assert.deepEqual('ab'.split(/x*/), ['a', 'b']);
  assert.deepEqual('a1b22'.match(/\d+/g), ['1', '22']);
  const sticky = /a/y;
  assert.deepEqual([sticky.test('ab'), sticky.lastIndex, sticky.test('ab'), sticky.lastIndex], [true, 1, false, 0]);
  assert.throws(() => Object.freeze(/a/g).test('a'), TypeError);
});

test('the same source with other flags is another expression', () => {
  const results = ['', 'i', '', 'iy'].map((flags) => new RegExp('a', flags).test('bA'));
  assert.deepEqual(results, [false, true, false, false]);
});

/** Runs `body` while a property has another descriptor. */
function patched(object, key, descriptor, body) {
  const original = Object.getOwnPropertyDescriptor(object, key);
  Object.defineProperty(object, key, { configurable: true, ...descriptor });
  try {
    return body();
  } finally {
    if (original) Object.defineProperty(object, key, original);
    else delete object[key];
  }
}

test('a changed exec or flag is obeyed', () => {
  const all = () => [/a/.test('a'), 'aa'.replace(/a/g, 'b'), 'a'.match(/a/g), 'bab'.split(/a/)];
  assert.deepEqual(patched(RegExp.prototype, 'exec', { value: () => null }, all), [false, 'aa', null, ['bab']]);
  assert.equal(Object.assign(/a/, { exec: () => null }).test('a'), false);
  assert.equal(patched(RegExp.prototype, 'global', { get: () => false }, all)[1], 'ba');
});

test('array methods heed holes, species and inherited elements', () => {
  const list = [1, 2, 3, 4];
  assert.deepEqual([list.splice(1, 2, 'a'), list.unshift(0), list.pop(), list], [[2, 3], 4, 4, [0, 1, 'a']]);
  const holed = [1, 2];
  holed.length = 3;
  assert.deepEqual([holed.pop(), holed.length], [undefined, 2]);
  const fixed = Object.defineProperty([1], 'length', { writable: false });
  for (const method of ['push', 'unshift']) assert.throws(() => fixed[method](0), TypeError);

  class Other extends Array {}
  assert.ok(patched(Array, Symbol.species, { get: () => Other }, () => [1].map(String)) instanceof Other);
  const pushed = [];
  pushed.push(0);
  let seen;
  patched(Array.prototype, 1, { set: (value) => (seen = value) }, () => pushed.push('x'));
  assert.deepEqual([seen, Object.keys(pushed)], ['x', ['0']]);
});

test('copies and fills keep holes, bounds and frozen arrays', () => {
  const holed = [1, 2];
  holed.length = 3;
  assert.deepEqual(Object.keys([0].concat(holed, [4])), ['0', '1', '2', '4']);
  assert.deepEqual(
    [[...holed, 4], [1, 2, 3].slice(1), new Array(3).fill(0, 0, 2).join()],
    [[1, 2, undefined, 4], [2, 3], '0,0,'],
  );
  assert.throws(() => Object.freeze([1]).fill(0), TypeError);
  assert.deepEqual([[1, Number.NaN, '2', 2].indexOf(0.5 * 4), [Number.NaN].indexOf(Number.NaN)], [3, -1]);
});

test('case changes in and beyond ASCII', () => {
  assert.deepEqual(
    ['@AZ[`az{'.toLowerCase(), '@AZ[`az{'.toUpperCase(), 'aßÿ'.toUpperCase()],
    ['@az[`az{', '@AZ[`AZ{', 'ASSŸ'],
  );
});

test('resolving functions are anonymous and take one argument', () => {
  const { resolve } = Promise.withResolvers();
  assert.deepEqual([Reflect.ownKeys(resolve), resolve.name, resolve.length], [['length', 'name'], '', 1]);
});

test('short numbers print and parse exactly', () => {
  const texts = ['0.5', '-12.05', '0.000001', '1e-7', '999999999.999999', '1000000000.5', '0.30000000000000004', '123'];
  assert.deepEqual(JSON.parse(`[${texts}]`).map(String), texts);
  assert.deepEqual(JSON.parse('[-0, 2147483648, 1.0, 1e2, 9007199254740993]'), [-0, 2 ** 31, 1, 100, 2 ** 53]);
  assert.deepEqual(['12', '012', '12 ', '12px', '1_0', '0x10'].map(Number), [12, 12, 12, NaN, NaN, 16]);
});

test('JSON keeps its escapes, keys and callbacks', () => {
  const value = { 'a"b': 'é\n\\\ud800', 1: [1.5, null], '': 'x' };
  assert.equal(JSON.stringify(value), '{"1":[1.5,null],"a\\"b":"é\\n\\\\\\ud800","":"x"}');
  assert.deepEqual(JSON.parse(JSON.stringify(value)), value);
  assert.equal(JSON.stringify([{ toJSON: (key) => typeof key }], null, 1), '[\n "string"\n]');
  const keys = (key, item) => (key ? `${typeof key} ${key}` : item);
  assert.equal(JSON.stringify([0], keys), '["string 0"]');
});

test('JSON.stringify keeps to the keys that an object had, and reads their latest values', () => {
  const object = { a: { toJSON: () => (delete object.b, Object.assign(object, { c: 'new', e: 5 }), 1) }, b: 2, c: 3 };
  Object.defineProperty(object, 'hidden', { value: 4 });
  Object.defineProperty(object, 'd', { get: () => 'got "it"', enumerable: true });
  assert.equal(JSON.stringify(object), '{"a":1,"c":"new","d":"got \\"it\\""}');
  const twice = { é: 'ü', 東: '京' };
  assert.equal(JSON.stringify({ b: twice, 1: twice }), '{"1":{"é":"ü","東":"京"},"b":{"é":"ü","東":"京"}}');
  for (let length = 85; length < 100; length++)
    assert.equal(JSON.stringify({ k: 'x'.repeat(length) }), `{"k":"${'x'.repeat(length)}"}`);
});

test('an ASCII class ignores case as any other does, and text is UTF-8 wherever its first accent falls', () => {
  assert.deepEqual('@AZ[`az{ſK'.match(/[Z-a]/gi), ['A', 'Z', '[', '`', 'a', 'z']);
  assert.deepEqual('ſ\u212aks'.match(/[j-t]/giu), ['ſ', '\u212a', 'k', 's']);
  assert.deepEqual('ſ\u212aks'.match(/[j-t]/gi), ['k', 's']);
  for (let before = 0; before < 40; before++) {
    for (const letter of ['é', '東']) {
      const text = `${'x'.repeat(before)}${letter}${'y'.repeat(20)}`;
      assert.equal(JSON.parse(`"${text}"`), text);
      assert.equal(Buffer.from(text).toString(), text);
    }
  }
});
