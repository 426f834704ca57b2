// The interpreter's short cuts. The code under test is in strings, so that it stays exactly as written.
const assert = require('node:assert/strict');
const { test } = require('../harness');

const run = (body, ...args) => new Function(body)(...args);
const gives = (body, expected) => assert.deepEqual(run(body), expected, body);

test('let and const still throw before their declaration', () => {
  for (const body of [
    'x; let x',
    'let x = x',
    'let [a = b, b] = []',
    'switch (1) { case 0: let x; case 1: x = 1 }',
    'for (let i = 0; i < 2; i++) { if (i) x; let x = 1 }',
    'for (const x of [x]);',
    'for (const [a = b, b] of [[]]);',
    'f(); let x; function f() { x }',
    'eval("x"); let x',
  ]) {
    assert.throws(() => run(body), ReferenceError, body);
  }
  gives('const r = []; for (let i = 0; i < 2; i++) { let x; r.push(x); x = 1 } return r', [undefined, undefined]);
  gives('const r = []; for (let i = 0; i < 2; i++) r.push(() => i); return r.map((f) => f())', [0, 1]);
});

test('undefined can be shadowed', () => {
  gives('return ((undefined) => undefined)(1)', 1);
  gives('with ({ undefined: 2 }) return undefined', 2);
  gives('eval("var undefined = 3"); return undefined', 3);
});

test('calls pass missing and extra arguments, through call and bind too', () => {
  gives('function f(a, b) { a = 0; return [this + 1, b] } return f.call(1, 2, 3, 4)', [2, 3]);
  gives('function f(a, b) { return [this.x, a, b] } return f.bind({ x: 1 }).bind({}).call(0, 2)', [1, 2, undefined]);
  gives('function f(a) { return [this + 1, a] } return f.call.call(f, 1, 2)', [2, 2]);
  gives('function* g(a) { a = 0; yield [...arguments] } return g(1, 2).next().value', [0, 2]);
  gives('function F() { this.x = 1; return 2 } function G() { return [3] } return [new F().x, new G()]', [1, [3]]);
  gives('const o = { get x() { throw 1 } }; try { [0, o.x] } catch (e) { return e }', 1);
});

test('deep recursion works, and endless recursion is an error that can be caught', () => {
  gives('const f = (n) => (n ? 1 + f(n - 1) : 0); return f(5000)', 5000);
  for (const body of [
    '(function f() { f() })()',
    '({ get x() { return this.x } }).x',
    'new (function F() { new F() })()',
  ]) {
    assert.throws(() => run(body), RangeError);
  }
});

test('a function with hundreds of variables keeps them apart', () => {
  const names = Array.from({ length: 1200 }, (_, i) => `v${i}`);
  const sum = new Function(
    'a',
    'b',
    `let ${names.map((name, i) => `${name} = ${i}`)}; v254++; return a + ${names.join('+')}`,
  );
  assert.equal(sum(1), 719402);
});

test('arguments is the same whether or not its object was made', () => {
  assert.deepEqual(run('return [arguments.length, arguments[0], arguments[2]]', 'a'), [1, 'a', undefined]);
  gives(
    'function f(a) { const n = arguments[0]; arguments[0] = 2; return [n, a, arguments[0]] } return f(1)',
    [1, 2, 2],
  );
  gives('function f(a) { a = 2; return arguments[0] } return f(1)', 2);
  gives('function f(a) { "use strict"; a = 2; return arguments[0] } return f(1)', 1);
  gives('function f(a) { (() => a++)(); return Math.max.apply(0, arguments) } return f(1, 0)', 2);
  gives('function f() { arguments.length = 1; return Math.max.apply(0, arguments) } return f(1, 5)', 1);
  gives('function f() { return ({ apply: (_, all) => all.length }).apply(0, arguments) } return f(1, 2)', 2);
});

