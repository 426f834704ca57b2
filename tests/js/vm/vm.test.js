// Also patches 130 and 131.
const assert = require('node:assert');
const vm = require('node:vm');
const { test, spawnRuntimeSync } = require('../harness');

test('a sandbox is the global object, both ways', () => {
  const sandbox = vm.createContext({ count: 1 });
  vm.runInContext('count++; var made = 1; function f() {} let hidden = 2; implicit = 3', sandbox);
  assert.deepStrictEqual(Object.keys(sandbox).sort(), ['count', 'f', 'implicit', 'made']);
  sandbox.made = 5;
  delete sandbox.implicit;
  assert.strictEqual(vm.runInContext('[count, made, hidden, typeof implicit].join()', sandbox), '2,5,2,undefined');
  assert.throws(() => vm.runInContext('implicit', sandbox), { name: 'ReferenceError' });
  assert.strictEqual(vm.runInContext('delete count', sandbox) && 'count' in sandbox, false);
});

test('accessors, prototypes and proxies serve as sandboxes', () => {
  const written = [];
  const parent = Object.defineProperty({}, 'level', { get: () => undefined, set: (value) => written.push(value) });
  assert.strictEqual(vm.runInNewContext('level = 4; level', Object.create(parent)), undefined);
  assert.deepStrictEqual(written, [4]);
  assert.strictEqual(
    vm.runInNewContext('anything', new Proxy({}, { has: () => true, get: (_, name) => name })),
    'anything',
  );
});

test('each context has its own intrinsics', () => {
  assert.strictEqual(vm.runInNewContext('Array.prototype.extra = 1; []') instanceof Array, false);
  assert.strictEqual([].extra, undefined);
  assert.strictEqual(vm.runInNewContext('[typeof process, this === globalThis].join()'), 'undefined,true');
});

test('one script runs in many contexts', () => {
  const script = new vm.Script('(function own() { return [++n, `${own}`.length > 30] })().join()');
  const contexts = [1, 10].map((n) => vm.createContext({ n }));
  assert.deepStrictEqual(
    [...contexts, ...contexts].map((context) => script.runInContext(context)),
    ['2,true', '11,true', '3,true', '12,true'],
  );
});

test('a timeout cannot be caught, and stops a regular expression too', () => {
  for (const source of ['for (;;) try { for (;;); } catch {}', '/(a+)+b/.test("a".repeat(99))']) {
    assert.throws(() => vm.runInNewContext(source, {}, { timeout: 10 }), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
  }
  assert.strictEqual(vm.runInNewContext('for (var i = 0; i < 1e5; i++); i'), 1e5);
});

test('breakOnSigint stops the script and spares the process', () => {
  const script = 'process.kill(process.pid, "SIGINT"); for (;;);';
  const source = `try { vm.runInThisContext('${script}', { breakOnSigint: true }) } catch (error) { console.log(error.code) }`;
  assert.strictEqual(spawnRuntimeSync(['-e', source]).stdout, 'ERR_SCRIPT_EXECUTION_INTERRUPTED\n');
});

test('afterEvaluate runs promise jobs before the call returns', () => {
  const sandbox = {};
  vm.runInNewContext('(async () => { await 0; done = true })()', sandbox, { microtaskMode: 'afterEvaluate' });
  assert.strictEqual(sandbox.done, true);
});

test('a job outlives every other reference to its context', async () => {
  const later = new Promise((resolve) => vm.runInNewContext('void Promise.resolve(3).then(resolve)', { resolve }));
  assert.strictEqual(await later, 3);
});

test('code generation can be forbidden', () => {
  const context = vm.createContext({}, { codeGeneration: { strings: false } });
  for (const source of ['eval("1")', 'Function("")'])
    assert.throws(() => vm.runInContext(source, context), { name: 'EvalError' });
});

test('cached data serves only its own source, and only if whole', () => {
  const cachedData = new vm.Script('6 * 7').createCachedData();
  const damaged = cachedData.subarray(0, 20);
  const scripts = [
    new vm.Script('6 * 7', { cachedData }),
    new vm.Script('6 * 77', { cachedData }),
    new vm.Script('6 * 7', { cachedData: damaged }),
  ];
  assert.deepStrictEqual(
    scripts.map((script) => [script.cachedDataRejected, script.runInThisContext()]),
    [
      [false, 42],
      [true, 462],
      [true, 42],
    ],
  );
});

test('compileFunction takes parameters and scopes, and only a body', () => {
  assert.strictEqual(`${vm.compileFunction('return a', ['a'])}`, 'function (a) {\nreturn a\n}');
  assert.strictEqual(vm.compileFunction('return a + b', ['a'], { contextExtensions: [{ b: 1 }, { b: 2 }] })(1), 3);
  assert.throws(() => vm.compileFunction('}, process.exit(3), function () {'), { message: "Unexpected token '}'" });
});

test('an error shows its line unless told not to', () => {
  const stackOf = (options) => {
    try {
      vm.runInThisContext('1;\n null.a', { filename: 'f.js', ...options });
    } catch (error) {
      return error.stack;
    }
  };
  assert.match(stackOf(), /^f\.js:2\n null\.a\n {6}\^\n\nTypeError/);
  assert.match(stackOf({ displayErrors: false }), /^TypeError/);
});

test('import() needs the default loader', async () => {
  await assert.rejects(vm.runInThisContext('import("node:os")'), { code: 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING' });
  const options = { importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER };
  assert.strictEqual((await vm.runInThisContext('import("node:vm")', options)).default, vm);
});

test('a context that nothing holds is freed', () => {
  const source = `const ref = (() => new WeakRef(vm.runInNewContext('this.self = this; Object', {})))();
    setTimeout(() => { gc(); gc(); console.log(ref.deref()) })`;
  assert.strictEqual(spawnRuntimeSync(['--expose-gc', '-e', source]).stdout, 'undefined\n');
});

test('--disable-proto applies to new contexts', () => {
  const { stdout } = spawnRuntimeSync(['--disable-proto=delete', '-p', 'vm.runInNewContext("`__proto__` in {}")']);
  assert.strictEqual(stdout, 'false\n');
});

test('--expose-gc applies to new contexts, also when it is set at run time', () => {
  const expression = 'vm.runInNewContext("typeof gc")';
  assert.strictEqual(spawnRuntimeSync(['-p', expression]).stdout, 'undefined\n');
  assert.strictEqual(spawnRuntimeSync(['--expose-gc', '-p', expression]).stdout, 'function\n');
  const source = `v8.setFlagsFromString('--expose_gc');
    const collectGarbage = vm.runInNewContext('gc');
    const ref = (() => { const cycle = {}; cycle.self = cycle; return new WeakRef(cycle) })();
    setTimeout(() => { collectGarbage(); console.log(ref.deref()) })`;
  assert.strictEqual(spawnRuntimeSync(['-e', source]).stdout, 'undefined\n');
});
