const assert = require('node:assert/strict');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

/** Imports `x` from a module that re-exports all of `left` and `right`, by name and through the namespace. */
function importThroughBoth(left, right) {
  const cwd = createTempDirectory({
    'origin.mjs': 'export let x = 1; export const y = 1; export { x as alias }; export function bump() { x++; }',
    'origin.cjs': 'exports.x = 1; exports.y = 1;',
    'left.mjs': left,
    'right.mjs': right,
    'index.mjs': 'export * from "./left.mjs"; export * from "./right.mjs";',
    'named.mjs': 'import { x } from "./index.mjs"; export default typeof x;',
    'main.mjs': `const named = await import('./named.mjs').then((module) => module.default, (error) => error.name);
      console.log(named, 'x' in await import('./index.mjs'));`,
  });
  const { stdout, stderr } = spawnRuntimeSync(['main.mjs'], { cwd });
  return stdout.trim() + stderr;
}

test('one binding that two star exports reach is not ambiguous', () => {
  for (const [left, right, expected] of [
    ['export * from "./origin.mjs"', 'import { x } from "./origin.mjs"; export { x }', 'number true'],
    ['export { x } from "./origin.mjs"', 'export { z as x }; import { alias as z } from "./origin.mjs"', 'number true'],
    ['export * as x from "./origin.mjs"', 'export * as x from "./origin.mjs"', 'object true'],
    ['export * as x from "./origin.mjs"', 'import * as x from "./origin.mjs"; export { x }', 'object true'],
    ['export * from "./origin.cjs"', 'import { x } from "./origin.cjs"; export { x }', 'number true'],
    ['export { join as x, sep } from "node:path"', 'export { join as x } from "path"', 'function true'],
  ]) {
    assert.equal(importThroughBoth(left, right), expected, right);
  }
});

test('two bindings under one name are ambiguous, even with equal values', () => {
  for (const [left, right] of [
    ['export * from "./origin.mjs"', 'import { y as x } from "./origin.mjs"; export { x }'],
    ['export * from "./origin.mjs"', 'import { x as z } from "./origin.mjs"; export const x = z'],
    ['export * from "./origin.mjs"', 'export * from "./origin.cjs"'],
    ['export { x } from "./origin.cjs"', 'export { y as x } from "./origin.cjs"'],
    ['export * as x from "./origin.mjs"', 'export * as x from "./origin.cjs"'],
  ]) {
    assert.equal(importThroughBoth(left, right), 'SyntaxError false', right);
  }
});

test('a re-exported import stays live', () => {
  const cwd = createTempDirectory({
    'origin.mjs': 'export let x = 1; export function increment() { x++; }',
    'middle.mjs': 'import { x, increment } from "./origin.mjs"; export { x as y, increment };',
    'main.mjs':
      'import * as all from "./middle.mjs"; import { y } from "./middle.mjs"; all.increment(); console.log(y, all.y);',
  });
  assert.equal(spawnRuntimeSync(['main.mjs'], { cwd }).stdout, '2 2\n');
});
