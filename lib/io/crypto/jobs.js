'use strict';

// Work for OpenSSL, whose arguments have been checked. It can run at once or on the thread pool.

const { codedError } = require('../../base/errors.js');
const { validateFunction } = require('../../base/validate.js');

/**
 * @template T
 * @typedef {object} Job
 * @property {(done?: CryptoDone) => any} start
 * @property {(outcome: any) => T} finish Throws if the outcome is a failure.
 */

/**
 * Throws a binding's result if that is an error.
 * @template T
 * @param {T | Error} outcome
 * @param {string} [fallback] The message for when OpenSSL gives no reason.
 * @returns {T}
 */
function checked(outcome, fallback = 'Crypto operation failed') {
  if (!(outcome instanceof Error)) return outcome;
  throw outcome.message === '' ? new Error(fallback) : outcome;
}

/** @param {string} message */
function operationFailed(message) {
  return codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', message);
}

/**
 * @template T
 * @param {Job<T>} job
 */
function runNow(job) {
  return job.finish(job.start());
}

/**
 * @template T
 * @param {Job<T>} job
 * @param {any} callback
 * @param {(result: T) => unknown[]} [toArguments]
 */
function runLater(job, callback, toArguments = (result) => [result]) {
  validateFunction(callback, 'callback');
  checked(job.start((outcome) => {
    let result;
    try {
      result = job.finish(outcome);
    } catch (error) {
      callback(error);
      return;
    }
    callback(null, ...toArguments(result));
  }));
}

/**
 * For a function whose callback is optional.
 * @template T
 * @param {Job<T>} job
 * @param {unknown} callback
 */
function run(job, callback) {
  return callback === undefined ? runNow(job) : runLater(job, callback);
}

module.exports = { checked, operationFailed, run, runLater, runNow };
