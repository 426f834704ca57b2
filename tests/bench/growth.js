// Times the operations of `growth/` at two sizes, ten times apart, beside `node --jitless`.
//
//     mote tests/bench/growth.js [--all] [WORDS...]
//
// It lists the operations whose CPU time grows faster than their input, or is over four times Node's at the large size.
// WORDS select the operations whose names contain one. `--all` lists the other operations too.
const { execFileSync } = require('node:child_process');

const TABLES = ['arrays', 'typed_arrays', 'strings', 'regexps', 'objects', 'collections', 'values', 'compiler'];
// Ten times the input also outgrows the processor's caches, so growth is only suspect well past ten.
const GROWTH_LIMIT = 30;
const RATIO_LIMIT = 4;
const SAMPLE_MS = 4;
const SAMPLE_COUNT = 3;
// Below this, the figure is the overhead of a call and says nothing about size.
const NEGLIGIBLE_MS = 0.005;

function getCpuMilliseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Returns the CPU milliseconds of one call of `run`: the least of several samples. */
async function measureCall(run) {
  let best = Infinity;
  for (let callCount = 1, sampleCount = 0; sampleCount < SAMPLE_COUNT;) {
    const start = getCpuMilliseconds();
    for (let i = 0; i < callCount; i++) {
      const result = run();
      if (result instanceof Promise) await result;
    }
    const elapsed = getCpuMilliseconds() - start;
    if (elapsed < SAMPLE_MS) {
      callCount *= elapsed < SAMPLE_MS / 8 ? 8 : 2;
      continue;
    }
    best = Math.min(best, elapsed / callCount);
    sampleCount += elapsed > 25 * SAMPLE_MS ? SAMPLE_COUNT : 1;
  }
  return best;
}

/**
 * A table is a list of groups `{ prefix, size, createInput, operations, growth }`. Each operation is called with
 * `createInput(size)` and the size, and must leave that input reusable. `growth` is the factor by which the job itself
 * grows for ten times the size, if that is more than ten.
 */
function listOperations(words) {
  return TABLES.flatMap((table) => require(`./growth/${table}`))
    .flatMap((group) =>
      Object.entries(group.operations).map(([name, run]) => ({ ...group, name: `${group.prefix} ${name}`, run })),
    )
    .filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
}

async function measureOperation({ createInput, run }, size) {
  const input = createInput?.(size);
  return measureCall(() => run(input, size));
}

async function printLargeTimes(words) {
  const times = {};
  for (const operation of listOperations(words))
    times[operation.name] = await measureOperation(operation, operation.size);
  console.log(JSON.stringify(times));
}

async function printReport(words, listsAll) {
  const nodeArguments = ['--jitless', __filename, '--peer', ...words];
  const nodeTimes = JSON.parse(execFileSync('node', nodeArguments, { stdio: ['ignore', 'pipe', 'inherit'] }));
  const operations = listOperations(words);
  const printRow = (name, ...cells) => console.log(name.padEnd(52) + cells.map((cell) => cell.padStart(11)).join(''));
  let listedCount = 0;

  printRow('operation', 'size', 'ms', 'node ms', 'growth ', 'ratio ');
  for (const operation of operations) {
    const { name, size, growth: jobGrowth = 10 } = operation;
    const smallTime = await measureOperation(operation, size / 10);
    const time = await measureOperation(operation, size);
    const [growth, ratio] = [time / smallTime, time / nodeTimes[name]];
    const growsTooFast = time > NEGLIGIBLE_MS && growth > (GROWTH_LIMIT * jobGrowth) / 10;
    const isTooSlow = time > NEGLIGIBLE_MS && ratio > RATIO_LIMIT;
    if (growsTooFast || isTooSlow) listedCount++;
    else if (!listsAll) continue;
    printRow(
      name,
      String(size),
      time.toFixed(3),
      nodeTimes[name].toFixed(3),
      growth.toFixed(1) + (growsTooFast ? '!' : ' '),
      ratio.toFixed(1) + (isTooSlow ? '!' : ' '),
    );
  }
  console.log(`${listedCount} of ${operations.length} operations pass a limit`);
}

const options = process.argv.slice(2);
const words = options.filter((option) => !option.startsWith('--'));
if (options.includes('--peer')) printLargeTimes(words);
else printReport(words, options.includes('--all'));
