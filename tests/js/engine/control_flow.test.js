// Scopes, iterators and resources when control leaves a statement early.

const assert = require('node:assert/strict');
const { test } = require('../harness');

/** Runs `source` as the body of a sloppy function, for syntax that this file's linter or formatter would refuse. */
const runSource = (source) => new Function(source)();
const callAll = (closures) => closures.map((closure) => closure());

/** An iterator, synchronous or asynchronous by `key`, that lists the calls of `return` in `events`. */
const createIterator = (events, next, key = Symbol.iterator) => ({
  [key]: () => ({ next, return: () => (events.push('return'), {}) }),
});

/** How many rounds of promise jobs pass before `promise` settles. */
async function countRounds(promise) {
  let isSettled = false;
  const settle = () => (isSettled = true);
  promise.then(settle, settle);
  let roundCount = 0;
  for (; !isSettled; roundCount++) await null;
  return roundCount;
}

test('continue gives each iteration its own variable', () => {
  const closures = [];
  for (let i = 0; i < 3; i++) {
    closures.push(() => i);
    if (i >= 0) continue;
  }
  outer: for (let i = 3; i++ < 5;) {
    for (const j of [10]) {
      closures.push(() => i + j);
      continue outer;
    }
  }
  assert.deepEqual(callAll(closures), [0, 1, 2, 14, 15]);
});

test('continue before a direct eval in a script gives each iteration its own variable', () => {
  const source = `var closures = [];
    outer: for (let i = 0; i < 2; i++) for (var j = 0; ; j++) { if (j) continue outer; eval('closures.push(() => i)'); }
    closures`;
  assert.deepEqual([...callAll(require('node:vm').runInNewContext(source))], [0, 1]);
});

test('an exception gives each iteration its own block variables', () => {
  const closures = [];
  for (const value of [1, 2]) {
    try {
      const copy = value;
      closures.push(() => copy);
      throw value;
    } catch {}
  }
  assert.deepEqual(callAll(closures), [1, 2]);
});

test('a finally block that continues gives each iteration its own block variables', () => {
  for (const body of [
    'try { CAPTURE; return; }',
    'try { CAPTURE; throw 0; }',
    'try { throw 0; } catch { CAPTURE; throw 0; }',
  ]) {
    const statement = body.replace('CAPTURE', 'const copy = value; closures.push(() => copy)');
    const source = `const closures = []; for (const value of [1, 2]) ${statement} finally { continue; } return closures;`;
    assert.deepEqual(callAll(runSource(source)), [1, 2], body);
  }
});

test('continue reaches each label of a loop, and no other', () => {
  assert.equal(runSource('let n = 0; a: b: c: while (n++ < 3) { for (;;) continue a; } return n;'), 4);
  assert.throws(() => runSource('a: b: { for (;;) continue a; }'), SyntaxError);
});

test('a catch pattern that throws runs the finally block', () => {
  const events = [];
  assert.throws(() => {
    try {
      throw null;
    } catch ({ code }) {
      events.push(code);
    } finally {
      events.push('finally');
    }
  }, TypeError);
  assert.deepEqual(events, ['finally']);
});

test('spread reads the iterator method once, and does not close an iterator that throws', () => {
  const events = [];
  assert.throws(() => [...createIterator(events, () => assert.fail('next'))], /next/);
  const proxy = new Proxy([], { get: (target, key) => (events.push(key), target[key]) });
  assert.deepEqual([...proxy], []);
  assert.deepEqual(events, [Symbol.iterator, 'length']);
});

test('a hole in a pattern does not read the value', () => {
  const events = [];
  const [, second] = createIterator(events, () => ({
    get value() {
      return events.push('value');
    },
  }));
  assert.deepEqual([second, events], [1, ['value', 'return']]);
});

test('return() at a yield in the head of a loop closes the iterator', () => {
  const events = [];
  function* generate(iterable) {
    try {
      for (const { missing = yield } in { key: 1 }) events.push(missing);
      for (const { missing = yield } of iterable) events.push(missing);
    } finally {
      events.push('finally');
    }
  }
  const generator = generate(createIterator(events, () => ({ value: {} })));
  generator.next();
  generator.next('key');
  assert.deepEqual(generator.return(1), { value: 1, done: true });
  assert.deepEqual(events, ['key', 'return', 'finally']);
});

test('for await does not close an iterator whose next() rejects', async () => {
  const events = [];
  await assert.rejects(async () => {
    for await (const value of createIterator(events, () => Promise.reject(1), Symbol.asyncIterator)) events.push(value);
  });
  assert.deepEqual(events, []);
});

test('for await waits for return() when its pattern throws', async () => {
  const events = [];
  const iterator = {
    next: () => ({ value: null }),
    return: () => new Promise(setImmediate).then(() => events.push('closed')),
  };
  await assert.rejects(async () => {
    for await (const { key } of { [Symbol.asyncIterator]: () => iterator }) events.push(key);
  }, TypeError);
  assert.deepEqual(events, ['closed']);
});

test('for await closes a synchronous iterator once when a value rejects', async () => {
  const events = [];
  await assert.rejects(async () => {
    for await (const value of createIterator(events, () => ({ value: Promise.reject(1) }))) events.push(value);
  });
  assert.deepEqual(events, ['return']);
});

test('yield* does not await the value that the inner return() gives', async () => {
  const value = Promise.resolve();
  const inner = { next: () => ({}), return: () => ({ done: true, value }) };
  const generator = (async function* () {
    yield* { [Symbol.asyncIterator]: () => inner };
  })();
  await generator.next();
  assert.equal((await generator.return()).value, value);
});

test('await using awaits only what the specification awaits', async () => {
  const prefix = `const sync = { [Symbol.dispose]() {} }, async = { [Symbol.asyncDispose]() {} };
    const failing = { [Symbol.dispose]() { throw 1; } };`;
  for (const [declarations, expected] of [
    ['await using a = {};', 1],
    ['await using a = null, b = null;', 2],
    ['await using a = failing;', 2],
    ['using a = sync, b = sync; await using c = async;', 2],
    ['await using a = async, b = async;', 3],
  ]) {
    assert.equal(
      await countRounds(runSource(`${prefix} return (async () => { ${declarations} })();`)),
      expected,
      declarations,
    );
  }
});
