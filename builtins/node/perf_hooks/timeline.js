// The performance timeline: marks, measures and resources.

const { validateFunction, validateObject, validateString } = require('internal/validators');
const { createCodedError, createNativeError } = require('internal/errors');
const { now } = require('node/perf_hooks/clock');
const entries = require('node/perf_hooks/entries');
const { announce, buffers, select, startEntry } = require('node/perf_hooks/observer');
const { makeEntry } = entries;

/** The latest time of each mark. */
const markTimes = new Map();
let resourceLimit = 250;

/** Resources that found the buffer full, until its listeners have had the chance to make room. */
const overflow = [];

const readTimes = () => require('node/perf_hooks/utilization').nameTimes(internalBinding('process').timing());
const MILESTONES = new Set(['nodeStart', 'v8Start', 'environment', 'loopStart', 'loopExit', 'bootstrapComplete']);

class PerformanceNodeTiming extends entries.PerformanceEntry {}
const timingFields = { name: 'node', entryType: 'node', startTime: 0 };
Object.defineProperty(timingFields, 'duration', { enumerable: true, get: now });
for (const name of [...MILESTONES, 'idleTime']) {
  Object.defineProperty(timingFields, name, { enumerable: true, get: () => readTimes()[name] });
}
const nodeTiming = makeEntry(PerformanceNodeTiming, timingFields);
Object.defineProperties(nodeTiming, Object.getOwnPropertyDescriptors(timingFields));

function settleOverflow() {
  const { performance } = require('node/perf_hooks/performance');
  const room = () => Math.max(resourceLimit - buffers.resource.length, 0);
  if (room() === 0) require('web/events').fire(performance, 'resourcetimingbufferfull');
  for (const entry of overflow.splice(0).slice(0, room())) buffers.resource.push(entry);
}

function record(entry) {
  buffers[entries.fieldsOf(entry).entryType].push(entry);
  announce(entry);
  return entry;
}

function markName(name) {
  name = `${name}`;
  if (MILESTONES.has(name)) throw createCodedError('ERR_INVALID_ARG_VALUE', 'name', name);
  return name;
}

function timeOf(mark) {
  if (typeof mark === 'number') return entries.checkTimestamp(mark);
  const name = `${mark}`;
  const time = MILESTONES.has(name) ? readTimes()[name] : markTimes.get(name);
  if (time !== undefined) return time;
  throw new (require('web/dom_exception').DOMException)(
    `The "${name}" performance mark has not been set`,
    'SyntaxError',
  );
}

function clear(type, name) {
  buffers[type] = name === undefined ? [] : buffers[type].filter((entry) => entry.name !== `${name}`);
}

const all = () => Object.values(buffers).flat();

module.exports = {
  nodeTiming,
  getEntries: () => select(all()),
  getEntriesByName: (name, type) => select(all(), `${name}`, type === undefined ? undefined : `${type}`),
  getEntriesByType: (type) => select(all(), undefined, `${type}`),
  clearMeasures: (name) => clear('measure', name),
  clearResourceTimings: (name) => clear('resource', name),

  clearMarks(name) {
    if (name === undefined) markTimes.clear();
    else markTimes.delete(markName(name));
    clear('mark', name);
  },

  mark(name, options) {
    const mark = new entries.PerformanceMark(markName(name), options);
    const fields = entries.fieldsOf(mark);
    markTimes.set(fields.name, fields.startTime);
    return record(mark);
  },

  measure(name, startOrOptions, endMark) {
    validateString(name, 'name');
    const hasOptions = typeof startOrOptions === 'object' && startOrOptions !== null;
    const {
      start,
      end = endMark,
      duration,
      detail,
    } = hasOptions ? startOrOptions : { start: startOrOptions ?? undefined };
    if (hasOptions && endMark !== undefined && (start ?? startOrOptions.end) !== undefined) {
      throw createCodedError('ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', 'endMark must not be specified');
    }
    if (start !== undefined && end !== undefined && duration !== undefined) {
      throw createCodedError(
        'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS',
        'Must not have options.start, options.end, and options.duration specified',
      );
    }
    let endTime = end === undefined ? now() : timeOf(end);
    let startTime = start === undefined ? 0 : timeOf(start);
    if (duration !== undefined && start !== undefined) endTime = startTime + timeOf(duration);
    else if (duration !== undefined && end !== undefined) startTime = endTime - timeOf(duration);
    const fields = {
      name,
      entryType: 'measure',
      startTime,
      duration: endTime - startTime,
      detail: entries.cloneDetail(detail),
    };
    return record(makeEntry(entries.PerformanceMeasure, fields));
  },

  markResourceTiming(timing, url, initiatorType, _global, cacheMode, body, status, deliveryType = '') {
    const entry = makeEntry(
      entries.PerformanceResourceTiming,
      entries.resourceFields(timing, url, initiatorType, cacheMode, body, status, deliveryType),
    );
    if (overflow.length === 0 && buffers.resource.length < resourceLimit) return record(entry);
    announce(entry);
    if (overflow.push(entry) === 1) require('node/timers').setImmediate(settleOverflow);
    return entry;
  },

  setResourceTimingBufferSize(size) {
    const type = { bigint: 'BigInt', symbol: 'Symbol' }[typeof size];
    if (type)
      throw createNativeError('ERR_INVALID_ARG_TYPE', `maxSize is a ${type} and cannot be converted to a number.`);
    resourceLimit = +size >>> 0;
  },

  timerify(fn, options) {
    validateFunction(fn, 'fn');
    validateObject(options, 'options');
    const { histogram } = options;
    if (histogram !== undefined && !(histogram instanceof require('node/perf_hooks/histogram').RecordableHistogram)) {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.histogram', 'RecordableHistogram', histogram);
    }
    function timerified(...args) {
      const started = now();
      const end = startEntry('function', fn.name);
      const finish = () => {
        histogram?.record(Math.ceil((now() - started) * 1e6) || 1);
        end?.(args, args);
      };
      const result = new.target ? Reflect.construct(fn, args, fn) : Reflect.apply(fn, this, args);
      if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
      finish();
      return result;
    }
    const fixed = (value) => ({ value, enumerable: true });
    return Object.defineProperties(timerified, { length: fixed(fn.length), name: fixed(`timerified ${fn.name}`) });
  },
};
