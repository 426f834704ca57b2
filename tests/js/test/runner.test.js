// requires: tools
const assert = require('node:assert');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const PRELUDE = "const { test, describe, it, before, after, beforeEach, afterEach } = require('node:test');\n";

/** Runs test files, and returns the status with the report's lines of results and of logging. */
function report(files, args = [Object.keys(files)[0]]) {
  const cwd = createTempDirectory(
    Object.fromEntries(Object.entries(files).map(([name, source]) => [name, PRELUDE + source])),
  );
  const { status, stdout } = spawnRuntimeSync(['--test-reporter=tap', ...args], { cwd });
  return { status, stdout, results: stdout.match(/^ *(?:not )?ok .*/gm), log: stdout.match(/(?<=^log ).*/gm) };
}

test('hooks run around tests, outermost first', () => {
  const { status, log } = report({
    'a.js': `const say = (text) => () => console.log('log', text);
      beforeEach(say('outer')); after(say('end'));
      describe('s', () => { before(say('before')); beforeEach(say('inner')); afterEach(say('tidy')); it('t', say('test')); });`,
  });
  assert.deepStrictEqual([status, log], [0, ['before', 'outer', 'inner', 'test', 'tidy', 'end']]);
});

test('a failing subtest fails its parent and the process, and a todo does not', () => {
  const failing = report({
    'a.js': "test('p', async (t) => { await t.test('c', () => { throw 1; }); }); test.skip('s');",
  });
  assert.deepStrictEqual(
    [failing.status, failing.results],
    [1, ['    not ok 1 - c', 'not ok 1 - p', 'ok 2 - s # SKIP']],
  );
  assert.equal(report({ 'a.js': "test.todo('t', () => { throw 1; });" }).status, 0);
});

test('tests that hang, overrun, throw late or miss their plan fail', () => {
  const { status, results } = report({
    'a.js': `test('slow', { timeout: 1 }, () => new Promise((done) => setTimeout(done, 200)));
      test('late', (t, done) => { setImmediate(() => { throw new Error('x'); }); });
      test('plan', (t) => { t.plan(2); t.assert.ok(true); });
      test('hangs', () => new Promise(() => {}));`,
  });
  assert.deepStrictEqual(
    [status, results],
    [1, ['not ok 1 - slow', 'not ok 2 - late', 'not ok 3 - plan', 'not ok 4 - hangs']],
  );
});

test('a failing before hook cancels the suite', () => {
  const { results, log } = report({
    'a.js': "describe('s', () => { before(() => { throw 1; }); it('t', () => console.log('log ran')); });",
  });
  assert.deepStrictEqual([results, log], [['    not ok 1 - t', 'not ok 1 - s'], null]);
});

test('concurrent tests report in the order of their declaration', () => {
  const { results } = report({
    'a.js': `describe('s', { concurrency: 2 }, () => {
      const { promise, resolve } = Promise.withResolvers();
      it('waits', () => promise); it('frees', () => resolve());
    });`,
  });
  assert.deepStrictEqual(results, ['    ok 1 - waits', '    ok 2 - frees', 'ok 1 - s']);
});

test('only and name patterns choose tests', () => {
  const files = {
    'a.js': "test('a'); describe('s', () => { it.only('b'); it('c'); });",
    'b.js': "test('a'); test('b');",
  };
  assert.deepStrictEqual(report(files).results, ['    ok 1 - b', 'ok 1 - s']);
  assert.deepStrictEqual(report(files, ['--test-name-pattern=^b', 'b.js']).results, ['ok 1 - b']);
});

