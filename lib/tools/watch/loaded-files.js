'use strict';

// How a watched process tells its watcher which files it loads: as lines of JSON, on a pipe that
// the program does not see.

const { toPathOrHref } = require('../../loader/modules/href.js');
const { settings } = require('../../loader/modules/settings.js');

/** Holds the watcher's process id, so that the program's own children stay silent, and the pipe. */
const VARIABLE = 'GYRE_WATCHER';

/** In NODE_OPTIONS, from which a child must not learn to watch in its turn. */
const WATCH_FLAG =
  /(?<=^| )--watch(-(path|kill-signal)(=| +)("(\\.|[^"])*"|[^ ])+|-preserve-output)?(?= |$)/g;

/** In the watched process. */
function reportLoadedFiles() {
  const [watcher, fd] = `${process.env[VARIABLE]}`.split(':').map(Number);
  if (watcher !== process.ppid) return;
  const fs = require('../../io/fs/index.js');
  const { writeFileSync } = fs;
  const { stringify } = JSON;
  settings.onLoading = (name) => {
    const path = name[0] === '/' ? name : toPathOrHref(name);
    try {
      if (path[0] === '/') writeFileSync(fd, `${stringify(path)}\n`);
    } catch {
      // The watcher has gone, and the program can do without it.
    }
  };
}

/**
 * Like `spawn`, for a child whose files are watched.
 * @param {string[]} args
 * @param {{ stdio: unknown[], env: any, cwd?: string, signal?: unknown }} options
 * @param {(path: string) => void} onLoading
 */
function spawnWatched(args, options, onLoading) {
  const { spawn } = require('../../io/child/index.js');
  const fd = options.stdio.length;
  const child = spawn(process.execPath, args, {
    ...options,
    stdio: [...options.stdio, 'pipe'],
    env: {
      ...options.env,
      NODE_OPTIONS: options.env.NODE_OPTIONS?.replace(WATCH_FLAG, ''),
      [VARIABLE]: `${process.pid}:${fd}`,
    },
  });
  let partial = '';
  child.stdio?.[fd]?.setEncoding('utf8').on('data', (/** @type {string} */ text) => {
    const lines = (partial + text).split('\n');
    partial = lines.pop() ?? '';
    for (const line of lines) onLoading(JSON.parse(line));
  });
  return child;
}

module.exports = { reportLoadedFiles, spawnWatched };
