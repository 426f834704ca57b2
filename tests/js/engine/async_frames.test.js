// The frames of async generators, promise combinators, `then` callbacks and class initializers.
const assert = require('node:assert');
const { test } = require('../harness');

/** The names of the frames of `error`, as far as the function named `last`. */
function getFrameNames(error, last) {
  const names = error.stack
    .split('\n')
    .slice(1)
    .map((line) => line.slice('    at '.length).replace(/ \((?!index).*/, ''));
  return names.slice(0, names.indexOf(last) + 1);
}

async function fail() {
  await null;
  throw new Error('failure');
}

test('a trace follows async generators', async () => {
  async function* produce() {
    yield 1;
    await fail();
  }
  async function* delegate() {
    yield* produce();
  }
  async function* failAfterAwait() {
    yield await null;
    await null;
    throw new Error('failure');
  }
  async function consume(iterable) {
    for await (const value of iterable) assert.notEqual(value, undefined);
  }
  assert.deepStrictEqual(getFrameNames(await consume(delegate()).catch((error) => error), 'async consume'), [
    'fail',
    'async produce',
    'async delegate',
    'async consume',
  ]);
  const generator = failAfterAwait();
  await generator.next();
  assert.deepStrictEqual(getFrameNames(await consume(generator).catch((error) => error), 'async consume'), [
    'failAfterAwait',
    'async consume',
  ]);
});

test('a trace follows Promise.any', async () => {
  async function wait() {
    await Promise.any([Promise.reject(1), fail()]);
  }
  const { errors, message } = await wait().catch((error) => error);
  assert.equal(message, 'All promises were rejected');
  assert.deepStrictEqual(getFrameNames(errors[1], 'async wait'), ['fail', 'async Promise.any (index 1)', 'async wait']);
});

test('a trace continues from a callback of then', async () => {
  const createError = () => new Error('failure');
  async function wait() {
    return await Promise.resolve().then(createError);
  }
  assert.deepStrictEqual(getFrameNames(await wait(), 'async wait'), ['createError', 'async wait']);
});

test('class initializers have the names that V8 gives them', () => {
  function defineClass() {
    return class Device {
      field = new Error();
      static field = new Error();
      static {
        Device.block = new Error();
      }
    };
  }
  const Device = defineClass();
  assert.deepStrictEqual(getFrameNames(new Device().field, 'new Device'), [
    '<instance_members_initializer>',
    'new Device',
  ]);
  assert.deepStrictEqual(getFrameNames(Device.field, 'defineClass'), ['<static_initializer>', 'defineClass']);
  assert.deepStrictEqual(getFrameNames(Device.block, 'defineClass'), ['<static_initializer>', 'defineClass']);
});
