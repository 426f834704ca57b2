// Fake timers replace the members of `node:timers`. The runtime's own timers must keep running.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const timers = require('node:timers');
const { test } = require('../harness');
const { formatResponse, withRawServer } = require('../fetch/support');

async function withStoppedTimers(body) {
  const { setTimeout, setImmediate } = timers;
  timers.setTimeout = timers.setImmediate = () => ({ unref() {} });
  try {
    await body();
  } finally {
    Object.assign(timers, { setTimeout, setImmediate });
  }
}

test('readFile with a signal completes', () =>
  withStoppedTimers(async () => {
    const { signal } = new AbortController();
    assert.deepEqual(await fs.promises.readFile(__filename, { signal }), fs.readFileSync(__filename));
  }));

test('an agent reuses a connection, and its socket times out', () =>
  withRawServer(
    (socket) => socket.write(formatResponse()),
    (origin) =>
      withStoppedTimers(async () => {
        const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
        const requests = [http.get(origin, { agent }), http.get(origin, { agent })];
        const readBody = async (request) => text((await once(request, 'response'))[0]);
        assert.deepEqual(await Promise.all(requests.map(readBody)), ['ok', 'ok']);
        await once(requests[1].socket.ref().setTimeout(1), 'timeout');
        agent.destroy();
      }),
  ));
