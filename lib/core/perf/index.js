'use strict';

const { defineLazyExports } = require('../../base/lazy.js');
const { Performance, performance } = require('./performance.js');

/** The values of V8's GCType and GCCallbackFlags. */
const constants = {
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
};

const perfHooks = { Performance, performance, constants };

defineLazyExports(perfHooks, [
  [() => require('./entries.js'), [
    'PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure',
  ]],
  [() => require('./observer.js'), [
    'PerformanceObserver', 'PerformanceObserverEntryList',
  ]],
  [() => require('./resource-timing.js'), ['PerformanceResourceTiming']],
  [() => require('./timerify.js'), ['timerify']],
  [() => require('./histogram.js'), ['createHistogram', 'importHistogram']],
  [() => require('./sliding-window.js'), ['createSlidingWindowHistogram']],
  [() => require('./loop-delay.js'), ['monitorEventLoopDelay']],
  [() => require('./loop-utilization.js'), ['eventLoopUtilization']],
]);

module.exports = perfHooks;
