// Errors of worker threads and performance measurement.

module.exports = {
  ERR_PERFORMANCE_INVALID_TIMESTAMP: [TypeError, (time) => `${time} is not a valid timestamp`],
  ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS: [TypeError, (reason) => reason],
  ERR_WORKER_HANDLE_NOT_TRANSFERABLE: [
    Error,
    (type) =>
      `${type} cannot be transferred in its current state; it must be a freshly created or accepted handle that has not started reading and has no pending writes`,
  ],
  ERR_WORKER_INVALID_EXEC_ARGV: [Error, (flags) => `Initiated Worker with invalid execArgv flags: ${flags}`],
  ERR_WORKER_MESSAGING_ERRORED: [Error, 'The destination thread threw an error while processing the message'],
  ERR_WORKER_MESSAGING_FAILED: [Error, 'Cannot find the destination thread or listener'],
  ERR_WORKER_MESSAGING_SAME_THREAD: [Error, 'Cannot sent a message to the same thread'],
  ERR_WORKER_MESSAGING_TIMEOUT: [Error, 'Sending a message to another thread timed out'],
  ERR_WORKER_NOT_RUNNING: [Error, 'Worker instance not running'],
  ERR_WORKER_OUT_OF_MEMORY: [Error, 'Worker terminated due to reaching memory limit: JS heap out of memory'],
  ERR_WORKER_PATH: [
    TypeError,
    (filename) => {
      const scheme = /^(?:file:\/\/|data:)/.exec(filename)?.[0];
      const advice = scheme ? ` Wrap ${scheme} URLs with \`new URL\`.` : '';
      const rule =
        "The worker script or module filename must be an absolute path or a relative path starting with './' or '../'.";
      return `${rule}${advice} Received "${filename}"`;
    },
  ],
  ERR_WORKER_UNSUPPORTED_OPERATION: [TypeError, (what) => `${what} is not supported in workers`],
};
