// The `performance` object. Most programs only read its clock, so the timeline loads when it is used.

const { createCodedError } = require('internal/errors');
const { now, timeOrigin } = require('node/perf_hooks/clock');
const { EventTarget, defineEventHandler } = require('web/events');
const { defineInterface } = require('web/idl');
const { timing } = internalBinding('process');

let loadedTimeline;
/** @returns {any} */
const timeline = () => (loadedTimeline ??= require('node/perf_hooks/timeline'));

/** @type {(first?: any, second?: any) => object} */
const eventLoopUtilization = (first, second) =>
  require('node/perf_hooks/utilization').utilization(timing(), first, second);

/** @type {(fn: Function, options?: { histogram?: any }) => Function} */
const timerify = (fn, options = {}) => timeline().timerify(fn, options);

/** undici calls this without a receiver. */
const markResourceTiming = (...args) => timeline().markResourceTiming(...args);

function checkThis(self) {
  if (self !== performance) throw createCodedError('ERR_INVALID_THIS', 'Performance');
}

class Performance extends EventTarget {
  constructor() {
    throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
    // biome-ignore lint/correctness/noUnreachable: a derived constructor must mention it
    super();
  }

  now() {
    checkThis(this);
    return now();
  }

  get timeOrigin() {
    checkThis(this);
    return timeOrigin;
  }

  get nodeTiming() {
    return timeline().nodeTiming;
  }

  toJSON() {
    checkThis(this);
    return { nodeTiming: this.nodeTiming, timeOrigin, eventLoopUtilization: eventLoopUtilization() };
  }
}

/** Each method of the timeline, and the argument that it cannot do without. */
const METHODS = {
  clearMarks: undefined,
  clearMeasures: undefined,
  clearResourceTimings: undefined,
  getEntries: undefined,
  getEntriesByName: 'name',
  getEntriesByType: 'type',
  mark: 'name',
  measure: 'name',
  setResourceTimingBufferSize: 'maxSize',
};
for (const [name, required] of Object.entries(METHODS)) {
  const method = {
    [name](...args) {
      checkThis(this);
      if (required !== undefined && args.length === 0) throw createCodedError('ERR_MISSING_ARGS', required);
      return timeline()[name](...args);
    },
  };
  Object.assign(Performance.prototype, method);
}
Object.assign(Performance.prototype, { eventLoopUtilization, markResourceTiming, timerify });
defineEventHandler(Performance.prototype, 'resourcetimingbufferfull');
defineInterface(Performance);

const performance = Reflect.construct(EventTarget, [], Performance);

module.exports = { Performance, performance, eventLoopUtilization, timerify };
