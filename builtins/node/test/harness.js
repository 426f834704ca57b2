// The tests of this process as a whole: which of them run, the order of their events, and how the process ends.

const options = require('internal/options');
const { Test, currentTest, currentHook, failure, runOutsideTest } = require('node/test/tree');
const { resolveSeed, createPicker, describeSeed } = require('node/test/random');
const { Tally } = require('node/test/tally');
const { setImmediate } = require('node/timers');

const isChild = process.env.NODE_TEST_CONTEXT === 'child';

function toPattern(text) {
  const { 1: source = text, 2: flags = '' } = /^\/(.*)\/([a-z]*)$/.exec(text) ?? [];
  return new RegExp(source, flags.replace(/[gy]/g, ''));
}

function matchesAny(patterns, test) {
  const path = test.lineage.map(({ name }) => name).join(' ');
  return patterns.some((pattern) => pattern.test(test.name) || pattern.test(path));
}

/** Holds the top-level tests. It starts them once the code that declares them has had its turn. */
class Root extends Test {
  #isDue = false;

  startChildren() {
    if (this.#isDue) return;
    this.#isDue = true;
    Promise.resolve().then(async () => {
      await this.harness.whenBuilt();
      this.#isDue = false;
      super.startChildren();
    });
  }

  onIdle() {
    // Code that awaited the last test may still declare another.
    setImmediate(() => {
      if (this.active === 0 && !this.#isDue) this.harness.windDown();
    });
  }
}

class Harness {
  #settings;
  #wantedNames;
  #skippedNames;
  /** @type {((tags: readonly string[]) => boolean) | undefined} */
  #tagFilter;
  nextTestId = 0;
  #tally = new Tally();
  #builds = new Set();
  /** For each test whose report has begun, how far through its children it is. */
  #progress = new Map();
  #hasEnded = false;
  #windingDown = null;
  #listeners = {
    uncaughtException: (error) => this.#onStrayError(error, 'uncaughtException'),
    unhandledRejection: (error) => this.#onStrayError(error, 'unhandledRejection'),
    beforeExit: () => this.#onLoopEmpty(),
    exit: () => this.#end(),
  };
  /** @type {Harness | undefined} The harness of the test that called `run`, which waits for this one to end. */
  outerHarness;

  /**
   * @param {Record<string, any>} settings in the form of the command line's options
   * @param {any} [report] takes the events
   */
  constructor(settings, report = require('node/test/output').openReport(isChild)) {
    this.#settings = settings;
    this.#wantedNames = settings.testNamePattern.map(toPattern);
    this.#skippedNames = settings.testSkipPattern.map(toPattern);
    if (settings.testTagFilter?.length > 0)
      this.#tagFilter = require('node/test/tags').compileTagFilter(
        settings.testTagFilter,
        '--experimental-test-tag-filter',
      );
    this.forbidsOnly = settings.testForbidOnly;
    const seed = resolveSeed(settings.testRandomize, settings.testRandomSeed);
    this.pickTest = seed === undefined ? undefined : createPicker(seed);
    const timeout = settings.testTimeout || undefined;
    this.root = new Root(null, { name: '<root>', harness: this, timeout });
    this.root.state = 'running';
    if (!isChild) this.root.diagnostics.push(...describeSeed(seed));
    this.report = report;
    this.root.startSpan();
    for (const [type, listener] of Object.entries(this.#listeners)) process.on(type, listener);
  }

  #emit(type, test, data) {
    const { name, nesting, id: testId, parent, tags } = test;
    const identity = { name, nesting, testId, parentId: parent?.id, ...(type !== 'test:log' && { tags: [...tags] }) };
    this.report.send({ type, data: { ...identity, ...data, ...test.location } });
  }

  onLog(test, message, data) {
    this.#emit('test:log', test, { message, data, nesting: Math.max(test.nesting, 0) });
  }

  #note(message, nesting = 0, location = undefined) {
    this.report.send({ type: 'test:diagnostic', data: { nesting, message, level: 'info', ...location } });
  }

