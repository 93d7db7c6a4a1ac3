'use strict';

// performance.nodeTiming. The clock starts just before V8 does, so the first two stages are at 0.

const { now } = require('../../prelude/clock.js');
const { printAs } = require('../web/interfaces.js');
const { CONSTRUCTING, PerformanceEntry } = require('./entries.js');

const { idleAndActive, loopCounts, milestones } = binding('loopState');

/** @param {number} index */
function milestone(index) {
  const ns = milestones()[index];
  return ns === undefined ? -1 : ns / 1e6;
}

const FIELDS = {
  name: () => 'node',
  entryType: () => 'node',
  startTime: () => 0,
  duration: now,
  nodeStart: () => 0,
  v8Start: () => 0,
  bootstrapComplete: () => milestone(1),
  environment: () => milestone(0),
  loopStart: () => milestone(2),
  loopExit: () => milestone(3),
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
