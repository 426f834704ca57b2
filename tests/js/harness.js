// The test runner for tests/js. It leans on little of the runtime, so that one fault fails one test.

// Tests replace and mock the global timers.
const { setTimeout, clearTimeout } = globalThis;
/** Under these tools a program is slow, and the resident size is not its own. */
const IS_INSTRUMENTED = ['QEMU', 'SANITIZERS', 'VALGRIND'].some((tool) => process.env[`MOTE_UNDER_${tool}`]);
const TIMEOUT_SCALE = IS_INSTRUMENTED ? 3 : 1;

const tests = [];
const folders = [];
let hasStarted = false;
/** One entry for each use of `mustCall`. */
const expectations = [];
let currentTest;

/** Registers a test, which may be async. Tests run one after another, each for at most `timeout` milliseconds. */
function test(name, body, { timeout = 60_000 } = {}) {
  if (tests.push({ name, body, timeout: timeout * TIMEOUT_SCALE, pendingCalls: [] }) === 1) setImmediate(runAll);
}

/** Wraps `callback`. The current test waits until it has been called `expectedCount` times, and fails on more calls. */
function mustCall(callback = () => {}, expectedCount = 1) {
  const { promise, resolve } = Promise.withResolvers();
  const expectation = { owner: currentTest, expectedCount, actualCount: 0, site: new Error('mustCall() was here') };
  expectations.push(expectation);
  if (expectedCount > 0) currentTest?.pendingCalls.push(promise);
  return function (...args) {
    if (++expectation.actualCount === expectedCount) resolve();
    return callback.apply(this, args);
  };
}

/** Returns a callback that fails the current test if it is ever called. */
function mustNotCall() {
  return mustCall(undefined, 0);
}

function reportFailure(name, reason) {
  console.error(`FAILED: ${name}\n`, reason);
  process.exitCode = 1;
}

async function runBody({ body, pendingCalls }) {
  await body();
  while (pendingCalls.length > 0) await pendingCalls.shift();
}

async function runAll() {
  hasStarted = true;
  for (currentTest of tests) {
    const { name, timeout } = currentTest;
    const expiry = Promise.withResolvers();
    // Unreferenced, so that a test with nothing left to wait for fails at once, in the 'exit' listener.
    const timer = setTimeout(expiry.reject, timeout, `exceeded the timeout of ${timeout} ms`).unref();
    await Promise.race([runBody(currentTest), expiry.promise]).catch((error) => reportFailure(name, error));
    clearTimeout(timer);
  }
  currentTest = undefined;
  // A failed test may have left a server open.
  if (process.exitCode) process.exit();
}

/** Makes a folder that holds `files` (path → content) and is removed at exit. */
function createTempDirectory(files = {}) {
  const fs = require('node:fs');
  const path = require('node:path');
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(require('node:os').tmpdir(), 'mote-test-')));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
  return folder;
}

/** Runs the runtime under test to its end; `options.env` adds to the environment. */
function spawnRuntimeSync(args, options = {}) {
  const env = { ...process.env, ...options.env };
  return require('node:child_process').spawnSync(process.execPath, args, { encoding: 'utf8', ...options, env });
}

process.on('exit', () => {
  for (const folder of folders) require('node:fs').rmSync(folder, { recursive: true, force: true });
  if (tests.length > 0 && !hasStarted) reportFailure(tests[0].name, 'never started');
  if (currentTest) reportFailure(currentTest.name, 'never finished');
  for (const { owner, expectedCount, actualCount, site } of expectations) {
    if (actualCount === expectedCount) continue;
    reportFailure(owner?.name ?? 'top level', `expected ${expectedCount} calls, got ${actualCount}\n${site.stack}`);
  }
});

module.exports = { IS_INSTRUMENTED, test, mustCall, mustNotCall, createTempDirectory, spawnRuntimeSync };
