// Conditions are threaded and fused: each must agree with the same logic done step by step.
const assert = require('node:assert/strict');
const { test } = require('../harness');

const VALUES = [undefined, null, 0, 1, 2, 0.5, NaN, '', 'a', '1', true, false, {}, () => {}, 1n];

test('every mix of &&, || and ! takes the right branch, and evaluates no more than it should', () => {
  const shapes = (depth) => {
    if (depth === 0) return [['leaf']];
    const smaller = shapes(depth - 1).slice(0, 7);
    const pairs = smaller.flatMap((left) => smaller.flatMap((right) => ['&&', '||'].map((op) => [op, left, right])));
    return [['leaf'], ['!', ['leaf']], ...pairs, ...pairs.map((pair) => ['!', pair])];
  };
  const print = ([op, left, right]) =>
    op === 'leaf' ? 'next()' : op === '!' ? `!${print(left)}` : `(${print(left)} ${op} ${print(right)})`;
  const evaluate = ([op, left, right], next) => {
    if (op === 'leaf') return next();
    const first = evaluate(left, next);
    if (op === '!') return !first;
    return Boolean(first) === (op === '&&') ? evaluate(right, next) : first;
  };
  const outcome = (body, bits) => {
    let used = 0;
    return [body(() => ((bits >> used++) & 1 ? used : '')), used];
  };
  for (const shape of shapes(2)) {
    const text = print(shape);
    const asValue = new Function('next', `return ${text}`);
    const asTests = [
      `if (${text}) return true; return false`,
      `do { if (next.done) return true; next.done = true } while (${text}); return false`,
    ].map((body) => new Function('next', body));
    for (let bits = 0; bits < 16; bits++) {
      const [value, used] = outcome((next) => evaluate(shape, next), bits);
      assert.deepEqual(outcome(asValue, bits), [value, used], text);
      for (const body of asTests) assert.deepEqual(outcome(body, bits), [Boolean(value), used], text);
    }
  }
});

test('a test of a variable, a closure variable or a property agrees with one of a call', () => {
  const tests = ['X === Y', 'X !== Y', 'X < Y', 'X & Y', 'X === null', 'X !== undefined', "X === 'a'", "X != '1'"];
  tests.push("typeof X === 'function'", "typeof X !== 'string'", 'X', 'X?.length', 'X?.[0]');
  const attempt = (body, ...args) => {
    try {
      return body(...args)(...args);
    } catch (error) {
      return error.name;
    }
  };
  const compile = (text, x, y) => {
    const code = text.replace('X', x).replace('Y', y);
    const holders = 'const plain = { a }, heir = Object.create(plain), guarded = { get a() { return outerA } };';
    return new Function('outerA', 'outerB', `return (a, b) => { ${holders} return [${code}, ${code} ? 1 : 2] }`);
  };
  for (const text of tests) {
    const slow = compile(text, '[a].pop()', '[b].pop()');
    const forms = ['a', 'plain.a', 'heir.a', 'guarded.a'].flatMap((x) =>
      ['b', 'outerB'].map((y) => compile(text, x, y)),
    );
    for (const a of VALUES) {
      for (const b of text.includes('Y') ? [undefined, 1, 2, 0.5, 'a', 1n] : [0]) {
        const expected = attempt(slow, a, b);
        for (const form of forms) assert.deepEqual(attempt(form, a, b), expected, `${form} with ${a}, ${b}`);
      }
    }
  }
});

test('a fused read of a constant still waits for its declaration', () => {
  const uses = [(x) => x === late, (x) => -x === late, (x) => x & late, (x) => late(x)];
  for (const use of uses) assert.throws(() => use(1), { name: 'ReferenceError', message: /'late'/ });
  const late = 1;
});

test('an argument is updated in place, and a sloppy `arguments` follows it', () => {
  function update(count, text) {
    count++;
    count += 2;
    text += '!';
    return [count, text, ...arguments];
  }
  assert.deepEqual(update(2 ** 31 - 2, 'a'), [2 ** 31 + 1, 'a!', 2 ** 31 + 1, 'a!']);
  const grow = (text) => {
    text += '!';
    text += '?';
    return text;
  };
  const shared = 'x'.repeat(20);
  assert.deepEqual([grow(shared), shared], [`${'x'.repeat(20)}!?`, 'x'.repeat(20)]);
});
