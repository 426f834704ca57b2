// Fuzzes one target, in the binary that `make fuzz-parsers` builds.
// Usage: mote run.js TARGET [LIBFUZZER_OPTION | INPUT_FILE]...
//
// A target exports `check(input)`, which throws on a fault, `seeds`, and optionally `dictionary` and `extraMemory`.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');

const MAX_INPUT_LENGTH = 4096;
/** These include the target's own checks, and the modules that the first error loads. */
const getMaxMemory = (inputLength) => 2 ** 20 + 1024 * inputLength;
const getMaxCpuMicroseconds = (inputLength) => 200_000 + 100 * inputLength;

globalThis.internalBinding = fuzzer.requireBuiltin('../tests/fuzz/bindings');
const [name, ...options] = process.argv.slice(2);
const { check, seeds, dictionary = [], extraMemory = 0 } = require(`./targets/${name}`);

function checkWithinLimits(input) {
  const initialUsage = process.cpuUsage();
  const peakSize = fuzzer.measurePeakSize(() => check(input));
  const { user } = process.cpuUsage(initialUsage);
  if (peakSize > getMaxMemory(input.length) + extraMemory)
    assert.fail(`${input.length} bytes took ${peakSize} of memory`);
  if (user > getMaxCpuMicroseconds(input.length)) assert.fail(`${input.length} bytes took ${user} µs of CPU time`);
}

// The corpus persists between runs, beside the inputs that failed.
const outputDirectory = path.join(path.dirname(process.execPath), 'parsers', name);
const corpusDirectory = `${outputDirectory}/corpus`;
fs.mkdirSync(corpusDirectory, { recursive: true });
seeds.forEach((seed, index) => fs.writeFileSync(`${corpusDirectory}/seed-${index}`, seed, 'latin1'));
const quoteToken = (token) => `"${Buffer.from(token, 'latin1').toString('hex').replace(/../g, '\\x$&')}"\n`;
fs.writeFileSync(`${outputDirectory}/dictionary`, dictionary.map(quoteToken).join(''));

fuzzer.run(
  [
    process.execPath,
    `-artifact_prefix=${outputDirectory}/`,
    `-max_len=${MAX_INPUT_LENGTH}`,
    '-len_control=10',
    '-timeout=30',
    '-print_final_stats=1',
    ...(dictionary.length > 0 ? [`-dict=${outputDirectory}/dictionary`] : []),
    ...options,
    ...(options.every((option) => option.startsWith('-')) ? [corpusDirectory] : []),
  ],
  checkWithinLimits,
);
