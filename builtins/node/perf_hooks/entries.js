// The kinds of entry on the performance timeline.

const { validateNumber, validateObject } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { now } = require('node/perf_hooks/clock');
const { defineInterface, INSPECT } = require('web/idl');

const kConstruct = Symbol('construct');

/** @type {(entry: any) => Record<string, any> | undefined} */
let fieldsOf;

/** @type {(Class: any, values: Record<string, any>) => any} */
const makeEntry = (Class, values) => new Class(kConstruct, values);

/** Gives a class read-only properties, and a `toJSON` of them. */
function expose(Class, names) {
  const checked = (entry) => {
    const fields = entry instanceof Class ? fieldsOf(entry) : undefined;
    if (fields === undefined) throw createCodedError('ERR_INVALID_THIS', Class.name);
    return fields;
  };
  for (const name of names) {
    Object.defineProperty(Class.prototype, name, {
      configurable: true,
      get() {
        return checked(this)[name];
      },
    });
  }
  Class.prototype.toJSON = function toJSON() {
    return { ...checked(this) };
  };
  defineInterface(Class);
}

class PerformanceEntry {
  #fields;

  constructor(key = undefined, fields = undefined) {
    if (key !== kConstruct) throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
    this.#fields = fields;
  }

  static {
    fieldsOf = (entry) => (#fields in entry ? entry.#fields : undefined);
  }

  [INSPECT](depth, options) {
    const fields = fieldsOf(this);
    return depth < 0 || !fields ? this : require('web/inspect').inspectWebObject(this, { ...fields }, depth, options);
  }
}

/** @param {unknown} detail */
const cloneDetail = (detail) => (detail == null ? null : require('web/structured_clone').structuredClone(detail));

/** @param {any} time */
function checkTimestamp(time) {
  validateNumber(time, 'startTime');
  if (time < 0) throw createCodedError('ERR_PERFORMANCE_INVALID_TIMESTAMP', time);
  return time;
}

class PerformanceMark extends PerformanceEntry {
  /**
   * @param {string} name
   * @param {{ startTime?: number, detail?: unknown }} [options]
   */
  constructor(name, options = undefined) {
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'name');
    name = `${name}`;
    if (options != null) validateObject(options, 'options');
    const startTime = checkTimestamp(options?.startTime ?? now());
    super(kConstruct, { name, entryType: 'mark', startTime, duration: 0, detail: cloneDetail(options?.detail) });
  }
}

class PerformanceMeasure extends PerformanceEntry {}
class PerformanceNodeEntry extends PerformanceEntry {}
class PerformanceResourceTiming extends PerformanceEntry {}

/** The fields of a resource's entry, from what a fetch implementation measured. */
function resourceFields(timing, name, initiatorType, cacheMode, body, responseStatus, deliveryType) {
  const connection = timing.finalConnectionTimingInfo;
  return {
    name,
    entryType: 'resource',
    startTime: timing.startTime,
    duration: timing.endTime - timing.startTime,
    initiatorType,
    nextHopProtocol: connection?.ALPNNegotiatedProtocol,
    workerStart: timing.finalServiceWorkerStartTime,
    redirectStart: timing.redirectStartTime,
    redirectEnd: timing.redirectEndTime,
    fetchStart: timing.postRedirectStartTime,
    domainLookupStart: connection?.domainLookupStartTime,
    domainLookupEnd: connection?.domainLookupEndTime,
    connectStart: connection?.connectionStartTime,
    connectEnd: connection?.connectionEndTime,
    secureConnectionStart: connection?.secureConnectionStartTime,
    requestStart: timing.finalNetworkRequestStartTime,
    finalResponseHeadersStart: timing.finalNetworkResponseStartTime,
    firstInterimResponseStart: timing.firstInterimNetworkResponseStartTime ?? 0,
    responseStart: timing.firstInterimNetworkResponseStartTime || timing.finalNetworkResponseStartTime,
    responseEnd: timing.endTime,
    // The standard counts 300 bytes for the headers.
    transferSize: { local: 0, validated: 300 }[cacheMode] ?? timing.encodedBodySize + 300,
    encodedBodySize: timing.encodedBodySize,
    decodedBodySize: timing.decodedBodySize,
    deliveryType,
    responseStatus,
    renderBlockingStatus: timing.renderBlocking === true ? 'blocking' : 'non-blocking',
    contentType: body?.contentType ?? '',
    contentEncoding: body?.contentEncoding ?? '',
  };
}

expose(PerformanceEntry, ['name', 'entryType', 'startTime', 'duration']);
for (const Class of [PerformanceMark, PerformanceMeasure, PerformanceNodeEntry]) expose(Class, ['detail']);
expose(PerformanceResourceTiming, Object.keys(resourceFields({})));

module.exports = {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceNodeEntry,
  PerformanceResourceTiming,
  fieldsOf,
  makeEntry,
  resourceFields,
  cloneDetail,
  checkTimestamp,
};
