// requires: tools
const assert = require('node:assert/strict');
const path = require('node:path');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const directory = createTempDirectory({
  'entry.js': "require('./tagged.js');",
  'tagged.js': `const { describe, it } = require('node:test');
    describe('suite', { tags: ['DB', 'db'] }, () => {
      it('read', (t) => t.log('message', new Map([['tags', t.tags]])));
      it('write', { tags: ['slow-io'] });
    });
    it('ignored', { name: 'untagged' });`,
});
const entryFile = path.join(directory, 'entry.js');

/** Runs `source` with the exports of node:test in scope, and returns the values that it passes to `print`. */
function runProgram(source) {
  const prelude = `const { test, describe, it, beforeEach, run, getTestContext } = require('node:test');
    const print = (value) => console.error(JSON.stringify(value));`;
  const cwd = createTempDirectory({ 'main.js': prelude + source });
  const { stderr } = spawnRuntimeSync(['--no-warnings', 'main.js'], { cwd });
  return stderr.trim().split('\n').map(JSON.parse);
}

test('events carry identifiers, tags, the entry file and log payloads', async () => {
  const events = await require('node:test')
    .run({ files: [entryFile] })
    .toArray();
  const findEvent = (type, name) => events.find((event) => event.type === type && event.data.name === name).data;
  const suite = findEvent('test:pass', 'suite');
  const write = findEvent('test:pass', 'write');
  assert.deepEqual([suite.parentId, write.parentId, write.classname], [0, suite.testId, 'suite']);
  assert.deepEqual([write.tags, findEvent('test:pass', 'untagged').tags], [['db', 'slow-io'], []]);
  assert.deepEqual([write.entryFile, path.basename(write.file)], [entryFile, 'tagged.js']);
  const { message, data } = findEvent('test:log', 'read');
  assert.deepEqual([message, data], ['message', new Map([['tags', ['db']]])]);
});

test('tag filters select tests', () => {
  for (const [filters, expected] of [
    ['db && !(slow* or other)', ['read', 'suite']],
    [
      ['*', 'S*-IO'],
      ['write', 'suite'],
    ],
    ['not db', ['untagged']],
  ]) {
    const options = JSON.stringify({ files: [entryFile], isolation: 'none', testTagFilters: filters });
    assert.deepEqual(runProgram(`run(${options}).on('test:pass', ({ name }) => print(name)).resume()`), expected);
  }
});

test('malformed tags and filters are rejected', () => {
  const codes = runProgram(`const printCode = (action) => { try { action(); } catch (error) { print(error.code); } };
    for (const tag of ['', 'a b', 'NOT']) printCode(() => test({ tags: [tag] }));
    for (const filter of ['(a', 'a b', 'a & b', 'a or']) printCode(() => run({ files: [], testTagFilters: filter }));`);
  assert.deepEqual(codes, new Array(7).fill('ERR_INVALID_ARG_VALUE'));
});

test('forbidOnly fails a file that uses only', () => {
  const files = [path.join(createTempDirectory({ 'only.js': "require('node:test').only('a');" }), 'only.js')];
  const options = JSON.stringify({ files, isolation: 'none', forbidOnly: true });
  assert.deepEqual(runProgram(`run(${options}).on('test:fail', () => print('failed')).resume()`), ['failed']);
});

test('getTestContext gives the running test, the suite, or the owner of a hook', () => {
  const names = runProgram(`const printName = () => print(getTestContext()?.name ?? null);
    printName();
    describe('suite', () => {
      printName();
      beforeEach(printName);
      it('test', { fn: async () => { await new Promise(setImmediate); printName(); } });
    });`);
  assert.deepEqual(names, [null, 'suite', 'suite', 'test']);
});

test('tests publish on the tracing channel node.test', () => {
  const messages = runProgram(`const storage = new (require('node:async_hooks').AsyncLocalStorage)();
    const channel = require('node:diagnostics_channel').tracingChannel('node.test');
    channel.start.bindStore(storage, ({ name }) => name);
    channel.error.subscribe(({ error }) => print('error ' + storage.getStore()));
    channel.end.subscribe(({ name }) => name === 'a' && print('end ' + storage.getStore()));
    test('a', () => { print('body ' + storage.getStore()); throw new Error(); });`);
  assert.deepEqual(messages, ['body a', 'error a', 'end a']);
});

test('a random seed gives a repeatable order', () => {
  const source = "for (let index = 0; index < 12; index++) require('node:test')(String(index));";
  const files = [path.join(createTempDirectory({ 'many.js': source }), 'many.js')];
  const getOrder = (randomSeed) => {
    const options = JSON.stringify({ files, isolation: 'none', randomSeed });
    return runProgram(`run(${options}).on('test:pass', ({ name }) => print(Number(name))).resume()`);
  };
  const order = getOrder(1);
  assert.deepEqual(getOrder(1), order);
  assert.notDeepEqual(getOrder(2), order);
  assert.deepEqual(
    order.toSorted((a, b) => a - b),
    [...new Array(12).keys()],
  );
});
