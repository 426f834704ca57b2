// Times the library on whichever runtime runs it, and prints one line of JSON for each job.
//
//     RUNTIME tests/bench/library/index.js [WORDS]
//
// WORDS select the jobs whose names contain one. CLOCK=cpu counts processor time, for a busy machine.
// MS is how long each job is repeated for.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Readable } = require('node:stream');

const AREAS = ['buffer', 'crypto', 'files', 'flow', 'modules', 'network', 'text', 'zlib'];
const ROUNDS = 3;
const roundTime = Number(process.env.MS ?? 90) / ROUNDS;
const words = process.argv.slice(2);

function now() {
  if (process.env.CLOCK !== 'cpu') return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Milliseconds for `count` runs of `step`, which may return a promise. */
async function repeat(step, count, isAsync) {
  const began = now();
  if (isAsync) for (let i = 0; i < count; i++) await step();
  else for (let i = 0; i < count; i++) step();
  return now() - began;
}

/** Microseconds for one run, in the best round. Finding the count also warms a JIT up. */
async function time(step) {
  const first = step();
  const isAsync = first instanceof Promise;
  await first;
  let count = 1;
  let best = await repeat(step, count, isAsync);
  while (best < roundTime * 0.7) {
    count = Math.ceil(count * Math.min(8, roundTime / best));
    best = await repeat(step, count, isAsync);
  }
  for (let round = 1; round < ROUNDS; round++) best = Math.min(best, await repeat(step, count, isAsync));
  return (best * 1000) / count;
}

const jobs = [];
let cleanUps = [];

/**
 * `prepare(size)` returns the step to time. A job with `large` also runs at that size and at a tenth of it,
 * which shows how its cost grows. In a `native` job, the work at `large` (else at `small`) is done in Rust.
 */
const job = (name, sizes, prepare) => jobs.push({ name, ...sizes, prepare });

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
let files = 0;
const bench = {
  job,
  KB: 1000,
  MB: 1000000,
  /** A new path in a folder that is removed at the end. */
  scratch: () => path.join(folder, `f${files++}`),
  /** Calls `cleanUp` once the current step has been timed. */
  after: (cleanUp) => cleanUps.push(cleanUp),
  /** A step that calls `start(callback)`. */
  calledBack: (start) => () => new Promise((resolve, reject) => start((error) => (error ? reject(error) : resolve()))),
  /** A native job that passes `step` few bytes, and then many. */
  onBytes: (name, step, large = bench.MB) =>
    job(name, { small: 64, large, native: true }, (size) => {
      const data = bench.bytes(size);
      return () => step(data);
    }),
  /** Resolves once `data` has passed through `stream`. */
  through: (stream, data) =>
    new Promise((resolve, reject) =>
      Readable.from([data]).pipe(stream).on('error', reject).on('end', resolve).resume(),
    ),
  /** `size` bytes of log lines, which compress about as well as real ones. */
  bytes(size) {
    let text = '';
    for (let i = 0; text.length < Math.min(size, 100000); i++) text += `{"id":${i},"level":${(i * i * 7919) % 9973}}\n`;
    return Buffer.alloc(size, text);
  },
};

async function timeAt(prepare, size) {
  try {
    return await time(await prepare(size));
  } finally {
    for (const cleanUp of cleanUps) cleanUp();
    cleanUps = [];
  }
}

async function main() {
  const print = (row) => fs.writeSync(1, `${JSON.stringify(row)}\n`);
  for (const area of AREAS) require(`./${area}`)(bench);
  for (const { name, small, large, native = false, prepare } of jobs) {
    if (words.length > 0 && !words.some((word) => name.includes(word))) continue;
    try {
      if (small !== undefined || large === undefined) {
        const us = await timeAt(prepare, small);
        print({ name: small === undefined ? name : `${name} ${small}`, us, native: native && large === undefined });
      }
      if (large === undefined) continue;
      const us = await timeAt(prepare, large);
      const growth = process.env.GROWTH === 'no' ? undefined : us / (await timeAt(prepare, large / 10));
      print({ name: `${name} ${large}`, us, native, growth });
    } catch (error) {
      print({ name, error: String(error) });
    }
  }
}

main()
  .catch((error) => {
    console.error(error);
    process.exitCode = 1;
  })
  .finally(() => {
    fs.rmSync(folder, { recursive: true });
    process.exit();
  });
