// run(): runs each test file in a process of its own, unless told not to, and merges their events in the order of the files.

const { createCodedError, throwNotSupported } = require('internal/errors');
const {
  validateArray,
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} = require('internal/validators');
const fs = require('node/fs');
const path = require('node/path');
const { MARK, decode } = require('node/test/output');
const { resolveSeed, createPicker, describeSeed } = require('node/test/random');
const { Tally } = require('node/test/tally');

const EXTENSION = '.{js,cjs,mjs}';
const USUAL_FILES = ['**/test', '**/test-*', '**/*[._-]test', '**/test/**/*'].map((stem) => stem + EXTENSION);

/** The options of this process that concern the runner alone, and whether each takes a value. */
const RUNNER_OPTION = /^--test(?:-(reporter|reporter-destination|concurrency|shard|isolation|random-seed))?(=|$)/;

/** The events that are reported as they occur, and not in the order of the files. */
const IMMEDIATE_EVENTS = ['test:enqueue', 'test:dequeue', 'test:complete', 'test:log'];

function findFiles(patterns, cwd) {
  const exclude = (name) => path.basename(name) === 'node_modules';
  const found = (patterns ?? USUAL_FILES).flatMap((pattern) =>
    fs.existsSync(path.resolve(cwd, pattern)) ? [pattern] : fs.globSync(pattern, { cwd, exclude }),
  );
  return [...new Set(found)].sort();
}

/** @type {(files: string[], shard?: { index: number, total: number }) => string[]} */
function shareOf(files, shard) {
  if (shard === undefined || shard === null) return files;
  validateObject(shard, 'options.shard');
  validateInteger(shard.total, 'options.shard.total', 1);
  validateInteger(shard.index, 'options.shard.index', 1, shard.total);
  return files.filter((_, i) => i % shard.total === shard.index - 1);
}

function childOptions(options) {
  const { execArgv = [], only, forbidOnly, timeout, forceExit, randomSeed } = options;
  const { testNamePatterns = [], testSkipPatterns = [], testTagFilters } = options;
  const inherited = [];
  for (let i = 0; i < process.execArgv.length; i++) {
    const match = RUNNER_OPTION.exec(process.execArgv[i]);
    if (!match) inherited.push(process.execArgv[i]);
    else if (match[1] && !match[2]) i++;
  }
  return [
    ...(require('internal/options').eval === undefined ? inherited : []),
    ...execArgv,
    ...(only ? ['--test-only'] : []),
    ...(forbidOnly ? ['--test-forbid-only'] : []),
    ...(randomSeed === undefined ? [] : [`--test-random-seed=${randomSeed}`]),
    ...(forceExit ? ['--test-force-exit'] : []),
    ...(Number.isFinite(timeout) ? [`--test-timeout=${Math.ceil(timeout)}`] : []),
    ...[testNamePatterns].flat().map((pattern) => `--test-name-pattern=${pattern}`),
    ...[testSkipPatterns].flat().map((pattern) => `--test-skip-pattern=${pattern}`),
    ...[testTagFilters ?? []].flat().map((expression) => `--experimental-test-tag-filter=${expression}`),
  ];
}

function forEachLine(stream, onLine) {
  let rest = '';
  stream.setEncoding('utf8');
  stream.on('data', (chunk) => {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines) onLine(line);
  });
  stream.on('end', () => rest && onLine(rest));
}

/**
 * Runs one file, and gives the details of its end.
 * A file that has no tests, or that fails outside them, counts as a test itself.
 */
async function runFile(identity, options, workerId, send) {
  const { cwd = process.cwd(), argv = [], env = process.env, signal } = options;
  const { file } = identity;
  const start = process.hrtime.bigint();
  const child = require('node/child_process').spawn(process.execPath, [...childOptions(options), file, ...argv], {
    cwd,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { ...env, NODE_TEST_CONTEXT: 'child', NODE_TEST_WORKER_ID: `${workerId}` },
  });
  let hasResults = false;
  let hasFailures = false;
  const printed = (type, line) => send({ type, data: { file, message: `${line}\n`, entryFile: file } });
  forEachLine(child.stderr, (line) => printed('test:stderr', line));
  forEachLine(child.stdout, (line) => {
    const at = line.indexOf(MARK);
    if (at !== 0) printed('test:stdout', at === -1 ? line : line.slice(0, at));
    if (at === -1) return;
    let event;
    try {
      event = decode(line.slice(at + MARK.length));
    } catch {
      // The child died in the middle of a line, or something else wrote into it.
      return printed('test:stdout', line);
    }
    event.data.entryFile = file;
    hasResults ||= event.type === 'test:pass' || event.type === 'test:fail';
    hasFailures ||= event.type === 'test:fail' && !event.data.todo;
    send(event);
  });
  let cause = 'test failed';
  child.on('error', (error) => (cause = error));
  const [exitCode, signalName] = await new Promise((resolve) => child.on('close', (...status) => resolve(status)));

  const details = { duration_ms: Number(process.hrtime.bigint() - start) / 1e6, type: 'test' };
  if (exitCode !== 0) {
    const error = createCodedError('ERR_TEST_FAILURE', cause, signal?.aborted ? 'testAborted' : 'testCodeFailure');
    Object.assign(details, { error: Object.assign(error, { exitCode, signal: signalName }) });
  }
  const isExplained = exitCode === 0 ? hasResults : hasFailures && !signalName;
  if (!isExplained) {
    send({ type: 'test:start', data: identity });
    send({ type: exitCode === 0 ? 'test:pass' : 'test:fail', data: { ...identity, details } });
  }
  return { ...details, passed: exitCode === 0 };
}

