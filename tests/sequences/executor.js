// A child process that runs sequences, and is replaced after a crash or a hang.

const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');

const TIMEOUT_MS = 30_000;
const SEQUENCES_PER_PROCESS = 500;

class Executor {
  #binary;
  #session = null;

  constructor(binary) {
    this.#binary = binary;
  }

  #start() {
    const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'mote-sequences-'));
    const child = spawn(this.#binary, ['--no-warnings', path.join(__dirname, 'child.js'), directory], {
      stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
      // One thread runs jobs in order, which `waitForThreadPool` relies on.
      env: { ...process.env, UV_THREADPOOL_SIZE: '1' },
    });
    const exit = new Promise((resolve, reject) => {
      child.on('error', reject).on('exit', (code, signal) => resolve(signal ?? code));
    }).finally(() => fs.rmSync(directory, { recursive: true, force: true }));
    // A broken channel means that the child has exited, which `run` reports.
    const reader = readline.createInterface({ input: child.stdio[3] }).on('error', () => {});
    const session = { child, exit, sequenceCount: 0, resolve: null };
    reader.on('line', (line) => session.resolve(JSON.parse(line)));
    exit.then((status) => session.resolve({ trace: [], fault: `the process exited with ${status}` }));
    return session;
  }

  /** Resolves to `{ trace, fault }`, where `fault` describes an internal exception, a crash or a hang. */
  async run(sequence) {
    const session = (this.#session ??= this.#start());
    const { promise, resolve } = Promise.withResolvers();
    session.resolve = resolve;
    const timer = setTimeout(resolve, TIMEOUT_MS, {
      trace: [],
      fault: `no result in ${TIMEOUT_MS} ms`,
      hasTimedOut: true,
    });
    session.child.stdio[3].write(`${JSON.stringify(sequence)}\n`);
    const result = await promise;
    clearTimeout(timer);
    if (result.fault || ++session.sequenceCount === SEQUENCES_PER_PROCESS) await this.stop();
    return result;
  }

  async stop() {
    const session = this.#session;
    this.#session = null;
    session?.child.kill('SIGKILL');
    session?.child.stdio[3].destroy();
    await session?.exit;
  }
}

module.exports = { Executor };
