'use strict';

// How gyre's own modules report timings. They pay one look-up unless an observer wants the type.

const { now } = require('../../prelude/clock.js');

/** @type {Set<string>} The entry types that some PerformanceObserver is watching. */
const observedTypes = new Set();

/** @param {string} type */
function isObserved(type) {
  return observedTypes.has(type);
}

/**
 * Starts a performance entry, if anyone observes its type.
 * @param {'net' | 'dns' | 'http' | 'http2'} type
 * @param {string} name
 * @returns {((detail: object) => void) | null} What publishes it.
 */
function startTiming(type, name) {
  if (!isObserved(type)) return null;
  const startTime = now();
  return (detail) => {
    if (isObserved(type)) require('./observer.js').publishSpan(type, name, startTime, detail);
  };
}

module.exports = { isObserved, observedTypes, startTiming };
