'use strict';

// What a lane does while a run is under way: it prepares the scripts of lib/ that the run needs, so
// that later runs inherit them.

const { loadPublic } = require('../../base/builtins.js');

const native = binding('explore');

/**
 * A run must start just as a replay does, so other scripts are only compiled. These are evaluated
 * too, since that reads no clock, draws no random number and schedules nothing.
 */
const INERT_MODULES = [
  'assert', 'child_process', 'fs', 'fs/promises', 'http', 'net', 'os', 'path', 'stream',
  'timers/promises', 'util',
];

/** Returns in each run that this lane forks. */
function forkRuns() {
  const image = binding('builtins');
  const { compile } = image;
  /** @type {Record<string, Function>} */
  const compiled = Object.create(null);
  image.compile = (path) => compiled[path] ??= compile(path);
  for (let hints; (hints = native.forkRuns()) !== undefined;) {
    for (const path of hints.split('\n').slice(0, -1)) {
      const inert = INERT_MODULES.find((name) => path === `node/${name}.js`);
      if (inert === undefined) image.compile(path);
      else loadPublic(inert);
    }
  }
  image.compile = (path) => {
    if (path in compiled) return compiled[path];
    native.leaveHint(path);
    return compile(path);
  };
}

module.exports = { forkRuns };
