// What a thread knows of itself. In a worker, main/worker.js fills this in before any program runs.

module.exports = {
  isMainThread: true,
  threadId: 0,
  threadName: '',
  parentPort: null,
  workerData: null,
  resourceLimits: {},
  /** @type {Map<unknown, unknown>} */
  environmentData: new Map(),
};
