'use strict';

// A run of a search that is not simulated, to compare with. It is started from a lane like any
// other, so it has a temporary folder of its own, and what it writes is undone.

const { option } = require('../../base/options.js');
const { spawnSync } = require('../../io/child/index.js');
const { exitNow } = require('../../prelude/exit.js');

function runPlainly() {
  const separator = option('--exec') ? [] : ['--'];
  const words = [...process.execArgv, ...separator, ...process.argv.slice(1)];
  const { status } = spawnSync(process.execPath, words, { stdio: 'inherit' });
  exitNow(status ?? 1);
}

module.exports = { runPlainly };
