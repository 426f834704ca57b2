// Native memory counts against the heap limit while it grows, and is refused with an error.
// requires: crypto brotli zstd
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { IS_INSTRUMENTED, test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const LIMIT_MIB = 24;

const directory = createTempDirectory({ sparse: '', medium: '' });
fs.truncateSync(`${directory}/sparse`, 300e6);
fs.truncateSync(`${directory}/medium`, 15e6);

const PRELUDE = `const { promisify } = util, { scrypt, scryptSync, argon2 } = require('crypto'), retained = [];
  const createBomb = (compress) => Buffer.concat(Array(300).fill(compress(Buffer.alloc(1e6))));
  const repeat = (body) => { for (let index = 0; index < 1e6; index++) retained.push(body()) };
  const post = (port, value) => { retained.push(port); for (let index = 0; index < 1e6; index++) port.postMessage(value) };
  function createGarbage() {
    const cycle = { buffer: new ArrayBuffer(14e6) };
    cycle.self = cycle;
    gc();
    return cycle.buffer.byteLength;
  }`;

/** Evaluates `expression` under the limit, and returns its error's code or name, or 'ok'. */
function runWithLimit(expression) {
  const source = `${PRELUDE}
    const initialRss = process.memoryUsage.rss();
    Promise.try(() => ${expression}).then(() => 'ok', (error) => error.code ?? error.name).then((outcome) => {
      console.log(outcome, (process.resourceUsage().maxRSS * 1024 - initialRss) >> 20);
      process.exit();
    })`;
  const args = [`--max-old-space-size=${LIMIT_MIB}`, '--expose-gc', '-e', source];
  const { stdout, stderr, status } = spawnRuntimeSync(args, { cwd: directory });
  assert.deepEqual([status, stderr], [0, '']);
  const [outcome, growthMib] = stdout.split(' ');
  if (!IS_INSTRUMENTED) assert.ok(Number(growthMib) < 2 * LIMIT_MIB, `RSS grew by ${growthMib} MiB`);
  return outcome;
}

const CASES = [
  ['fs.readFileSync("/dev/zero")', 'ENOMEM'],
  ['fs.promises.readFile("/dev/zero")', 'ENOMEM'],
  ['fs.readFileSync("sparse")', 'ENOMEM'],
  ['fs.promises.readFile("sparse")', 'ENOMEM'],
  ['fs.readFileSync("medium", "utf8")', 'RangeError'],
  ['Promise.all(Array.from({ length: 8 }, () => fs.promises.readFile("medium")))', 'ENOMEM'],
  ['fs.writeFileSync("/dev/null", "é".repeat(1e7))', 'ERR_MEMORY_ALLOCATION_FAILED'],
  ['zlib.gunzipSync(createBomb(zlib.gzipSync))', 'Z_MEM_ERROR'],
  ['promisify(zlib.gunzip)(createBomb(zlib.gzipSync))', 'Z_MEM_ERROR'],
  [
    'promisify(zlib.gunzip)(Buffer.concat(Array(15).fill(zlib.gzipSync(Buffer.alloc(1e6)))))',
    'ERR_MEMORY_ALLOCATION_FAILED',
  ],
  ['zlib.zstdDecompressSync(createBomb(zlib.zstdCompressSync))', 'Z_MEM_ERROR'],
  ['zlib.brotliCompressSync(Buffer.alloc(4e6))', 'Z_MEM_ERROR'],
  [
    'Promise.all(Array.from({ length: 200 }, () => { const gzip = zlib.createGzip(); gzip.write("a"); retained.push(gzip); return events.once(gzip, "close") }))',
    'Z_MEM_ERROR',
  ],
  ['{ throw child_process.spawnSync("cat", ["/dev/zero"], { maxBuffer: Infinity }).error }', 'ENOMEM'],
  ['scryptSync("a", "b", 8, { N: 2 ** 17, maxmem: 2 ** 30 })', 'ERR_CRYPTO_OPERATION_FAILED'],
  ['promisify(scrypt)("a", "b", 8, { N: 2 ** 17, maxmem: 2 ** 30 })', 'ERR_CRYPTO_OPERATION_FAILED'],
  [
    'promisify(argon2)("argon2id", { message: "a", nonce: "12345678", parallelism: 1, tagLength: 8, memory: 2 ** 17, passes: 1 })',
    'ERR_CRYPTO_OPERATION_FAILED',
  ],
  ['repeat(() => new SharedArrayBuffer(1e6))', 'RangeError'],
  ['repeat(() => new Blob([new Uint8Array(1e5)]))', 'RangeError'],
  ['structuredClone(Array(300).fill("a".repeat(1e6)))', 'RangeError'],
  [
    '{ const { port1, port2 } = new MessageChannel(); retained.push(port2); post(port1, "a".repeat(400)) }',
    'ERR_MEMORY_ALLOCATION_FAILED',
  ],
  [
    '{ for (let i = 0; i < 100; i++) retained.push(new BroadcastChannel("a")); post(retained[0], "a".repeat(1e6)) }',
    'ERR_MEMORY_ALLOCATION_FAILED',
  ],
  // Garbage is collected before a refusal, also for a pool thread.
  ['createGarbage() && fs.readFileSync("medium")', 'ok'],
  ['createGarbage() && fs.promises.readFile("medium")', 'ok'],
  ['createGarbage() && new SharedArrayBuffer(15e6)', 'ok'],
  // Jobs that fit one at a time do not fail because they were started together.
  ['Promise.all(Array.from({ length: 4 }, () => promisify(scrypt)("a", "b", 8)))', 'ok'],
  ['Promise.all(Array.from({ length: 200 }, () => promisify(zlib.gzip)(Buffer.alloc(20000))))', 'ok'],
  // Memory that was freed is no longer charged.
  ['{ for (let i = 0; i < 10; i++) fs.readFileSync("medium"), new SharedArrayBuffer(15e6) }', 'ok'],
];

for (const [expression, expected] of CASES) {
  test(expression, () => assert.equal(runWithLimit(expression), expected));
}
