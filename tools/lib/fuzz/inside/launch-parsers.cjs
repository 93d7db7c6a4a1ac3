// The parsers that run as gyre starts, and so take a process for each input.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');

const { pick } = require('./random.cjs');

const COST = 200;
const FIRST_UNUSUAL_STATUS = 14;
const NO_SUCH_COMMAND = 127;
/** An error of the engine's that was thrown inside the library. */
const SLIP = /^(TypeError|RangeError): .*\n +at .*node:internal/m;

const RACE = `const fs = require('fs');
let order = '';
for (const name of 'ab') fs.stat('.', () => (order += name));
setTimeout(() => (order += 't'), 1);
process.on('exit', () => require('assert').equal(order, 'abt'));`;

function launch(args, env = {}) {
  const options = { env: { ...process.env, ...env }, encoding: 'utf8', input: '' };
  const { status, signal, stderr, error } = spawnSync(process.execPath, args, options);
  // The system refuses very long arguments.
  if (error) throw error;
  assert(
    (status < FIRST_UNUSUAL_STATUS || status === NO_SUCH_COMMAND) && !signal && !SLIP.test(stderr),
    `${signal ?? status} ${stderr}`,
  );
}

function commandLine() {
  const help = spawnSync(process.execPath, ['--help'], { encoding: 'utf8' }).stdout;
  const flags = help.match(/--[a-z-]+(\[?=)?/g).map((flag) => flag.replace(/\[?=$/, '=1'));
  const samples = flags.map((flag) => `${flag} ${pick(flags)} "a b" -e 0`);
  const parse = (input) => pick([
    () => launch([...input.split(' '), 'script.js']),
    () => launch(['script.js'], { NODE_OPTIONS: input }),
  ])();
  return { samples, parse, cost: COST };
}

function scheduleFile() {
  fs.writeFileSync('race.js', RACE);
  launch(['--explore', '--schedule-out=schedule', 'race.js']);
  function parse(input) {
    fs.writeFileSync('damaged', input);
    launch(['--replay=damaged', 'race.js']);
  }
  return { samples: [fs.readFileSync('schedule', 'utf8')], parse, cost: COST };
}

module.exports = { 'command line parser': commandLine, 'schedule file parser': scheduleFile };
