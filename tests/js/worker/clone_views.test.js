const assert = require('node:assert/strict');
const { Serializer } = require('node:v8');
const { test } = require('../harness');

const createBuffer = (Class = ArrayBuffer) => new Class(4, { maxByteLength: 8 });

test('a cloned view tracks the length of its buffer only if the original does', () => {
  for (const Class of [ArrayBuffer, SharedArrayBuffer]) {
    const buffer = createBuffer(Class);
    const views = [
      new Uint8Array(buffer),
      new Uint16Array(buffer, 2),
      new DataView(buffer, 1),
      new Int8Array(buffer, 0, 4),
    ];
    const clones = structuredClone(views);
    (Class.prototype.resize ?? Class.prototype.grow).call(clones[0].buffer, 8);
    assert.deepEqual(
      Array.from(clones, (clone) => clone.byteLength),
      [8, 6, 7, 4],
    );
  }
});

test('a view of a transferred buffer still tracks its length', () => {
  const view = new Uint8Array(createBuffer());
  const clone = structuredClone(view, { transfer: [view.buffer] });
  clone.buffer.resize(8);
  assert.equal(clone.length, 8);
});

test('a serialized view has the offset, length and flags that V8 writes', () => {
  for (const [view, expected] of [
    [new Uint8Array(createBuffer(), 1), [1, 0, 3]],
    [new Uint8Array(createBuffer(), 1, 2), [1, 2, 2]],
    [new Uint8Array(4), [0, 4, 0]],
  ]) {
    const serializer = new Serializer();
    serializer.writeValue(view);
    assert.deepEqual([...serializer.releaseBuffer().subarray(-3)], expected);
  }
});

test('an out-of-bounds view cannot be cloned', () => {
  for (const View of [Uint8Array, DataView]) {
    const view = new View(createBuffer(), 0, 4);
    view.buffer.resize(2);
    assert.throws(() => structuredClone(view), { name: 'DataCloneError' });
  }
});

test('an array key can hold a lone surrogate', () => {
  const array = Object.assign(new Array(1), { '\ud800': 1 });
  assert.deepEqual(structuredClone(array), array);
});
