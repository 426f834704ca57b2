// Tests and suites: when each runs, and what its result is.

const { createCodedError, AbortError } = require('internal/errors');
const { validateAbortSignal, validateFunction, validateNumber, validateUint32 } = require('internal/validators');
const { activeChannels } = require('internal/active_channels');
const { AsyncLocalStorage } = require('node/async_hooks');
// Taken now, since tests put mocks in their place.
const { setTimeout, clearTimeout } = require('node/timers');
const { hrtime } = process;

const LONGEST_TIMEOUT = 2 ** 31 - 1;

const NO_TAGS = Object.freeze([]);

const running = new AsyncLocalStorage();
const runningHook = new AsyncLocalStorage();

/** @type {() => Test | undefined} The test or suite whose code is running, or that started what is. */
const currentTest = () => running.getStore();

/** @type {() => { kind: string, location: any, owner: Test } | undefined} The hook of the current test that started this code. */
function currentHook() {
  const entry = runningHook.getStore();
  return entry?.test === currentTest() ? entry?.hook : undefined;
}

/** @type {(cause: unknown, type: string) => Error} */
const failure = (cause, type) => createCodedError('ERR_TEST_FAILURE', cause, type);

const isFailure = (error) => error?.code === 'ERR_TEST_FAILURE' && 'failureType' in error;

/** @type {(args: any[]) => Record<string, any>} Reads `[name][, options][, fn]`. */
function parseArguments(args) {
  const options = args.find((arg) => typeof arg === 'object' && arg !== null);
  const body = typeof options?.fn === 'function' ? options.fn : args.find((arg) => typeof arg === 'function');
  const name = [options?.name, args[0], body?.name].find((text) => typeof text === 'string' && text) ?? '<anonymous>';
  return { ...options, name, body };
}

/** @type {(callee: Function) => { file?: string, line?: number, column?: number }} Where `callee` was called. */
function locate(callee) {
  const holder = { stack: '' };
  Error.captureStackTrace(holder, callee);
  const match = /\n {4}at (?:.*? \()?(.+):(\d+):(\d+)\)?/.exec(holder.stack);
  if (!match) return {};
  const file = match[1].startsWith('file:') ? require('node/url').fileURLToPath(match[1]) : match[1];
  return { line: Number(match[2]), column: Number(match[3]), file };
}

/** @param {{ timeout?: number, signal?: any }} options */
function checkLimits({ timeout, signal }) {
  if (timeout !== undefined && timeout !== null && timeout !== Infinity) {
    validateNumber(timeout, 'options.timeout', 0, LONGEST_TIMEOUT);
  }
  validateAbortSignal(signal, 'options.signal');
}

function concurrencyFrom(value, inherited) {
  if (value === undefined || value === null) return inherited;
  if (typeof value === 'boolean') return value ? Infinity : 1;
  if (typeof value !== 'number')
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.concurrency', ['boolean', 'number'], value);
  validateUint32(value, 'options.concurrency', 1);
  return value;
}

const isPlainObject = (value) =>
  typeof value === 'object' && value !== null && !(value instanceof RegExp || value instanceof Error);

/** Whether `expectFailure` is `{ label, match }`. Any other object lists the properties that the error must have. */
const isLabelled = (expected) =>
  isPlainObject(expected) && Object.keys(expected).every((key) => key === 'label' || key === 'match');

/** Calls a test's or a hook's function, which takes a callback if it has a second parameter. */
async function invoke(body, context) {
  if (body.length < 2) return body.call(context, context);
  const { promise, resolve, reject } = Promise.withResolvers();
  let calls = 0;
  const returned = body.call(context, context, (error) => {
    if (++calls === 2) throw failure('callback invoked multiple times', 'multipleCallbackInvocations');
    if (error) reject(error);
    else resolve(undefined);
  });
  if (internalBinding('types').classOf(returned) !== 'Promise') return promise;
  promise.catch(() => {});
  throw failure('passed a callback but also returned a Promise', 'callbackAndPromisePresent');
}

/** Calls `stop` with a failure when time runs out or the signal aborts. Returns what ends the watch. */
function watchLimits({ timeout, signal }, stop) {
  const onTimeout = () => stop(failure(`test timed out after ${timeout}ms`, 'testTimeoutFailure'));
  const onAbort = () => stop(failure(signal.reason ?? new AbortError('The test was aborted'), 'testAborted'));
  const timer = Number.isFinite(timeout) ? setTimeout(onTimeout, timeout) : undefined;
  if (signal?.aborted) onAbort();
  signal?.addEventListener('abort', onAbort);
  return () => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
  };
}

