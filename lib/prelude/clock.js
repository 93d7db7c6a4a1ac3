'use strict';

// The clocks that scripts read. All are the loop's world's, so they agree under virtual time.

const { elapsedNs, wallTime } = binding('scheduler');

/** @type {number | undefined} */
let origin;

/** Milliseconds since the process started. */
function now() {
  return elapsedNs() / 1e6;
}

/** When the process started, in milliseconds since the epoch. */
function timeOrigin() {
  return origin ??= wallTime() - now();
}

module.exports = { now, timeOrigin };
