'use strict';

// `gyre --watch script.js`: runs the script in a child, and again when one of its files changes.

const { execArgvWithout, option, optionList } = require('../../base/options.js');
const { resolve } = require('../../base/path/posix.js');
const { toSignalNumber } = require('../../base/signals.js');
const { clearTimeout, setTimeout } = require('../../prelude/timers.js');
const { streamWantsColor } = require('../../core/inspect/color-support.js');
const { inspect } = require('../../core/inspect/inspect.js');
const { styleText } = require('../../core/util/style-text.js');
const fs = require('../../io/fs/index.js');
const { spawnWatched } = require('./loaded-files.js');
const { Watcher } = require('./watcher.js');

const PATIENCE_MS = 1000;

const command = inspect(process.argv.slice(1).join(' '));
const killSignal = option('--watch-kill-signal') ?? 'SIGTERM';
const fixedPaths = optionList('--watch-path').map((path) => resolve(path));
const watcher = new Watcher(([path]) => restart(path));

/** @type {any} The child, until it has exited. */
let child;
/** @type {'running' | 'restarting' | 'quitting'} */
let state = 'running';

/**
 * @param {string} color
 * @param {string} line
 */
function say(color, line) {
  process.stdout.write(`${styleText(color, line)}\n`);
}

function start() {
  const args = [...execArgvWithout(/^--watch/), ...process.argv.slice(1)];
  const stdio = ['inherit', 'inherit', 'inherit', ...(process.send ? ['ipc'] : [])];
  child = spawnWatched(args, { stdio, env: process.env }, (path) => {
    if (fixedPaths.length === 0) watcher.addFile(path);
  });
  child.on('message', (/** @type {unknown} */ message) => process.send(message));
  child.on('exit', (/** @type {number | null} */ code) => {
    child = undefined;
    if (state !== 'running') return;
    const [color, verdict] = code === 0 ? ['blue', 'Completed'] : ['red', 'Failed'];
    say(color, `${verdict} running ${command}. Waiting for file changes before restarting...`);
  });
}

/**
 * @param {string} signal
 * @returns {Promise<number | null>} The child's exit code.
 */
async function stop(signal) {
  if (child === undefined) return null;
  child.kill(signal);
  const timer = setTimeout(say, PATIENCE_MS, 'blue', 'Waiting for graceful termination...');
  const code = await new Promise((done) => child.on('exit', done));
  clearTimeout(timer);
  return code;
}

/** @param {string} path */
async function restart(path) {
  if (state !== 'running') return;
  state = 'restarting';
  if (!option('--watch-preserve-output') && streamWantsColor(process.stdout)) {
    process.stdout.write('\x1bc');
  }
  say('blue', `Change detected in ${inspect(path)}`);
  say('green', `Restarting ${command}`);
  await stop(killSignal);
  if (state !== 'restarting') return;
  state = 'running';
  start();
}

/** @param {string} signal */
async function quit(signal) {
  state = 'quitting';
  process.exit(await stop(signal) ?? 0);
}

function main() {
  toSignalNumber(killSignal);
  for (const path of fixedPaths) {
    if (fs.statSync(path).isDirectory()) watcher.addFolder(path, true);
    else watcher.addFile(path);
  }
  if (fixedPaths.length === 0) {
    const envFiles = [...optionList('--env-file'), ...optionList('--env-file-if-exists')];
    for (const path of [process.argv[1], ...envFiles]) watcher.addFile(resolve(path));
  }
  process.on('SIGINT', quit).on('SIGTERM', quit);
  // A debugger belongs in the child.
  process.on('SIGUSR1', () => {});
  if (process.send) {
    process.on('message', (/** @type {unknown} */ message) => {
      if (child?.connected) child.send(message);
    });
  }
  start();
}

module.exports = { main };
