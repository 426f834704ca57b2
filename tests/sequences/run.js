// Runs seeded call sequences on Node.js and on mote, and compares their traces.
//
//   mote tests/sequences/run.js [COUNT [FIRST_SEED [SUBJECT...]]]   COUNT sequences of each subject; `http_` is a prefix
//   mote tests/sequences/run.js --replay 'JSON'                     prints both traces of one sequence
//
// `node` on the PATH is the reference. `MOTE_BINARY` names the binary to test, which lets Node run this script.
// `MOTE_REPORT_LIMIT` (default 3) is how many failures of each subject are reduced and printed.
//
// A sequence is JSON: `{ subject, options, steps }`. A step is `{ target, method, args, gap }`: it calls
// `targets[target][method](...args)`, records the result (a promise's too) or the exception, records the state, and
// waits for `gap`: 'none', 'microtask', 'tick', 'immediate' or 'quiet' (until the trace and the state stop changing).
// steps.js builds steps, and the arguments that JSON lacks: buffers, errors, targets and recording callbacks, which
// can run steps of their own. A listener is a step that calls `on`. An uncaught exception ends the trace.
//
// A subject is a file in subjects/ that exports:
//
//   generate(random)         Returns `{ options, steps }`, drawn from `random` (random.js) alone. Reduction deletes
//                            steps and option keys at any depth, so every subset must be a valid sequence.
//   setUp(options, context)  May be async. Returns an instance:
//     targets                  Objects by name. It is read at each step, so a target can be added later, and a step on a
//                              missing one is skipped. For an action that is not a method, add an object of functions.
//     getState()               Optional. The public state, by target name: `{ socket: pick(socket, ['pending']) }`.
//                              A property named `fault` is passed to `reportFault`.
//     waitUntilIdle()          Optional, async. A 'quiet' gap awaits it in each round, for what the event loop cannot
//                              see, such as another process. `context.waitForThreadPool` is one.
//     recordResult()           Optional. Records what is left at the end, such as a file's content.
//     tearDown()               Optional, may be async. Releases everything; hundreds of sequences share a process.
//   hasIndependentTargets    Optional. If true, each target's entries are compared separately, for targets whose
//                            relative order the kernel decides, such as the two ends of a connection.
//
// `context` has `record(target, label, ...values)`, `runSteps(steps)`, `decode(argument)`, `createError(message)`,
// `waitUntilQuiet()`, `waitForThreadPool()`, `directory` (a temporary directory of the process) and
// `reportFault(message)`, for a broken invariant. A fault fails the sequence on mote; on Node it is counted apart.

const fs = require('node:fs');
const path = require('node:path');
const { Executor } = require('./executor');
const { createRandom } = require('./random');
const { reduceSequence } = require('./reduce');

/** How often Node repeats a sequence whose traces differ, to show that its own trace is stable. */
const REPEAT_COUNT = 8;
/** The largest share of a subject's sequences that may lack a reference trace. */
const MAX_EXCLUDED_SHARE = 0.05;
const REPORT_LIMIT = Number(process.env.MOTE_REPORT_LIMIT ?? 3);

const reference = new Executor('node');
const candidate = new Executor(process.env.MOTE_BINARY ?? process.execPath);

const isSameTrace = (left, right) => left.trace.join('\n') === right.trace.join('\n');

/** The verdict is 'agreed', 'failed', 'unstable' (Node's trace varies) or 'nodeFault'. */
async function compareSequence(sequence) {
  const [expected, actual] = await Promise.all([reference.run(sequence), candidate.run(sequence)]);
  const conclude = (verdict) => ({ verdict, expected, actual });
  if (actual.fault) return conclude('failed');
  if (expected.fault) return conclude('nodeFault');
  if (isSameTrace(expected, actual)) return conclude('agreed');
  for (let index = 0; index < REPEAT_COUNT; index++) {
    if (!isSameTrace(expected, await reference.run(sequence))) return conclude('unstable');
  }
  return conclude('failed');
}

