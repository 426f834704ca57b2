// `v8.deserialize` throws an Error, or gives a value that survives a round trip. The input is the serialized value.

const assert = require('node:assert/strict');
const v8 = require('node:v8');

/** Writes views with their buffers, where `v8.serialize` writes them as host objects. */
function serializePlain(value) {
  const serializer = new v8.Serializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

function check(input) {
  let value;
  try {
    value = v8.deserialize(input);
  } catch (error) {
    assert.ok(error instanceof Error);
    return;
  }
  const serialized = v8.serialize(value);
  assert.equal(v8.serialize(v8.deserialize(serialized)).toString('hex'), serialized.toString('hex'));
}

const cyclic = { list: [] };
cyclic.list.push(cyclic, cyclic.list);
const buffer = new ArrayBuffer(8, { maxByteLength: 16 });
const VALUES = [
  [undefined, null, true, false, -1, 2 ** 31, -0, NaN, 'é', '€', -(2n ** 70n)],
  [Object(true), Object(1), Object(1n), Object('a'), new Date(0), /(?<a>[b-d]+)\1/giu],
  [new Map([[1, { 2: 3, a: 'b' }]]), new Set(['a', []])],
  Object.assign([], { 5: 1, name: 'sparse' }),
  Object.assign(new RangeError('a', { cause: 1 }), { stack: 'b' }),
  cyclic,
];
const VIEWS = [new ArrayBuffer(2), new Uint16Array(buffer), new DataView(buffer, 1, 2), Buffer.alloc(2)];

module.exports = {
  check,
  seeds: [...VALUES.map(v8.serialize), ...[v8.serialize, serializePlain].map((serialize) => serialize(VIEWS))],
  // The JavaScript half of the reader has no coverage counters to lead libFuzzer to its tags.
  dictionary: [
    ...['^\0', '^\x01', ';:\0', "',\0", 'o{\0', 'A\x01-$\0\x01', 'r.', 'rc', 's"\0', 'R"\x01a', 'z\x02a', 'N', 'D'],
    ...['B\x02ab', '~\x02\x04ab', 'VB\0\x02\0', 'VW\0\0\x03', '\\\x0a\x01a', '\xff\xff\xff\xff\x0f'],
    ...['"\x06length', '"\x09__proto__', '"\x0bconstructor'],
  ],
};
