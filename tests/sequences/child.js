// Reads sequences from descriptor 3, one JSON line each, and answers each with its trace.

const fs = require('node:fs');
const { describeValue } = require('./describe');

const CHANNEL_FD = 3;
/** How many turns of the event loop must change nothing before a 'quiet' gap ends. */
const QUIET_TURN_COUNT = 4;
const MAX_TRACE_LENGTH = 2000;
const directory = process.argv[2];

const waitForImmediate = () => new Promise(setImmediate);
const waitForThreadPool = () => new Promise((resolve) => fs.access(directory, resolve));
const createError = (message) => Object.assign(new Error(message), { code: `TEST_${message}` });

/** Whether `error` is a defect in the code that threw it, as opposed to a reported condition. */
function isInternalError(error) {
  if (error?.code !== undefined) return error.code === 'ERR_INTERNAL_ASSERTION';
  return ['TypeError', 'ReferenceError', 'RangeError', 'InternalError'].includes(error?.name);
}

class Run {
  entries = [];
  fault;
  instance;
  isRecording = true;
  #callbackCount = 0;
  #lastState = new Map();

  record(target, label, ...values) {
    if (!this.isRecording) return;
    const text = values.map((value) => describeValue(value, this.instance?.targets)).join(', ');
    if (this.entries.push({ target, line: `${target} ${label} ${text}`.trimEnd() }) === MAX_TRACE_LENGTH) {
      this.isRecording = false;
    }
  }

  reportFault(message) {
    this.fault ??= message;
  }

  recordFailure(target, label, error) {
    // The message is V8's or QuickJS's, for an argument or a state that the callee did not check.
    if (isInternalError(error) && /^cannot read propert/i.test(error.message)) this.reportFault(error.stack);
    this.record(target, label, error);
  }

  recordUncaught(label, error) {
    if (isInternalError(error)) this.reportFault(`${error}\n${error.stack}`);
    this.record('process', label, error);
    this.isRecording = false;
  }

