const assert = require('node:assert');
const domain = require('node:domain');
const EventEmitter = require('node:events');
const fs = require('node:fs');
const { test } = require('../harness');

const caught = (body) => new Promise((resolve) => domain.create().on('error', resolve).run(body));
const fail = (message) => () => {
  throw new Error(message);
};

test('a domain gets what its callbacks throw', async () => {
  const error = await caught(() => setTimeout(() => fs.stat(__filename, fail('late'))));
  assert.deepStrictEqual([error.message, error.domainThrown, process.domain ?? null], ['late', true, null]);
});

test("an emitter's unheard error goes to the domain that it was made in", async () => {
  let emitter;
  const error = caught(() => {
    emitter = new EventEmitter();
  });
  emitter.emit('error', new Error('unheard'));
  assert.strictEqual((await error).domainEmitter, emitter);
});

test('a callback runs in the innermost domain alone', async () => {
  const [outer, inner] = [domain.create(), domain.create()];
  const stack = await new Promise((resolve) =>
    outer.run(() => inner.run(setImmediate, () => resolve([...domain._stack]))),
  );
  assert.deepStrictEqual(
    stack.map((entered) => entered === inner),
    [true],
  );
});

test('what a handler throws goes to the enclosing domain', async () => {
  const error = await caught(() => setImmediate(() => domain.create().on('error', fail('second')).run(fail('first'))));
  assert.strictEqual(error.message, 'second');
});

test('an outer domain that listens keeps the process from aborting', () => {
  const source = `const [outer, inner] = [domain.create(), domain.create()];
    outer.on('error', console.log).run(() => inner.run(() => { throw 'heard' }))`;
  assert.equal(
    require('../harness').spawnRuntimeSync(['--abort-on-uncaught-exception', '-e', source]).stdout,
    'heard\n',
  );
});
