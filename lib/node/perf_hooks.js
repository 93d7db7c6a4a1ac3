'use strict';

const { defineLazy } = require('../internal/lazy.js');
const { Performance, performance } = require('../internal/perf/performance.js');

/** @type {Record<string, string[]>} The exports that each file under internal/perf provides. */
const PARTS = {
  'entries': ['PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure'],
  'observer': ['PerformanceObserver', 'PerformanceObserverEntryList'],
  'resource-timing': ['PerformanceResourceTiming'],
  'timerify': ['timerify'],
  'histogram': ['createHistogram'],
  'loop-delay': ['monitorEventLoopDelay'],
  'loop-utilization': ['eventLoopUtilization'],
};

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

for (const [file, names] of Object.entries(PARTS)) {
  for (const name of names) {
    defineLazy(perfHooks, name, () => require(`../internal/perf/${file}.js`)[name]);
  }
}

module.exports = perfHooks;
