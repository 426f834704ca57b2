// Patches 102 to 105 and 132: positions, stack traces and call sites.
const assert = require('node:assert');
const util = require('node:util');
const vm = require('node:vm');
const { test } = require('../harness');

/** The frames within `source` of the error that it makes or throws. */
function frames(source, options) {
  let error;
  try {
    error = vm.runInThisContext(`{${source}}`, { filename: 'f.js', columnOffset: 0, displayErrors: false, ...options });
  } catch (thrown) {
    error = thrown;
  }
  const lines = error.stack.split('\n').filter((line) => line.startsWith('    at '));
  return lines.slice(0, lines.findLastIndex((line) => line.includes('f.js')) + 1).map((line) => line.slice(7));
}

function withHook(hook, body) {
  const saved = Error.prepareStackTrace;
  Error.prepareStackTrace = hook;
  try {
    return body();
  } finally {
    Error.prepareStackTrace = saved;
  }
}

test('locates the operation that failed', () => {
  const places = {
    'const o = {};\no.a.b': '2:5',
    'const o = {};\no.f(1, o, 3)': '2:3',
    'const o = {};\no["f"](1)': '2:7',
    'const o = {};\no.a.b = 1': '2:7',
    '\n  new Error(String(1))': '2:3',
    '\n1 + Symbol()': '2:3',
    '\nconst { a } = null': '2:9',
    '\n"é😀" + missing': '2:9',
    '\n  if (missing);': '2:3',
    '`a\nb` + missing': '2:6',
  };
  for (const [source, place] of Object.entries(places)) assert.deepStrictEqual(frames(source), [`f.js:${place}`]);
});

test('adds the column offset to the first line alone', () => {
  assert.deepStrictEqual(frames('new Error()', { lineOffset: 4, columnOffset: 10 }), ['f.js:5:12']);
  assert.deepStrictEqual(frames('\nnew Error()', { lineOffset: 4, columnOffset: 10 }), ['f.js:6:1']);
});

test('names functions, methods and constructors', () => {
  const names = {
    'const f = () => Error(); f()': 'f',
    'class A { m() { return Error() } } new A().m()': 'A.m',
    'class A { static s() { return Error() } } A.s()': 'A.s',
    'class A { constructor() { throw Error() } } new A()': 'new A',
    '({ a: function b() { return Error() } }).a()': 'Object.b [as a]',
    '({ get a() { return Error() } }).a': 'get a',
    'const o = {}; o.p = function () { return Error() }; (0, o.p)()': 'o.p',
    'const K = function () {}; K.prototype.p = function () { return Error() }; new K().p()': 'K.p',
    '(function f() { return Error() }).call([])': 'Array.f',
  };
  for (const [source, name] of Object.entries(names)) assert.strictEqual(frames(source)[0].split(' (')[0], name);
  assert.deepStrictEqual(frames('[1].map(() => Error())[0]'), ['f.js:1:16', 'Array.map (<anonymous>)', 'f.js:1:6']);
});

test('an inferred name is not the name of the function', () => {
  const holder = {};
  holder.f = () => {};
  assert.strictEqual(holder.f.name, '');
});

test('says where evaluated code came from', () => {
  assert.strictEqual(frames('eval("Error()")')[0], 'eval (eval at <anonymous> (f.js:1:2), <anonymous>:1:1)');
  assert.strictEqual(frames('eval("Error()\\n//# sourceURL=made.js")')[0], 'eval (made.js:1:1)');
});

test('starts below the constructors of a subclass', () => {
  assert.deepStrictEqual(frames('class E extends Error {}\nnew E()'), ['f.js:2:1']);
});

test('goes on through the functions that await', async () => {
  async function inner() {
    await null;
    return new Error();
  }
  async function outer() {
    return await Promise.all([0, inner()]);
  }
  const [, error] = await outer();
  assert.match(error.stack, /\n {4}at inner .*\n(.*\n)* {4}at async Promise.all \(index 1\)\n {4}at async outer /);
});

test('stack is an own, hidden, writable property', () => {
  const error = new TypeError('wet');
  assert.deepStrictEqual(Object.getOwnPropertyNames(error), ['stack', 'message']);
  assert.deepStrictEqual(Object.keys(error), []);
  assert.strictEqual('stack' in Error.prototype, false);
  assert.match(Object.create(error).stack, /^TypeError: wet\n/);
  error.message = 'dry';
  assert.match(error.stack, /^TypeError: wet\n/);
  error.stack = 7;
  assert.strictEqual(error.stack, 7);
});

test('obeys Error.stackTraceLimit', () => {
  const deep = (n) => (n === 0 ? new Error('e') : [deep(n - 1)][0]);
  const saved = Error.stackTraceLimit;
  const stacks = [0, 100, undefined].map((limit) => {
    Error.stackTraceLimit = limit;
    return deep(200).stack;
  });
  Error.stackTraceLimit = saved;
  assert.deepStrictEqual([stacks[0], stacks[1].split('\n').length, stacks[2]], ['Error: e', 101, undefined]);
});

test('captures a stack on any object, below a function', () => {
  const holder = { name: 'Fault', message: 'dry' };
  const skipped = () => Error.captureStackTrace(holder, skipped);
  const kept = () => skipped();
  kept();
  assert.match(holder.stack, /^Fault: dry\n {4}at kept /);
  assert.deepStrictEqual(Reflect.ownKeys(holder), ['name', 'message', 'stack']);
  Error.captureStackTrace(holder, () => {});
  assert.strictEqual(holder.stack, 'Fault: dry');
  assert.throws(() => Error.captureStackTrace(Object.freeze({})), TypeError);
});

test('prepareStackTrace gets call sites once, on the first read', () => {
  const pump = {
    start() {
      return new Error();
    },
  };
  const error = pump.start();
  const [site] = withHook(
    (_, sites) => sites,
    () => error.stack,
  );
  assert.strictEqual(error.stack[0], site);
  assert.deepStrictEqual(
    [site.getFileName(), site.getTypeName(), site.getMethodName()],
    [__filename, 'Object', 'start'],
  );
  assert.deepStrictEqual([site.getThis(), site.getFunction()], [pump, pump.start]);
  assert.strictEqual(site.getEnclosingLineNumber(), site.getLineNumber() - 1);
});

test('an error within prepareStackTrace has a plain stack, and a throw reaches the reader', () => {
  const read = () => new Error('outer').stack;
  assert.match(
    withHook(() => new Error('inner').stack, read),
    /^Error: inner\n {4}at /,
  );
  assert.throws(() => withHook(() => assert.fail('broken'), read), { message: 'broken' });
});

test('util.getCallSites ignores the settings of Error', () => {
  const named = () => util.getCallSites(1);
  const sites = withHook(assert.fail, named);
  assert.deepStrictEqual(
    sites.map((site) => [site.functionName, site.scriptName]),
    [['named', __filename]],
  );
});
