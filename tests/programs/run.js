// Runs seeded random programs on Node.js and on mote, compares their traces, and reduces those that differ.
//
//   mote tests/programs/run.js [COUNT|DURATION [FIRST_SEED [RUNTIME]]]   DURATION is such as 90s, 10m or 2h
//   mote tests/programs/run.js --print SEED                              prints the source of one program
//   mote tests/programs/run.js --replay FILE [RUNTIME]                   compares the traces of the program in FILE
//
// `node` on the PATH is the reference. RUNTIME is the binary to test; it defaults to the one that runs this script.
// `MOTE_REPORT_LIMIT` (default 3) is how many failures are reduced and printed. generate.js describes the programs.

const fs = require('node:fs');
const { Executor } = require('../sequences/executor');
const { renderFragment } = require('./fragments');
const { generateProgram } = require('./generate');
const { reduceProgram } = require('./reduce');

const REPORT_LIMIT = Number(process.env.MOTE_REPORT_LIMIT ?? 3);
/** The largest share of programs that Node may reject, or run past a limit. */
const MAX_EXCLUDED_SHARE = 0.02;
const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000 };

const args = process.argv.slice(2);
const reference = new Executor('node');
const candidate = new Executor(args[2] ?? process.execPath);

/** The verdict is 'agreed', 'failed' or 'excluded'. `index` is that of the first line that differs. */
async function compareProgram(source) {
  // The path is relative to tests/sequences/subjects.
  const request = { subject: '../../programs/subject', options: { source }, steps: [] };
  const [expected, actual] = await Promise.all([reference.run(request), candidate.run(request)]);
  let index = 0;
  while (index < expected.trace.length && expected.trace[index] === actual.trace[index]) index++;
  const isSame = !actual.fault && index === Math.max(expected.trace.length, actual.trace.length);
  const isExcluded = expected.fault || (isSame && expected.trace[0]?.startsWith('invalid'));
  return { verdict: isExcluded ? 'excluded' : isSame ? 'agreed' : 'failed', expected, actual, index };
}

function printDifference({ expected, actual, index }) {
  for (const line of expected.trace.slice(Math.max(0, index - 2), index)) console.log(`        ${line}`);
  for (const [name, { trace, fault }] of Object.entries({ node: expected, mote: actual })) {
    for (const line of trace.slice(index, index + 4)) console.log(`  ${name}: ${line}`);
    if (fault) console.log(`  ${name} fault: ${fault}`);
  }
}

async function reportFailure(program, seed, comparison) {
  const getFailureKind = ({ expected, actual }) =>
    [Boolean(actual.fault), ...[expected, actual].map(({ trace }) => trace[0]?.startsWith('invalid') === true)].join();
  const isHang = ({ actual }) => actual.hasTimedOut || actual.fault === 'timeout';
  // Each attempt to reproduce a hang would take the whole timeout.
  const source = isHang(comparison)
    ? renderFragment(program)
    : await reduceProgram(program, async (smaller) => {
        const result = await compareProgram(smaller);
        if (result.verdict !== 'failed' || getFailureKind(result) !== getFailureKind(comparison)) return false;
        comparison = result;
        return true;
      });
  console.log(`FAILED: seed ${seed}\n${source.replaceAll(/\n+/g, '\n').trim()}`);
  printDifference(comparison);
}

async function runPrograms(limit = '1000', firstSeed = '1') {
  const [, amount, unit] = /^([1-9]\d*)([smh])?$/.exec(limit) ?? [];
  if (!amount || !/^\d+$/.test(firstSeed)) {
    throw new Error(`Expected a COUNT or DURATION, and an integer FIRST_SEED, got: ${args.join(' ')}`);
  }
  const deadline = unit ? Date.now() + amount * UNIT_MS[unit] : Infinity;
  const seeds = { agreed: [], failed: [], excluded: [] };
  let [count, completedCount, lineCount, exceptionCount] = [0, 0, 0, 0];
  for (; unit ? Date.now() < deadline : count < amount; count++) {
    const seed = Number(firstSeed) + count;
    const program = generateProgram(seed);
    const comparison = await compareProgram(renderFragment(program));
    const { trace } = comparison.expected;
    seeds[comparison.verdict].push(seed);
    completedCount += trace.some((line) => line.startsWith('completed'));
    lineCount += trace.length;
    exceptionCount += trace.filter((line) => line.startsWith('caught')).length;
    if (comparison.verdict === 'failed' && seeds.failed.length <= REPORT_LIMIT) {
      await reportFailure(program, seed, comparison);
    }
  }
  for (const [verdict, list] of Object.entries(seeds)) {
    const examples = verdict === 'agreed' || list.length === 0 ? '' : ` (seeds ${list.slice(0, 20).join(' ')})`;
    console.log(`${list.length} ${verdict}${examples}`);
  }
  const [meanLineCount, meanExceptionCount] = [lineCount, exceptionCount].map((total) => Math.round(total / count));
  console.log(`${completedCount} of ${count} ran to their end`);
  console.log(`The mean trace has ${meanLineCount} lines, of which ${meanExceptionCount} are caught exceptions`);
  // The constant keeps one excluded program from failing a short run.
  const hasTooManyExcluded = seeds.excluded.length > count * MAX_EXCLUDED_SHARE + 2;
  if (hasTooManyExcluded) console.log('FAILED: too many programs have no reference trace');
  if (hasTooManyExcluded || seeds.failed.length > 0) process.exitCode = 1;
}

async function main() {
  if (args[0] === '--print') return console.log(renderFragment(generateProgram(Number(args[1]))));
  if (args[0] !== '--replay') return runPrograms(args[0], args[1]);
  const comparison = await compareProgram(fs.readFileSync(args[1], 'utf8'));
  printDifference(comparison);
  console.log(comparison.verdict);
  if (comparison.verdict === 'failed') process.exitCode = 1;
}

main().finally(() => Promise.all([reference.stop(), candidate.stop()]));
