// requires: mkfifo
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { test, createTempDirectory } = require('../harness');

// More than a pipe or a socket holds, and less than the queue does.
const LINE_COUNT = 600;
const LINES = Array.from({ length: LINE_COUNT }, (_, index) => `${index}\n`.padStart(1000)).join('');
const PRELUDE = `const resumeReader = () => fs.writeSync(3, '!');
  const createLine = (index) => String(index).padStart(999);
  const logLines = () => {
    for (let index = 0; index < ${LINE_COUNT}; index++) console[index % 2 ? 'error' : 'log'](createLine(index));
  };`;

// In each, both outputs share one destination. The shell's reader waits for a line on descriptor 4.
const RUN = '"$0" -e "$1" 2>&1';
const READ = '(read line <&4; exec cat)';
const COMMANDS = {
  pipe: `(exec ${RUN}) | ${READ}`,
  fifo: `mkfifo fifo; ${READ} <fifo & exec >fifo; exec ${RUN}`,
  socket: `exec ${RUN}`,
};

/** Runs `script`, whose output is not read until it calls `resumeReader`. */
async function runStalled(script, transport = 'fifo', onResume = () => {}) {
  const options = { cwd: createTempDirectory(), stdio: ['ignore', 'pipe', 'inherit', 'pipe', 'pipe'] };
  const child = spawn('sh', ['-c', COMMANDS[transport], process.execPath, PRELUDE + script], options);
  const exit = once(child, 'exit');
  // A 'readable' listener keeps the stream from flowing when the child exits.
  child.stdout.on('readable', () => {});
  await once(child.stdio[3], 'data');
  await onResume(child, exit);
  if (transport !== 'socket') child.stdio[4].write('\n');
  const output = Buffer.concat(await child.stdout.toArray()).toString();
  const [status, signal] = await exit;
  child.stdio[4].destroy();
  return { output, status, signal };
}

const assertSameText = (actual, expected) =>
  assert.ok(actual === expected, `got ${actual.length} of ${expected.length}, ending in ${actual.slice(-300).trim()}`);

for (const transport of Object.keys(COMMANDS)) {
  test(`timers run while the reader of a ${transport} is stalled, and the outputs stay in order`, async () => {
    for (const setUp of ['', 'process.stdout;', 'process.stdout.on("error", () => {}); process.stderr.cork;']) {
      const { output } = await runStalled(`${setUp} logLines(); setTimeout(resumeReader, 1)`, transport);
      assertSameText(output, LINES);
    }
  });
}

test('the shared file description stays blocking', async () => {
  const { output } = await runStalled(`process.stdout.cork; logLines();
    const flags = parseInt(/flags:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/fdinfo/1', 'utf8'))[1], 8);
    console.log(String(flags & fs.constants.O_NONBLOCK)); resumeReader()`);
  assertSameText(output, `${LINES}0\n`);
});

const ENDINGS = [
  ['process.exit(3)', 3, /^$/],
  ['throw new Error("last")', 1, /Error: last/],
  ['process.execve("/bin/sh", ["sh", "-c", "echo replaced"], {})', 0, /^replaced\n$/],
  ['fs.closeSync(1); fs.closeSync(2)', 0, /^$/],
  ['fs.writeSync(1, "direct")', 0, /^direct$/],
  ['fs.write(2, "direct", () => {})', 0, /^direct$/],
  ['child_process.execSync("echo child", { stdio: "inherit" })', 0, /^child\n$/],
  ['child_process.spawn("echo", ["child"], { stdio: "inherit" })', 0, /^child\n$/],
  ['fs.writeFileSync(1, "direct")', 0, /^direct$/],
  ['fs.appendFileSync("/dev/stdout", "direct")', 0, /^direct$/],
  ...['SIGTERM', 'SIGUSR2', 'SIGKILL'].map((name) => [`process.kill(process.pid, '${name}')`, name, /^$/]),
];
for (const [ending, expectedStatus, expectedRest] of ENDINGS) {
  test(`queued output is written before ${ending}`, async () => {
    const { output, status, signal } = await runStalled(`logLines(); resumeReader(); ${ending}`);
    assertSameText(output.slice(0, LINES.length), LINES);
    assert.match(output.slice(LINES.length), expectedRest);
    assert.equal(status ?? signal, expectedStatus);
  });
}

test('queued output is written when the heap runs out', async () => {
  const child = spawn('sh', [
    '-c',
    '"$0" --max-old-space-size=16 -e "$1" 2>&1 3>/dev/null | (sleep 1; cat)',
    process.execPath,
    `${PRELUDE} logLines(); for (const list = []; ; ) list.push(Array(1e4).fill(0))`,
  ]);
  const output = (await child.stdout.toArray()).join('');
  assertSameText(output.slice(0, LINES.length), LINES);
  assert.match(output.slice(LINES.length), /heap out of memory/);
});

test('end() comes after the queued output', async () => {
  const { output } = await runStalled('logLines(); process.stdout.end("end"); setTimeout(resumeReader, 1)', 'socket');
  assertSameText(output, `${LINES}end`);
});

test('a write past the bound blocks and loses nothing', async () => {
  const { output } = await runStalled('logLines(); resumeReader(); console.log("x".repeat(3e6)); logLines()');
  assertSameText(output, `${LINES}${'x'.repeat(3e6)}\n${LINES}`);
});

test('a signal ends a process whose reader never resumes', async () => {
  const script = 'process.on("SIGTERM", () => process.exit()); logLines(); resumeReader(); setInterval(() => {}, 1e3)';
  const { signal } = await runStalled(script, 'fifo', async (child, exit) => {
    const timer = setInterval(() => child.kill(), 50);
    await exit;
    clearInterval(timer);
  });
  assert.equal(signal, 'SIGTERM');
});

test('a producer that obeys backpressure never reaches the bound', async () => {
  const source = `stream.Readable.from(Array(30).fill('x'.repeat(1e5)))`;
  for (const producer of [
    `${source}.pipe(process.stdout)`,
    `stream.promises.pipeline(${source}, async function* (chunks) { yield* chunks; }, process.stdout)`,
    `let count = 0; (function writeNext() { if (count++ < 30) process.stdout.write('x'.repeat(1e5), writeNext); })()`,
  ]) {
    const { output } = await runStalled(`${producer}; setTimeout(resumeReader, 100)`);
    assertSameText(output, 'x'.repeat(3e6));
  }
});

test('writableLength counts the queued output', async () => {
  const script = `logLines();
    const { writableLength } = process.stdout;
    process.stdout.write('', () => console.log(writableLength > 1e5, process.stdout.writableLength));
    resumeReader()`;
  assertSameText((await runStalled(script)).output, `${LINES}true 0\n`);
});
