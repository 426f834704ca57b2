// The `t` that a test's function gets, and its counterpart for suites.

const { createCodedError } = require('internal/errors');
const {
  validateFunction,
  validateNumber,
  validateObject,
  validateString,
  validateUint32,
} = require('internal/validators');
const { Test, failure, parseArguments, locate } = require('node/test/tree');
const { setTimeout, clearTimeout } = require('node/timers');

const STANDARD_ASSERTIONS =
  'deepEqual deepStrictEqual doesNotMatch doesNotReject doesNotThrow equal fail ifError match notDeepEqual ' +
  'notDeepStrictEqual notEqual notStrictEqual partialDeepStrictEqual rejects strictEqual throws';

const customAssertions = new Map();

/** @type {(name: string, assertion: Function) => void} Adds to `t.assert`. */
function registerAssertion(name, assertion) {
  validateString(name, 'name');
  validateFunction(assertion, 'fn');
  customAssertions.set(name, assertion);
}

/** The number of assertions and subtests that a test promises. */
class Plan {
  #received = 0;
  #onComplete = null;

  constructor(expected, wait) {
    this.expected = expected;
    this.wait = wait;
  }

  count() {
    if (++this.#received === this.expected) this.#onComplete?.();
  }

  async verify() {
    const { expected, wait } = this;
    let problem = `plan expected ${expected} assertions but received`;
    if (wait && this.#received < expected) {
      const { promise, resolve } = Promise.withResolvers();
      const timer = wait === true ? undefined : setTimeout(resolve, wait);
      this.#onComplete = resolve;
      await promise;
      clearTimeout(timer);
      if (this.#received < expected) problem = `plan timed out after ${wait}ms expecting ${expected} assertions, with`;
    }
    if (this.#received !== expected) throw failure(`${problem} ${this.#received}`, 'testCodeFailure');
  }
}

function createAssertions(test, context) {
  const assert = require('node/assert');
  const assertions = Object.create(null);
  const add = (name, assertion) => {
    assertions[name] = (...args) => {
      test.plan?.count();
      return assertion.apply(context, args);
    };
  };
  for (const name of STANDARD_ASSERTIONS.split(' ')) add(name, assert[name]);
  add('ok', (...args) => {
    if (!args[0]) require('node/assert/failure').falsy(assertions.ok, args);
  });
  add('snapshot', (value, options) => require('node/test/snapshot').assertNext(context, value, options));
  add('fileSnapshot', (value, path, options) => require('node/test/snapshot').assertFile(value, path, options));
  for (const [name, assertion] of customAssertions) add(name, assertion);
  return assertions;
}

class SuiteContext {
  #test;

  constructor(test) {
    this.#test = test;
  }

  get name() {
    return this.#test.name;
  }

  get fullName() {
    return this.#test.lineage.map((test) => test.name).join(' > ') || this.name;
  }

  get filePath() {
    return process.argv[1];
  }

  get signal() {
    return this.#test.signal;
  }

  get passed() {
    return this.#test.state !== 'running' && this.#test.error === null;
  }

  get error() {
    return this.#test.error;
  }

  get attempt() {
    return 0;
  }

  diagnostic(message) {
    this.#test.diagnostics.push(message);
  }

  log(message, data) {
    validateString(message, 'message');
    this.#test.harness.onLog(this.#test, message, data);
  }
}

class TestContext extends SuiteContext {
  #test;
  #assertions;

  constructor(test) {
    super(test);
    this.#test = test;
  }

  get assert() {
    return (this.#assertions ??= createAssertions(this.#test, this));
  }

  get mock() {
    return (this.#test.mocks ??= new (require('node/test/mock').MockTracker)());
  }

  get tags() {
    return this.#test.tags;
  }

  get workerId() {
    return Number(process.env.NODE_TEST_WORKER_ID) || undefined;
  }

  plan(count, options = {}) {
    if (this.#test.plan) throw failure('cannot set plan more than once', 'testCodeFailure');
    validateUint32(count, 'count');
    validateObject(options, 'options');
    const { wait = false } = options;
    if (typeof wait === 'number') validateNumber(wait, 'options.wait', 0, 2 ** 31 - 1);
    else if (typeof wait !== 'boolean')
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.wait', ['boolean', 'number'], wait);
    this.#test.plan = new Plan(count, wait);
  }

  runOnly(value) {
    this.#test.runsOnlyMarked = Boolean(value);
  }

  skip(message) {
    this.#test.skip = message || true;
  }

  todo(message) {
    this.#test.todo = message || true;
  }

  test(...args) {
    return new Test(this.#test, { ...parseArguments(args), location: locate(TestContext.prototype.test) }).finished;
  }

  before(body, options) {
    this.#test.addHook('before', locate(TestContext.prototype.before), body, options);
  }

  after(body, options) {
    this.#test.addHook('after', locate(TestContext.prototype.after), body, options);
  }

  beforeEach(body, options) {
    this.#test.addHook('beforeEach', locate(TestContext.prototype.beforeEach), body, options);
  }

  afterEach(body, options) {
    this.#test.addHook('afterEach', locate(TestContext.prototype.afterEach), body, options);
  }

  /** Calls `condition` again and again until it does not throw. */
  waitFor(condition, options = {}) {
    validateFunction(condition, 'condition');
    validateObject(options, 'options');
    const { interval = 50, timeout = 1000 } = options;
    validateNumber(interval, 'options.interval', 0, 2 ** 31 - 1);
    validateNumber(timeout, 'options.timeout', 0, 2 ** 31 - 1);
    return new Promise((resolve, reject) => {
      let lastFailure;
      let retry;
      let isLate = false;
      const deadline = setTimeout(() => {
        isLate = true;
        clearTimeout(retry);
        reject(new Error('waitFor() timed out', lastFailure));
      }, timeout);
      const attempt = async () => {
        try {
          resolve(await condition());
          clearTimeout(deadline);
        } catch (cause) {
          lastFailure = { cause };
          if (!isLate) retry = setTimeout(attempt, interval);
        }
      };
      attempt();
    });
  }
}

/** @type {(test: any) => any} */
const createContext = (test) => (test.type === 'suite' ? new SuiteContext(test) : new TestContext(test));

module.exports = { createContext, registerAssertion };
