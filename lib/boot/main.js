'use strict';

// The root of the snapshot. Loading this file builds the world that every program starts in, and
// its exports are the only functions that C++ calls.

const { attachAgenda } = require('../prelude/agenda.js');
const { closingCheckpoint, noteSkippedCheckpoint } = require('../prelude/checkpoint.js');
const { setContext } = require('../prelude/context.js');
const { reportUncaught } = require('../prelude/exceptions.js');
const { emitBeforeExit, emitExit, finish } = require('../prelude/exit.js');
const { extendWebAssembly, installGlobals } = require('./globals.js');
const { resumeImmediates, runImmediates } = require('../prelude/immediates.js');
const { attachMicrotaskQueue, closeBatch } = require('../prelude/microtask-queue.js');
const { observer } = require('../prelude/observer.js');
const { startProcess } = require('./process.js');
const { trackRejection } = require('../prelude/rejections.js');
const { reporters } = require('../prelude/reporters.js');
const { resumeTimers, runTimers } = require('../prelude/timers.js');
const { runEntry } = require('./entry.js');
require('../io/fs/read-file.js');
require('../prelude/stack-text.js');

const { apply } = Reflect;
const inspector = binding('inspector');

Object.assign(reporters, {
  delays: () => require('../loader/process/delay-warnings.js'),
  fatalErrors: () => require('../loader/process/fatal-error.js'),
  inspector: () => require('../tools/inspector/host.js'),
  rejections: () => require('../loader/process/rejection-report.js'),
  warnings: () => require('../loader/process/warnings.js'),
});
// The inspector would give V8's console a method that no snapshot can hold.
Reflect.set(globalThis, 'console', undefined);
inspector.numberMainContext();
installGlobals();

function start() {
  attachAgenda();
  attachMicrotaskQueue();
  observer.attach();
  extendWebAssembly();
  inspector.attach((name, ...args) => apply(reporters.inspector()[name], undefined, args));
  startProcess();
  runEntry();
}

/**
 * One callback from the loop, and its checkpoint (S6).
 * @param {Function} callback
 * @param {unknown} context
 * @param {...unknown} args
 */
function dispatch(callback, context, ...args) {
  setContext(context);
  apply(callback, undefined, args);
  if (observer.on) observer.left();
  return closingCheckpoint();
}

/** Goes on with the phase, if any, that a handled exception interrupted (S27). */
function resume() {
  closeBatch();
  return resumeTimers() || resumeImmediates();
}

/**
 * @param {unknown} error
 * @param {string} location
 */
function uncaught(error, location) {
  noteSkippedCheckpoint();
  reportUncaught(error, 'uncaughtException', location);
}

// In the order of Runtime::Hook, and then their receiver: import-fresh 2 needs a frame with one.
module.exports = [
  start, dispatch, closingCheckpoint, runTimers, runImmediates, resume, uncaught, trackRejection,
  emitBeforeExit, emitExit, finish, process,
];
