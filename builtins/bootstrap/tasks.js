// The tick queue, and the hooks by which the loop calls JavaScript.

const { setHooks, requestTicks, enqueueJob, currentContext, enterContext } = internalBinding('tasks');
const { apply } = primordials;

// A tick takes three slots: its function, its arguments and its async context. New ticks go to `waiting`, so that
// `running` can be dropped when it is done.
let waiting = [];
let running = [];
let position = 0;

/**
 * @param {Function} callback
 * @param {...unknown} args
 */
function nextTick(callback, ...args) {
  if (typeof callback !== 'function') require('internal/validators').validateFunction(callback, 'callback');
  if (process._exiting) return;
  const end = waiting.length;
  if (end === 0) requestTicks();
  waiting[end] = callback;
  waiting[end + 1] = args;
  waiting[end + 2] = currentContext('TickObject');
}

// After a tick throws, the loop reports that and calls this again later.
function processTicksAndRejections() {
  for (;;) {
    if (position === running.length) {
      running = waiting;
      waiting = [];
      position = 0;
      if (running.length === 0) return;
    }
    const at = position;
    const callback = running[at];
    const args = running[at + 1];
    position = at + 3;
    enterContext(running[at + 2]);
    if (args.length === 0) callback();
    else apply(callback, undefined, args);
  }
}

/** @param {() => void} callback */
function queueMicrotask(callback) {
  if (typeof callback !== 'function') require('internal/validators').validateFunction(callback, 'callback');
  enqueueJob(callback);
}

/** @returns {boolean} whether a tick has been queued since the queue last ran */
const hasPendingTicks = () => waiting.length > 0;

/** The timers module fills these in; until then the loop has no cause to call them. */
const phases = { runImmediate: undefined, runTimer: undefined };

setHooks(
  // Stack traces name a frame after its `this`, and tools look for Node's name of this one.
  processTicksAndRejections.bind(process),
  (isFirst) => phases.runImmediate(isFirst),
  (now) => phases.runTimer(now),
  (events) => require('internal/process/rejections').review(events),
  (error) => require('internal/process/uncaught').handle(error),
);

module.exports = { nextTick, hasPendingTicks, queueMicrotask, phases };
