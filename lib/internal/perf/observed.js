'use strict';

// How gyre's own modules report timings. They pay one look-up unless an observer wants the type.

/** @type {Set<string>} The entry types that some PerformanceObserver is watching. */
const observedTypes = new Set();

/** @param {string} type */
function isObserved(type) {
  return observedTypes.has(type);
}

/**
 * Reports something that began at `startTime` and has just ended.
 * @param {string} type
 * @param {string} name
 * @param {number} startTime
 * @param {object} detail
 */
function publishTiming(type, name, startTime, detail) {
  if (isObserved(type)) require('./observer.js').publishSpan(type, name, startTime, detail);
}

module.exports = { isObserved, observedTypes, publishTiming };
