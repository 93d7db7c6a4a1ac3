'use strict';

// Chooses what the command line asks to run. Only the way to a CommonJS file is in the snapshot.

const { Module } = require('../loader/modules/cjs.js');
const { readSettings } = require('../loader/modules/settings.js');
const { handleDynamicImports } = require('../loader/modules/referrers.js');
const { option, optionList } = require('../base/options.js');
const { resolve } = require('../base/path/posix.js');
const { isTerminal } = require('../base/stdio-write.js');
const { thread } = require('../base/thread.js');

const inspector = binding('inspector');

const EXPLORING_FLAGS = [
  '--virtual-time', '--seed', '--replay', '--explore', '--explore-report', '--schedule-out',
  '--shard', '--explore-merge', '--explore-time',
];

const INSPECTOR_FLAGS = [
  '--inspect', '--inspect-brk', '--inspect-wait', '--inspect-port', '--cpu-prof', '--heap-prof',
  '--experimental-test-coverage',
];

const WORLD_FLAGS = [
  '--disable-proto', '--experimental-eventsource', '--heapsnapshot-near-heap-limit',
  '--heapsnapshot-signal', '--no-experimental-ffi', '--no-experimental-global-navigator',
  '--no-experimental-sqlite', '--no-experimental-websocket', '--no-experimental-webstorage',
  '--report-on-signal', '--report-uncaught-exception',
];

/**
 * Runs the program. An exception from a CommonJS entry passes through uncaught, because catching
 * it would lose the place where it was thrown.
 */
function runEntry() {
  readSettings();
  handleDynamicImports();
  Module._initPaths();
  if (process.env.NODE_COMPILE_CACHE) {
    require('../loader/modules/compile-cache.js').enableCompileCache();
  }
  if (option('--enable-source-maps')) {
    require('../loader/modules/source-maps.js').setSourceMapsEnabled(true);
  }

  if (option('--inspector-server')) {
    require('../tools/inspector/server.js').serve(JSON.parse(option('--inspector-server')));
    return;
  }

  if (binding('actor').isLaterActor()) require('../tools/explore/start.js').joinTree();
  else if (EXPLORING_FLAGS.some(option)) require('../tools/explore/start.js').start();
  else if (thread.id === 0 && !option('--disable-sigusr1')) inspector.listenOnSignal();

  if (option('--watch') && !option('--test')) {
    require('../tools/watch/main.js').main();
    return;
  }
  if (process.env.GYRE_WATCHER) require('../tools/watch/loaded-files.js').reportLoadedFiles();

  if (WORLD_FLAGS.some(option)) require('./flags.js').obeyFlags();
  if (INSPECTOR_FLAGS.some(option) || process.env.NODE_V8_COVERAGE) {
    require('../tools/inspector/flags.js').obeyFlags();
  }

  if (thread.id !== 0) {
    require('./worker.js').runWorker();
    return;
  }

  if (option('--exec')) {
    require('../tools/exec.js').exec();
    return;
  }

  if (option('--run')) {
    require('../tools/run-script.js').runScript(option('--run'), process.argv.slice(1));
    return;
  }

  if (option('--test')) {
    require('../tools/test/main.js').main();
    return;
  }

  const code = option('--eval');
  const file = process.argv[1];
  const runsFile = code === undefined && file !== undefined && file !== '-';
  if (runsFile && !option('--entry-url')) process.argv[1] = resolve(file);
  Module._preloadModules(optionList('--require'));

  if (runsFile) {
    if (option('--check')) require('./inline.js').checkFile(process.argv[1]);
    else Module.runMain(process.argv[1]);
  } else if (option('--interactive') || (code === undefined && isTerminal(0))) {
    require('./inline.js').runRepl(code);
  } else if (code === undefined) {
    require('./inline.js').runStdin();
  } else {
    require('./inline.js').runEval(String(code));
  }
}

module.exports = { runEntry };
