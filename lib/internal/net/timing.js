'use strict';

const { now } = require('../../prelude/clock.js');
const { isObserved, publishTiming } = require('../perf/observed.js');

/**
 * Starts a performance entry, if anyone observes its type.
 * @param {'net' | 'dns' | 'http'} type
 * @param {string} name
 * @returns {((detail: object) => void) | null} What publishes it.
 */
function startTiming(type, name) {
  if (!isObserved(type)) return null;
  const startTime = now();
  return (detail) => publishTiming(type, name, startTime, detail);
}

module.exports = { startTiming };