test('--test finds files, and counts one that crashes', () => {
  const files = {
    'a.test.js': "test('a');",
    'test/b.js': 'process.exit(3);',
    'other.js': "test('no');",
    'node_modules/x.test.js': "test('no');",
  };
  const { status, results, stdout } = report(files, ['--test']);
  assert.deepStrictEqual([status, results], [1, ['ok 1 - a', 'not ok 2 - test/b.js']]);
  assert.match(stdout, /^# pass 1\n# fail 1$/m);
});

test('a snapshot that was written is compared afterwards', () => {
  const cwd = createTempDirectory({
    'a.js': `${PRELUDE}test('t', (t) => t.assert.snapshot({ text: process.env.TEXT }));`,
  });
  const status = (text, ...flags) => spawnRuntimeSync([...flags, 'a.js'], { cwd, env: { TEXT: text } }).status;
  assert.deepStrictEqual([status('`\\', '--test-update-snapshots'), status('`\\'), status('other')], [0, 0, 1]);
});

test('without isolation the files share a process, and one that cannot load fails alone', () => {
  const cwd = createTempDirectory({
    'a.test.js': 'globalThis.seen = 1; require("node:test")("a", () => {})',
    'b.test.mjs': 'import test from "node:test"; test("b", (t) => t.assert.equal(seen, 1))',
    'c.test.js': 'if (',
  });
  const { status, stdout } = spawnRuntimeSync(['--test', '--test-isolation=none', '--test-reporter=junit'], { cwd });
  assert.equal(status, 1);
  assert.match(stdout, /<!-- pass 2 -->\s+<!-- fail 1 -->/);
  const source = `require('node:test').run({ isolation: 'none', testNamePatterns: [/^a$/] })
    .on('test:pass', ({ name }) => console.log(name))`;
  assert.equal(spawnRuntimeSync(['-e', source], { cwd }).stdout, 'a\n');
});

test('--test-shard takes a share of the files', () => {
  const cwd = createTempDirectory({ 'a.test.js': '', 'b.test.js': '', 'c.test.js': '' });
  const passed = (part) =>
    spawnRuntimeSync(['--test', '--test-shard', part, '--test-reporter=tap'], { cwd }).stdout.match(
      /(?<=^ok \d - )./gm,
    );
  assert.deepEqual([passed('1/2'), passed('2/2')], [['a', 'c'], ['b']]);
});

test('a runner that is told to stop takes its children along', () => {
  const cwd = createTempDirectory({
    'a.test.js': `process.on('SIGTERM', () => process.exit(require('fs').writeFileSync('told', '')));
      process.kill(process.ppid, 'SIGTERM');
      setTimeout(() => {}, 60000);`,
  });
  assert.equal(spawnRuntimeSync(['--test'], { cwd }).status, 1);
  const wait = 'for (const end = Date.now() + 20000; !fs.existsSync("told"); ) if (Date.now() > end) process.exit(1)';
  assert.equal(spawnRuntimeSync(['-e', wait], { cwd }).status, 0);
});

test('a todo needs no reason', () => {
  assert.equal(report({ 'a.js': "test('t', { todo: '' }, () => { throw 1; });" }).status, 0);
});

test('a reporter is imported, so it may be a URL and may await', () => {
  const cwd = createTempDirectory({
    'a.js': 'require("node:test")("a", () => {})',
    'reporter.mjs': `await 0;
      export default async function* (events) { for await (const e of events) if (e.type === 'test:pass') yield e.data.name; }`,
  });
  for (const reporter of ['./reporter.mjs', `file://${cwd}/reporter.mjs`]) {
    assert.equal(spawnRuntimeSync(['--test', '--test-reporter', reporter, 'a.js'], { cwd }).stdout, 'a');
    assert.equal(spawnRuntimeSync(['--test-reporter', reporter, 'a.js'], { cwd }).stdout, 'a');
  }
});

test('a late error is laid to the hook that caused it', () => {
  const { status, stdout } = report({
    'a.js': `beforeEach(() => { setTimeout(() => { throw new Error('late'); }, 50); });
      test('t', () => {});`,
  });
  assert.equal(status, 1);
  assert.match(stdout, /Test hook "beforeEach" at a\.js:2:1 generated/);
});

test('expectFailure compares all the properties of an object that is no label and match', () => {
  const { results } = report({
    'a.js': `const fail = () => { throw Object.assign(new Error('x'), { code: 'A' }); };
      test('same', { expectFailure: { code: 'A' } }, fail);
      test('other', { expectFailure: { code: 'B', label: 'why' } }, fail);
      test('empty', () => require('node:assert').throws(() => test('x', { expectFailure: {} }, fail)));`,
  });
  assert.deepStrictEqual(
    results.map((line) => line.startsWith('ok')),
    [true, false, true],
  );
});

test('a reporter hears when each file is queued, starts and ends', () => {
  const cwd = createTempDirectory({
    'a.js': 'require("node:test")("a", () => {})',
    'reporter.mjs': `export default async function* (events) {
      for await (const { type, data } of events) if (data.name === 'a.js') yield type + ' '; }`,
  });
  const { stdout } = spawnRuntimeSync(['--test', '--test-reporter', './reporter.mjs', 'a.js'], { cwd });
  assert.equal(stdout, 'test:enqueue test:dequeue test:complete ');
  assert.match(
    spawnRuntimeSync(['--test', '--test-reporter-destination=stderr', 'a.js'], { cwd }).stderr,
    /must match the number/,
  );
});

test('an interrupted run names the file that was running', () => {
  const source =
    "test('t', () => { process.kill(process.ppid, 'SIGINT'); return new Promise((end) => setTimeout(end, 60_000)); });";
  const { status, stdout } = report({ 'a.js': source }, ['--test', 'a.js']);
  assert.equal(status, 1);
  assert.match(stdout, /^# Interrupted while running: a\.js$/m);
});

test('without isolation, a file that does not load fails with its own error', () => {
  const cwd = createTempDirectory({ 'a.mjs': 'let let' });
  const source = `require('node:test').run({ files: ['a.mjs'], isolation: 'none' })
    .on('test:fail', ({ details }) => console.log(details.error.name))`;
  assert.equal(spawnRuntimeSync(['-e', source], { cwd }).stdout, 'SyntaxError\n');
});

test('--experimental-test-tag-filter selects the tests that match every expression', () => {
  const files = {
    'a.js': "for (const tags of [['db'], ['db', 'slow'], ['ui']]) test(tags.join(), { tags }, () => {});",
  };
  const filters = ['d*', 'not slow'].map((expression) => `--experimental-test-tag-filter=${expression}`);
  for (const mode of [[], ['--test']]) {
    assert.deepStrictEqual(report(files, [...mode, ...filters, 'a.js']).results, ['ok 1 - db']);
  }
  assert.strictEqual(report(files, ['--test', '--experimental-test-tag-filter=(db', 'a.js']).status, 1);
});

test('--test-forbid-only fails a file that uses only', () => {
  const args = ['--test', '--test-forbid-only', 'a.js'];
  assert.strictEqual(report({ 'a.js': "test('a', () => {});" }, args).status, 0);
  const { status, stdout } = report({ 'a.js': "test.only('a', () => {});" }, args);
  assert.strictEqual(status, 1);
  assert.match(stdout, /The only option is not allowed/);
});

test('--test-randomize prints a seed with which --test-random-seed repeats the order', () => {
  const names = [...'abcdefghijklmnop'];
  const files = { 'a.js': `for (const name of '${names.join('')}') test(name, () => console.log('log', name));` };
  const runInOrder = (option) => {
    const { stdout } = report(files, ['--test', option, 'a.js']);
    return { order: stdout.match(/(?<=^# log ).*/gm), seed: /order seed: (\d+)/.exec(stdout)[1] };
  };
  const first = runInOrder('--test-randomize');
  assert.notDeepStrictEqual(first.order, names);
  assert.deepStrictEqual(first.order.toSorted(), names);
  assert.deepStrictEqual(runInOrder(`--test-random-seed=${first.seed}`), first);
  assert.strictEqual(runInOrder('--test-random-seed=4294967295').seed, '4294967295');
});
