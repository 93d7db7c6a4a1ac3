'use strict';

// What a worker runs, in place of what the command line asks for.

const { optionList } = require('../base/options.js');
const { thread } = require('../base/thread.js');
const { Module } = require('../loader/modules/cjs.js');
const { becomeWorker } = require('../loader/worker/inside.js');

function preload() {
  Module._preloadModules(optionList('--require'));
}

/** @param {import('../loader/worker/options.js').Entry} entry */
function run([kind, what]) {
  if (kind === 'hooks') {
    require('../loader/modules/async-hooks/server.js').serve(what);
    return;
  }
  const title = `[worker ${thread.id}] ${thread.name}`;
  const waited = binding('inspector').enlist(title, kind === 'source' ? '[worker eval]' : what);
  if (waited && kind !== 'source') require('../tools/inspector/flags.js').pauseAtEntry();
  if (kind === 'file') Module.runMain(what);
  else if (kind === 'url') require('../loader/modules/esm/main.js').runUrlModule(what);
  else require('./inline.js').runWorkerSource(what);
}

function runWorker() {
  becomeWorker(preload, run);
}

module.exports = { runWorker };
