// Counts results, for the summary that closes a report.

const CANCELLATIONS = ['cancelledByParent', 'testAborted', 'testTimeoutFailure'];
const LABELS = {
  tests: 'tests',
  suites: 'suites',
  passed: 'pass',
  failed: 'fail',
  cancelled: 'cancelled',
  skipped: 'skipped',
  todo: 'todo',
};

const { hrtime } = process;

class Tally {
  counts = { tests: 0, failed: 0, passed: 0, cancelled: 0, skipped: 0, todo: 0, topLevel: 0, suites: 0 };
  /** Something failed that is no test: a suite, a hook, stray code. */
  hasOtherFailure = false;
  #start = hrtime.bigint();

  /** @param {any} result the data of a `test:pass` or `test:fail` event */
  add({ nesting, skip, todo, details: { type, error } }) {
    const { counts } = this;
    if (nesting === 0) counts.topLevel++;
    if (error && !todo && (type === 'suite' || skip)) this.hasOtherFailure = true;
    if (type === 'suite') {
      counts.suites++;
      return;
    }
    counts.tests++;
    if (skip) counts.skipped++;
    else if (todo) counts.todo++;
    else if (!error) counts.passed++;
    else counts[CANCELLATIONS.includes(error.failureType) ? 'cancelled' : 'failed']++;
  }

  get isSuccess() {
    return !this.hasOtherFailure && this.counts.failed + this.counts.cancelled === 0;
  }

  /**
   * @param {string[]} notes
   * @param {boolean} [isPart] the report is merged into another, which has the totals
   * @returns {{ type: string, data: object }[]}
   */
  closingEvents(notes, isPart) {
    const { counts } = this;
    const duration = Number(hrtime.bigint() - this.#start) / 1e6;
    const note = (message) => ({ type: 'test:diagnostic', data: { nesting: 0, message, level: 'info' } });
    const file = isPart ? process.argv[1] : undefined;
    const summary = { type: 'test:summary', data: { success: this.isSuccess, counts, duration_ms: duration, file } };
    if (isPart) return [...notes.map(note), summary];
    const totals = Object.entries(LABELS).map(([key, label]) => `${label} ${counts[key]}`);
    const plan = { type: 'test:plan', data: { nesting: 0, count: counts.topLevel } };
    return [plan, ...[...notes, ...totals, `duration_ms ${duration}`].map(note), summary];
  }
}

module.exports = { Tally };
