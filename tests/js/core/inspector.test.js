const assert = require('node:assert/strict');
const { Session } = require('node:inspector');
const { test, mustCall } = require('../harness');

test('a session takes methods only while it is connected', () => {
  const session = new Session();
  assert.throws(() => session.post('Profiler.enable'), { code: 'ERR_INSPECTOR_NOT_CONNECTED' });
  assert.throws(() => session.connectToMainThread(), { code: 'ERR_INSPECTOR_NOT_WORKER' });
  session.connect();
  assert.throws(() => session.connect(), { code: 'ERR_INSPECTOR_ALREADY_CONNECTED' });
  assert.throws(() => session.post('Profiler.enable', 1), { code: 'ERR_INVALID_ARG_TYPE' });
  for (const method of ['Profiler.enable', 'HeapProfiler.enable', 'Profiler.disable']) {
    session.post(
      method,
      mustCall((...response) => assert.deepEqual(response, [null, {}])),
    );
  }
  session.disconnect();
  assert.throws(() => session.post('Profiler.enable'), { code: 'ERR_INSPECTOR_NOT_CONNECTED' });
});

test("a method that is not built gets the protocol's error", async () => {
  const session = new (require('node:inspector/promises').Session)();
  session.connect();
  assert.deepEqual(await session.post('Profiler.enable'), {});
  await assert.rejects(session.post('Profiler.start', {}), {
    code: 'ERR_INSPECTOR_COMMAND',
    message: "Inspector error -32601: 'Profiler.start' wasn't found",
  });
});
