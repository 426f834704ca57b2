const assert = require('node:assert');
const { isDeepStrictEqual } = require('node:util');
const { test } = require('../harness');

function messageOf(action) {
  try {
    action();
  } catch (error) {
    return error.message;
  }
  throw new Error('nothing was thrown');
}

test('strict comparison tells near twins apart', () => {
  const pairs = [
    [[0], [-0]],
    [new Array(1), [undefined]],
    [{}, Object.create(null)],
    [new Date(1), new Date(2)],
    [new Error('a', { cause: 1 }), new Error('a', { cause: 2 })],
    [new Set([{ a: 1 }, { a: 1 }]), new Set([{ a: 1 }, { a: 2 }])],
    [new Map([[{}, 1]]), new Map([[{}, 2]])],
    [new Uint8Array(1), new Int8Array(1)],
    [{ [Symbol.iterator]: 1 }, { [Symbol.iterator]: 2 }],
    [new Blob(['a']), new Blob(['ab'])],
    [new URL('http://a/'), new URL('http://b/')],
  ];
  for (const [a, b] of pairs) assert.equal(isDeepStrictEqual(a, b) || isDeepStrictEqual(b, a), false);
});

test('order in collections and cycles do not matter', () => {
  const make = (items) => {
    const set = new Set(items);
    return set.add(set);
  };
  assert.equal(isDeepStrictEqual(make([[1], [2], NaN]), make([NaN, [2], [1]])), true);
});

test('a partial comparison allows more, in order', () => {
  assert.partialDeepStrictEqual({ a: [1, 2, 3], b: 1 }, { a: [1, 3] });
  assert.partialDeepStrictEqual(new Set([{ a: 1, b: 1 }, { c: 1 }]), new Set([{ b: 1 }]));
  assert.throws(() => assert.partialDeepStrictEqual([1, 2, 3], [3, 1]), { code: 'ERR_ASSERTION' });
});

test('a failure shows a diff', () => {
  const message = messageOf(() => assert.deepStrictEqual({ a: 1, b: 2 }, { a: 1, b: 3 }));
  assert.equal(
    message,
    'Expected values to be strictly deep-equal:\n+ actual - expected\n\n  {\n    a: 1,\n+   b: 2\n-   b: 3\n  }\n',
  );
});

test('a falsy value shows its expression', () => {
  const message = messageOf(() => assert.ok([')'].includes(1)) ?? 'more');
  assert.equal(message, "The expression evaluated to a falsy value:\n\n  assert.ok([')'].includes(1))\n");
});

test('throws and rejects check what was thrown', async () => {
  assert.match(
    messageOf(() => assert.throws(() => JSON.parse('{'), TypeError)),
    /instance of "TypeError". Received "SyntaxError"/,
  );
  assert.equal(await assert.rejects(async () => {}).catch((error) => error.message), 'Missing expected rejection.');
});

test('the expression comes from the code that runs, which need not be in a file', () => {
  const message = messageOf(() => new Function('check', '\n\ncheck(1 > 2);')(assert));
  assert.equal(message, 'The expression evaluated to a falsy value:\n\n  check(1 > 2)\n');
});

test('a failed rejects names the function that awaited it', async () => {
  async function awaitsIt() {
    await assert.rejects(async () => {});
  }
  assert.match(await awaitsIt().catch((error) => error.stack), /at async awaitsIt/);
});