class Test {
  /** @type {Test[]} */
  children = [];
  /** How many of the children have been started, and how many of those have not finished. */
  started = 0;
  active = 0;
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  diagnostics = [];
  /** @type {'waiting' | 'running' | 'closing' | 'done'} */
  state = 'waiting';
  /** @type {any} */
  error = null;
  duration = 0;
  /** Left out by `only` or a name pattern. */
  isFiltered = false;
  /** Whether a descendant is marked `only`. */
  holdsOnly = false;
  runsOnlyMarked = false;
  /** @type {any} */
  plan = null;
  /** @type {any} */
  mocks = null;
  /** Settles when the `before` hooks so far have run. */
  prepared = Promise.resolve();
  pendingHooks = 0;
  #context;
  #controller;
  #ending = Promise.withResolvers();
  /** Resolved to give up on whatever the test is waiting for. */
  #interruption = Promise.withResolvers();
  #onIdle = null;
  /** Calls a function in the async context that the stores of the tracing channel gave this test. */
  runInSpan = (callback) => callback();

  /**
   * @param {Test | null} parent
   * @param {Record<string, any>} options
   */
  constructor(parent, options) {
    checkLimits(options);
    if (isPlainObject(options.expectFailure) && Object.keys(options.expectFailure).length === 0)
      throw createCodedError(
        'ERR_INVALID_ARG_VALUE',
        'options.expectFailure',
        options.expectFailure,
        'must not be empty',
      );
    const isLate = parent !== null && parent.parent !== null && (parent.state === 'closing' || parent.state === 'done');
    this.harness = parent?.harness ?? options.harness;
    this.parent = isLate ? this.harness.root : parent;
    if (options.only && this.harness.forbidsOnly)
      throw failure('The only option is not allowed when forbidOnly is enabled', 'testCodeFailure');
    this.tags = parent?.tags ?? NO_TAGS;
    if (options.tags !== undefined) this.tags = require('node/test/tags').mergeTags(this.tags, options.tags);
    this.id = this.harness.nextTestId++;
    this.options = options;
    this.name = options.name;
    this.location = options.location;
    this.nesting = this.parent === null ? -1 : this.parent.nesting + 1;
    this.timeout = options.timeout ?? parent?.timeout ?? Infinity;
    this.concurrency = concurrencyFrom(options.concurrency, parent?.concurrency ?? 1);
    this.skip = options.skip;
    this.todo = (options.todo === '' || options.todo) ?? (parent?.todo ? true : undefined);
    this.expectFailure = (options.expectFailure === '' || options.expectFailure) ?? parent?.expectFailure;
    this.finished = this.#ending.promise;
    if (options.plan !== undefined) this.context.plan(options.plan);
    if (isLate) this.error = failure('test could not be started because its parent finished', 'parentAlreadyFinished');
    this.parent?.adopt(this);
  }

  get type() {
    return 'test';
  }

  get context() {
    return (this.#context ??= require('node/test/context').createContext(this));
  }

  get signal() {
    this.#controller ??= new (require('web/abort').AbortController)();
    if (this.state === 'done') this.#controller.abort();
    return this.#controller.signal;
  }

  /** This test and those around it, outermost first, without the root. */
  get lineage() {
    return this.parent === null ? [] : [...this.parent.lineage, this];
  }

  get #spanData() {
    return { name: this.name, nesting: Math.max(this.nesting, 0), file: process.argv[1], type: this.type };
  }

