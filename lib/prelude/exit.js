'use strict';

// The ways a program ends (S33 to S36).

const { closingCheckpoint, lastCheckpoint } = require('./checkpoint.js');
const { setContext } = require('./context.js');
const { reporters } = require('./reporters.js');
const { invalidArgType, outOfRange } = require('../base/errors.js');
const { option } = require('../base/options.js');
const { thread } = require('../base/thread.js');

const engine = binding('engine');
const { isInteger } = Number;

const UNSETTLED_ENTRY_STATUS = 13;

/** @type {number | undefined} */
let exitCode;
/** @type {(() => void) | null} Set while the entry module is awaiting. */
let onUnsettledEntry = null;
/** @type {(() => unknown)[]} */
const shutdownSteps = [];

const exitCodeProperty = {
  enumerable: true,
  get: () => exitCode,
  /** @param {unknown} code */
  set(code) {
    if (code === undefined || code === null) {
      exitCode = undefined;
      return;
    }
    const number = typeof code === 'string' && code !== '' && !isNaN(+code) ? +code : code;
    if (typeof number !== 'number') throw invalidArgType('code', 'number', code);
    if (!isInteger(number)) throw outOfRange('code', 'an integer', number);
    exitCode = number | 0;
  },
};

/**
 * @param {boolean} pending
 * @param {() => void} [onUnsettled] Called if the loop then drains.
 */
function setEntryPending(pending, onUnsettled = () => {}) {
  onUnsettledEntry = pending ? onUnsettled : null;
}

/**
 * @param {() => unknown} step Runs after the 'exit' listeners, on every way out. If it returns
 *   false, the process cannot end with success.
 */
function onShutdown(step) {
  shutdownSteps[shutdownSteps.length] = step;
}

function shutDown() {
  let succeeded = true;
  for (let i = 0; i < shutdownSteps.length; i++) {
    if (shutdownSteps[i]() === false) succeeded = false;
  }
  shutdownSteps.length = 0;
  return succeeded;
}

function mentionLacks() {
  const messages = binding('lacks').list();
  for (let i = 0; i < messages.length; i++) {
    engine.printError(`gyre: an earlier error may be the cause: ${messages[i]}\n`);
  }
}

/**
 * @param {number} status
 * @param {() => void} [lastWords] Printed after the output that is still queued.
 */
function exitNow(status, lastWords) {
  try {
    if (!shutDown()) status ||= 1;
    lastWords?.();
    if (status !== 0 && thread.id === 0) mentionLacks();
  } finally {
    engine.exit(status | 0);
    // If the process goes on, V8 has been told to stop, and looks only in loops and calls.
    for (;;);
  }
}

function emitBeforeExit() {
  setContext(undefined);
  process.emit('beforeExit', exitCode ?? 0);
  return closingCheckpoint();
}

function emitExitOnce() {
  if (process._exiting) return;
  process._exiting = true;
  process.emit('exit', exitCode ?? 0);
}

/** The natural end, once the loop has drained. */
function emitExit() {
  setContext(undefined);
  if (onUnsettledEntry !== null && !exitCode) {
    exitCode = UNSETTLED_ENTRY_STATUS;
    onUnsettledEntry();
  }
  emitExitOnce();
  lastCheckpoint();
}

function finish() {
  exitNow(exitCode ?? 0);
}

/** @param {number | string | null} [code] */
function exit(code) {
  if (code !== undefined) process.exitCode = /** @type {number} */ (code);
  emitExitOnce();
  if (option('--trace-exit')) reporters.warnings().traceExit(exitCode ?? 0);
  process.reallyExit(exitCode ?? 0);
}

module.exports = {
  exitCodeProperty, setEntryPending, onShutdown, shutDown, exitNow, emitBeforeExit, emitExit,
  finish, exit,
};
