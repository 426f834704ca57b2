const { createList, repeatStep } = require('./inputs');

const size = 20_000;
const createMap = (keys) => repeatStep(keys.length, new Map(), (map, index) => map.set(keys[index], index));
const KEY_KINDS = {
  integers: (index) => index,
  'multiples of 65536': (index) => index * 65536,
  fractions: (index) => index / 8,
  strings: (index) => `key${index}`,
  objects: () => ({}),
  symbols: () => Symbol(),
  BigInts: (index) => BigInt(index) * (2n ** 64n + 1n),
};

function* generateIndices(count) {
  for (let index = 0; index < count; index++) yield index;
}

module.exports = [
  ...Object.entries(KEY_KINDS).map(([kind, createKey]) => ({
    prefix: `Map of ${kind}`,
    size,
    createInput: (count) => createList(count, createKey),
    operations: {
      'set, get and delete': (keys, count) =>
        repeatStep(count, createMap(keys), (map, index) => map.get(keys[index]) + map.delete(keys[index])),
    },
  })),
  {
    prefix: 'Map',
    size,
    createInput: (count) => createMap(createList(count)),
    operations: {
      copy: (map) => new Map(map),
      forEach: (map) => map.forEach(() => {}),
      spread: (map) => [...map],
      keys: (map) => [...map.keys()],
      groupBy: (map) => Map.groupBy(map.keys(), (key) => key >> 1),
      getOrInsert: (_, count) => repeatStep(count, new Map(), (map, index) => map.getOrInsert(index >> 1, index)),
      'as an LRU cache': (map, count) =>
        repeatStep(count, map, () => {
          const key = map.keys().next().value;
          map.delete(key);
          map.set(key, key);
        }),
      'delete while iterating': (map) => new Map(map).forEach((_, key, copy) => copy.delete(key)),
      'clear after growth': (map, count) => repeatStep(count, new Map(map), (copy) => copy.set(1, 1).clear()),
    },
  },
  {
    prefix: 'Set',
    size,
    createInput: (count) => {
      const list = createList(count);
      return { list, set: new Set(list), other: new Set(list.map((value) => value * 2)) };
    },
    operations: {
      'from an array': ({ list }) => new Set(list),
      copy: ({ set }) => new Set(set),
      spread: ({ set }) => [...set],
      'Array.from': ({ set }) => Array.from(set),
      union: ({ set, other }) => set.union(other),
      intersection: ({ set, other }) => set.intersection(other),
      difference: ({ set, other }) => set.difference(other),
      symmetricDifference: ({ set, other }) => set.symmetricDifference(other),
      isSubsetOf: ({ set }) => set.isSubsetOf(set),
      isSupersetOf: ({ set }) => set.isSupersetOf(set),
      isDisjointFrom: ({ set, list }) => set.isDisjointFrom(new Set(list.map((value) => ~value))),
    },
  },
  {
    prefix: 'weak',
    size,
    createInput: (count) => createList(count, () => ({})),
    operations: {
      'WeakMap set and delete': (keys) => {
        const map = new WeakMap(keys.map((key) => [key, 1]));
        for (const key of keys) map.delete(key);
      },
      'WeakSet add': (keys) => new WeakSet(keys),
      'one key in many WeakMaps': (keys) => keys.map(() => new WeakMap().set(keys, 1)),
      'many WeakRefs to one target': (keys) => keys.map(() => new WeakRef(keys)),
      'FinalizationRegistry unregister': (keys) => {
        const registry = new FinalizationRegistry(() => {});
        for (const key of keys) registry.register(key, 1, key);
        for (const key of keys.toReversed()) registry.unregister(key);
      },
    },
  },
  {
    prefix: 'iterator',
    size,
    createInput: createList,
    operations: {
      'map and filter': (list) => list.values().map(Math.abs).filter(Boolean).toArray(),
      'drop and take': (list, count) => list.values().drop(1).take(count).toArray(),
      flatMap: (list) => Iterator.from(list).flatMap(Array.of).toArray(),
      reduce: (list) => list.values().reduce((sum, value) => sum + value),
      some: (list) => list.values().some((value) => value < 0),
      concat: (list) => Iterator.concat(list, list).toArray(),
      generator: (_, count) => [...generateIndices(count)],
    },
  },
];
