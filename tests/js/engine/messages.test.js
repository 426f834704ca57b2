// Patches 110 to 113: the wording of errors.
const assert = require('node:assert');
const { test } = require('../harness');

function expectMessages(messages, attempt) {
  for (const [input, message] of Object.entries(messages)) assert.throws(() => attempt(input), { message }, input);
}

const evaluate = (source) => new Function('o', 'k', 'u', `'use strict'; ${source}`)({ a: {}, f: () => ({}) }, 'key');

test('names the expression that failed', () => {
  const messages = {
    'o.a.b(u ? 1 : 2, u && k)': 'o.a.b is not a function',
    'o.a[k]()': 'o.a[k] is not a function',
    'o.f(1).g()': 'o.f(...).g is not a function',
    'o.a?.b()': 'o.a?.b is not a function',
    'o.a.b(...[1])': 'o.a.b is not a function',
    'const local = 1; (() => local())()': 'local is not a function',
    [`${'o.f();'.repeat(2000)} o.last()`]: 'o.last is not a function',
    'new o.a.B()': 'o.a.B is not a constructor',
    'for (const x of o.a);': 'o.a is not iterable',
    '[...o.f()]': 'o.f is not a function or its return value is not iterable',
    'const [x] = o': 'o is not iterable',
    'const { x } = o.b': "Cannot destructure property 'x' of 'o.b' as it is undefined.",
    '(({ x }) => x)()': "Cannot destructure property 'x' of 'undefined' as it is undefined.",
  };
  expectMessages(messages, evaluate);
});

test('shows the value that was wrong', () => {
  const messages = {
    'u.x': "Cannot read properties of undefined (reading 'x')",
    'null[k] += 1': "Cannot read properties of null (reading 'key')",
    'u[k] = 1': "Cannot set properties of undefined (setting 'key')",
    'Object.freeze(o).a = 1': "Cannot assign to read only property 'a' of object '#<Object>'",
    'Object.freeze(o).z = 1': 'Cannot add property z, object is not extensible',
    'k in u': "Cannot use 'in' operator to search for 'key' in undefined",
    'x; let x': "Cannot access 'x' before initialization",
    'const x = 1; x = 2': 'Assignment to constant variable.',
    'class A {} A()': "Class constructor A cannot be invoked without 'new'",
    'class A extends u {}': 'Class extends value undefined is not a constructor or null',
    '[].map(u)': 'undefined is not a function',
    '1n + 1': 'Cannot mix BigInt and other types, use explicit conversions',
    'new Array(-1)': 'Invalid array length',
    'String.fromCodePoint(-1)': 'Invalid code point -1',
    'new Date(NaN).toISOString()': 'Invalid time value',
    'Map.prototype.get.call(o)': 'Method Map.prototype.get called on incompatible receiver #<Object>',
    'RegExp("(")': 'Invalid regular expression: /(/: Unterminated group',
    'o.a.up = o; JSON.stringify(o)':
      "Converting circular structure to JSON\n    --> starting at object with constructor 'Object'\n" +
      "    |     property 'a' -> object with constructor 'Object'\n    --- property 'up' closes the circle",
  };
  expectMessages(messages, evaluate);
});

test('says what is wrong with JSON, and where', () => {
  const messages = {
    '': 'Unexpected end of JSON input',
    undefined: '"undefined" is not valid JSON',
    '[1,]': `Unexpected token ']', "[1,]" is not valid JSON`,
    '<!DOCTYPE html><html></html>': `Unexpected token '<', "<!DOCTYPE "... is not valid JSON`,
    '{"é":1,\n}': 'Expected double-quoted property name in JSON at position 8 (line 2 column 1)',
    '1 x': 'Unexpected non-whitespace character after JSON at position 2 (line 1 column 3)',
    '"a': 'Unterminated string in JSON at position 2 (line 1 column 3)',
  };
  expectMessages(messages, JSON.parse);
});

test('words syntax errors', () => {
  const messages = {
    'a b': "Unexpected identifier 'b'",
    'f(1 2)': 'missing ) after argument list',
    '"a': 'Invalid or unexpected token',
    'let a; let a': "Identifier 'a' has already been declared",
    'import a from "a"': 'Cannot use import statement outside a module',
    'export {}': "Unexpected token 'export'",
    'await a': 'await is only valid in async functions and the top level bodies of modules',
  };
  expectMessages(messages, evaluate);
});