test('a comparison gives the same with a constant, a variable or a computed operand', () => {
  const literals = [
    '0',
    '1',
    '-1',
    '300',
    '2147483647',
    '0.5',
    '-0',
    'NaN',
    '"1"',
    '"a"',
    '""',
    '1n',
    'null',
    'undefined',
    'true',
  ];
  for (const operator of ['==', '!=', '===', '!==', '<', '<=', '>', '>=', '+', '-', '&']) {
    const general = new Function('a', 'b', `return [a][0] ${operator} [b][0]`);
    for (const right of literals) {
      const fused = new Function(
        'a',
        'b',
        `return [a ${operator} ${right}, [a][0] ${operator} b, a ${operator} ${right} ? 1 : 0]`,
      );
      for (const left of literals) {
        if ('+-&'.includes(operator) && `${left}${right}`.includes('1n')) continue;
        const [a, b] = run(`return [${left}, ${right}]`);
        const expected = general(a, b);
        assert.deepEqual(fused(a, b), [expected, expected, expected ? 1 : 0], `${left} ${operator} ${right}`);
      }
    }
  }
  gives('const f = (x) => x + 1; return [f(2147483647), 0.5 < 1, 2 ** 32 + 5 | 0, -1.5 >>> 0]', [
    2147483648,
    true,
    5,
    4294967295,
  ]);
});

test('switch compares strictly, whatever the representation', () => {
  const pick = new Function(
    'x',
    'switch (x) { case 1: case 2: return "low"; case 300: return "high"; case "ab": return "text" }',
  );
  const values = [1, 2, Math.sqrt(4.0), 0.5 * 600, '1', ['a', 'b'].join(''), 3, null];
  assert.deepEqual(values.map(pick), ['low', 'low', 'low', 'high', undefined, 'text', undefined, undefined]);
});

test('appending to a string leaves its other holders alone', () => {
  gives('let s = "a".repeat(2); s += "b"; const t = s; s += "c"; s += s; return [t, s]', ['aab', 'aabcaabc']);
  gives('const o = { s: "x".repeat(2) }; o.s += "y"; const m = new Set([o.s]); o.s += "€"; return [...m, o.s]', [
    'xxy',
    'xxy€',
  ]);
  gives('const o = Object.freeze({ s: "x".repeat(2) }); for (let i = 0; i < 3; i++) o.s += "y"; return o.s', 'xx');
  gives('let s = "k".repeat(2); new Map().get(s); s += "!"; return new Map([["kk!", 1]]).get(s)', 1);
  gives('let s = "x".repeat(2); const f = () => { s = "new"; return "y" }; s += f(); return s', 'xxy');
});

test('a long concatenation compares like a flat string', () => {
  const strings = 'const parts = ["x".repeat(9000), "y".repeat(600)], a = parts[0] + parts[1], b = parts.join("");';
  gives(`${strings} return [a == b, b != a, a === b, a <= b, a < b, [a].indexOf(b)]`, [
    true,
    false,
    true,
    true,
    false,
    0,
  ]);
});

test('for-of sees an array change, and a replaced iterator', () => {
  gives('const a = [1, 2, 3], r = []; for (const x of a) { r.push(x); if (x === 1) a.pop() } return r', [1, 2]);
  gives('const r = []; for (const x of [1, , 3]) r.push(x); return r', [1, undefined, 3]);
  gives(
    `const p = Object.getPrototypeOf([].values()), next = p.next;
    p.next = () => ({ done: true });
    try { const [x] = [1]; return x } finally { p.next = next }`,
    undefined,
  );
});

test('brackets and operators parse the same inside a large source', () => {
  const padding = `/*${' '.repeat(2000)}*/`;
  gives(`${padding} let a, b; return [[([a] = [1]), ({ b } = { b: 2 }), ((c) => c)(3), (function () {}, 4)], a, b]`, [
    [[1], { b: 2 }, 3, 4],
    1,
    2,
  ]);
  gives('return [1 + 2 * 3 - 4, 8 >> 1 + 1, 1 | 2 ^ 3 & 4, 1 < 2 == 2 > 1, 9 - 3 - 2, 010, 1e1, 1_0]', [
    3,
    2,
    3,
    true,
    4,
    8,
    10,
    10,
  ]);
  gives('class A { #x; static has(o) { return 1 & #x in o === true } } return A.has(new A())', 1);
});

test('every function prints as it was written', () => {
  const parts = ['function (é) { return () => "ü" }', 'class A { m() {} }', 'async (a) => a'];
  const [outer, ...others] = run(`/* ö */ return [${parts}]`);
  assert.deepEqual([outer, ...others, outer()].map(String), [...parts, '() => "ü"']);
});

test('the functions that the engine has in JavaScript work and look native', async () => {
  assert.deepEqual(await Array.fromAsync([Promise.resolve(1)]), [1]);
  assert.match(String(Array.fromAsync), /\[native code\]/);
});
