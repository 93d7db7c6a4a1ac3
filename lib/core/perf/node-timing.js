'use strict';

// performance.nodeTiming.

const { fromLoopTime, now } = require('../../prelude/clock.js');
const { printAs } = require('../web/interfaces.js');
const { CONSTRUCTING, PerformanceEntry } = require('./entries.js');

const { idleAndActive, loopCounts, milestones } = binding('loopState');

/** @param {number} index */
function milestone(index) {
  const ns = milestones()[index];
  return ns === undefined ? -1 : fromLoopTime(ns / 1e6);
}

const FIELDS = {
  name: () => 'node',
  entryType: () => 'node',
  startTime: () => 0,
  duration: now,
  nodeStart: () => milestone(0),
  v8Start: () => milestone(1),
  bootstrapComplete: () => milestone(3),
  environment: () => milestone(2),
  loopStart: () => milestone(4),
  loopExit: () => milestone(5),
  idleTime: () => idleAndActive()[0] / 1e6,
};

function uvMetricsInfo() {
  const [loopCount, events, eventsWaiting] = loopCounts();
  return { loopCount, events, eventsWaiting };
}

class PerformanceNodeTiming extends PerformanceEntry {
  constructor() {
    super(CONSTRUCTING, { name: 'node', entryType: 'node', startTime: 0, duration: 0 });
    for (const [name, get] of Object.entries({ ...FIELDS, uvMetricsInfo })) {
      Object.defineProperty(this, name, { get, enumerable: true, configurable: true });
    }
  }

  toJSON() {
    return Object.fromEntries(Object.entries(FIELDS).map(([name, get]) => [name, get()]));
  }
}

printAs(PerformanceNodeTiming, (timing) => timing.toJSON());

module.exports = { nodeTiming: new PerformanceNodeTiming() };
