// The heap limit applies to live data: garbage is collected before an allocation fails.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { IS_INSTRUMENTED, test, createTempDirectory, spawnRuntimeSync } = require('../harness');

// The garbage is old, and nothing has been allocated since it died.
const PRELUDE = `const retained = [], SLOT_SIZE = process.arch.endsWith('64') ? 16 : 8;
  function createGarbage(size) {
    const cycle = { buffer: new ArrayBuffer(size) };
    cycle.self = cycle;
    gc();
    return cycle.buffer.byteLength;
  }`;

function runWithLimit(limitMib, source, options) {
  return spawnRuntimeSync([`--max-old-space-size=${limitMib}`, '--expose-gc', '-e', `${PRELUDE}\n${source}`], options);
}

function assertOutput({ status, stderr, stdout }, expected) {
  assert.deepEqual([status, stderr, stdout], [0, '', `${expected}\n`]);
}

const ALLOCATIONS = {
  'a string': '"y".repeat(9e6)',
  'a flattened string': '("y".repeat(3e4) + "z").repeat(150).concat("!".repeat(999)).toUpperCase()',
  'a growing string': 'Array(900).fill("y".repeat(1e4)).join("")',
  'many small strings': 'for (let index = 0; index < 2e4; index++) retained.push("y".repeat(400))',
  'the strings of one call': 'JSON.parse(`[${`"${"y".repeat(200)}",`.repeat(2e4)}0]`)',
  'a buffer': 'new ArrayBuffer(9e6)',
  'a resized buffer': 'new ArrayBuffer(0, { maxByteLength: 9e6 }).resize(9e6)',
  'an array': 'new Array(9e6 / SLOT_SIZE).fill(0)',
  'a map': 'for (let index = 0, map = new Map(); index < 8e4; index++) map.set(index, index)',
};

for (const [name, allocation] of Object.entries(ALLOCATIONS)) {
  test(`garbage is collected to make room for ${name}`, () => {
    assertOutput(runWithLimit(16, `createGarbage(13e6); ${allocation}; console.log('ok')`), 'ok');
  });
}

test('garbage is collected before a huge allocation throws', () => {
  const source = `createGarbage(40e6);
    retained.push(new ArrayBuffer(40e6));
    try { new ArrayBuffer(40e6) } catch (error) { console.log(error.name) }`;
  assertOutput(runWithLimit(64, source), 'RangeError');
});

test('free blocks between live ones do not count against the limit', () => {
  const source = `for (let length = 40; length < 240; length += 32) {
      const batch = Array.from({ length: 2.5e6 / (length + 40) }, () => 'x'.repeat(length));
      retained.push(batch.filter((_, index) => index % 16 === 0));
    }
    console.log(retained.length)`;
  assertOutput(runWithLimit(8, source), 7);
});

for (const allocation of ['"y".repeat(400)', '"y".repeat(1e6)', 'new ArrayBuffer(1e5)', '{}']) {
  test(`retaining ${allocation} ends the process near the limit`, () => {
    const source = `const initialRss = process.memoryUsage.rss();
      for (let round = 0; ; round++) {
        retained.push(${allocation});
        if (round % 16 === 0 && !${IS_INSTRUMENTED}) fs.writeSync(1, (process.memoryUsage.rss() - initialRss) + '\\n');
      }`;
    const { status, stderr, stdout } = runWithLimit(16, source);
    assert.equal(status, 134);
    assert.match(stderr, /JavaScript heap out of memory/);
    const rssGrowth = Number(stdout.trim().split('\n').at(-1));
    assert.ok(rssGrowth < 32e6, `RSS grew by ${rssGrowth} bytes`);
  });
}

test('a module that does not fit in the heap is refused with an error', () => {
  const cwd = createTempDirectory({
    'huge.js': '',
    'medium.js': '',
    'package/package.json': '',
    'package/index.js': '',
  });
  fs.truncateSync(`${cwd}/huge.js`, 300e6);
  fs.truncateSync(`${cwd}/package/package.json`, 300e6);
  fs.truncateSync(`${cwd}/medium.js`, 10e6);
  fs.writeFileSync(`${cwd}/binary.js`, Buffer.alloc(6e6, 0xff));
  fs.writeFileSync(
    `${cwd}/main.js`,
    'try { require(process.argv[2]) } catch (error) { console.log(error.code ?? error.name) }',
  );
  const expectedErrors = {
    './huge.js': 'ENOMEM',
    '/dev/zero': 'ENOMEM',
    './package': 'ENOMEM',
    './medium.js': 'RangeError',
    './binary.js': 'ERR_MEMORY_ALLOCATION_FAILED',
  };
  for (const [request, expected] of Object.entries(expectedErrors)) {
    assertOutput(spawnRuntimeSync(['--max-old-space-size=16', 'main.js', request], { cwd }), expected);
  }
});

test('a queued write of a string that does not fit is refused with an error', () => {
  for (const text of ['"a".repeat(1e7)', '"é".repeat(6e6)', '"€".repeat(4e6)']) {
    const source = `util.promisify(fs.writeFile)('/dev/null', ${text}).catch((error) => console.log(error.code))`;
    assertOutput(runWithLimit(16, source), 'ERR_MEMORY_ALLOCATION_FAILED');
  }
});