  onBuilding(build) {
    this.#builds.add(build);
    build.then(() => this.#builds.delete(build));
  }

  async whenBuilt() {
    while (this.#builds.size > 0) await Promise.all(this.#builds);
  }

  filtersOut(test) {
    if (matchesAny(this.#skippedNames, test)) return true;
    const holdsTags = (one) => this.#tagFilter(one.tags) || one.children.some(holdsTags);
    if (this.#tagFilter && !holdsTags(test)) return true;
    const isWanted = (one) => matchesAny(this.#wantedNames, one);
    const holdsWanted = (one) => one.children.some((child) => isWanted(child) || holdsWanted(child));
    if (this.#wantedNames.length > 0 && !test.lineage.some(isWanted) && !holdsWanted(test)) return true;

    if (test.options.only || test.holdsOnly) {
      if (isChild && !this.#settings.testOnly && test.options.only)
        test.diagnostics.push("'only' and 'runOnly' require the --test-only command-line option.");
      return false;
    }
    if (isChild && !this.#settings.testOnly) return false;
    const { parent } = test;
    if (parent === this.root) return parent.holdsOnly || Boolean(this.#settings.testOnly);
    return parent.runsOnlyMarked || (parent.type === 'suite' && parent.holdsOnly);
  }

  onDeclared(test) {
    this.#emit('test:enqueue', test, { type: test.type });
  }

  onStarted(test) {
    this.#emit('test:dequeue', test, { type: test.type });
  }

  onFinished(test) {
    if (!test.isFiltered) this.#emit('test:complete', test, this.#outcome(test, { passed: test.error === null }));
    this.#reportChildren(this.root);
  }

  #outcome(test, extra) {
    const scope = test.nesting > 0 && { classname: test.parent.lineage.map(({ name }) => name).join('.') };
    const details = {
      duration_ms: test.duration,
      type: test.type,
      ...scope,
      ...extra,
      ...(test.error && { error: test.error }),
    };
    const flag = ['skip', 'todo', 'expectFailure'].find((name) => test[name]);
    const reason = test[flag]?.label ?? test[flag];
    return { details, ...scope, ...(flag && { [flag]: typeof reason === 'string' ? reason : true }) };
  }

  #announce(test) {
    if (this.#progress.has(test)) return this.#progress.get(test);
    if (test !== this.root) {
      this.#announce(test.parent);
      this.#emit('test:start', test);
    }
    return this.#progress.set(test, { next: 0, reported: 0 }).get(test);
  }

  /** Reports finished tests in the order of their declaration, up to the first that is unfinished. */
  #reportChildren(parent) {
    for (let at = this.#progress.get(parent)?.next ?? 0; at < parent.children.length; at++) {
      const test = parent.children[at];
      if (test.isFiltered) continue;
      if (!test.skip || test.children.some((child) => child.state === 'done')) this.#reportChildren(test);
      if (test.state !== 'done') return;
      const { reported: count } = this.#announce(test);
      const progress = this.#progress.get(parent);
      progress.next = at + 1;
      if (count > 0)
        this.report.send({ type: 'test:plan', data: { nesting: test.nesting + 1, count, ...test.location } });
      const outcome = { testNumber: ++progress.reported, ...this.#outcome(test) };
      this.#tally.add({ nesting: test.nesting, ...outcome });
      this.#emit(test.error ? 'test:fail' : 'test:pass', test, outcome);
      for (const message of test.diagnostics) this.#note(message, test.nesting, test.location);
    }
  }

  #onStrayError(error, event) {
    const test = currentTest();
    if (test && test !== this.root && test.state !== 'done') return test.interrupt(failure(error, event));
    if (this.#hasEnded || (this.root.children.length === 0 && event === 'uncaughtException')) {
      require('internal/stdio').print(2, `${require('internal/inspect').inspect(error)}\n`);
    }
    const hook = currentHook();
    const { file, line, column } = (hook ?? test)?.location ?? {};
    const place = file ? ` at ${require('node/path').relative('', file)}:${line}:${column}` : '';
    let source = test && test !== this.root ? `Test "${test.name}"${place}` : 'A resource';
    if (hook) source = `Test hook "${hook.kind}"${place}`;
    this.root.diagnostics.push(
      `Error: ${source} generated asynchronous activity after the test ended. This activity created the error ` +
        `"${error instanceof Error ? error : require('internal/inspect').inspect(error)}" and would have caused the ` +
        `test to fail, but instead triggered an ${event} event.`,
    );
    this.#tally.hasOtherFailure = true;
    process.exitCode = 1;
  }

  /** Runs the top-level `after` hooks, which may be what lets the loop end. */
  windDown() {
    const hooks = this.root.hooks.after.splice(0);
    this.#windingDown = Promise.all([this.#windingDown, this.root.prepared]).then(async () => {
      await this.root.runHooks(hooks);
      if (this.outerHarness) {
        for (const [type, listener] of Object.entries(this.#listeners)) process.off(type, listener);
        harness = this.outerHarness;
        return this.#end();
      }
      if (!this.#settings.testForceExit) return;
      await this.#end();
      process.exit();
    });
  }

  #onLoopEmpty() {
    const stuck = [];
    const collect = (test) => {
      const busy = test.children.slice(0, test.started).filter((child) => child.state !== 'done');
      if (busy.length === 0 || test.pendingHooks > 0) stuck.push(test);
      else busy.forEach(collect);
    };
    collect(this.root);
    if (stuck[0] === this.root && this.root.pendingHooks === 0) {
      if (this.root.hooks.after.length === 0) return this.#end();
      this.windDown();
    } else {
      const message = 'Promise resolution is still pending but the event loop has already resolved';
      for (const test of stuck) test.interrupt(failure(message, 'cancelledByParent'));
      // A suite that never finishes declaring its tests holds up all the others.
      if (this.#builds.size > 0) return this.#end();
    }
    setImmediate(() => {});
  }

  #end() {
    if (this.#hasEnded) return undefined;
    this.#hasEnded = true;
    const { root } = this;
    root.endSpan();
    if (root.error) root.diagnostics.push(require('internal/inspect').inspect(root.error.cause));
    const unfinished = root.children.filter((test) => test.state !== 'done' && !test.isFiltered).length;
    if (unfinished > 0) root.diagnostics.push(`Error: the process ended before ${unfinished} of its tests did.`);
    if (root.error || unfinished > 0) this.#tally.hasOtherFailure = true;
    for (const event of this.#tally.closingEvents(root.diagnostics, isChild)) this.report.send(event);
    // The program that called `run` decides its own status.
    if (!this.#tally.isSuccess && !this.#settings.isGuest) process.exitCode = 1;
    return this.report.close();
  }
}

let harness;

/** @type {() => any} */
exports.root = () => (harness ??= new Harness(options)).root;

/**
 * Runs test files in this process. No test starts before all have loaded.
 * @param {string[]} files absolute paths
 * @param {Record<string, any>} [settings] for a run of their own
 * @param {any} [report]
 */
exports.runHere = (files, settings, report) => {
  if (settings !== undefined) {
    harness = new Harness(settings, report);
    harness.outerHarness = currentTest()?.harness;
  }
  const root = exports.root();
  const { importDynamically } = require('internal/esm/loader');
  const loadAll = async () => {
    for (const file of files) {
      const before = root.children.length;
      const standIn = (body) => new Test(root, { name: file, body, location: { file, line: 1, column: 1 } });
      try {
        await importDynamically(require('internal/esm/resolve').toUrl(file));
        if (root.children.length === before) standIn();
      } catch (error) {
        // Reporters get the error itself, since no test's code threw it.
        standIn(() => Promise.reject(error)).error = error instanceof Error ? error : null;
      }
    }
  };
  process.env.NODE_TEST_WORKER_ID = '1';
  runOutsideTest(() => root.harness.onBuilding(loadAll()));
  // Without files, no test ends to make the root idle.
  if (files.length === 0) root.startChildren();
};
