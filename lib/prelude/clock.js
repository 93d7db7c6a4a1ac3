'use strict';

// The clocks that scripts read. All are the loop's world's, so they agree under virtual time.

const { elapsedNs, monotonicNs, wallTime } = binding('scheduler');

/** @type {number | undefined} */
let origin;
/** How long the process had run when this thread's loop was made. */
let headStart = 0;

/** Milliseconds since the process started. */
function now() {
  return elapsedNs() / 1e6 + headStart;
}

/** @param {number} time Milliseconds since this thread's loop was made. */
function fromLoopTime(time) {
  return time + headStart;
}

/** When the process started, in milliseconds since the epoch. */
function timeOrigin() {
  return origin ??= wallTime() - now();
}

/** @returns {[timeOrigin: number, monotonicMs: number]} For a worker's `adoptOrigin`. */
function describeOrigin() {
  return [timeOrigin(), Number(monotonicNs()) / 1e6 - now()];
}

/** @param {ReturnType<typeof describeOrigin>} parents */
function adoptOrigin(parents) {
  origin = parents[0];
  headStart += describeOrigin()[1] - parents[1];
}

module.exports = { adoptOrigin, describeOrigin, fromLoopTime, now, timeOrigin };
