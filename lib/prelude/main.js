'use strict';

// The root of the snapshot. Loading this file builds the world that every program starts in, and
// its exports are the only functions that C++ calls.

const { attachAgenda } = require('./agenda.js');
const { checkpoint, noteSkippedCheckpoint } = require('./checkpoint.js');
const { setContext } = require('./context.js');
const { reportUncaught } = require('./exceptions.js');
const { emitBeforeExit, emitExit, finish } = require('./exit.js');
const { extendWebAssembly, installGlobals } = require('./globals.js');
const { resumeImmediates, runImmediates } = require('./immediates.js');
const { attachMicrotaskQueue, closeBatch } = require('./microtask-queue.js');
const { observer } = require('./observer.js');
const { startProcess } = require('./process.js');
const { trackRejection } = require('./rejections.js');
const { resumeTimers, runTimers } = require('./timers.js');
const { runEntry } = require('../internal/entry.js');
require('./read-file.js');
require('./stack-text.js');

const { apply } = Reflect;

installGlobals();

function start() {
  attachAgenda();
  attachMicrotaskQueue();
  observer.attach();
  extendWebAssembly();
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
  checkpoint();
}

/** Goes on with the phase, if any, that a handled exception interrupted (S27). */
function resume() {
  closeBatch();
  resumeTimers();
  resumeImmediates();
}

/**
 * @param {unknown} error
 * @param {string} location
 */
function uncaught(error, location) {
  noteSkippedCheckpoint();
  reportUncaught(error, 'uncaughtException', location);
}

// In the order of Runtime::Hook.
module.exports = [
  start, dispatch, checkpoint, runTimers, runImmediates, resume, uncaught, trackRejection,
  emitBeforeExit, emitExit, finish,
];
