'use strict';

const { spawnSync } = require('node:child_process');

/** Runs the body of `program` in a process of its own, for what a test runner would intercept. */
function runAlone(program, flags = []) {
  const { stdout, stderr, status } =
    spawnSync(process.execPath, [...flags, '-e', `(${program})()`], { encoding: 'utf8' });
  return { lines: stdout.split('\n').slice(0, -1), stderr, status };
}

module.exports = { runAlone };
