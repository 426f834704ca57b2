const { createList, repeatStep } = require('./inputs');

const size = 20_000;
const isNegative = (value) => value < 0;
const countArguments = (...values) => values.length;

function fillBackwards(length) {
  const array = new Array(length);
  for (let index = length; index--;) array[index] = index;
  return array;
}

function createHoley(length) {
  const array = [];
  for (let index = 0; index < length; index += 2) array[index] = index;
  return array;
}

// These run on each kind of array.
const common = {
  'read by index': (array, length) => {
    let sum = 0;
    for (let index = 0; index < length; index++) sum += array[index] ?? 0;
    return sum;
  },
  concat: (array) => array.concat(array),
  slice: (array) => array.slice(1),
  indexOf: (array) => array.indexOf(-1),
  includes: (array) => array.includes(-1),
  forEach: (array) => array.forEach(isNegative),
  map: (array) => array.map(isNegative),
  join: (array) => array.join(),
  spread: (array) => [...array],
  'Object.keys': (array) => Object.keys(array),
  'JSON.stringify': (array) => JSON.stringify(array),
};
const mutating = {
  reverse: (array) => array.reverse(),
  'shift and push': (array) => array.push(array.shift()),
  'splice in the middle': (array, length) => array.splice(length >> 1, 1, ...array.splice(length >> 1, 1), 0),
};

module.exports = [
  {
    prefix: 'array',
    size,
    createInput: createList,
    operations: {
      ...common,
      ...mutating,
      copyWithin: (array) => array.copyWithin(0, 1),
      entries: (array) => [...array.entries()],
      every: (array) => array.every((value) => value >= 0),
      fill: (array) => array.fill(1),
      filter: (array) => array.filter((value) => value & 1),
      find: (array) => array.find(isNegative),
      findIndex: (array) => array.findIndex(isNegative),
      findLast: (array) => array.findLast(isNegative),
      findLastIndex: (array) => array.findLastIndex(isNegative),
      flat: (array) => [array, [array]].flat(2),
      flatMap: (array) => array.flatMap((value) => [value, value]),
      keys: (array) => [...array.keys()],
      lastIndexOf: (array) => array.lastIndexOf(-1),
      reduce: (array) => array.reduce((sum, value) => sum + value),
      reduceRight: (array) => array.reduceRight((sum, value) => sum + value),
      some: (array) => array.some(isNegative),
      sort: (array) => array.map((value) => (value * 7919) % 10007).sort((a, b) => a - b),
      toSorted: (array) => array.toSorted((a, b) => a - b),
      toReversed: (array) => array.toReversed(),
      toSpliced: (array) => array.toSpliced(1, 1),
      with: (array) => array.with(1, 1),
      from: (array) => Array.from(array),
      'from with a mapper': (array) => Array.from(array, isNegative),
      'from a length': (array, length) => Array.from({ length }, isNegative),
      fromAsync: (array) => Array.fromAsync(array),
      of: (array) => Array.of(...array),
      'new and fill': (array, length) => new Array(length).fill(0),
      'push with spread': (array) => [].push(...array),
      'unshift with spread': (array) => [0].unshift(...array),
      'call with spread': (array) => countArguments(...array),
      apply: (array) => countArguments.apply(null, array),
      'Math.max': (array) => Math.max(...array),
      'slice of arguments': (array) =>
        function () {
          return Array.prototype.slice.call(arguments);
        }.apply(null, array),
      'rest element': ([, ...rest]) => rest,
      'for-of': (array) => {
        for (const value of array) if (value < 0) break;
      },
      'for-in': (array) => {
        for (const key in array) if (key === '') break;
      },
      'Object.values': (array) => Object.values(array),
      'Object.entries': (array) => Object.entries(array),
      'Object.assign': (array) => Object.assign([], array),
      'Object.freeze': (array) => Object.freeze(array.slice()),
    },
  },
  {
    prefix: 'array of strings',
    size,
    createInput: (length) => createList(length, (index) => `key${index}`),
    operations: { indexOf: (array) => array.indexOf('key-100'), join: common.join, slice: common.slice },
  },
  { prefix: 'array filled backwards', size, createInput: fillBackwards, operations: { ...common, ...mutating } },
  { prefix: 'array with holes', size, createInput: createHoley, operations: { ...common, ...mutating } },
  { prefix: 'array frozen', size, createInput: (length) => Object.freeze(createList(length)), operations: common },
  {
    prefix: 'array loop',
    size,
    operations: {
      push: (_, count) => repeatStep(count, [], (array, index) => array.push(index)),
      pop: (_, count) => repeatStep(count, createList(count), (array) => array.pop()),
      shift: (_, count) => repeatStep(count, createList(count), (array) => array.shift()),
      unshift: (_, count) => repeatStep(count, [], (array, index) => array.unshift(index)),
      'queue by push and shift': (_, count) =>
        repeatStep(count, createList(count / 2), (array) => array.push(array.shift())),
      'queue by unshift and pop': (_, count) =>
        repeatStep(count, createList(count / 2), (array) => array.unshift(array.pop())),
      'splice off the front': (_, count) => repeatStep(count, createList(count), (array) => array.splice(0, 1)),
      'splice at the end': (_, count) => repeatStep(count, [], (array, index) => array.splice(index, 0, index)),
      'decrement length': (_, count) => repeatStep(count, createList(count), (array) => array.length--),
      'increment length': (_, count) => repeatStep(count, [], (array, index) => (array[array.length++] = index)),
      'fill forwards': (_, count) => repeatStep(count, new Array(count), (array, index) => (array[index] = index)),
      'fill backwards': (_, count) => fillBackwards(count),
      'fill from index 1': (_, count) => repeatStep(count, [], (array, index) => (array[index + 1] = index)),
      'fill scattered': (_, count) => repeatStep(count, [], (array, index) => (array[(index * 7919) % count] = index)),
      'fill with holes': (_, count) => createHoley(count),
      'delete each': (_, count) => repeatStep(count, createList(count), (array, index) => delete array[index]),
      'delete and assign': (_, count) =>
        repeatStep(count, createList(count), (array, index) => delete array[index] && (array[index] = 0)),
      'pop with holes': (_, count) => repeatStep(count, createHoley(count), (array) => array.pop()),
      'decrement length with holes': (_, count) => repeatStep(count - 1, createHoley(count), (array) => array.length--),
    },
  },
];
