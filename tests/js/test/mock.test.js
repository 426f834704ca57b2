// requires: tools
const assert = require('node:assert');
const { mock } = require('node:test');
const { test } = require('../harness');

test('a mock records calls and follows its script', () => {
  const read = mock.fn(
    () => 'real',
    () => 'fake',
    { times: 2 },
  );
  read.mock.mockImplementationOnce(() => 'once');
  assert.deepStrictEqual([read(1), read(2), read(3)], ['once', 'fake', 'real']);
  assert.deepStrictEqual(
    read.mock.calls.map((call) => call.arguments),
    [[1], [2], [3]],
  );
});

test('methods and properties come back as they were', () => {
  const util = require('node:util');
  const device = { level: 1 };
  mock.method(util, 'styleText', () => 'mocked');
  mock.property(device, 'level', 2);
  assert.deepStrictEqual([util.styleText(), device.level], ['mocked', 2]);
  mock.reset();
  assert.deepStrictEqual([util.styleText.mock, device.level], [undefined, 1]);
});

test('mock timers move only with the clock', async () => {
  const fired = [];
  mock.timers.enable({ now: 1000 });
  const interval = setInterval(() => fired.push('interval'), 20);
  setTimeout(() => fired.push('timeout'), 30);
  const sleep = require('node:timers/promises').setTimeout(50, 'woke');
  mock.timers.tick(50);
  clearInterval(interval);
  const now = Date.now();
  mock.timers.reset();
  assert.deepStrictEqual([fired, now, await sleep], [['interval', 'timeout', 'interval'], 1050, 'woke']);
});

test('Date cannot be mocked twice', () => {
  const source = `const test = require('node:test');
    test.mock.timers.enable();
    test((t) => t.assert.throws(() => t.mock.timers.enable(), { code: 'ERR_INVALID_STATE' }))`;
  assert.equal(require('../harness').spawnRuntimeSync(['-e', source]).status, 0);
});
