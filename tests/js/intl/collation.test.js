// requires: intl
const assert = require('node:assert/strict');
const { test } = require('../harness');

function assertOrder(words, options) {
  const list = words.split(' ');
  const { compare } = new Intl.Collator('en', options);
  for (const [i, left] of list.entries()) {
    for (const [j, right] of list.entries()) {
      const byMethod = options ? left.localeCompare(right, 'en', options) : left.localeCompare(right);
      assert.deepEqual([compare(left, right), byMethod], Array(2).fill(Math.sign(i - j)), `${left} ${right}`);
    }
  }
}

test('letters count first, then accents, then case', () => {
  assertOrder('_x -x $x 10 9 a A á Á ab Ab ae æ af cote Cote coté côte o ø oz ss ß st z α Ω е ё ия йа 中');
  assertOrder('A a Á á B b', { caseFirst: 'upper' });
});

test('numeric order goes by value', () => {
  assertOrder('a a0 a1 a1b a2 a8 a9 a10 a19 a90 a100 a99999999999999999999998 a99999999999999999999999 ab', {
    numeric: true,
  });
  assert.equal('9\x001'.localeCompare('10', 'en', { numeric: true }), -1);
  assert.equal('a007'.localeCompare('a7', 'en-u-kn'), 0);
});

test('what compares equal', () => {
  assert.equal('\u1e69'.localeCompare('s\u0307\u0323'), 0);
  assert.equal('a\0b'.localeCompare('ab'), 0);
  const equal = (sensitivity) => ['A', 'á'].map((other) => 'a'.localeCompare(other, 'en', { sensitivity }) === 0);
  assert.deepEqual(['base', 'accent', 'case', 'variant'].flatMap(equal), [
    true,
    true,
    true,
    false,
    false,
    true,
    false,
    false,
  ]);
  assert.equal('co-op x'.localeCompare('coopx', 'en', { ignorePunctuation: true }), 0);
});

test('options that change between calls are read again', () => {
  const options = { numeric: true };
  assert.equal('10'.localeCompare('9', undefined, options), 1);
  options.numeric = false;
  assert.equal('10'.localeCompare('9', undefined, options), -1);
  assert.equal('10'.localeCompare('9', undefined, Object.create({ numeric: true })), 1);
  assert.throws(() => 'a'.localeCompare('b', 'en_US'), RangeError);
});

test('the methods work in other contexts', () => {
  assert.equal(require('node:vm').runInNewContext('"a".localeCompare("B") + (1e3).toLocaleString("en")'), '-11,000');
});
