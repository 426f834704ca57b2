const assert = require('node:assert');
const { test } = require('../harness');

async function* counted(log, name) {
  try {
    yield* [1, 2, 3];
  } finally {
    await new Promise(setImmediate);
    log.push(name);
  }
}

test('a throw waits for each iterator to close', async () => {
  const log = [];
  try {
    for await (const _ of counted(log, 'outer')) for await (const n of counted(log, 'inner')) throw n;
  } catch (thrown) {
    log.push(thrown);
  }
  assert.deepStrictEqual(log, ['inner', 'outer', 1]);
});

test('a throw outlives a return() that is missing or fails, which is called once', async () => {
  let calls = 0;
  for (const close of [undefined, () => Promise.reject(++calls), () => assert.fail(`${++calls}`)]) {
    const iterable = { [Symbol.asyncIterator]: () => ({ next: () => ({ done: false }), return: close }) };
    await assert.rejects(async () => {
      for await (const _ of iterable) throw new Error('body');
    }, /body/);
  }
  assert.equal(calls, 2);
});

test('continue, break and return leave nested loops in order', async () => {
  const log = [];
  async function* run() {
    rows: for await (const row of counted(log, 'rows')) {
      for await (const cell of counted(log, row)) {
        if (cell === 1) continue;
        if (row === 1) continue rows;
        if (row === 2) break;
        try {
          return 10 + (yield cell);
        } finally {
          log.push('finally');
        }
      }
    }
  }
  const iterator = run();
  assert.equal((await iterator.next()).value, 2);
  assert.equal((await iterator.next(5)).value, 15);
  assert.deepStrictEqual(log, [1, 2, 'finally', 3, 'rows']);
});
