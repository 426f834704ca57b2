const assert = require('node:assert/strict');
const { createHook, executionAsyncId, executionAsyncResource, triggerAsyncId } = require('node:async_hooks');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

/** Runs `body` with a hook enabled. `body` gets a map from each id to what the hook has heard of it. */
async function recordResources(body) {
  const records = new Map();
  const createListener = (event) => (id) => records.get(id)?.events.push(event);
  const hook = createHook({
    init: (id, type, trigger, resource) => records.set(id, { id, type, trigger, resource, events: [] }),
    ...Object.fromEntries(
      ['before', 'after', 'destroy', 'promiseResolve'].map((event) => [event, createListener(event)]),
    ),
  }).enable();
  try {
    await body(records);
  } finally {
    hook.disable();
  }
}

async function waitForDestroy(record) {
  while (!record.events.includes('destroy')) await sleep(1);
}

test('without a hook, each callback has its own id, and that of its scheduler as the trigger', async () => {
  const schedulers = [setTimeout, setImmediate, process.nextTick, (done) => fs.stat('.', done)];
  const ids = new Set([0, 1]);
  for (const schedule of schedulers) {
    const [outerId, id, trigger] = await new Promise((resolve) =>
      setImmediate(() => {
        const schedulerId = executionAsyncId();
        schedule(() => resolve([schedulerId, executionAsyncId(), triggerAsyncId()]));
      }),
    );
    assert.equal(trigger, outerId);
    assert.ok(!ids.has(id) && id !== outerId);
    ids.add(id);
  }
  const { promise, resolve } = Promise.withResolvers();
  const timer = setTimeout(() => resolve(executionAsyncResource()));
  assert.equal(await promise, timer);
});

test('the main script has the id 1, a promise reaction 0, and a callback from before the module was loaded its own', () => {
  const early = `const { executionAsyncId: getId } = require('async_hooks');
    console.log(getId()); Promise.resolve().then(() => console.log(getId()))`;
  assert.equal(spawnRuntimeSync(['-e', early]).stdout, '1\n0\n');
  const late = `const getId = () => require('async_hooks').executionAsyncId(); const ids = [];
    for (const delay of [1, 2]) setTimeout(() => ids.push(getId(), getId()), delay);
    process.on('exit', () => console.log(ids[0] > 1, ids[0] === ids[1], ids[1] !== ids[2]))`;
  assert.equal(spawnRuntimeSync(['-e', late]).stdout, 'true true true\n');
});

const STARTERS = {
  FSREQCALLBACK: (done) => fs.stat('.', done),
  GETADDRINFOREQWRAP: (done) => require('node:dns').lookup('localhost', done),
  ZLIB: (done) => require('node:zlib').gzip('text', done),
  PROCESSWRAP: (done) =>
    require('node:child_process').spawn(process.execPath, ['-v'], { stdio: 'ignore' }).on('exit', done),
  WORKER: (done) => new (require('node:worker_threads').Worker)('', { eval: true }).on('exit', done),
  MESSAGEPORT(done) {
    const { port1, port2 } = new MessageChannel();
    port1.once('message', () => port1.close(done()));
    port2.postMessage(0);
  },
  FSEVENTWRAP(done) {
    const directory = createTempDirectory();
    const watcher = fs.watch(directory, () => watcher.close(done()));
    fs.writeFileSync(path.join(directory, 'file'), '');
  },
  UDPWRAP(done) {
    const socket = require('node:dgram').createSocket('udp4');
    socket.bind(0, '127.0.0.1', () => socket.send('x', socket.address().port, '127.0.0.1'));
    socket.on('message', () => socket.close(done()));
  },
  TCPSERVERWRAP(done) {
    const server = net.createServer((socket) => server.close(done(socket.destroy())));
    server.listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1').on('error', () => {}));
  },
  TCPWRAP(done) {
    const server = net.createServer((socket) => server.close(void socket.end('x')));
    server.listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1').on('data', done));
  },
};

test("a callback runs as a resource of Node's type, which is destroyed when it ends", () =>
  recordResources(async (records) => {
    for (const [type, start] of Object.entries(STARTERS)) {
      const record = await new Promise((resolve) => start(() => resolve(records.get(executionAsyncId()))));
      assert.equal(record.type, type);
      // Node destroys a zlib stream's handle only when it is collected.
      if (type !== 'ZLIB') await waitForDestroy(record);
    }
  }));