  /** Publishes the start of this test on the tracing channel `node.test`. */
  startSpan() {
    activeChannels['tracing:node.test:start']?.runStores(this.#spanData, () => {
      this.runInSpan = AsyncLocalStorage.snapshot();
    });
  }

  endSpan() {
    this.runInSpan(() => {
      if (this.error)
        activeChannels['tracing:node.test:error']?.publish({ ...this.#spanData, error: this.error.cause });
      activeChannels['tracing:node.test:end']?.publish(this.#spanData);
    });
  }

  adopt(child) {
    this.children.push(child);
    if (child.options.only) for (let holder = child.parent; holder; holder = holder.parent) holder.holdsOnly = true;
    if (this.plan) this.plan.count();
    this.harness.onDeclared(child);
    this.startChildren();
  }

  startChildren() {
    while (this.state === 'running' && this.active < this.concurrency && this.started < this.children.length) {
      this.active++;
      this.harness.pickTest?.(this.children, this.started);
      const child = this.children[this.started++];
      running.run(child, () => child.run());
    }
    if (this.active === 0) this.onIdle();
  }

  onIdle() {
    this.#onIdle?.();
  }

  /** Settles when no child is running or waiting. */
  whenIdle() {
    return this.active === 0 ? undefined : new Promise((resolve) => (this.#onIdle = resolve));
  }

  addHook(kind, location, body, options = {}) {
    validateFunction(body, 'fn');
    checkLimits(options);
    const hook = { kind, location, body, options, owner: this };
    if (kind !== 'before' || this.state === 'waiting') this.hooks[kind].push(hook);
    else if (this.pendingHooks) this.prepared = this.prepared.then(() => this.runHooks([hook]));
    else this.prepared = this.runHooks([hook]);
  }

  /** Runs hooks with this test's context, and stops at the first that fails. */
  async runHooks(hooks) {
    this.pendingHooks++;
    for (const hook of hooks) {
      const { kind, body, options } = hook;
      const { promise: stopped, reject: stop } = Promise.withResolvers();
      const endWatch = watchLimits(options, stop);
      this.stopHook = stop;
      try {
        const call = () => running.run(this, invoke, body, this.context);
        await Promise.race([runningHook.run({ test: this, hook }, call), stopped]);
      } catch (error) {
        const hookFailure = failure(isFailure(error) ? error.cause : error, 'hookFailed');
        hookFailure.message = `failed running ${kind} hook`;
        this.fail(hookFailure);
        break;
      } finally {
        this.stopHook = null;
        endWatch();
      }
    }
    this.pendingHooks--;
  }

  /** Keeps the first error. */
  fail(error) {
    this.error ??= isFailure(error) ? error : failure(error, 'testCodeFailure');
  }

  /** Fails the test, and stops waiting for its code. */
  interrupt(error) {
    this.fail(error);
    this.stopHook?.(error);
    this.#interruption.resolve(undefined);
    this.#controller?.abort();
  }

  async run() {
    const { parent } = this;
    this.isFiltered = this.harness.filtersOut(this);
    if (parent.pendingHooks > 0) await parent.prepared;
    if (parent.error?.failureType === 'hookFailed') this.error ??= parent.errorForChildren();
    const start = hrtime.bigint();
    if (!this.isFiltered) this.harness.onStarted(this);
    if (!this.isFiltered && this.type === 'test') this.startSpan();
    if (!this.isFiltered && !this.skip && this.error === null) await this.runInSpan(() => this.#execute());
    else if (!this.isFiltered && !this.skip) await this.#cancelChildren();
    if (!this.isFiltered || this.type === 'suite') this.endSpan();
    this.duration = Number(hrtime.bigint() - start) / 1e6;
    this.state = 'done';
    this.#controller?.abort();
    this.harness.onFinished(this);
    parent.active--;
    this.#ending.resolve(undefined);
    // Not at once: a long run of skipped tests would otherwise nest one call in another.
    await undefined;
    parent.startChildren();
  }

  errorForChildren() {
    return this.error;
  }

  async #execute() {
    const around = this.type === 'test' ? [this.harness.root, ...this.parent.lineage] : [];
    const endWatch = watchLimits({ timeout: this.timeout, signal: this.options.signal }, (error) =>
      this.interrupt(error),
    );
    const setUp = around.flatMap((holder) => holder.hooks.beforeEach);
    if (setUp.length > 0) await this.runHooks(setUp);
    this.state = 'running';
    if (this.error === null)
      await Promise.race([this.perform().catch((error) => this.fail(error)), this.#interruption.promise]);
    endWatch();
    await this.#cancelChildren();
    this.#applyExpectation();
    await this.runHooks(around.reverse().flatMap((holder) => holder.hooks.afterEach));
    await this.runHooks(this.hooks.after);
    this.mocks?.reset();

    const failed = this.children.filter((child) => child.error !== null && !child.todo && !child.isFiltered).length;
    if (failed > 0) this.fail(failure(`${failed} subtest${failed > 1 ? 's' : ''} failed`, 'subtestsFailed'));
  }

  async perform() {
    if (this.options.body) await invoke(this.options.body, this.context);
    await this.prepared;
    await this.whenIdle();
    await this.plan?.verify();
  }

  async #cancelChildren() {
    this.state = 'running';
    const unfinished = this.children.filter((child) => child.state !== 'done');
    for (const child of unfinished) child.interrupt(cancellation());
    this.startChildren();
    await Promise.all(unfinished.map((child) => child.finished));
    this.state = 'closing';
  }

  #applyExpectation() {
    const expected = this.expectFailure;
    if (!expected || this.type === 'suite') return;
    const { error } = this;
    this.error = error ? null : failure('test was expected to fail but passed', 'expectedFailure');
    const matcher = isLabelled(expected) ? expected.match : expected;
    if (!error || Object(matcher) !== matcher) return;
    try {
      require('node/assert').throws(() => {
        throw error.cause;
      }, matcher);
    } catch (mismatch) {
      this.fail(mismatch);
    }
  }
}

const cancellation = () => failure('test did not finish before its parent and was cancelled', 'cancelledByParent');

/** A suite's function runs at once, and only declares the tests. */
class Suite extends Test {
  constructor(parent, options) {
    super(parent, options);
    running.run(this, () => this.startSpan());
    if (options.body && !this.skip) {
      const build = async () => options.body.call(this.context, this.context);
      const building = this.runInSpan(() => running.run(this, build));
      this.harness.onBuilding(building.catch((error) => this.fail(error)));
    }
  }

  get type() {
    return 'suite';
  }

  async run() {
    // The constructor may not have declared the children yet.
    await undefined;
    await this.harness.whenBuilt();
    return super.run();
  }

  async perform() {
    await this.runHooks(this.hooks.before);
    if (this.error !== null) return;
    this.isReady = true;
    this.startChildren();
    await this.whenIdle();
  }

  startChildren() {
    if (this.isReady || this.error !== null) super.startChildren();
  }

  errorForChildren() {
    return cancellation();
  }
}

/** @type {(callback: () => void) => void} Calls `callback` as top-level code, outside the current test. */
const runOutsideTest = (callback) => running.run(undefined, callback);

module.exports = { runOutsideTest, Test, Suite, currentTest, currentHook, failure, parseArguments, locate };
