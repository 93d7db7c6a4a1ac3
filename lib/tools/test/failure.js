'use strict';

const { codedError } = require('../../base/errors.js');
const { inspect } = require('../../core/inspect/inspect.js');

/** @typedef {Error & { code: string, failureType: string, cause: any }} Failure */

/** Failures that count as "cancelled" rather than "failed". */
const CANCELLATIONS = new Set(['cancelledByParent', 'testAborted', 'testTimeoutFailure']);

/**
 * Wraps whatever made a test fail, so that reporters can tell how it failed.
 * @param {any} cause
 * @param {string} failureType
 * @param {string} [message]
 * @returns {Failure}
 */
function testFailure(cause, failureType, message = cause?.message ?? cause) {
  const text = typeof message === 'string' ? message : inspect(message);
  const failure = codedError(Error, 'ERR_TEST_FAILURE', text, { failureType, cause });
  // The runner's own frames say nothing about the test.
  failure.stack = `Error [ERR_TEST_FAILURE]: ${text}`;
  return /** @type {Failure} */ (failure);
}

/**
 * @param {any} value
 * @returns {value is Failure}
 */
function isFailure(value) {
  return value?.code === 'ERR_TEST_FAILURE';
}

module.exports = { CANCELLATIONS, testFailure, isFailure };
