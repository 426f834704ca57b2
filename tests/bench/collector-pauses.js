// The collector's pauses with about 50 MB of live data and steady cyclic garbage, as in a gateway with a cache.
//
//     RUNTIME collector-pauses.js [HEAP_SHAPE...] [GARBAGE_KIND...]
//
// A pause is the thread CPU time of one turn of the event loop, so other processes do not affect it.
const { execFileSync } = require('node:child_process');

const RECORD_COUNT = 130_000;
const TURN_COUNT = Number(process.env.TURN_COUNT ?? 30_000);
const REQUESTS_PER_TURN = 40;
const CACHE_SIZE = 5000;

const createRecord = (id) => ({ id, name: `device-${id}`, state: { level: id, tags: [id] } });

function createTree(count, parent) {
  const node = { parent, state: { name: `node-${count}`, level: count }, left: null, right: null };
  if (count > 1) node.left = createTree(count >> 1, node);
  if (count > 2) node.right = createTree((count - 1) >> 1, node);
  return node;
}

const HEAP_SHAPES = {
  array: () => Array.from({ length: RECORD_COUNT }, (_, id) => createRecord(id)),
  map: () => new Map(Array.from({ length: RECORD_COUNT * 0.8 }, (_, id) => [id, createRecord(id)])),
  object: () => Object.fromEntries(Array.from({ length: RECORD_COUNT * 0.8 }, (_, id) => [`k${id}`, createRecord(id)])),
  tree: () => createTree(RECORD_COUNT * 1.3, null),
  list: () =>
    Array.from({ length: RECORD_COUNT * 0.8 }).reduce((next, _, id) => ({ next, value: createRecord(id) }), null),
  closures: () =>
    Array.from({ length: RECORD_COUNT * 0.8 }, (_, id) => {
      const state = { id };
      return [() => state, () => id];
    }),
};

function createSession(id) {
  const session = { id, headers: { path: `/device/${id}` }, close: () => session };
  session.response = { session };
  return session;
}

/** Caches every `interval`th session until CACHE_SIZE later ones have been cached. */
function createCacheHandler(interval) {
  const cache = new Map();
  return (id) => {
    const session = createSession(id);
    if (id % interval !== 0) return;
    cache.set(id, session);
    cache.delete(id - CACHE_SIZE * interval);
  };
}

const GARBAGE_KINDS = {
  young: () => createSession,
  mixed: () => createCacheHandler(4),
  old: () => createCacheHandler(1),
  // Each expired session still refers to the next one.
  queue() {
    let tail = createSession(0);
    let head = tail;
    return (id) => {
      tail = tail.next = createSession(id);
      if (id > CACHE_SIZE) head = head.next;
    };
  },
  // Each 10,000 sessions form one cycle.
  documents() {
    let sessions = [];
    return (id) => {
      if (id % 10_000 === 0) sessions = [];
      sessions.push({ sessions, session: createSession(id) });
    };
  },
};

function getThreadTime() {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

async function measure(shape, kind) {
  globalThis.liveData = HEAP_SHAPES[shape]();
  const liveSize = process.memoryUsage().heapUsed;
  const handleRequest = GARBAGE_KINDS[kind]();
  const startTime = getThreadTime();
  let longCount = 0;
  let maxPause = 0;
  for (let turn = 0, id = 0, previousTime = startTime; turn < TURN_COUNT; turn++) {
    for (let index = 0; index < REQUESTS_PER_TURN; index++) handleRequest(id++);
    await new Promise(setImmediate);
    // Reading the process's clock first makes the kernel update the thread's, which otherwise advances by ticks.
    process.cpuUsage();
    const time = getThreadTime();
    longCount += time - previousTime > 10;
    maxPause = Math.max(maxPause, time - previousTime);
    previousTime = time;
  }
  const columns = [
    liveSize / 1e6,
    longCount,
    maxPause,
    getThreadTime() - startTime,
    process.resourceUsage().maxRSS / 1024,
  ];
  console.log(shape.padEnd(9) + kind.padEnd(10) + columns.map((value) => value.toFixed(0).padStart(12)).join(''));
}

function selectNames(table) {
  const names = Object.keys(table).filter((name) => process.argv.includes(name));
  return names.length > 0 ? names : Object.keys(table);
}

if (process.argv[2] === '--measure') {
  measure(process.argv[3], process.argv[4]);
} else {
  const titles = ['heap MB', 'over 10 ms', 'longest ms', 'CPU ms', 'peak MiB'];
  console.log(' '.repeat(19) + titles.map((title) => title.padStart(12)).join(''));
  for (const shape of selectNames(HEAP_SHAPES)) {
    for (const kind of selectNames(GARBAGE_KINDS)) {
      execFileSync(process.execPath, [__filename, '--measure', shape, kind], { stdio: 'inherit' });
    }
  }
}
