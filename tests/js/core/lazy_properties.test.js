const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('../harness');

test('reading a copied property descriptor does not revert a later assignment', () => {
  for (const [target, name] of [
    [fs, 'Dirent'],
    [globalThis, 'fetch'],
  ]) {
    const copy = Object.defineProperty({}, name, Object.getOwnPropertyDescriptor(target, name));
    const replacement = () => {};
    target[name] = replacement;
    const original = copy[name];
    assert.equal(target[name], replacement);
    assert.equal(original.name, name);
    target[name] = original;
  }
});

test('reading a copied property descriptor does not restore a deleted property', () => {
  const copy = Object.defineProperty({}, 'Blob', Object.getOwnPropertyDescriptor(globalThis, 'Blob'));
  delete globalThis.Blob;
  assert.equal(typeof copy.Blob, 'function');
  assert.equal('Blob' in globalThis, false);
});
