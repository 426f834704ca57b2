// Numbers and BigInts as text, and the arithmetic of long BigInts. The hashes are of V8's results.
const assert = require('node:assert');
const { test } = require('../harness');

let seed = 1;
const getRandom = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const createDigits = (count, radix) => Array.from({ length: count }, () => getRandom(radix).toString(radix)).join('');

function hashTexts(texts) {
  let hash = 0;
  for (const character of texts.join()) hash = (Math.imul(hash, 31) + character.charCodeAt(0)) | 0;
  return hash;
}

test('prints the shortest digits of a power of two', () => {
  assert.equal(JSON.stringify([2 ** -24, 2 ** 89]), '[5.960464477539063e-8,6.189700196426902e+26]');
  assert.equal((2 ** -24).toExponential(), '5.960464477539063e-8');
  const powers = [Number.MIN_VALUE];
  while (powers.length < 2098) powers.push(powers.at(-1) * 2);
  assert.equal(hashTexts(powers), -2104486818);
});

test('prints the digits of V8 in other radixes', () => {
  assert.equal((1e21).toString(36), '5v1j4f4ds7c000');
  assert.equal((-255.5).toString(16), '-ff.8');
  assert.equal(Number.MIN_VALUE.toString(2), `0.${'0'.repeat(1073)}1`);
  assert.equal((-Number.MAX_VALUE).toString(2), `-${'1'.repeat(53)}${'0'.repeat(971)}`);
  assert.deepStrictEqual(
    [-0, NaN, -Infinity].map((number) => number.toString(3)),
    ['0', 'NaN', '-Infinity'],
  );
  seed = 1;
  const numbers = Array.from({ length: 1000 }, () => Number(`${createDigits(17, 10)}e${getRandom(50) - 40}`));
  assert.equal(hashTexts(numbers.map((number, index) => number.toString(2 + (index % 35)))), -1854213125);
});

test('multiplies and divides long BigInts', () => {
  const createOperands = (hexCount) => [
    BigInt(`0x1${createDigits(hexCount, 16)}`),
    (1n << BigInt(4 * hexCount)) - 1n,
    -(1n << BigInt(4 * hexCount - 1)) - 1n,
  ];
  const operands = [312, 320, 650, 2000].flatMap(createOperands);
  const prime = 1000000007n;
  for (const a of operands) {
    for (const b of operands) {
      const product = a * b;
      assert.equal(product % prime, ((a % prime) * (b % prime)) % prime);
      assert.equal(product / b, a);
      const remainder = (b < 0n ? -b : b) - 1n;
      assert.equal(((product < 0n ? -product : product) + remainder) % b, remainder);
    }
  }
});

test('converts long BigInts to and from text', () => {
  for (const count of [300, 1000, 1001, 5000]) {
    assert.equal(`${10n ** BigInt(count)}`, `1${'0'.repeat(count)}`);
    assert.equal(BigInt(`-${'9'.repeat(count)}`), 1n - 10n ** BigInt(count));
    for (const radix of [3, 10, 36]) {
      const text = `1${createDigits(count, radix)}`;
      const number = [...text].reduce((sum, digit) => sum * BigInt(radix) + BigInt(parseInt(digit, radix)), 0n);
      assert.equal((-number).toString(radix), `-${text}`);
      if (radix === 10) assert.equal(BigInt(`000${text}`), number);
    }
  }
});

test('holds BigInts of millions of bits, and refuses a far larger one at once', () => {
  assert.equal((1n << 2000000n).toString(16).length, 500001);
  for (const compute of [() => 1n << (1n << 30n), () => 3n ** 2000000000n, () => 2n ** (2n ** 40n)]) {
    assert.throws(compute, { name: 'RangeError', message: 'Maximum BigInt size exceeded' });
  }
});
