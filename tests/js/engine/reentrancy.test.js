// Built-in operations whose operands change, or reach the operation again, while it runs.
const assert = require('node:assert');
const { test } = require('../harness');

test('an array within itself joins as the empty string', () => {
  const array = [1];
  array.push(array, [2, array]);
  assert.equal(`${array}`, '1,,2,');
  assert.equal(array.join('-'), '1--2,');
  assert.equal(array.toLocaleString(), '1,,2,');
  const arrayLike = { length: 2, 0: 'a', toString: Array.prototype.join };
  arrayLike[1] = arrayLike;
  assert.equal(`${arrayLike}`, 'a,');
});

test('an array that is only repeated, or whose join has thrown, joins in full', () => {
  const inner = [1, Symbol()];
  assert.throws(() => [inner].join(), TypeError);
  inner[1] = 2;
  assert.equal([inner, inner].join(';'), '1,2;1,2');
  assert.equal(inner.join({ toString: () => inner.join('') }), '1122');
});

test('a copy of properties sees what a getter does to later ones', () => {
  const createSource = () =>
    Object.defineProperty(
      {
        get first() {
          delete this.deleted;
          Object.defineProperties(this, { hidden: { enumerable: false }, shown: { enumerable: true } });
          return { enumerable: true };
        },
        deleted: { enumerable: true },
        hidden: { enumerable: true },
      },
      'shown',
      { value: { enumerable: true }, configurable: true },
    );
  const copiers = [
    (source) => ({ ...source }),
    ({ ...rest }) => rest,
    (source) => Object.assign({}, source),
    (source) => Object.defineProperties({}, source),
    (source) => Object.fromEntries(Object.entries(source)),
  ];
  for (const copy of copiers) assert.deepStrictEqual(Object.keys(copy(createSource())), ['first', 'shown'], `${copy}`);
});

test('defineProperties defines nothing if a descriptor is invalid', () => {
  const target = {};
  assert.throws(() => Object.defineProperties(target, { valid: { value: 1 }, invalid: { get: 1 } }), TypeError);
  assert.deepStrictEqual(Reflect.ownKeys(target), []);
});

test('+= reads its variable before it converts the operand', () => {
  let text = 'a';
  const operand = { toString: () => ((text = 'changed'), 'b') };
  text += operand;
  assert.equal(text, 'ab');
});
