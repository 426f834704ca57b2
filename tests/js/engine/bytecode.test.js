// Functions that come from stored bytecode are read on their first call, and share one source text.
const assert = require('node:assert/strict');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const program = `${'// enough text to be worth caching\n'.repeat(300)}
const never = (é) => é + 'unused';
const frozen = (strings) => Object.isFrozen(strings);
function* count(n) { yield eval('n + 1n'); }
function early() { try { late; } catch (error) { return error.message + error.stack.match(/:\\d+:/); } }
console.log(early(), String(never), frozen\`a\`, [...count(1n)]);
let late;
`;

test('a second run prints, traces and throws as the first', () => {
  const folder = createTempDirectory({ 'main.js': program });
  const env = { NODE_COMPILE_CACHE: `${folder}/cache` };
  const expected = "Cannot access 'late' before initialization:305: (é) => é + 'unused' true [ 2n ]\n";
  for (let i = 0; i < 2; i++) assert.equal(spawnRuntimeSync([`${folder}/main.js`], { env }).stdout, expected);
});
