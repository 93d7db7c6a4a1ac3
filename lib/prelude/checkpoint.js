'use strict';

// What follows every callback (S5).

const { closeBatch, hasMicrotasks, runMicrotasks } = require('./microtask-queue.js');
const { hasRejections, reportRejections } = require('./rejections.js');
const { pendingTicks, runTicks } = require('./ticks.js');

let skipped = false;

function checkpoint() {
  do {
    if (pendingTicks() > 0) runTicks();
    runMicrotasks();
  } while (pendingTicks() > 0 || reportRejections());
}

/**
 * The same, as the last act of a call from C++, which must be given the result. If that is true,
 * C++ runs the microtasks and calls again. So they have no frames of gyre's under them, which would
 * use up the few that a stack trace holds.
 * @param {boolean} [isDrained] Whether it has just done so.
 */
function closingCheckpoint(isDrained) {
  if (isDrained && pendingTicks() === 0 && !reportRejections()) return false;
  do {
    if (pendingTicks() > 0) runTicks();
    if (hasMicrotasks()) {
      closeBatch();
      return true;
    }
    runMicrotasks();
  } while (pendingTicks() > 0 || reportRejections());
  return false;
}

/**
 * For the checkpoints inside a phase. An empty one would only release the targets of WeakRefs,
 * which can wait for the one that ends the phase (S45).
 */
function checkpointIfNeeded() {
  if (hasMicrotasks() || pendingTicks() > 0 || hasRejections()) checkpoint();
}

/** After the 'exit' listeners, where ticks no longer run (S34). */
function lastCheckpoint() {
  do runMicrotasks(); while (reportRejections());
}

function noteSkippedCheckpoint() {
  skipped = true;
}

/** Work that an exception left queued runs no later than the start of the next check phase. */
function makeUpSkippedCheckpoint() {
  if (!skipped) return;
  skipped = false;
  checkpoint();
}

module.exports = {
  checkpoint, checkpointIfNeeded, closingCheckpoint, lastCheckpoint, noteSkippedCheckpoint,
  makeUpSkippedCheckpoint,
};
