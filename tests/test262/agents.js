// test262's `$262.agent`, on worker threads.

const { MessageChannel, Worker, isMainThread, receiveMessageOnPort, workerData } = require('node:worker_threads');

const createCounter = () => new Int32Array(new SharedArrayBuffer(4));
const sharedMethods = {
  sleep: (milliseconds) => void Atomics.wait(createCounter(), 0, 0, milliseconds),
  monotonicNow: () => Number(process.hrtime.bigint()) / 1e6,
};

/** Returns the main thread's `$262.agent`. Disposing of it terminates the agents that it has started. */
function createAgentHost() {
  const agents = [];
  // Each agent has its own port, so a shared counter orders the reports.
  const reportCounter = createCounter();
  const reports = [];
  let nextReportIndex = 0;
  return {
    ...sharedMethods,
    start(source) {
      const { port1, port2 } = new MessageChannel();
      const options = { workerData: { source, port: port2, reportCounter }, transferList: [port2] };
      agents.push({ worker: new Worker(__filename, options), port: port1 });
    },
    broadcast(buffer, id) {
      for (const { port } of agents) port.postMessage([buffer, id]);
    },
    getReport() {
      for (const { port } of agents) {
        const report = receiveMessageOnPort(port)?.message;
        if (report) reports[report.index] = report.text;
      }
      return nextReportIndex in reports ? reports[nextReportIndex++] : null;
    },
    [Symbol.dispose]() {
      for (const { worker } of agents) worker.terminate();
    },
  };
}

function runAgent({ source, port, reportCounter }) {
  const agent = {
    ...sharedMethods,
    // The listener also keeps the thread alive during Atomics.waitAsync.
    receiveBroadcast: (callback) => port.on('message', ([buffer, id]) => callback(buffer, id)),
    report: (value) => port.postMessage({ index: Atomics.add(reportCounter, 0, 1), text: String(value) }),
    leaving() {},
  };
  globalThis.$262 = { agent };
  require('node:vm').runInThisContext(source);
}

if (!isMainThread) runAgent(workerData);

module.exports = { createAgentHost };
