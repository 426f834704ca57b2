// A thread's milestones, and how busy its loop has been.

const { now } = require('node/perf_hooks/clock');

/** @typedef {{ idle: number, active: number, utilization: number }} Utilization */

/** @param {number[]} timing as the bindings give it */
function nameTimes([v8Start, environment, bootstrapComplete, loopStart, loopExit, idleTime]) {
  return { nodeStart: 0, v8Start, environment, loopStart, loopExit, bootstrapComplete, idleTime };
}

/**
 * In all, since `first`, or between `second` and `first`.
 * @param {number[] | undefined} timing
 * @param {Utilization} [first]
 * @param {Utilization} [second]
 * @returns {Utilization}
 */
function utilization(timing, first, second) {
  const { loopStart = -1, idleTime } = nameTimes(timing ?? []);
  if (loopStart < 0) return { idle: 0, active: 0, utilization: 0 };
  const end = second ? first : { idle: idleTime, active: now() - loopStart - idleTime };
  const start = second ?? first ?? { idle: 0, active: 0 };
  const [idle, active] = [end.idle - start.idle, end.active - start.active];
  return { idle, active, utilization: active / (idle + active) };
}

module.exports = { nameTimes, utilization };
