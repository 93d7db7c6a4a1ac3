'use strict';

const { onShutdown } = require('../../prelude/exit.js');

const stdio = binding('stdio');

let arranged = false;

/**
 * Call before making a standard descriptor non-blocking or a terminal raw. Other processes share
 * that state, so it is put back on exit and on a fatal signal.
 */
function restoreStdioOnExit() {
  if (arranged) return;
  arranged = true;
  stdio.saveModes();
  onShutdown(() => stdio.restoreModes());
}

module.exports = { restoreStdioOnExit };
