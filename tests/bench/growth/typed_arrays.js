const isNegative = (value) => value < 0;

const operations = {
  construct: (array, length) => new array.constructor(length),
  copy: (array) => new array.constructor(array),
  convert: (array) => new Int32Array(array),
  copyWithin: (array) => array.copyWithin(0, 1),
  every: (array) => array.every((value) => value >= 0),
  fill: (array) => array.fill(1),
  filter: (array) => array.filter((value) => value & 1),
  find: (array) => array.find(isNegative),
  findLastIndex: (array) => array.findLastIndex(isNegative),
  forEach: (array) => array.forEach(isNegative),
  from: (array) => array.constructor.from(array),
  includes: (array) => array.includes(200),
  indexOf: (array) => array.indexOf(200),
  lastIndexOf: (array) => array.lastIndexOf(200),
  join: (array) => array.join(),
  map: (array) => array.map((value) => value + 1),
  reduce: (array) => array.reduce((sum, value) => sum + value),
  reverse: (array) => array.reverse(),
  set: (array) => array.set(array.subarray(1)),
  slice: (array) => array.slice(1),
  sort: (array) => array.slice().sort(),
  toReversed: (array) => array.toReversed(),
  with: (array) => array.with(1, 1),
  spread: (array) => [...array],
  'Array.from': (array) => Array.from(array),
  'for-of': (array) => {
    for (const value of array) if (value < 0) break;
  },
  'fromCharCode by apply': (array) => String.fromCharCode.apply(null, array),
  'buffer slice': (array) => array.buffer.slice(1),
  'buffer transfer': (array) => array.slice().buffer.transfer(array.byteLength * 2),
};
const size = 50_000;
const createElement = (_, index) => (index * 7919) % 127;

module.exports = [
  ...[Uint8Array, Float64Array].map((type) => ({
    prefix: type.name,
    size,
    createInput: (length) => type.from({ length }, createElement),
    operations,
  })),
  {
    prefix: 'typed array',
    size,
    createInput: (length) => Array.from({ length }, createElement),
    operations: {
      'construct from an array': (array) => new Uint8Array(array),
      'from an array': (array) => Float64Array.from(array),
      'set from an array': (array, length) => new Int32Array(length).set(array),
      'resize in a loop': (_, count) => {
        const buffer = new ArrayBuffer(0, { maxByteLength: count * 8 });
        for (let length = 0; length < count * 8; length += 64) buffer.resize(length);
      },
    },
  },
  {
    prefix: 'Uint8Array',
    size,
    createInput: (length) => {
      const bytes = Uint8Array.from({ length }, createElement);
      return { bytes, hex: bytes.toHex(), base64: bytes.toBase64() };
    },
    operations: {
      toHex: ({ bytes }) => bytes.toHex(),
      toBase64: ({ bytes }) => bytes.toBase64(),
      fromHex: ({ hex }) => Uint8Array.fromHex(hex),
      fromBase64: ({ base64 }) => Uint8Array.fromBase64(base64),
    },
  },
];
