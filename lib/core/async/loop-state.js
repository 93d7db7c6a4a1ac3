'use strict';

// A picture of what is queued right now, and of what keeps the loop alive.

const { allImmediates } = require('../../prelude/immediates.js');
const { pendingTicks } = require('../../prelude/ticks.js');
const { allTimers } = require('../../prelude/timer-lists.js');

const { handles, jobs } = binding('loopState');
const { loopTime } = binding('scheduler');

function describeLoop() {
  const now = loopTime();
  const timers = [...allTimers()].map((timer) => ({
    name: String(timer._onTimeout?.name ?? ''),
    delay: /** @type {number} */ (timer._idleTimeout),
    dueIn: timer._idleStart + timer._idleTimeout - now,
    repeats: timer._repeat !== null,
    ref: /** @type {boolean} */ (timer.hasRef()),
  }));
  return {
    ticks: pendingTicks(),
    timers: timers.sort((a, b) => a.dueIn - b.dueIn),
    immediates: [...allImmediates()].map((immediate) => (
      { name: immediate._onImmediate.name, ref: immediate.hasRef() })),
    handles: handles().map(([type, ref, active, closing]) => (
      { type, ref, active, closing })),
    requests: jobs().map(([operation, path]) => ({ operation, path })),
  };
}

module.exports = { describeLoop };
