'use strict';

const { idleAndActive } = binding('loopState');

/** @typedef {{ idle: number, active: number }} Times In milliseconds. */

/**
 * The time that the loop has spent asleep and awake: in all, since an earlier result, or between
 * two results.
 * @param {Times} [later]
 * @param {Times} [earlier]
 */
function eventLoopUtilization(later, earlier) {
  return utilizationOf(idleAndActive(), later, earlier);
}

/**
 * @param {number[]} times A loop's totals so far.
 * @param {Times} [later]
 * @param {Times} [earlier]
 */
function utilizationOf([idleNs, activeNs], later, earlier) {
  if (idleNs + activeNs === 0) return { idle: 0, active: 0, utilization: 0 };
  const now = { idle: idleNs / 1e6, active: activeNs / 1e6 };
  const [to, from] = earlier ? [later, earlier] : [now, later || { idle: 0, active: 0 }];
  const idle = to.idle - from.idle;
  const active = to.active - from.active;
  return { idle, active, utilization: active / (idle + active) };
}

module.exports = { eventLoopUtilization, utilizationOf };