function printTraces({ expected, actual }, lineLimit) {
  let index = 0;
  while (index < expected.trace.length && expected.trace[index] === actual.trace[index]) index++;
  for (const line of expected.trace.slice(Math.max(0, index - lineLimit), index)) console.log(`        ${line}`);
  for (const [name, { trace, fault }] of Object.entries({ node: expected, mote: actual })) {
    for (const line of trace.slice(index, index + lineLimit)) console.log(`  ${name}: ${line}`);
    if (fault) console.log(`  ${name} fault: ${fault}`);
  }
}

async function reportFailure(sequence, seed, comparison) {
  // Each attempt to reproduce a hang would take the whole timeout.
  const reduced = comparison.actual.hasTimedOut
    ? sequence
    : await reduceSequence(sequence, async (smaller) => {
        const result = await compareSequence(smaller);
        const isSameFailure = result.verdict === 'failed' && !result.actual.fault === !comparison.actual.fault;
        if (isSameFailure) comparison = result;
        return isSameFailure;
      });
  console.log(`FAILED: ${sequence.subject}, seed ${seed}`);
  console.log(`  --replay '${JSON.stringify(reduced).replaceAll("'", '\\u0027')}'`);
  printTraces(comparison, 6);
}

async function runSubject(subject, count, firstSeed) {
  const { generate } = require(`./subjects/${subject}`);
  const seeds = { agreed: [], failed: [], unstable: [], nodeFault: [] };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const sequence = JSON.parse(JSON.stringify({ subject, ...generate(createRandom(`${subject} ${seed}`)) }));
    const comparison = await compareSequence(sequence);
    seeds[comparison.verdict].push(seed);
    if (comparison.verdict === 'failed' && seeds.failed.length <= REPORT_LIMIT) {
      await reportFailure(sequence, seed, comparison);
    }
  }
  const counts = Object.entries(seeds).map(([verdict, list]) => {
    const examples = verdict === 'agreed' || list.length === 0 ? '' : ` (seeds ${list.slice(0, 5).join(' ')})`;
    return `${list.length} ${verdict}${examples}`;
  });
  console.log(`${subject}: ${counts.join(', ')}`);
  // The constant keeps one excluded sequence from failing a short run.
  const hasTooManyExcluded = seeds.unstable.length + seeds.nodeFault.length > count * MAX_EXCLUDED_SHARE + 2;
  if (hasTooManyExcluded) console.log(`FAILED: too many sequences of ${subject} have no reference trace`);
  if (hasTooManyExcluded || seeds.failed.length > 0) process.exitCode = 1;
}

async function main(args) {
  if (args[0] === '--replay') {
    const comparison = await compareSequence(JSON.parse(args[1]));
    printTraces(comparison, Infinity);
    console.log(comparison.verdict);
    if (comparison.verdict === 'failed') process.exitCode = 1;
    return;
  }
  const [count, firstSeed] = [Number(args[0] ?? 1000), Number(args[1] ?? 1)];
  if (!(Number.isInteger(count) && count > 0 && Number.isInteger(firstSeed))) {
    throw new Error(`COUNT must be a positive integer and FIRST_SEED an integer, got: ${args.join(' ')}`);
  }
  const names = fs.readdirSync(path.join(__dirname, 'subjects')).map((file) => path.basename(file, '.js'));
  const subjects = (args.length > 2 ? args.slice(2) : ['']).flatMap((prefix) => {
    const matches = names.filter((name) => name.startsWith(prefix));
    if (matches.length === 0) throw new Error(`No subject starts with "${prefix}". Subjects: ${names.join(', ')}`);
    return matches;
  });
  for (const subject of subjects) await runSubject(subject, count, firstSeed);
}

main(process.argv.slice(2)).finally(() => Promise.all([reference.stop(), candidate.stop()]));