/**
 * @param {string[]} files
 * @param {Record<string, any>} options
 * @param {(event: any) => void} send
 * @param {Set<object>} [running] holds the files that have started and not ended
 * @returns {Promise<boolean>} whether everything passed
 */
async function runFiles(files, options, send, running = new Set()) {
  const tally = new Tally();
  const orderedFiles = [...files];
  if (options.randomSeed !== undefined) {
    const pickFile = createPicker(options.randomSeed);
    for (const index of files.keys()) pickFile(orderedFiles, index);
  }
  const pass = (event) => {
    if (event.type === 'test:pass' || event.type === 'test:fail') {
      tally.add(event.data);
      if (event.data.nesting === 0) event.data.testNumber = tally.counts.topLevel;
    }
    send(event);
  };
  // The events of later files wait until those before them are through.
  const jobs = orderedFiles.map((name, index) => {
    const file = path.resolve(options.cwd ?? '', name);
    const identity = { name, nesting: 0, testId: index + 1, parentId: 0, tags: [], file, line: 1, column: 1 };
    send({ type: 'test:enqueue', data: { ...identity, type: 'test' } });
    return { identity, held: [], isDone: false };
  });
  let reporting = 0;
  const flush = () => {
    for (; reporting < jobs.length; reporting++) {
      jobs[reporting].held.splice(0).forEach(pass);
      if (!jobs[reporting].isDone) break;
    }
  };
  const waiting = jobs.values();
  const work = async (_, worker) => {
    for (const job of waiting) {
      const { identity } = job;
      running.add(identity);
      send({ type: 'test:dequeue', data: { ...identity, type: 'test' } });
      const forwardEvent = (event) =>
        IMMEDIATE_EVENTS.includes(event.type) ? send(event) : job.held.push(event) && flush();
      const details = await runFile(identity, options, worker + 1, forwardEvent);
      running.delete(identity);
      send({ type: 'test:complete', data: { ...identity, details, testNumber: identity.testId } });
      job.isDone = true;
      flush();
    }
  };
  const { concurrency = 1 } = options;
  const workers = concurrency === true ? require('node/os').availableParallelism() - 1 : Number(concurrency);
  await Promise.all(Array.from({ length: Math.min(Math.max(workers, 1), jobs.length) }, work));
  tally.closingEvents(describeSeed(options.randomSeed)).forEach(send);
  return tally.isSuccess;
}

/** As `runFiles`, but in this process. It settles when the loop is empty or, inside a test, when the last test ends. */
function runTogether(files, options, send) {
  const { cwd = '', only, timeout, testNamePatterns = [], testSkipPatterns = [] } = options;
  const [testNamePattern, testSkipPattern] = [testNamePatterns, testSkipPatterns].map((all) =>
    [all].flat().map(String),
  );
  const settings = { testOnly: only, testTimeout: timeout, testNamePattern, testSkipPattern, isGuest: true };
  Object.assign(settings, {
    testTagFilter: [options.testTagFilters ?? []].flat(),
    testRandomSeed: options.randomSeed,
    testForbidOnly: options.forbidOnly,
  });
  const paths = files.map((name) => path.resolve(cwd, name));
  return new Promise((close) => require('node/test/harness').runHere(paths, settings, { send, close }));
}

/**
 * @param {Record<string, any>} [options]
 * @returns {any} a readable stream of events, which also emits each under its type
 */
function run(options = {}) {
  validateObject(options, 'options');
  const { files, globPatterns, cwd = process.cwd(), shard, setup, isolation = 'process' } = options;
  for (const feature of ['watch', 'coverage', 'globalSetupPath', 'rerunFailuresFilePath']) {
    if (options[feature]) throwNotSupported(`The option "${feature}" of run()`);
  }
  validateOneOf(isolation, 'options.isolation', ['process', 'none']);
  if (files !== undefined && files !== null) validateArray(files, 'options.files');
  if (globPatterns !== undefined) validateArray(globPatterns, 'options.globPatterns');
  if (files?.length > 0 && globPatterns?.length > 0)
    throw createCodedError(
      'ERR_INVALID_ARG_VALUE',
      'options.globPatterns',
      globPatterns,
      "is not supported when specifying 'options.files'",
    );
  if (setup !== undefined) validateFunction(setup, 'options.setup');
  validateString(cwd, 'options.cwd');
  for (const name of ['forbidOnly', 'randomize']) {
    if (options[name] !== undefined) validateBoolean(options[name], `options.${name}`);
  }
  if (options.randomSeed !== undefined) validateUint32(options.randomSeed, 'options.randomSeed');
  const randomSeed = resolveSeed(options.randomize, options.randomSeed);
  if (options.testTagFilters !== undefined && options.testTagFilters !== null)
    require('node/test/tags').compileTagFilter([options.testTagFilters].flat(), 'options.testTagFilters');
  const chosen = shareOf(files ?? findFiles(globPatterns, cwd), shard);

  const stream = new (require('node/stream').Readable)({ objectMode: true, read() {} });
  const send = (event) => {
    stream.emit(event.type, event.data);
    stream.push(event);
  };
  Promise.resolve(setup?.(stream))
    .then(() => (isolation === 'none' ? runTogether : runFiles)(chosen, { ...options, randomSeed }, send))
    .then(
      () => stream.push(null),
      (error) => stream.destroy(error),
    );
  return stream;
}

module.exports = { run, runFiles, findFiles, shareOf };