test('a handle is a resource from its creation, and tells whether it is referenced', () =>
  recordResources(async (records) => {
    const findRecord = (type) => [...records.values()].find((record) => record.type === type);
    const socket = require('node:dgram').createSocket('udp4');
    const watcher = fs.watch(__dirname);
    const [udp, watch] = ['UDPWRAP', 'FSEVENTWRAP'].map(findRecord);
    await once(socket.bind(0, '127.0.0.1'), 'listening');
    assert.deepEqual([udp.resource.hasRef(), watch.resource.hasRef()], [true, true]);
    socket.unref();
    watcher.unref();
    assert.deepEqual([udp.resource.hasRef(), watch.resource.hasRef()], [false, false]);
    socket.close();
    watcher.close();
    await fs.promises.stat('.');
    assert.ok(findRecord('FSREQPROMISE'));
  }));

test('a timer that has fired or been cleared is destroyed while the program still has it', () =>
  recordResources(async (records) => {
    const timers = [setTimeout(() => {}), setInterval(() => {}, 1e6), setImmediate(() => {})];
    clearInterval(timers[1]);
    clearImmediate(timers[2]);
    for (const timer of timers) await waitForDestroy([...records.values()].find(({ resource }) => resource === timer));
  }));

test('promiseResolve is called for each promise, and a derived one is the resource of its reaction', () =>
  recordResources(async (records) => {
    const findRecord = (promise) => [...records.values()].find(({ resource }) => resource === promise);
    const parent = Promise.resolve();
    const child = parent.then(() => executionAsyncId());
    const rejected = Promise.reject(new Error('expected'));
    rejected.catch(() => {});
    assert.equal(await child, findRecord(child).id);
    assert.equal(findRecord(child).trigger, findRecord(parent).id);
    assert.deepEqual(findRecord(parent).events, ['promiseResolve']);
    assert.deepEqual(findRecord(rejected).events, ['promiseResolve']);
    assert.deepEqual(findRecord(child).events, ['before', 'promiseResolve', 'after']);
  }));

test('handlers of uncaught errors have the store of the callback that threw', () => {
  const source = `const storage = new async_hooks.AsyncLocalStorage();
    process.on('uncaughtException', (name) => console.log(name === storage.getStore()));
    for (const [name, schedule] of Object.entries({ queueMicrotask, setTimeout, nextTick: process.nextTick }))
      storage.run(name, () => schedule(() => { throw name }));
    storage.run('other', () => process.nextTick(() => {}));`;
  assert.equal(spawnRuntimeSync(['-e', source]).stdout, 'true\n'.repeat(3));
});

test('a timer that is refreshed after it has fired takes the current store', async () => {
  const storage = new (require('node:async_hooks').AsyncLocalStorage)();
  const stores = [];
  const timer = storage.run('first', () => setTimeout(() => stores.push(storage.getStore())));
  while (stores.length < 1) await sleep(1);
  storage.run('second', () => timer.refresh());
  while (stores.length < 2) await sleep(1);
  assert.deepEqual(stores, ['first', 'second']);
});

test('a busy loop that spends its time in hooks can be interrupted', () => {
  const source = `async_hooks.createHook({ init() {} }).enable();
    for (const body of ['Promise.resolve()', 'Promise.resolve().then()', 'Promise.resolve(), Promise.resolve()']) {
      try { vm.runInThisContext('for (;;) ' + body, { timeout: 20 }) } catch (error) { console.log(error.code) }
    }`;
  assert.equal(spawnRuntimeSync(['-e', source], { timeout: 50000 }).stdout, 'ERR_SCRIPT_EXECUTION_TIMEOUT\n'.repeat(3));
});

test('a response runs as its own request, also on a socket that another request opened', () =>
  recordResources(async (records) => {
    const http = require('node:http');
    const server = http.createServer((_, response) => response.end()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
    const options = { host: '127.0.0.1', port: server.address().port, agent };
    const sendRequest = (resolve) => http.get(options, (response) => resolve(executionAsyncId(response.resume())));
    const ids = [await new Promise(sendRequest), await new Promise(sendRequest)];
    agent.destroy();
    server.close();
    assert.notEqual(ids[0], ids[1]);
    for (const id of ids) assert.equal(records.get(id).type, 'HTTPCLIENTREQUEST');
  }));

test('a FileHandle is a resource with the id of getAsyncId, until it is closed', () =>
  recordResources(async (records) => {
    const handle = await fs.promises.open(__filename);
    const record = records.get(handle.getAsyncId());
    assert.equal(record.type, 'FILEHANDLE');
    await handle.close();
    assert.equal(handle.fd, -1);
  }));
