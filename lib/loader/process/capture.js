'use strict';

// The public way to take uncaught exceptions ahead of the 'uncaughtException' listeners.

const { capture } = require('../../prelude/exceptions.js');
const { codedError, invalidArgType } = require('../../base/errors.js');
const { validateFunction } = require('../../base/validate.js');

/** @param {((error: unknown) => void) | null} fn */
function setUncaughtExceptionCaptureCallback(fn) {
  if (fn !== null && typeof fn !== 'function') throw invalidArgType('fn', ['Function', 'null'], fn);
  if (fn !== null && capture.primary !== null) {
    throw codedError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET',
      '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already ' +
      'active');
  }
  capture.primary = fn;
}

/** @param {(error: unknown) => unknown} fn Returns true if it took the exception. */
function addUncaughtExceptionCaptureCallback(fn) {
  validateFunction(fn, 'fn');
  capture.others.unshift(fn);
}

function hasUncaughtExceptionCaptureCallback() {
  return capture.primary !== null;
}

module.exports = {
  setUncaughtExceptionCaptureCallback,
  addUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback,
};
