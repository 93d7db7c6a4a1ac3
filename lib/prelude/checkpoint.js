'use strict';

// What follows every callback (S5).

const { reportRejections } = require('./rejections.js');
const { pendingTicks, runTicks } = require('./ticks.js');

const { runMicrotasks } = binding('scheduler');

let skipped = false;

function checkpoint() {
  do {
    if (pendingTicks() > 0) runTicks();
    runMicrotasks();
  } while (pendingTicks() > 0 || reportRejections());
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

module.exports = { checkpoint, noteSkippedCheckpoint, makeUpSkippedCheckpoint };
