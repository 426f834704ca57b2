const assert = require('node:assert/strict');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { Worker, receiveMessageOnPort } = require('node:worker_threads');
const { test, spawnRuntimeSync } = require('../harness');

const start = (source, options) =>
  new Worker(`const { parentPort, workerData } = require('worker_threads'); ${source}`, { eval: true, ...options });

test('data, ports and shared memory reach a worker', async () => {
  const { port1, port2 } = new MessageChannel();
  const shared = new Int32Array(new SharedArrayBuffer(4));
  const source =
    'workerData.port.postMessage(process.env.ONLY); Atomics.store(workerData.shared, 0, 5); process.exitCode = 3';
  const worker = start(source, { workerData: { port: port2, shared }, transferList: [port2], env: { ONLY: 'this' } });
  assert.deepEqual(await once(worker, 'exit'), [3]);
  assert.deepEqual([receiveMessageOnPort(port1), shared[0]], [{ message: 'this' }, 5]);
});

test('terminate stops a loop, a wait and an idle worker', async () => {
  const wait = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)';
  for (const source of ['for (;;) try { for (;;); } catch {}', wait, 'setInterval(() => {}, 1e6)']) {
    const worker = start(`parentPort.postMessage(0); ${source}`);
    await once(worker, 'message');
    assert.equal(await worker.terminate(), 1);
  }
});

test('an uncaught error arrives with its properties', async () => {
  const [error] = await once(start('throw Object.assign(new TypeError("no"), { code: "X" })'), 'error');
  assert.deepEqual([error instanceof TypeError, error.message, error.code], [true, 'no', 'X']);
});

test('a worker past its heap limit ends alone', async () => {
  const worker = start('for (const all = []; ; ) all.push({ n: all.length })', {
    resourceLimits: { maxOldGenerationSizeMb: 8 },
  });
  assert.equal((await once(worker, 'error'))[0].code, 'ERR_WORKER_OUT_OF_MEMORY');
});

test('a worker has the depth of stack that the main thread has', async () => {
  const worker = start('let n = 0; try { (function f() { n++; f() })() } catch { parentPort.postMessage(n) }');
  assert.ok((await once(worker, 'message'))[0] >= 9000);
});

test('no output is lost at exit', () => {
  const inner = 'console.log("a"); for (let i = 0; i < 9; i++) process.stdout.write("b".repeat(1e5)); process.exit()';
  assert.equal(
    spawnRuntimeSync(['-e', `new worker_threads.Worker(${JSON.stringify(inner)}, { eval: true })`]).stdout.length,
    900_002,
  );
});

test('a broadcast reaches every other member', async () => {
  const channel = new BroadcastChannel('news');
  start('const channel = new BroadcastChannel("news"); channel.postMessage("hello"); channel.close()');
  assert.equal((await once(channel, 'message'))[0].data, 'hello');
  channel.close();
});

test('a child that outlives its worker is collected', async () => {
  const worker = start('parentPort.postMessage(require("child_process").spawn("sleep", ["60"]).pid)');
  const [pid] = await once(worker, 'message');
  await worker.terminate();
  process.kill(pid, 'SIGKILL');
  // A zombie still takes signals.
  await assert.rejects(
    async () => {
      for (let tries = 0; tries < 500 && process.kill(pid, 0); tries++) await sleep(10);
    },
    { code: 'ESRCH' },
  );
});

test('a worker cannot change whom the process runs as', async () => {
  const [error] = await once(start('process.getuid(); process.setgid(process.getgid())'), 'error');
  assert.equal(error.code, 'ERR_WORKER_UNSUPPORTED_OPERATION');
});

test('a port that nothing holds or listens to is freed, and its peer stays open', () => {
  const source = `const held = new MessageChannel().port1.on('close', () => console.log('closed'));
    const heard = (({ port1, port2 }) => (port1.once('message', console.log), port2))(new MessageChannel());
    const refs = Array.from({ length: 100 }, () => new WeakRef(new MessageChannel().port1));
    setTimeout(() => {
      gc();
      console.log(refs.filter((ref) => ref.deref()).length);
      heard.postMessage('still here');
    }, 1);`;
  assert.equal(spawnRuntimeSync(['--expose-gc', '-e', source]).stdout, '0\nstill here\n');
});

test('a port that is posted to itself is lost with a warning', async () => {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(0, [port2]);
  assert.match((await once(process, 'warning'))[0].message, /posted to itself/);
});
