'use strict';

// What happens to an exception that nothing caught (S25, S26).

const { exitNow } = require('./exit.js');
const { setImmediate } = require('./immediates.js');
const { observer } = require('./observer.js');
const { reporters } = require('./reporters.js');
const { option } = require('../base/options.js');
const { thread } = require('../base/thread.js');

const { describeValue, printError } = binding('engine');
const inspector = binding('inspector');

const BROKEN_HANDLER_STATUS = 6;
/** A worker has a status of its own for it. */
const fatalStatus = { handlerThrew: 7 };

/** Callbacks that take an exception before, and instead of, the 'uncaughtException' listeners. */
const capture = {
  /** @type {((error: unknown) => void) | null} Takes every exception. */
  primary: null,
  /** @type {((error: unknown) => unknown)[]} Each returns true if it took it. Newest first. */
  others: [],
};

/** Then no listener runs, so that the core dump shows the program as the exception left it. */
function abortsOnUncaught() {
  return thread.id === 0 && Boolean(option('--abort-on-uncaught-exception'));
}

/**
 * @param {unknown} error
 * @param {string} origin
 */
function offer(error, origin) {
  process.emit('uncaughtExceptionMonitor', error, origin);
  if (capture.primary !== null) {
    capture.primary(error);
    return true;
  }
  for (let i = 0; i < capture.others.length; i++) {
    if (capture.others[i](error) === true) return true;
  }
  return !abortsOnUncaught() && process.emit('uncaughtException', error, origin);
}

/**
 * This is process._fatalException, which some packages wrap. Returns whether the program goes on.
 * @param {unknown} error
 * @param {boolean} [fromPromise]
 */
function fatalException(error, fromPromise) {
  if (offer(error, fromPromise ? 'unhandledRejection' : 'uncaughtException')) {
    // Ensures another check phase, and so a checkpoint for the work that was left queued.
    setImmediate(function afterException() {});
    return true;
  }
  if (!process._exiting && !abortsOnUncaught()) {
    process._exiting = true;
    process.exitCode = 1;
    try {
      process.emit('exit', 1);
    } catch {
      // The first error is the one to print.
    }
  }
  return false;
}

/**
 * @param {unknown} error
 * @param {number} status
 * @param {string} [location]
 */
function die(error, status, location) {
  exitNow(status, () => {
    inspector.reportException(error);
    try {
      reporters.fatalErrors().printFatal(error, location);
    } catch {
      // The program broke a built-in that the full report needs.
      printError(`${location ?? ''}\nUncaught ${describeValue(error)}\n`);
    }
  });
}

/**
 * Returns only if a listener took the exception.
 * @param {unknown} error
 * @param {'uncaughtException' | 'unhandledRejection'} [origin]
 * @param {string} [location] Where it was thrown, if known.
 */
function reportUncaught(error, origin = 'uncaughtException', location) {
  // C++ has told of one whose place it knows.
  if (observer.on && location === undefined) observer.threw(error);
  if (typeof process._fatalException !== 'function') die(error, BROKEN_HANDLER_STATUS, location);
  try {
    if (process._fatalException(error, origin === 'unhandledRejection')) return;
  } catch (second) {
    die(second, fatalStatus.handlerThrew, second === error ? location : undefined);
  }
  die(error, process.exitCode ?? 1, location);
}

module.exports = { capture, fatalException, fatalStatus, reportUncaught };
