const assert = require('node:assert/strict');
const v8 = require('node:v8');
const { test } = require('../harness');

function sample() {
  const sparse = Object.assign([], { 2: 'x', length: 9, note: true });
  const bytes = new ArrayBuffer(8);
  const value = {
    primitives: [undefined, null, -0, 1.5, -(2 ** 31), 2 ** 31, Number.NaN, -(10n ** 30n), 0n, 'é', '€\ud83d\0'],
    boxed: [Object(1), Object('s'), Object(false), Object(2n)],
    sparse,
    7: new Map([[{}, new Set([new Date(2 ** 42), /a/gisy])]]),
    views: [new Uint16Array(bytes, 2, 2), new DataView(bytes)],
    ['__proto__']: 'own',
  };
  return Object.assign(value, { self: value });
}

test('a clone is equal, and keeps what was shared', () => {
  const clone = structuredClone(sample());
  assert.deepEqual(clone, sample());
  assert.equal(clone.self, clone);
  assert.equal(clone.views[0].buffer, clone.views[1].buffer);
  assert.deepEqual(v8.deserialize(v8.serialize(sample())), sample());
});

test('errors keep their class, message, stack and cause', () => {
  const error = new RangeError('far', { cause: [1] });
  const clone = structuredClone(error);
  assert.deepEqual(
    [clone instanceof RangeError, clone.message, clone.stack, clone.cause],
    [true, 'far', error.stack, [1]],
  );
});

test('the stored bytes are those that Node 26 writes', () => {
  const stored = 'ff0f6f22016141024902630200d82400022201623b2201785a1001000000000000003a022201635c0a01077b03';
  const value = { a: [1, '\ud800'], b: new Map([['x', 1n]]), c: Buffer.of(7) };
  assert.equal(v8.serialize(value).toString('hex'), stored);
  assert.deepEqual(v8.deserialize(Buffer.from(stored, 'hex')), value);
});

test('a transfer detaches, and a refusal does not', () => {
  const buffer = new ArrayBuffer(4);
  assert.throws(() => structuredClone([buffer, () => {}], { transfer: [buffer] }), { name: 'DataCloneError' });
  assert.equal(structuredClone(buffer, { transfer: [buffer] }).byteLength, 4);
  assert.equal(buffer.detached, true);
});

test('damaged or too deep input throws', () => {
  const whole = v8.serialize(sample());
  for (let length = 0; length < whole.length; length += 3)
    assert.throws(() => v8.deserialize(whole.subarray(0, length)));
  assert.throws(() => v8.deserialize(Buffer.from(`ff0f${'4101'.repeat(300_000)}`, 'hex')), RangeError);
});

test('a URLPattern and a sliding window histogram cannot be cloned', () => {
  const histogram = require('node:perf_hooks').createSlidingWindowHistogram({ chunks: 1, recordsPerChunk: 1 });
  for (const value of [new URLPattern(), histogram])
    assert.throws(() => structuredClone(value), { name: 'DataCloneError' });
});

const deserializeText = (text) => v8.deserialize(Buffer.from(`\xff\x0f${text}`, 'latin1'));

test('serialized data that contradicts itself throws', () => {
  const buffer = 'B\x04abcd';
  for (const [description, text] of Object.entries({
    'a wrong count after a Map': ';TT:\x03',
    'a wrong count after a Set': "'T,\x02",
    'a view of a view': `A\x02${buffer}VB\0\x04\0^\x02VF\0\x20\0$\0\x02`,
    'a view of one and a half elements': `${buffer}VW\0\x03\0`,
    'a length-tracking view of a fixed buffer': `${buffer}VB\0\x01\x01`,
    'a number as the message of an error': 'rmI\x02.',
    'a number as the stack of an error': 'rsI\x02.',
    'an unknown flag of a RegExp': 'R"\x01a\x80\x04',
  })) {
    assert.throws(() => deserializeText(text), /Unable to deserialize cloned data/, description);
  }
});

test('an element past the declared length of a serialized array is kept', () => {
  assert.deepEqual(deserializeText('a\x01I\x0aT@\x01\x01'), Object.assign([], { 5: true }));
  assert.deepEqual(deserializeText('A\x01FI\x0aT$\x01\x01'), Object.assign([false], { 5: true }));
});
