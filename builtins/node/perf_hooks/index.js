// node:perf_hooks

const { defineLazyProperties } = require('internal/lazy');

module.exports = {
  constants: {
    NODE_PERFORMANCE_GC_MAJOR: 4,
    NODE_PERFORMANCE_GC_MINOR: 1,
    NODE_PERFORMANCE_GC_MINOR_MARK_SWEEP: 2,
    NODE_PERFORMANCE_GC_INCREMENTAL: 8,
    NODE_PERFORMANCE_GC_WEAKCB: 16,
    NODE_PERFORMANCE_GC_FLAGS_NO: 0,
    NODE_PERFORMANCE_GC_FLAGS_CONSTRUCT_RETAINED: 2,
    NODE_PERFORMANCE_GC_FLAGS_FORCED: 4,
    NODE_PERFORMANCE_GC_FLAGS_SYNCHRONOUS_PHANTOM_PROCESSING: 8,
    NODE_PERFORMANCE_GC_FLAGS_ALL_AVAILABLE_GARBAGE: 16,
    NODE_PERFORMANCE_GC_FLAGS_ALL_EXTERNAL_MEMORY: 32,
    NODE_PERFORMANCE_GC_FLAGS_SCHEDULE_IDLE: 64,
  },
};
// These constants are not enumerable. The value of each is its index.
for (const [prefix, names] of [
  ['ENTRY_TYPE', 'GC HTTP HTTP2 NET DNS QUIC'],
  [
    'MILESTONE',
    'TIME_ORIGIN_TIMESTAMP TIME_ORIGIN ENVIRONMENT NODE_START V8_START LOOP_START LOOP_EXIT BOOTSTRAP_COMPLETE',
  ],
]) {
  for (const [value, name] of names.split(' ').entries())
    Object.defineProperty(module.exports.constants, `NODE_PERFORMANCE_${prefix}_${name}`, { value });
}
defineLazyProperties(module.exports, 'node/perf_hooks/performance', [
  'Performance',
  'performance',
  'eventLoopUtilization',
  'timerify',
]);
defineLazyProperties(module.exports, 'node/perf_hooks/entries', [
  'PerformanceEntry',
  'PerformanceMark',
  'PerformanceMeasure',
  'PerformanceResourceTiming',
]);
defineLazyProperties(module.exports, 'node/perf_hooks/observer', [
  'PerformanceObserver',
  'PerformanceObserverEntryList',
]);
defineLazyProperties(module.exports, 'node/perf_hooks/histogram', ['createHistogram', 'importHistogram']);
defineLazyProperties(module.exports, 'node/perf_hooks/event_loop_delay', ['monitorEventLoopDelay']);
defineLazyProperties(module.exports, 'node/perf_hooks/sliding_window', ['createSlidingWindowHistogram']);
