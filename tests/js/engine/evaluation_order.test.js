// What an expression evaluates, in which order, and in which mode.

const assert = require('node:assert/strict');
const { test } = require('../harness');

/** Runs `source` as the body of a sloppy function. */
const runSource = (source) => new Function(source)();

test('an object literal spreads the characters of a string', () => {
  assert.deepEqual({ ...'ab', ...1, ...null }, { 0: 'a', 1: 'b' });
  assert.equal(Object.keys({ ...('a'.repeat(600) + 'b'.repeat(600)) }).length, 1200);
});

test('an object spread skips a property that a getter deletes', () => {
  const source = {
    get first() {
      return delete source.second;
    },
    second: 2,
  };
  assert.deepEqual({ ...source }, { first: true });
});

test('a computed key is converted before its value is evaluated', () => {
  const events = [];
  const key = { toString: () => events.push('key') };
  assert.deepEqual({ [key]: events.push('value') }, { 1: 2 });
});

test('the Array constructor ignores inherited accessors', () => {
  class List extends Array {
    get 0() {
      return 'inherited';
    }
  }
  assert.equal(new List('a', 'b')[0], 'a');
});

test('an optional call works inside with', () => {
  assert.deepEqual(runSource('let missing; with ({ x: 1, f() { return this.x; } }) return [f?.(), missing?.()];'), [
    1,
    undefined,
  ]);
});

test('an assignment to an uninitialized variable throws a ReferenceError', () => {
  for (const assignment of ['x = 1;', '(() => { x = 1; })();', 'with ({}) x = 1;', 'eval("x = 1");']) {
    assert.throws(() => runSource(`${assignment} const x = 0;`), ReferenceError, assignment);
    assert.throws(() => runSource(`${assignment} let x;`), ReferenceError, assignment);
    assert.throws(() => runSource(`const x = 0; ${assignment}`), TypeError, assignment);
  }
});

test('an assignment to a constant inside with evaluates its right side first', () => {
  assert.equal(runSource('const x = 0; let count = 0; try { with ({}) x = ++count; } catch {} return count + x;'), 1);
});

test('the heritage and the keys of a class are strict in a sloppy function', () => {
  assert.throws(() => runSource('class A extends (Object.freeze({}).x = Object) {}'), TypeError);
  assert.throws(() => runSource('class A { [undeclaredName = 1]() {} }'), ReferenceError);
  const sloppyStore = 'Object.freeze({}).x = 1; return true;';
  assert.ok(runSource(`class A { [({}).x = 1]() {} } ${sloppyStore}`));
  assert.ok(runSource(`try { class A { [null.x = 1]() {} } } catch {} ${sloppyStore}`));
});

test('an assignment to a global constant inside with evaluates its right side first', () => {
  const { runInNewContext } = require('node:vm');
  assert.equal(runInNewContext('const x = 0; var count = 0; try { with ({}) x = ++count; } catch {} count + x'), 1);
  assert.throws(() => runInNewContext('with ({}) x++; let x;'), { name: 'ReferenceError' });
});

test('a function in a block does not replace a destructured parameter', () => {
  assert.equal(runSource('return (function ({ x }) { { function x() {} } return x; })({ x: 1 });'), 1);
  assert.equal(runSource('return (function ({ x = 1 }) { { function x() {} } return x; })({});'), 1);
});

test('a slash after a template or a keyword property is a division, in a pattern too', () => {
  assert.equal(runSource('const { x = `${8}` / 2 } = {}; return x;'), 4);
  assert.equal(runSource('const o = { default: 8 }; return ((x = o.default / 2) => x)();'), 4);
  assert.equal(runSource('const [x = `${/[(]/.source}`] = []; return x;'), '[(]');
});

test('a store past the end respects a read-only length when the array has spare capacity', () => {
  const list = [];
  list.push(1);
  Object.defineProperty(list, 'length', { writable: false });
  list[1] = 2;
  assert.deepEqual(list, [1]);
});

test('strict code cannot assign to the name of a sloppy function expression', () => {
  const assignment = "(() => { 'use strict'; f = 1; })();";
  assert.throws(() => runSource(`(function f() { ${assignment} })();`), TypeError);
  assert.throws(() => runSource(`(function f() { with ({}) ${assignment} })();`), TypeError);
  assert.equal(runSource('return (function f() { (() => { f = 1; })(); return typeof f; })();'), 'function');
});

test('the parameter list and the body share a parameter, unless the body redeclares it', () => {
  for (const [definition, expected] of [
    ['(a, b = (a = 2)) => a', 2],
    ['(a, b = eval("a = 2")) => a', 2],
    ['(a, get = () => a) => { a = 2; return get(); }', 2],
    ['(a, set = () => (a = 2)) => { set(); return (() => a)(); }', 2],
    ['(_, { a } = { a: 1 }, get = () => a) => { a++; return get(); }', 2],
    ['(a, get = () => a) => { var a = 2; return get(); }', 1],
    ['(a, get = () => a) => { function a() {} return get() + typeof a; }', '1function'],
    ['(a, b = (a = 2)) => { var a; return a; }', 2],
    ['(a, get = () => a) => { a = 2; return (() => eval("a"))(); }', 2],
  ]) {
    assert.equal(runSource(`return (${definition})(1);`), expected, definition);
  }
});
