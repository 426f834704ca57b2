const assert = require('node:assert/strict');
const { test } = require('../harness');

const DONE = { done: true, value: undefined };
const getOutcomes = async (promises) =>
  (await Promise.allSettled(promises)).map(({ value, reason }) => value ?? reason);

test('an async generator answers every call that was queued before it completed', async () => {
  const iterator = (async function* () {
    await undefined;
  })();
  const calls = [iterator.next(), iterator.next(), iterator.throw('thrown'), iterator.next()];
  assert.deepEqual(await getOutcomes(calls), [DONE, DONE, 'thrown', DONE]);
});

test('an async generator answers the calls that are queued behind return', async () => {
  const iterator = (async function* () {})();
  const calls = [iterator.return(1), iterator.next(), iterator.return(Promise.reject('rejected')), iterator.next()];
  assert.deepEqual(await getOutcomes(calls), [{ done: true, value: 1 }, DONE, 'rejected', DONE]);
});

test('yield* forwards a rejected argument of return() to the inner iterator', async () => {
  const respond = (method) => (argument) => ({ done: false, value: [method, argument] });
  const inner = { next: respond('next'), throw: respond('throw'), return: respond('return') };
  const iterator = (async function* () {
    yield* { [Symbol.asyncIterator]: () => inner };
  })();
  await iterator.next();
  // V8 calls next(), and so departs from the specification.
  const expectedMethod = process.versions.mote ? 'throw' : 'next';
  assert.deepEqual(await iterator.return(Promise.reject(5)), { done: false, value: [expectedMethod, 5] });
  assert.deepEqual(await iterator.return(Promise.resolve(6)), { done: false, value: ['return', 6] });
});