  /** Records the properties that changed since the last call. */
  recordState() {
    for (const [target, state] of Object.entries(this.instance.getState?.() ?? {})) {
      const { fault, ...properties } = state ?? {};
      if (fault) this.reportFault(fault);
      const changes = [];
      for (const [key, value] of Object.entries(properties)) {
        const text = describeValue(value, this.instance.targets);
        if (this.#lastState.get(`${target}.${key}`) !== text) changes.push(`${key}=${text}`);
        this.#lastState.set(`${target}.${key}`, text);
      }
      if (changes.length > 0) this.record(target, `state ${changes.join(' ')}`);
    }
  }

  /** Turns an argument from steps.js into its value. A callback records under `target` and `label`. */
  decode(argument, target = 'process', label = 'callback') {
    if (typeof argument !== 'object' || argument === null) return argument;
    const decodeNested = (value) => this.decode(value, target, label);
    if (Array.isArray(argument)) return argument.map(decodeNested);
    switch (argument.$) {
      case undefined:
        return Object.fromEntries(Object.entries(argument).map(([key, value]) => [key, decodeNested(value)]));
      case 'undefined':
        return undefined;
      case 'number':
        return Number(argument.text);
      case 'buffer':
        return Buffer.from(argument.text.repeat(argument.repeatCount ?? 1));
      case 'uint8array':
        return new TextEncoder().encode(argument.text);
      case 'error':
        return createError(argument.message);
      case 'target':
        return this.instance.targets[argument.name];
      case 'callback': {
        const name = `${label}#${++this.#callbackCount}`;
        let steps = argument.steps ?? [];
        return (...values) => {
          this.record(target, name, ...values);
          const firstCallSteps = steps;
          steps = [];
          this.runSteps(firstCallSteps);
        };
      }
      default:
        throw new Error(`Unknown argument type: ${argument.$}`);
    }
  }

  runSteps(steps) {
    for (const { target, method, args = [] } of steps) {
      const object = this.instance.targets[target];
      if (!this.isRecording || !object) continue;
      const isListener = /^(on|once|prependListener)$/.test(method);
      const values = this.decode(args, target, isListener ? `event ${args[0]}` : `${method} callback`);
      try {
        const result = object[method](...values);
        if (result instanceof Promise) {
          result.then(
            (value) => this.record(target, `${method} resolved`, value),
            (error) => this.recordFailure(target, `${method} rejected`, error),
          );
        }
        if (!isListener || result !== object) this.record(target, `${method} returned`, result);
      } catch (error) {
        this.recordFailure(target, `${method} threw`, error);
      }
      this.recordState();
    }
  }

  async waitUntilQuiet() {
    for (let quietTurnCount = 0, previous; quietTurnCount < QUIET_TURN_COUNT; quietTurnCount++) {
      await this.instance?.waitUntilIdle?.();
      await waitForImmediate();
      const state = this.isRecording && JSON.stringify(this.instance?.getState?.(), replaceObjectValues);
      const current = `${this.entries.length} ${state}`;
      if (current !== previous) quietTurnCount = 0;
      previous = current;
    }
  }

  /** Uses callbacks, because `await` would move the steps after a 'tick' gap into a microtask. */
  runWithGaps(steps, index, done) {
    while (index < steps.length && this.isRecording) {
      const step = steps[index++];
      this.runSteps([step]);
      if (!step.gap || step.gap === 'none') continue;
      const resume = () => {
        this.recordState();
        this.runWithGaps(steps, index, done);
      };
      if (step.gap === 'quiet') return void this.waitUntilQuiet().then(() => setImmediate(resume));
      return void { microtask: queueMicrotask, tick: process.nextTick, immediate: setImmediate }[step.gap](resume);
    }
    done();
  }
}

/** A `JSON.stringify` replacer for a state, whose values may be circular. */
function replaceObjectValues(key, value) {
  const isPlain = typeof value !== 'object' || value === null || value.constructor === Object;
  return isPlain && typeof value !== 'bigint' ? value : describeValue(value);
}

let currentRun;

async function runSequence({ subject: name, options = {}, steps }) {
  const subject = require(`./subjects/${name}`);
  const run = (currentRun = new Run());
  const context = { directory, createError, waitForThreadPool };
  for (const method of ['record', 'reportFault', 'runSteps', 'decode', 'waitUntilQuiet'])
    context[method] = run[method].bind(run);

  // A synchronous `setUp` and the first steps share a macrotask, as a constructor and its caller do.
  await new Promise((resolve) => {
    const start = (instance) => {
      run.instance = instance;
      run.runWithGaps(steps, 0, resolve);
    };
    const recordFailure = (error) => {
      run.recordUncaught('setUp threw', error);
      resolve();
    };
    setImmediate(() => {
      let instance;
      try {
        instance = subject.setUp(options, context);
      } catch (error) {
        return recordFailure(error);
      }
      if (instance instanceof Promise) instance.then(start, recordFailure);
      else start(instance);
    });
  });
  await run.waitUntilQuiet();
  if (run.instance) run.recordState();
  run.instance?.recordResult?.();
  run.isRecording = false;
  if (run.instance?.tearDown) {
    await run.instance.tearDown();
    await run.waitUntilQuiet();
  }
  if (subject.hasIndependentTargets) run.entries.sort((a, b) => (a.target > b.target) - (a.target < b.target));
  return { trace: run.entries.map(({ line }) => line), fault: run.fault };
}

const readBuffer = Buffer.alloc(65536);

function readSequence() {
  const chunks = [];
  do {
    const byteCount = fs.readSync(CHANNEL_FD, readBuffer);
    if (byteCount === 0) process.exit();
    chunks.push(Buffer.from(readBuffer.subarray(0, byteCount)));
  } while (chunks.at(-1).at(-1) !== 10);
  return JSON.parse(Buffer.concat(chunks));
}

async function main() {
  process.on('uncaughtException', (error) => currentRun.recordUncaught('uncaught', error));
  process.on('unhandledRejection', (error) => currentRun.recordUncaught('unhandled rejection', error));
  for (;;) fs.writeFileSync(CHANNEL_FD, `${JSON.stringify(await runSequence(readSequence()))}\n`);
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
