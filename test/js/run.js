'use strict';

// Runs the runtime under test as a child process.

const { spawnSync } = require('node:child_process');

/** Returns { status, signal, stdout, stderr }. */
function run(args, { env, ...options } = {}) {
  return spawnSync(process.execPath, args, {
    encoding: 'utf8',
    env: { ...process.env, ...env },
    timeout: 60_000,
    ...options,
  });
}

/** Runs a function, which must not close over anything, as a whole program. */
function runProgram(program, flags = [], options = {}) {
  return run([...flags, '-e', `(${program})()`], options);
}

module.exports = { run, runProgram };
