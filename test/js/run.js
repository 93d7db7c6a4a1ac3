'use strict';

// Runs the runtime under test as a child process.

const { spawnSync } = require('node:child_process');

/** Returns { status, signal, stdout, stderr }. */
function run(args, { env, ...options } = {}) {
  return spawnSync(process.execPath, args, {
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
    timeout: 60_000,
    ...options,
  });
}

const runCode = (code, options) => run(['-e', code], options);

/** Runs a function, which must not close over anything, as a whole program. */
function runProgram(program, flags = [], options = {}) {
  return run([...flags, '-e', `(${program})()`], options);
}

/** As runProgram, with stdout as `lines`. For what a test runner would intercept. */
function runAlone(program, flags) {
  const { stdout, stderr, status } = runProgram(program, flags);
  return { lines: stdout.split('\n').slice(0, -1), stderr, status };
}

module.exports = { run, runAlone, runCode, runProgram };
