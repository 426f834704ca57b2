const assert = require('node:assert');
const { test, mustNotCall } = require('../harness');

test('a string message is a format string', () => {
  assert.throws(() => assert.equal(1, 2, '%s is not %d', 'one', 2), {
    message: 'one is not 2',
    generatedMessage: false,
  });
  assert.throws(() => assert(false, 'row %d', 3), { message: 'row 3' });
  assert.throws(() => assert.match('a', /b/, 'row %d', 3), { message: 'row 3' });
  assert.throws(() => assert(false, '100%%'), { message: '100%%' });
});

test('a message function runs only on failure', () => {
  assert.equal(1, 1, mustNotCall());
  assert.throws(() => assert.equal(1, 2, (actual, expected) => `${actual}/${expected}`), { message: '1/2' });
  assert.throws(() => assert.equal(1, 2, () => 5), { message: '1 == 2' });
  assert.throws(() => assert.equal(1, 2, () => JSON.parse('{')), { message: '1 == 2' });
});

test('other messages are rejected', () => {
  assert.throws(() => assert.equal(1, 2, 5), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => assert.equal(1, 2, new Error(), 1), { code: 'ERR_AMBIGUOUS_ARGUMENT' });
  assert.throws(() => assert.ok(0, () => '', 1), { code: 'ERR_AMBIGUOUS_ARGUMENT' });
});

test('fail takes only a message, and there is no CallTracker', () => {
  assert.throws(() => assert.fail('first', 'second'), { message: 'first', actual: undefined, operator: 'fail' });
  assert.equal('CallTracker' in assert, false);
});

test('invalid dates are equal, and distinct promises are not', () => {
  assert.deepStrictEqual(new Date(Number.NaN), new Date(Number.NaN));
  assert.notDeepEqual(Promise.resolve(), Promise.resolve());
});
