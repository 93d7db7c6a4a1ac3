'use strict';

// What follows every callback (S5).

const { hasMicrotasks, runMicrotasks } = require('./microtask-queue.js');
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
  checkpoint, checkpointIfNeeded, lastCheckpoint, noteSkippedCheckpoint, makeUpSkippedCheckpoint,
};
