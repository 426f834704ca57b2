const assert = require('node:assert/strict');
const timers = require('node:timers/promises');
const { test, spawnRuntimeSync } = require('../harness');

test('timers fire in the order in which they fall due', async () => {
  const fired = [];
  const made = Array.from({ length: 60 }, (_, index) =>
    setTimeout(() => fired.push(made[index]), 1 + ((index * 37) % 61)),
  );
  const kept = made.filter((timer, index) => index % 5 !== 0 || !timer.close());
  await timers.setTimeout(70);
  const due = (timer) => timer._idleStart + timer._idleTimeout;
  assert.deepEqual(
    fired.map(due),
    kept.map(due).sort((one, other) => one - other),
  );
});

test('refresh restarts a timer that has fired, and a number clears one', async () => {
  let calls = 0;
  await new Promise((resolve) => {
    const timer = setTimeout(() => (++calls === 1 ? setImmediate(() => timer.refresh()) : resolve()), 1);
    clearTimeout(+setTimeout(assert.fail, 1));
  });
  assert.equal(calls, 2);
});

test('the promise forms honour a signal', async () => {
  const controller = new AbortController();
  const waiting = timers.setTimeout(60_000, 1, controller);
  const seen = [];
  const loop = async () => {
    for await (const value of timers.setInterval(1, 'tick', controller)) if (seen.push(value) === 2) controller.abort();
  };
  await Promise.all([loop(), waiting].map((promise) => assert.rejects(promise, { name: 'AbortError' })));
  assert.deepEqual(seen.slice(0, 2), ['tick', 'tick']);
});

test('what is unreferenced does not keep the process alive', () => {
  assert.equal(
    spawnRuntimeSync(['-e', 'setInterval(console.log, 9e5, 1).unref(); setImmediate(console.log, 2).unref()']).stdout,
    '',
  );
});

test('a timeout of 0 keeps its place among those of 1', async () => {
  const order = [];
  await Promise.all([1, 0, 1, undefined].map((delay, index) => timers.setTimeout(delay).then(() => order.push(index))));
  assert.deepEqual(order, [0, 1, 2, 3]);
});

test('a timeout of 0 comes before an immediate in the main script, and after one in a timer', () => {
  const race = 'setTimeout(console.log, 0, "timeout"); setImmediate(console.log, "immediate")';
  assert.equal(spawnRuntimeSync(['-e', race]).stdout, 'timeout\nimmediate\n');
  assert.equal(spawnRuntimeSync(['-e', `setTimeout(() => { ${race} }, 1)`]).stdout, 'immediate\ntimeout\n');
});

test('polling with a timeout of 0 does not spin', async () => {
  const started = performance.now();
  for (let i = 0; i < 50; i++) await timers.setTimeout(0);
  assert.ok(performance.now() - started > 45);
});

const surviving = (source) =>
  spawnRuntimeSync(['-e', `process.on('uncaughtException', () => {}); ${source}`], { timeout: 60_000 }).stdout;

test('a tick that fails again each time it is retried does not starve the loop', () => {
  const source = `const fail = () => process.nextTick(() => { throw 1; });
    process.on('uncaughtException', fail); fail();
    setTimeout(() => { console.log('alive'); process.exit(); }, 5);`;
  assert.equal(surviving(source), 'alive\n');
});

test('the ticks behind one that threw still run, with nothing else to wait for', () => {
  assert.equal(surviving('process.nextTick(() => { throw 1; }); process.nextTick(console.log, "next")'), 'next\n');
});

test('after a callback throws, the next of its kind runs before the ticks', () => {
  for (const later of ['setImmediate', 'queueMicrotask']) {
    const source = `${later}(() => { process.nextTick(console.log, 'tick'); throw 1; }); ${later}(() => console.log('next'));`;
    assert.equal(surviving(source), 'next\ntick\n');
  }
});
