// A heap of over 4 MiB is collected in slices, between which the program changes it.
const assert = require('node:assert/strict');
const { setImmediate } = require('node:timers/promises');
const vm = require('node:vm');
const { test } = require('../harness');

// When garbage is freed is particular to mote.
const IS_MOTE = process.versions.mote !== undefined;
const ROUND_FACTOR = Number(process.env.MOTE_ROUNDS ?? 1);
let randomState = Number(process.env.MOTE_SEED ?? 1);

function getRandomIndex(length) {
  randomState = (Math.imul(randomState, 1103515245) + 12345) >>> 0;
  return (randomState >>> 8) % length;
}

globalThis.ballast = [new ArrayBuffer(4 << 20), ...Array.from({ length: 20_000 }, (_, id) => ({ id }))];

function createCycle(id) {
  const cycle = { id };
  cycle.self = cycle;
  return cycle;
}

const recentGarbage = [];
let garbageCount = 0;

/** Grows the heap by `count` times 8 KiB, in cycles that outlive a young collection. */
function createOldGarbage(count) {
  for (let index = 0; index < count; index++) {
    recentGarbage[garbageCount++ % 64] = createCycle(new ArrayBuffer(8192));
  }
}

// Each function hides a value behind another kind of reference, and returns a function that reads it.
const HOLDERS = [
  (value) => () => value,
  (value) => Array.prototype.at.bind([value], 0),
  (value) => Map.prototype.get.bind(new Map([[0, value]]), 0),
  (value) => WeakMap.prototype.get.bind(new WeakMap([[HOLDERS, value]]), HOLDERS),
  (value) => {
    const key = createCycle(0);
    return WeakMap.prototype.get.bind(new WeakMap([[key, value]]), key);
  },
  (value) => Object.getPrototypeOf.bind(null, Object.create(value)),
  (value) => Reflect.get.bind(null, new Proxy({ value }, {}), 'value'),
  (value) => {
    const generator = (function* (local) {
      for (;;) yield () => local;
    })(value);
    return generator.next().value;
  },
  (value) => {
    let readLocal;
    (async (local) => {
      readLocal = () => local;
      await new Promise(() => {});
    })(value);
    return readLocal;
  },
  (value) => {
    const instance = new (class {
      #value = value;
      get value() {
        return this.#value;
      }
    })();
    return () => instance.value;
  },
  (value) => {
    const object = { value };
    for (let index = getRandomIndex(30); index > 0; index--) object[`key${getRandomIndex(1000)}`] = object;
    return () => object.value;
  },
];

test('references that move between slices keep their targets alive', async () => {
  const finalizedIds = new Set();
  const registry = new FinalizationRegistry((id) => finalizedIds.add(id));
  let nextId = 0;
  function createEntry() {
    const cycle = createCycle(nextId++);
    registry.register(cycle, cycle.id);
    return { id: cycle.id, read: HOLDERS[getRandomIndex(HOLDERS.length)](cycle), weak: new WeakRef(cycle) };
  }
  function verifyEntry({ id, read, weak }) {
    assert.equal(read().self.id, id);
    assert.equal(weak.deref(), read());
    assert.ok(!finalizedIds.has(id));
  }
  const SIZE = 600;
  let array = Array.from({ length: SIZE }, createEntry);
  let map = new Map(array.map((_, index) => [index, createEntry()]));
  let object = Object.fromEntries(array.map((_, index) => [`key${index}`, createEntry()]));
  for (let round = 0; round < 300 * ROUND_FACTOR; round++) {
    for (let step = 0; step < 20; step++) {
      const index = getRandomIndex(SIZE);
      const key = `key${index}`;
      const entries = [array.shift(), map.get(index), object[key]];
      entries.forEach(verifyEntry);
      entries[getRandomIndex(3)] = createEntry();
      map.delete(index);
      delete object[key];
      createOldGarbage(1);
      map.set(index, entries[0]);
      object[key] = entries[1];
      array.push(entries[2]);
    }
    if (round % 7 === 0) array = [...array];
    if (round % 11 === 0) map = new Map(map);
    if (round % 13 === 0) object = { ...object };
    await setImmediate();
  }
  [...array, ...map.values(), ...Object.values(object)].forEach(verifyEntry);
});

test('a large container may be cleared or freed while it is partly visited', () => {
  const entries = globalThis.ballast.slice(1).map((value, index) => [index, value]);
  for (let round = 0; round < 24 * ROUND_FACTOR; round++) {
    const map = new Map(entries);
    const array = entries.slice();
    createOldGarbage(20 + getRandomIndex(40));
    assert.equal(map.get(array.at(-1)[0]).id, entries.length - 1);
    if (round % 3 === 0) continue;
    map.clear();
    if (round % 3 === 1) array.length = 1;
    else array[1e8] = array;
    createOldGarbage(20);
    assert.deepEqual([[...map], array[0]], [[], entries[0]]);
  }
});

/** Returns the first and the last cycle of a chain, in which `link` connects each pair of neighbors. */
function createChain(link) {
  const cycles = Array.from({ length: 25_000 }, (_, id) => createCycle(id));
  for (let index = 1; index < cycles.length; index++) link(cycles[index - 1], cycles[index]);
  return [cycles[0], cycles.at(-1)];
}

// Each function returns objects of a structure that is larger than a slice, or that has unusual references.
const STRUCTURES = {
  'a chain from older to newer cycles': () => createChain((older, newer) => Object.assign(older, { newer })),
  'a chain from newer to older cycles': () => createChain((older, newer) => Object.assign(newer, { older })),
  'a doubly linked list': () =>
    createChain((older, newer) => Object.assign(older, { newer: Object.assign(newer, { older }) })),
  'containers that all their values refer to'() {
    const containers = [new Map(), new Set(), [], {}];
    for (let index = 0; index < 2048; index++) {
      const value = { containers };
      containers[0].set(index, value);
      containers[1].add(value);
      containers[2][index * 2] = containers[3][`key${index}`] = value;
    }
    return containers;
  },
  'every kind of holder': () =>
    HOLDERS.filter((_, index) => index !== 3).map((createHolder) => {
      const value = {};
      value.read = createHolder(value);
      return value;
    }),
};

for (const [name, createStructure] of Object.entries(STRUCTURES)) {
  test(`${name} survives while it is referenced, and is then freed`, async () => {
    const roots = [...createStructure()];
    const references = roots.map((root) => new WeakRef(root));
    createOldGarbage(2000);
    await setImmediate();
    assert.ok(references.every((reference, index) => reference.deref() === roots[index]));
    if (!IS_MOTE) return;
    roots.length = 0;
    for (let round = 0; references.some((reference) => reference.deref()); round++) {
      assert.ok(round < 100, 'the structure was not freed');
      await setImmediate();
      createOldGarbage(500);
    }
  });
}

test('contexts are freed, and a referenced one stays usable', () => {
  const readValue = vm.runInNewContext('const value = [7]; () => value.map(String)[0]');
  let maxSize = 0;
  for (let round = 0; round < 40; round++) {
    vm.runInNewContext('globalThis.buffer = new ArrayBuffer(2e6)');
    maxSize = Math.max(maxSize, process.memoryUsage().arrayBuffers);
    assert.equal(readValue(), '7');
  }
  assert.ok(!IS_MOTE || maxSize < 40e6, `${maxSize} bytes`);
});
