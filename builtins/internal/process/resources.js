// What keeps the process alive.

const { ifLoaded } = require('bootstrap/loader');
const active = require('internal/active_handles');
const { getRequestName } = require('internal/requests');
const { listRequests } = internalBinding('tasks');

/** Requests are native, so an instance tells only its class. */
const REQUEST_CLASSES = {
  FSReqCallback: class {},
  FSReqPromise: class {},
  GetAddrInfoReqWrap: class {},
  GetNameInfoReqWrap: class {},
  ConnectWrap: class {},
  SimpleWriteWrap: class WriteWrap {},
};

// As in Node, a worker is listed only through its port.
const listHandles = () => [...active].filter((handle) => handle.fd !== -1 && handle.resourceName !== 'Worker');
const repeatName = (name, count = 0) => Array(count).fill(name);

function listRequestNames() {
  const listJobs = (isPromise) => listRequests(isPromise).flatMap((name) => getRequestName(name, isPromise) ?? []);
  const names = [...listJobs(false), ...listJobs(true)];
  for (const handle of listHandles()) {
    if (handle.owner?.connecting) names.push('ConnectWrap');
    else if (handle.writeQueueSize > 0) names.push('SimpleWriteWrap');
  }
  return names;
}

/** The timer of a `StatWatcher` is part of that handle. */
function countTimers() {
  const watcherCount = listHandles().filter((handle) => handle.timer?._destroyed === false).length;
  return (ifLoaded('node/timers/queue')?.referencedCount() ?? 0) - watcherCount;
}

/** @returns {string[]} */
function getActiveResourcesInfo() {
  return [
    ...listRequestNames(),
    ...listHandles().map((handle) => handle.resourceName),
    ...repeatName('Timeout', countTimers()),
    ...repeatName('Immediate', ifLoaded('node/timers/immediate')?.referencedCount()),
  ];
}

module.exports = {
  getActiveResourcesInfo,
  _getActiveHandles: () => listHandles().map((handle) => handle.owner ?? handle),
  _getActiveRequests: () => listRequestNames().map((name) => new REQUEST_CLASSES[name]()),
};
