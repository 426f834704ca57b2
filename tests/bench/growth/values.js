const { createList, foldSteps } = require('./inputs');

const createRow = (id) => ({ id, name: `row ${id}`, tags: ['a', 'b'], position: { x: id * 1.5, y: id / 7 } });
const createBigInt = (bitCount, digits) => BigInt(`0x${digits.repeat(bitCount / 4 / digits.length)}`);
const createOperands = (bitCount) => {
  const left = createBigInt(bitCount, 'f3a91');
  return { left, right: createBigInt(bitCount / 2, '9c2e7'), decimal: String(left) };
};

module.exports = [
  {
    prefix: 'JSON rows',
    size: 5000,
    createInput: (count) => {
      const rows = createList(count, createRow);
      return { rows, json: JSON.stringify(rows) };
    },
    operations: {
      parse: ({ json }) => JSON.parse(json),
      'parse with a reviver': ({ json }) => JSON.parse(json, (key, value) => value),
      stringify: ({ rows }) => JSON.stringify(rows),
      'stringify with indentation': ({ rows }) => JSON.stringify(rows, null, 2),
      'stringify with a replacer': ({ rows }) => JSON.stringify(rows, (key, value) => value),
    },
  },
  {
    prefix: 'JSON nested',
    size: 1000,
    createInput: (depth) => {
      const value = foldSteps(depth, 0, (child) => ({ child }));
      return { value, json: JSON.stringify(value) };
    },
    operations: { parse: ({ json }) => JSON.parse(json), stringify: ({ value }) => JSON.stringify(value) },
  },
  {
    prefix: 'BigInt',
    size: 200_000,
    createInput: createOperands,
    operations: {
      add: ({ left, right }) => left + right,
      subtract: ({ left, right }) => right - left,
      shift: ({ left }) => (left << 33n) >> 7n,
      xor: ({ left, right }) => left ^ right,
      compare: ({ left }) => left < left + 1n,
      asUintN: ({ left }, bitCount) => BigInt.asUintN(bitCount - 9, left),
      'multiply by a word': ({ left }) => left * 12345n,
      'divide by a word': ({ left }) => left / 12345n,
      'to hexadecimal': ({ left }) => left.toString(16),
    },
  },
  {
    prefix: 'BigInt',
    size: 40_000,
    growth: 40,
    createInput: createOperands,
    operations: {
      multiply: ({ left, right }) => left * right,
      divide: ({ left, right }) => left / right,
      remainder: ({ left, right }) => left % right,
      power: (_, bitCount) => 3n ** BigInt(bitCount),
      'to decimal': ({ left }) => String(left),
      'from decimal': ({ decimal }) => BigInt(decimal),
    },
  },
  {
    prefix: 'Promise',
    size: 10_000,
    createInput: createList,
    operations: {
      all: (list) => Promise.all(list),
      'all settled in reverse': (list) => {
        const resolvers = list.map(() => Promise.withResolvers());
        const result = Promise.all(resolvers.map(({ promise }) => promise));
        for (const { resolve } of resolvers.reverse()) resolve();
        return result;
      },
      allSettled: (list) => Promise.allSettled(list),
      any: (list) => Promise.any(list.map((value) => Promise.reject(value))).catch(() => {}),
      race: (list) => Promise.race(list),
      chain: (_, count) => foldSteps(count, Promise.resolve(), (promise) => promise.then(Math.abs)),
      'many reactions': (list) => {
        const { promise, resolve } = Promise.withResolvers();
        const results = list.map(() => promise.then(Math.abs));
        resolve();
        return results.at(-1);
      },
      'for-await': async (list) => {
        for await (const value of list) if (value < 0) break;
      },
      'queued async generator calls': (list) => {
        const generator = (async function* () {
          yield* list;
        })();
        return list.map(() => generator.next()).at(-1);
      },
    },
  },
];
